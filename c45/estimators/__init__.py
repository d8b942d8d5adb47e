"""scikit-learn's faces of the learners. No other part of c45 imports scikit-learn."""

from c45.estimators.base import TreeClassifier
from c45.estimators.classifiers import C45Classifier, ID3Classifier

__all__ = ["C45Classifier", "ID3Classifier", "TreeClassifier"]
