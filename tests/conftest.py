"""Fixtures for the whole suite."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout. CI insists on it; others may lack it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"The reference data is not at {folder}.")
    return folder
