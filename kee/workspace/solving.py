from kee.workspace.graph import GraphStage


class SolvingStage(GraphStage):
    pass
