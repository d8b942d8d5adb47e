"""From cases to a tree: the calls into the kernel."""

from c45.growth.indexed import IndexedCases, grow
from c45.growth.merging import merged
from c45.growth.soft_thresholds import soften
from c45.growth.windowing import windowed_trees

__all__ = ["IndexedCases", "grow", "merged", "soften", "windowed_trees"]
