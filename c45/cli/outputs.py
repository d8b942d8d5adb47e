"""The files that a command writes."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path

from c45.errors import InputError, Option
from c45.formats.files import beside
from c45.persistence.atomic import check_writable, replacing


def check_output(output: Option, *inputs: str | None) -> None:
    """Before any work, refuse a file that cannot be written or that the command reads."""
    path = str(output.value)
    for source in (file for data in filter(None, inputs) for file in _files_behind(data)):
        with suppress(OSError):  # One of them does not exist.
            if os.path.isfile(path) and os.path.samestat(os.stat(path), os.stat(source)):
                raise InputError(output, " would overwrite a file being read. Choose another name.")
    check_writable(path)


def write(pieces: Iterable[bytes], path: str | None) -> None:
    """Write to a file, whole or not at all, or else to standard output."""
    with nullcontext(sys.stdout.buffer) if path is None else replacing(path) as file:
        for piece in pieces:
            file.write(piece)
            file.flush()


def _files_behind(data: str) -> list[str | int | Path]:
    """The descriptor of standard input, or a file with those of the C4.5 set that it may name."""
    if data == "-":
        return [0]
    stem = re.sub(r"\.(data|test|names)(\.gz)?$", "", data, flags=re.IGNORECASE)
    return [data, *filter(None, (beside(Path(stem), end) for end in (".data", ".names")))]
