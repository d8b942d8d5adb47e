"""Finds the packages and builds the Cython modules. The rest is declared in pyproject.toml."""

import os
import sys
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CHECKED = "C45_SANITIZE" in os.environ  # Set by `make sanitize`.
SANITIZER = ["-O1", "-fsanitize=address", "-fno-omit-frame-pointer"] if CHECKED else []
# Fused multiply-add rounds differently, and a model must predict alike on every machine.
TUNING = ["-O3", "-funroll-loops", "-g1", "-ffp-contract=off"]
FLAGS = [] if sys.platform == "win32" else [*TUNING, *SANITIZER]

flags = {"extra_compile_args": FLAGS, "extra_link_args": SANITIZER}
extensions = [
    Extension("c45._core", ["c45/_core.pyx"], depends=glob("c45/kernel/*/*.pxi"), **flags),
    Extension(
        "c45.rules._cover", ["c45/rules/_cover.pyx"], depends=glob("c45/rules/*.pxi"), **flags
    ),
]
directives = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "wraparound": False,
    "initializedcheck": CHECKED,
    "cdivision": True,
}
setup(
    packages=[*find_packages(include=["c45", "c45.*"]), "c45.datasets"],
    ext_modules=cythonize(extensions, build_dir="build", compiler_directives=directives),
)
