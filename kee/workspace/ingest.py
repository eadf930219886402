from kee.workspace.graph import GraphStage


class IngestStage(GraphStage):
    pass
