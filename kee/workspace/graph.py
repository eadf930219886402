from kee.workspace.base import WorkspaceBase


class GraphStage(WorkspaceBase):
    pass
