"""Learners compared on shared folds of many data sets, with the statistics that papers use."""

from c45.comparison.experiment import compare
from c45.comparison.metrics import mean_cost
from c45.comparison.result import Comparison
from c45.comparison.summary import Summary

__all__ = ["Comparison", "Summary", "compare", "mean_cost"]
