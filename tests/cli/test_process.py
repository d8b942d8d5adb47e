"""The command as a process: its imports, its streams and Ctrl-C."""

import os
import shutil
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

import c45

C45 = [sys.executable, "-m", "c45"]


@pytest.mark.parametrize(
    ("args", "unwanted"),
    [
        ("--help", {"numpy", "pandas"}),
        ("fit --help", {"numpy", "pandas"}),
        ("fit vote --cv 2", {"sklearn", "scipy", "narwhals", "c45.persistence", "c45.rules"}),
    ],
)
def test_slow_imports_are_left_out(args, unwanted):
    code = "import sys, c45.cli; assert c45.cli.main() == 0; print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", code, *args.split()], text=True)
    assert not unwanted & set(out.splitlines()[-1].split())


def test_standard_input_and_a_terminal_without_chinese(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    data = "a,c\n" + "x,是\ny,no\n" * 3
    lines = subprocess.check_output([*C45, "fit", "-"], input=data.encode()).splitlines()
    assert rb"a = x: \u662f (3.0)" in lines
    assert len({len(line) for line in lines[-3:]}) == 1


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*C45, "fit", "vote"], stdout=writer, stderr=PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (1, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_is_quiet():
    # A job in the background of a shell inherits a SIGINT that is ignored.
    code = (
        "import signal, sys, c45.cli; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "sys.exit(c45.cli.main(['fit', '-']))"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=PIPE, stderr=PIPE) as process:
        process.stdin.write(b"1,a\n" * 100_000)  # More than a pipe holds, so it is now reading.
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].strip() == b""
    assert process.returncode == 130


def test_an_unbuilt_source_folder_names_the_remedy(folder):
    built = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(c45.__path__[0], folder / "c45", ignore=built)
    # -S hides an editable install, which would supply its own kernel.
    run = subprocess.run([sys.executable, "-S", "-c", "import c45"], stderr=PIPE, text=True)
    assert "pip install -e ." in run.stderr
