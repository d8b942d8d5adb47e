"""A progress bar is shown for a long fit, and only on a terminal."""

import io
import itertools
import sys

import pytest

import c45
from c45._util import progress
from c45.cli import main


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def errors_of(monkeypatch):
    """What a call writes to a stream, on a clock that moves by `tick` each time it is read."""

    def errors_of(call, stream, tick):
        now = itertools.count(0, tick)
        monkeypatch.setattr("tqdm.std.time", lambda: next(now))
        monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)
        monkeypatch.setattr(sys, "stderr", stream)
        call()
        return stream.getvalue()

    return errors_of


def fitting(model):
    return lambda: model.fit(*c45.datasets.load("labor"))


@pytest.mark.parametrize(
    ("call", "task"),
    [
        (fitting(c45.C45Classifier()), "Growing"),
        (fitting(c45.C45Classifier(pruning="ccp")), "Choosing alpha"),
        (fitting(c45.C45BoostClassifier(3)), "Boosting"),
        (fitting(c45.AutoTreeClassifier()), "Guide"),
        (lambda: main(["fit", "labor", "--cv", "2"]), "Cross-validating"),
    ],
)
def test_only_a_long_fit_on_a_terminal_has_a_bar(errors_of, call, task):
    assert f"{task}: " in errors_of(call, Terminal(), tick=10)
    assert errors_of(call, Terminal(), tick=0) == ""
    assert errors_of(call, io.StringIO(), tick=10) == ""


def test_the_bar_fills_and_is_wiped(errors_of):
    seen = []
    text = errors_of(lambda: seen.extend(progress.tracked("abcd", "Task", 4)), Terminal(), tick=10)
    *_, full, blank, end = text.split("\r")
    assert seen == list("abcd")
    assert full.startswith("Task: 100%")
    assert (blank, end) == (" " * len(full), "")


def test_a_worker_process_draws_no_bar(errors_of, monkeypatch):
    monkeypatch.setattr(progress, "parent_process", object)
    assert errors_of(fitting(c45.C45Classifier()), Terminal(), tick=10) == ""


def closed_stream():
    (stream := io.StringIO()).close()
    return stream


@pytest.mark.parametrize(
    "stream", [None, object(), closed_stream()], ids=["none", "bare", "closed"]
)
def test_a_fit_needs_no_working_stream(monkeypatch, stream):
    monkeypatch.setattr(sys, "stderr", stream)
    assert c45.C45Classifier().fit([[1], [9]] * 5, [0, 1] * 5).tree_.n_leaves == 2
