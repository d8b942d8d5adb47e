"""Boosted trees. See docs/learners.md."""

from c45.boosting.committee import Committee, Poll
from c45.boosting.rounds import boost

__all__ = ["Committee", "Poll", "boost"]
