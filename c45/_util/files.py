"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

FileName: TypeAlias = str | os.PathLike[str]


def check_writable(path: FileName) -> None:
    """Raise the OSError that writing would, and change nothing."""
    with _blaming(path):
        if os.path.isdir(path):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if not _is_stream(path):
            with _draft(Path(os.path.realpath(path))):
                pass


@contextmanager
def replacing(path: FileName) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path`, or of what it links to, once it is complete."""
    check_writable(path)
    if _is_stream(path):
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    with _blaming(path), _draft(target) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
        file.close()  # Windows renames no open file.
        if target.exists():
            shutil.copymode(target, file.name)
        os.replace(file.name, target)


@contextmanager
def _draft(target: Path) -> Iterator[BinaryIO]:
    """A new file beside the target, which is removed unless it has been renamed.

    It gets one attempt: in a forbidden folder on Windows, `tempfile` makes two billion.
    """
    draft = target.with_name(f".c45-{secrets.token_hex(8)}.tmp")
    # A draft of a private file must never be open to others, even while it is empty.
    mode = 0o600 if target.exists() else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _blaming(path: FileName) -> Iterator[None]:
    """Make an OSError name the user's file, and not its draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _is_stream(path: FileName) -> bool:
    """Whether this is a pipe or a device, which must be written to and not replaced."""
    return os.path.exists(path) and not os.path.isfile(path)
