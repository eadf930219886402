from kee.workspace.constraints import ConstraintStage


class ExchangeStage(ConstraintStage):
    pass
