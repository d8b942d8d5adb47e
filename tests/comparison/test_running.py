"""The same scores however a comparison is run: in parallel, on a cluster, or resumed."""

import os
import subprocess
import sys

import pytest
from pandas.testing import assert_frame_equal
from sklearn.tree import DecisionTreeClassifier

import c45
from c45 import C45Classifier, InputError, compare
from c45.comparison.folds import Fold
from c45.pruning import Where

STUDY = {
    "learners": {
        "ebp": C45Classifier(),
        "rep": C45Classifier(pruning="rep"),
        "cart": DecisionTreeClassifier(max_features=2),
    },
    "datasets": ["iris", "labor"],
    "folds": 3,
    "repeats": 2,
}


def assert_as_serial(result):
    serial = compare(**STUDY).scores.drop(columns="fit_seconds")
    assert len(serial) == 36
    assert_frame_equal(result.scores[serial.columns], serial, check_exact=True)


@pytest.fixture
def fits(monkeypatch):
    """The learners fitted so far in this process."""
    seen, fit = [], Fold.fit
    monkeypatch.setattr(Fold, "fit", lambda fold, model: seen.append(model) or fit(fold, model))
    return seen


def test_two_jobs(fits):
    result = compare(**STUDY, n_jobs=2)
    assert not fits
    assert_as_serial(result)


def test_a_cluster_that_loses_a_worker(tmp_path, fits):
    distributed = pytest.importorskip("distributed")
    casualty = tmp_path / "casualty"

    def die_once(model, X, y):
        try:
            casualty.mkdir()
        except FileExistsError:
            return os.getpid()
        os._exit(1)

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **loopback
    ) as cluster:
        address = cluster.scheduler_address
        whole = compare(**STUDY, scheduler=address, metrics={"pid": lambda *_: os.getpid()})
        wounded = compare(**STUDY, scheduler=address, metrics={"pid": die_once})
    assert not fits
    assert whole.scores.pid.nunique() == 2
    assert casualty.exists()
    assert_as_serial(whole)
    assert_as_serial(wounded)


def test_an_interrupted_run_resumes(tmp_path, monkeypatch, fits):
    file, fit = tmp_path / "results.jsonl", Fold.fit

    def interrupted(fold, model):
        if len(fits) == 10:
            raise KeyboardInterrupt
        return fit(fold, model)

    with monkeypatch.context() as patch:
        patch.setattr(Fold, "fit", interrupted)
        with pytest.raises(KeyboardInterrupt):
            compare(**STUDY, results=file)
    file.write_bytes(file.read_bytes()[:-20])  # Nine fits were kept; this tears the last.
    fits.clear()
    result = compare(**STUDY, results=file)
    assert len(fits) == 36 - 8
    assert_frame_equal(compare(**STUDY, results=file).scores, result.scores)
    assert len(fits) == 36 - 8
    assert_as_serial(result)


def test_another_process_resumes_too(tmp_path, fits):
    file = tmp_path / "results.jsonl"
    command = (
        "-m c45 compare labor --folds 2 --repeats 1 -l ebp -l sklearn --metric f1_macro --results"
    )
    subprocess.run([sys.executable, *command.split(), file], check=True, capture_output=True)
    learners = {"a": C45Classifier(), "b": DecisionTreeClassifier(random_state=0)}
    assert len(compare(learners, "labor", 2, 1, metrics="f1_macro", results=file).scores) == 4
    assert not fits


def test_other_settings_or_data_are_never_reused(tmp_path, fits):
    X, y = c45.datasets.load("labor")
    first = {"learners": {"a": C45Classifier()}, "datasets": {"d": (X, y)}, "folds": 2}
    reordered = X.assign(pension=X.pension.cat.reorder_categories(X.pension.cat.categories[::-1]))
    rules = [Where(lambda tree, n=n: tree.weight < n) for n in (5, 6)]
    changes = [
        {},
        {"random_state": 1},
        {"metrics": {"m": "accuracy"}},
        {"metrics": {"m": "f1_macro"}},
        {"learners": {"a": C45Classifier().set_params(pruning__confidence=0.1)}},
        *({"learners": {"a": C45Classifier(pruning=rule)}} for rule in rules),
        {"datasets": {"d": (X.assign(duration=X.duration + 1), y)}},
        {"datasets": {"d": (reordered, y)}},
        {"datasets": {"d": (X, y, [2] * len(y))}},
    ]
    for count, change in enumerate(changes, 1):
        for _ in range(2):
            compare(**first | change, repeats=1, results=tmp_path / "results.jsonl")
            assert len(fits) == 2 * count, change


def test_another_file_is_left_alone(tmp_path):
    (file := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not a results file"):
        compare(**STUDY, results=file)
    assert file.read_text() == "mine"


def test_progress(capsys):
    compare(**STUDY)
    assert not capsys.readouterr().err
    compare(**STUDY, progress=True)
    assert "/36" in capsys.readouterr().err
