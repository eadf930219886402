"""The Python API. Each stage adds the twins of its commands, and loads heavy libraries only when called."""

from kee.workspace.answering import AnsweringStage
from kee.workspace.arguments import guarded
from kee.workspace.exchange import ExchangeStage
from kee.workspace.experiment import ExperimentStage
from kee.workspace.mining import MiningStage
from kee.workspace.pipeline import PipelineStage
from kee.workspace.resolving import ResolvingStage


@guarded
class Workspace(PipelineStage, ResolvingStage, AnsweringStage, MiningStage, ExchangeStage, ExperimentStage):
    """A folder of knowledge, models and fitted solvers, with one method for each `kee` command."""
