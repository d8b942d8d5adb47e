"""Boosted trees. See docs/learners.md."""

from c45.boosting.committee import Committee, Poll
from c45.boosting.making import boost
from c45.boosting.options import BoostOptions

__all__ = ["BoostOptions", "Committee", "Poll", "boost"]
