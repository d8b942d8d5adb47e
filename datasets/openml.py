"""Further data sets from OpenML. scikit-learn downloads and keeps them, and c45 reads them."""

import gzip
import hashlib
import re
import zlib
from http.client import HTTPException
from pathlib import Path
from typing import Any

import pandas as pd

# The public fetch_openml always parses the file too, and fails on dates, text and a declared "?".
from sklearn.datasets import _openml, get_data_home

from c45.errors import InputError, warn
from c45.formats import read


def fetch(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The set "openml:ID". An id always means the same rows, which a set's name does not."""
    data_id = name.partition(":")[2]
    if not re.fullmatch("[1-9][0-9]{0,8}", data_id):
        raise InputError(f"{name}: this is no OpenML id. Give the set's number, as in openml:61.")
    try:
        about, columns, path = _download(int(data_id))
    except (OSError, ValueError, HTTPException) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise InputError(
            f"{name}: cannot be fetched ({cause}). Check the id, the connection and the cache "
            "folder, or save it as a file and read that."
        ) from error
    if about["status"] != "active":
        warn(f"{name}: OpenML lists it as {about['status']}. Look for a newer version.")
    for remark in filter(None, map(about.get, ("error", "warning"))):
        warn(f"{name}: OpenML reports {remark!r}. Check the rows before you rely on them.")

    target = about.get("default_target_attribute")
    if target not in [c["name"] for c in columns if c["data_type"] in ("nominal", "string")]:
        raise InputError(
            f"{name}: OpenML names no single column of classes for it. "
            f"Read {path} as a file, and name the target."
        )
    marked = [c["name"] for c in columns if "true" in (c["is_ignore"], c["is_row_identifier"])]
    try:
        return read(path, target=target, ignore=[column for column in marked if column != target])
    except InputError as error:
        raise InputError(f"{name}: read its file directly to mend this. ", *error.args) from None


def _download(data_id: int) -> tuple[dict[str, Any], list[dict[str, str]], Path]:
    """A set's description, columns and gzipped ARFF file, from the cache if they are in it."""
    cache = str(Path(get_data_home(), "openml"))
    about = _openml._get_data_description_by_id(data_id, cache)
    columns = _openml._get_data_features(data_id, cache)
    for _ in range(2):  # A damaged copy is downloaded once more.
        with _openml._open_openml_url(about["url"], cache) as file:
            path = Path(file.name)
        if _is_intact(path, about["md5_checksum"]):
            return about, columns, path
        path.unlink()
    raise ValueError("its file does not match OpenML's checksum")


def _is_intact(path: Path, checksum: str) -> bool:
    try:
        with gzip.GzipFile(path) as file:
            return hashlib.file_digest(file, "md5").hexdigest() == checksum
    except (OSError, EOFError, zlib.error):
        return False
