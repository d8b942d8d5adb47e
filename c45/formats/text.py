"""A text file, gzipped or not, handed out in pieces of whole lines."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from c45.errors import Option
from c45.formats.source import MAX_UNPACKED_BYTES, Place

STANDARD_INPUT = Path("-")
MAX_LINE = 2**24
PIECE = 2**20
PIECE_PER_COLUMN = 2**11  # Wide tables get longer pieces: each piece has a cost per column.
HEAD, HEAD_LINES = 2**16, 50
BEST_GZIP_RATIO = 1032


class Text:
    """Lines that end in a line feed. `head` holds the first ones, for a look at the layout."""

    def __init__(self, stream: io.TextIOWrapper, place: Place) -> None:
        self.place = place
        self.line = 1  # The number of the next line to be handed out.
        self._stream = stream
        self._waiting = ""  # Read, but not yet handed out.
        self._waiting = self._read(HEAD).removeprefix("\ufeff")
        for _ in range(HEAD_LINES - self._waiting.count("\n")):
            self._waiting += self._read(0)
        self.head = self._waiting
        self.is_all_head = len(self.head) < HEAD

    def pieces(self, width: int = 1) -> Iterator[tuple[range, bytes]]:
        """The rest of a table of `width` columns: pieces in UTF-8, with their line numbers."""
        while piece := (self._waiting + self._read(max(PIECE, width * PIECE_PER_COLUMN))).encode():
            start, self._waiting = self.line, ""
            # Several times faster than bytes.count.
            self.line += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
            yield range(start, self.line), piece

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, one at a time. What is not taken stays for `pieces`."""
        while text := self._waiting or self._read(HEAD):
            line, _, self._waiting = text.partition("\n")
            self.line += 1
            yield self.line - 1, line

    def _read(self, size: int) -> str:
        text = self._stream.read(size)
        end = self._stream.readline(MAX_LINE)
        if len(end) == MAX_LINE:
            raise self.place.error(f"a line is longer than the limit of {MAX_LINE:,} characters.")
        text += end
        if (fault := _first_fault(text)) >= 0:
            found = "a NUL" if text[fault] == "\0" else "a byte"
            raise self.place.error(
                f"found {found} that is not {self._stream.encoding} text. "
                "Save the file as UTF-8, or name its encoding, such as ",
                Option("encoding", "utf-16" if "\0" in text else "cp1252"),
                "." if "\0" in text else " (Western) or gbk (Chinese).",
                line=self.line + self._waiting.count("\n") + text.count("\n", 0, fault),
            )
        return text if text.endswith("\n") or not text else text + "\n"


def _first_fault(text: str) -> int:
    """Where the text has a NUL or a byte that did not decode, or -1."""
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError as error:
        return error.start
    return text.find("\0")


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[Text]:
    """Open a file or standard input."""
    place = place_of(path)
    with _open_bytes(path, place) as raw:
        try:
            stream = io.TextIOWrapper(raw, encoding or "UTF-8", errors="surrogateescape")
        except LookupError:
            raise place.error(
                Option("encoding", encoding), " names no text encoding. Try 'cp1252' or 'utf-16'."
            ) from None
        try:
            yield Text(stream, place)
        finally:
            stream.detach()  # Standard input must stay open.


def place_of(path: Path) -> Place:
    """How errors name a file or standard input."""
    return Place("standard input" if path == STANDARD_INPUT else str(path))


def _open_bytes(path: Path, place: Place) -> AbstractContextManager[Any]:
    if path.suffix.lower() != ".gz":
        return nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb")
    if path.stat().st_size * BEST_GZIP_RATIO > MAX_UNPACKED_BYTES:
        with gzip.GzipFile(path) as unpacked:
            place.check_unpacked_size(unpacked.seek(MAX_UNPACKED_BYTES + 1))
    return gzip.GzipFile(path)
