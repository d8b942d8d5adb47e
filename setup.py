"""Finds the packages and builds the Cython kernel. The rest is declared in pyproject.toml."""

import sys
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# Fused multiply-add rounds differently, and a model must predict alike on every machine.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g1", "-ffp-contract=off"]

kernel = Extension(
    "c45._core", ["c45/_core.pyx"], depends=glob("c45/kernel/*.pxi"), extra_compile_args=FLAGS
)
directives = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
}
setup(
    packages=[*find_packages(include=["c45", "c45.*"]), "c45.datasets"],
    ext_modules=cythonize(kernel, build_dir="build", compiler_directives=directives),
)
