"""scikit-learn's faces of the learners."""

from c45.estimators.auto import AutoTreeClassifier
from c45.estimators.base import Classifier
from c45.estimators.boost import C45BoostClassifier
from c45.estimators.classifiers import C45Classifier, ID3Classifier
from c45.estimators.rules import C45RulesClassifier
from c45.estimators.trees import TreeClassifier

__all__ = [
    "AutoTreeClassifier",
    "C45BoostClassifier",
    "C45Classifier",
    "C45RulesClassifier",
    "Classifier",
    "ID3Classifier",
    "TreeClassifier",
]
