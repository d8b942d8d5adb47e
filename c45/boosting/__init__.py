"""Boosted trees. See docs/learners.md."""

from c45.boosting.committee import Committee, Poll

__all__ = ["Committee", "Poll"]
