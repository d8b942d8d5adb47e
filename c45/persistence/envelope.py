"""The outside of a model file: its version, its checksum and its size."""

import hashlib
import json
import os
import re
from typing import Any, NoReturn

from c45._util.files import FileName, replacing
from c45.persistence import checks

VERSION = 2
_START = re.compile(rb'\s*\{\s*"format"\s*:\s*"c45"\s*,\s*"version"\s*:\s*(\d{1,9})\s*,')
_BLOCK = 1 << 20


class ForeignFileError(ValueError):
    """A file is not a model, or not of a version that is known here."""


def write_content(content: Any, path: FileName) -> None:
    body = _compact(content)
    head = f'{{"format":"c45","version":{VERSION},"sha256":"{_digest(body)}","content":'.encode()
    parts = (head, body, b"}\n")
    _check_length(sum(map(len, parts)))
    with replacing(path) as file:
        file.writelines(parts)


def is_model_file(path: FileName) -> bool:
    """Whether a file starts as a model does. A pipe is not looked into, which would use it up."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return bool(_START.match(file.read(_BLOCK)))


def read_content(path: FileName) -> Any:
    with open(path, "rb") as file:
        text = bytearray(file.read(_BLOCK))
        if not (start := _START.match(text)):
            raise ForeignFileError(
                "this is not a c45 model. Give a file from c45.save or c45 fit --save"
            )
        if (version := int(start[1])) > VERSION:
            raise ForeignFileError(
                f"the model has format version {version}, but this c45 reads up to "
                f"{VERSION}. Upgrade c45"
            )
        _check_length(os.fstat(file.fileno()).st_size)
        while block := file.read(_BLOCK):
            text += block
            _check_length(len(text))  # A pipe has no size to ask for.
    document = json.loads(text, parse_constant=_refuse)
    content, digest = document["content"], document["sha256"]
    # Only a file that has been laid out anew needs the slow way, of spelling the content again.
    as_written = text.partition(b'"content":')[2].removesuffix(b"}\n")
    checks.require(
        digest == _digest(as_written) or digest == _digest(_compact(content)), "checksum"
    )
    return content


def _compact(content: Any) -> bytes:
    return json.dumps(content, separators=(",", ":"), allow_nan=False).encode()


def _digest(body: bytes | bytearray) -> str:
    return hashlib.sha256(body).hexdigest()


def _refuse(token: str) -> NoReturn:
    raise ValueError(f"{token} is not JSON")


def _check_length(n_bytes: int) -> None:
    if n_bytes > checks.MAX_FILE_BYTES:
        raise checks.TooLargeError(f"the file is over the limit of {checks.MAX_FILE_BYTES:,} bytes")
