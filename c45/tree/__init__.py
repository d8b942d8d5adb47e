"""The frozen `Tree`, and what can be read from one."""

from c45.tree.counts import ClassCounts
from c45.tree.evidence import Evidence, encode_given
from c45.tree.explanation import Explanation
from c45.tree.history import History, Trace
from c45.tree.predictor import Predictor
from c45.tree.shape import Floats, Indices, Mask, Shape
from c45.tree.tests import Condition, Test, Tests
from c45.tree.tree import Tree

__all__ = [
    "ClassCounts",
    "Condition",
    "Evidence",
    "Explanation",
    "Floats",
    "History",
    "Indices",
    "Mask",
    "Predictor",
    "Shape",
    "Test",
    "Tests",
    "Trace",
    "Tree",
    "encode_given",
]
