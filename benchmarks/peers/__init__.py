"""The learners that are measured, c45 among them, behind one interface."""

from benchmarks.peers.external import C50, J48
from benchmarks.peers.learner import Learner
from benchmarks.peers.python import C45, YDF, LightGBM, ScikitLearn

LEARNERS: dict[str, type[Learner]] = {
    "c45": C45,
    "sklearn": ScikitLearn,
    "ydf": YDF,
    "c50": C50,
    "j48": J48,
    "lightgbm": LightGBM,
}
EXACT_PEERS = ["sklearn", "ydf", "c50", "j48"]
