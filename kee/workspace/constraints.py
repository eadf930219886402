from kee.workspace.graph import GraphStage


class ConstraintStage(GraphStage):
    pass
