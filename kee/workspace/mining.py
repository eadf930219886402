from kee.workspace.base import WorkspaceBase


class MiningStage(WorkspaceBase):
    pass
