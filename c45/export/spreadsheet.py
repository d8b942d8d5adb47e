"""Text for a CSV cell that a spreadsheet will not run."""

import re

from c45.printing import printable

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")  # The last four are full-width.
_HARMLESS = re.compile(r"[=@]|[+-]+|[+-](\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?%?")


def inert(text: str) -> str:
    """An apostrophe keeps a formula from running. Signs and numbers need none."""
    runs = _FORMULA.match(text) and not _HARMLESS.fullmatch(text)
    return printable(f"'{text}" if runs else text)
