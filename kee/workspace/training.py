from kee.workspace.constraints import ConstraintStage


class TrainingStage(ConstraintStage):
    pass
