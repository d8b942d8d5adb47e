"""The examples in the manual and in docstrings give what they show, and the links resolve."""

import doctest
import os
import pkgutil
import re
import runpy
import shutil
import subprocess
import sysconfig
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import c45

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MODULES = {"c45", "c45.datasets", *(m.name for m in pkgutil.walk_packages(c45.__path__, "c45."))}
OPTIONAL = ("onnxruntime", "shap")  # These cannot be installed with every Python and NumPy.

BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:c45|head)\b.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FENCED = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    monkeypatch.setenv("COLUMNS", "100")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page):
    """Blocks run in order and share names and a folder, so one can write a file for the next."""
    text, names = page.read_text("utf-8"), {}
    linked = [page.parent / path for path, _ in LINK.findall(prose(page))]
    for file in linked:
        if file.suffix == ".csv":
            shutil.copy(file, ".")
    for block in BLOCK.finditer(text):
        language, body = block.groups()
        if any(f"import {name}" in body and not find_spec(name) for name in OPTIONAL):
            continue
        if language == "pycon":
            line = text.count("\n", 0, block.start(2))
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), line)
            runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs
        else:
            for command, shown in COMMAND.findall(body):
                check_command(command, shown)
    for file in linked:
        if file.suffix == ".svg" and page.parent.name == "tutorials":
            drawn = Path(file.name).resolve()
            assert drawn.read_bytes() == file.read_bytes(), f"Look at {drawn}, and copy it."


def check_command(command, shown):
    run = subprocess.run(command, shell=True, input="", capture_output=True, encoding="utf-8")
    got, shown = (run.stderr + run.stdout).rstrip(), shown.rstrip()
    assert (run.returncode != 0) == shown.startswith("Error:"), f"$ {command}\n{got}"
    assert doctest.OutputChecker().check_output(shown, got, doctest.ELLIPSIS), f"$ {command}\n{got}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in LINK.findall(prose(page)):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_reference_is_current():
    built = runpy.run_path(str(ROOT / "docs/build_api.py"))["page"]()
    assert (ROOT / "docs/api.md").read_text("utf-8") == built, "Run python docs/build_api.py."


def test_docstrings():
    results = [
        doctest.testmod(import_module(name), verbose=False, optionflags=doctest.ELLIPSIS)
        for name in sorted(MODULES)
    ]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
