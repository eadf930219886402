"""The Python API. Each stage adds the twins of its commands, and loads heavy libraries only when called."""

from kee.workspace.exchange import ExchangeStage
from kee.workspace.ingest import IngestStage
from kee.workspace.mining import MiningStage
from kee.workspace.solving import SolvingStage
from kee.workspace.training import TrainingStage


class Workspace(IngestStage, MiningStage, TrainingStage, ExchangeStage, SolvingStage):
    """A folder of knowledge, models and fitted solvers, with one method for each `kee` command."""
