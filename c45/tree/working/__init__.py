"""Calculations set out step by step, as a teacher would write them."""

from c45.tree.working.document import Working
from c45.tree.working.steps import Formula, Step, figure, sum_of

__all__ = ["Formula", "Step", "Working", "figure", "sum_of"]
