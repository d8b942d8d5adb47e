"""The frozen `Tree`, and what can be read from one."""

from c45.tree.conditions import Condition
from c45.tree.evidence import Evidence, encode_given
from c45.tree.explanation import Explanation
from c45.tree.predictor import Predictor
from c45.tree.shape import Floats, Indices, Mask
from c45.tree.trace import Trace
from c45.tree.tree import Tree

__all__ = [
    "Condition",
    "Evidence",
    "Explanation",
    "Floats",
    "Indices",
    "Mask",
    "Predictor",
    "Trace",
    "Tree",
    "encode_given",
]
