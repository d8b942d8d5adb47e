"""The command, run in this process and in an empty folder."""

from typing import NamedTuple

import pytest

from c45.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def row(self, start):
        """The words after `start` in the last line that begins with it."""
        lines = [line for line in self.out.splitlines() if line.startswith(f"{start} ")]
        return lines[-1].removeprefix(start).split()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(folder):
    return lambda name, text: (folder / name).write_text(text, "utf-8")


@pytest.fixture
def fit(capsys):
    return lambda *args: Run(main(["fit", *map(str, args)]), *capsys.readouterr())


@pytest.fixture
def predict(capsys):
    return lambda *args: Run(main(["predict", *args]), *capsys.readouterr())
