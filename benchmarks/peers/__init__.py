"""The learners that are measured, c45 among them, behind one interface."""

from benchmarks.peers.external import C50, J48, C50Rules
from benchmarks.peers.learner import Learner
from benchmarks.peers.python import C45, YDF, C45Rules, LightGBM, ScikitLearn

PEERS: dict[str, type[Learner]] = {
    "sklearn": ScikitLearn,
    "ydf": YDF,
    "c50": C50,
    "j48": J48,
    "lightgbm": LightGBM,
}
LEARNERS = PEERS | {
    "c45": C45,
    "c45-rules": C45Rules,
    "c50-rules": C50Rules,
}
