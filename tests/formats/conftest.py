import gzip

import pytest

from c45.formats import text


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, gzipped if its name says so, and return the path."""

    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


@pytest.fixture
def small_pieces(monkeypatch):
    """Make a small file take the path of a large one: many pieces, mostly split the fast way."""
    for name, size in {"HEAD": 1, "HEAD_LINES": 12, "PIECE": 200, "PIECE_PER_COLUMN": 1}.items():
        monkeypatch.setattr(text, name, size)
