"""Learners in R and Java, each driven through a small program beside this file.

The program gets a file of big-endian doubles: the numbers of training rows, test rows and columns;
each column's number of categories (0 if numeric); then the rows, training ones first. The last two
columns are the class and the weight. It prints "ready", and answers each request, a line such as
"fit", "leaves" or "error", with one number.
"""

import os
import shutil
import subprocess
from abc import abstractmethod
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, cast

import numpy as np

from benchmarks.peers.learner import AbsentError, Learner, coded
from benchmarks.tables import Table

HERE = Path(__file__).parent


def write_tables(file: IO[bytes], train: Table, test: Table) -> None:
    sizes = [len(getattr(dtype, "categories", ())) for dtype in train.X.dtypes]
    sizes += [max(train.y.max(), test.y.max()) + 1, 0]
    file.write(np.array([len(train.y), len(test.y), len(sizes), *sizes], ">f8").tobytes())
    for X, y, weights in (train, test):
        rows = np.column_stack([coded(X), y, np.ones(len(y)) if weights is None else weights])
        file.write(rows.astype(">f8").tobytes())
    file.flush()


class ExternalLearner(Learner):
    def __init__(self, train: Table, test: Table) -> None:
        super().__init__(train, test)
        command = self.command()
        if not shutil.which(command[0]):
            raise AbsentError
        with NamedTemporaryFile() as file:
            write_tables(file, train, test)
            # The program ends by itself when this process does, since its input closes.
            self.process = subprocess.Popen(
                [*command, file.name], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            if self.answer() == "absent":
                raise AbsentError

    @abstractmethod
    def command(self) -> list[str]: ...

    @property
    def pid(self) -> int:
        return self.process.pid

    def ask(self, request: str) -> float:
        print(request, file=self.process.stdin, flush=True)
        return float(self.answer())

    def answer(self) -> str:
        if line := cast(IO[str], self.process.stdout).readline():
            return line.strip()
        raise ChildProcessError(f"ended with status {self.process.wait()}")

    def timed_fit(self) -> float:
        return self.ask("fit")

    def leaves(self) -> int:
        return int(self.ask("leaves"))

    def test_error(self) -> float:
        return self.ask("error")


class C50(ExternalLearner):
    """R's package C50. The time is its engine's alone; the memory includes R's copies."""

    def command(self) -> list[str]:
        return [os.environ.get("RSCRIPT", "Rscript"), str(HERE / "c50.R")]


class C50Rules(C50):
    """The same with `rules = TRUE`, in processor seconds. Its rules count as leaves."""

    def timed_fit(self) -> float:
        return self.ask("rules")


class J48(ExternalLearner):
    """Weka's J48 with its defaults. The memory includes garbage that Java has yet to collect."""

    def command(self) -> list[str]:
        jar = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
        if not Path(jar).exists():
            raise AbsentError
        settings = ["-XX:+UseSerialGC", "-XX:MaxRAMPercentage=50", "-Xss64m"]
        return ["java", *settings, "-cp", jar, str(HERE / "J48Peer.java")]
