"""Text for people: users' values made safe to print, and counts with their nouns."""

_ESCAPES = {
    code: repr(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029)
}


def printable(text: str) -> str:
    """Show control characters as escapes, so that a value cannot break a line or a terminal."""
    return text if text.isprintable() else text.translate(_ESCAPES)


def counted(count: int, one: str, many: str | None = None) -> str:
    """A count and its noun, such as '1 row' or '1,200 rows'."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
