"""The learners, and their registry. A learner is registered by having a file in this folder.

These files import the numerical code only inside their methods, because the command builds its
flags from them, and its help must be instant.
"""

from importlib import import_module
from pkgutil import iter_modules

from c45.learners.base import LEARNERS, Learner
from c45.learners.tree import TreeLearner  # First, because the first learner is the default.

__all__ = ["LEARNERS", "Learner", "TreeLearner"]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
