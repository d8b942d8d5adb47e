"""Damaged files, limits, and saves that fail."""

import errno
import json
import os
import signal
import subprocess
import sys
import tempfile
from types import SimpleNamespace

import pytest
from model_fuzz import fuzz, sealed

import c45
from c45.persistence import checks

posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and limits")


@pytest.fixture(scope="module")
def model():
    return c45.C45Classifier().fit(*c45.datasets.load("labor"))


@pytest.fixture
def path(model, tmp_path):
    c45.save(model, tmp_path / "m.json", full=True)
    return tmp_path / "m.json"


def test_random_damage(tmp_path):
    outcomes = fuzz(tmp_path, range(400))
    assert outcomes.keys() == {"refused", "used"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: b"", "not a c45 model"),
        (lambda text: text[:-2], "damaged"),
        (lambda text: text.replace(b"bad", b"sad"), "checksum"),
        (lambda text: text.replace(b'"version":2', b'"version":3'), "version 3.*Upgrade"),
        (lambda text: text.replace(b"null", b"NaN"), "NaN is not JSON"),
        (lambda text: text.replace(b"null", b"[" * 100_000), "damaged"),
    ],
)
def test_a_changed_file(path, change, message):
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(c45.InputError, match=message):
        c45.load(path)


@pytest.mark.parametrize(
    ("array", "value", "fault"),
    [
        ("n_children", 3, "number of nodes"),
        ("n_children", 2.0, "list of numbers"),
        ("attribute", 16, "attribute"),
        ("label", 2, "label"),
        ("threshold", None, "threshold"),
        ("subset_start", 0, "subset"),
        ("distribution", -1, "class weight"),
        ("distribution", 99, "sum of class weights"),
    ],
)
def test_a_fault_under_a_good_checksum(path, array, value, fault):
    document = json.loads(path.read_bytes())
    document["content"]["nodes"][0][array][0] = value
    path.write_bytes(sealed(document))
    with pytest.raises(c45.InputError, match=f"bad {fault}"):
        c45.load(path)


def test_indentation_and_line_ends_are_free(model, path):
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2), newline="\r\n")
    assert str(c45.load(path).tree_) == str(model.tree_)


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_NODES", 10), ("MAX_COUNTS", 20), ("MAX_FILE_BYTES", 4500)]
)
def test_past_a_limit_nothing_is_read_and_the_old_file_stays(
    model, path, monkeypatch, limit, value
):
    monkeypatch.setattr(checks, limit, value)
    with pytest.raises(c45.InputError, match="limit"):
        c45.load(path)
    with pytest.raises(c45.InputError, match=r"not saved.*without full=True"):
        c45.save(model, path, full=True)
    c45.save(model, path)
    monkeypatch.setattr(checks, limit, 1)
    with pytest.raises(c45.InputError, match="not saved"):
        c45.save(model, path)
    monkeypatch.undo()
    assert str(c45.load(path).tree_) == str(model.tree_)


def test_only_a_fitted_model_is_saved(model, path):
    with pytest.raises(c45.InputError, match="not fitted"):
        c45.save(c45.C45Classifier(), path)
    with pytest.raises(c45.InputError, match=r"save\(model, path\)"):
        c45.save(path, model)


def test_a_forbidden_folder_on_windows_is_tried_once(model, tmp_path, monkeypatch):
    """There `os.access` allows any folder, so `tempfile` takes a refusal for a name in use."""
    attempts = []

    def refuse(name, *_):
        attempts.append(name)
        assert len(attempts) < 100, "still trying"
        raise PermissionError(errno.EACCES, "Access is denied", name)

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        patch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        with pytest.raises(PermissionError, match=r"m\.json"):
            c45.save(model, tmp_path / "m.json")
    assert len(attempts) == 1


@posix
def test_links_and_modes_are_kept(model, path):
    path.chmod(0o640)
    (link := path.with_name("link")).symlink_to(path)
    c45.save(model.tree_, link)
    assert link.is_symlink()
    assert (path.stat().st_mode & 0o777, type(c45.load(path))) == (0o640, c45.Tree)


@posix
@pytest.mark.parametrize("killed", [False, True])
def test_a_save_that_stops_halfway_leaves_the_old_file(path, killed):
    """Past the size limit, a write fails as on a full disk or, if not ignored, kills at once."""
    before = path.read_bytes()
    code = f"""
import resource, signal, sys
from c45.persistence import load_predictor, save
tree = load_predictor(sys.argv[1])
signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
save(tree, sys.argv[1])
"""
    run = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert run.returncode == (-signal.SIGXFSZ if killed else 1)
    assert path.read_bytes() == before
    if not killed:
        assert "File too large" in run.stderr
        assert list(path.parent.iterdir()) == [path]
