"""Trees as text."""

from c45.export.text import to_text

__all__ = ["to_text"]
