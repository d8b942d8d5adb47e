"""From a file's name to its format."""

import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from c45.formats.arff import is_arff, open_arff
from c45.formats.delimited import open_delimited
from c45.formats.names import open_data, read_names
from c45.formats.source import Source
from c45.formats.text import Text, open_text, place_of
from c45.options.reading import ReadingOptions

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
OTHER_ARCHIVES = (".zip", ".bz2", ".xz", ".zst", ".7z", ".tar", ".tgz", ".z")


@contextmanager
def open_source(path: Path, options: ReadingOptions, known: Collection[str]) -> Iterator[Source]:
    """Open a file of any format. `known` holds the columns' names if a model gives them."""
    place, path = place_of(path), rows_file(path)
    suffix = _unzipped(path).suffix.lower()
    if suffix in OTHER_ARCHIVES or (suffix in WORKBOOKS + PARQUET and path != _unzipped(path)):
        raise place.error("only text is read compressed, and only from .gz. Unpack it first.")
    if suffix in WORKBOOKS and find_spec("python_calamine") is None:
        raise place.error("this format needs an extra. Run: pip install 'c45[excel]'")
    try:
        if suffix in WORKBOOKS:
            from c45.formats.excel import open_workbook

            yield open_workbook(path, options, known)
        elif suffix in PARQUET or is_partitioned(path):
            from c45.formats.parquet import open_parquet

            with open_parquet(path) as source:
                yield source
        else:
            with open_text(path, options.encoding) as text:
                yield _from_text(text, _unzipped(path), options, known)
    except FileNotFoundError:
        raise place.error("no such file. Check the name and the folder.") from None
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise place.error(f"cannot be read ({reason}). Check the file.") from None


def _from_text(text: Text, path: Path, options: ReadingOptions, known: Collection[str]) -> Source:
    suffix = path.suffix.lower()
    if suffix == ".arff" or is_arff(text):
        return open_arff(text)
    if suffix in (".data", ".test") and (names := beside(path.with_suffix(""), ".names")):
        with open_text(names, options.encoding) as declarations:
            if declared := read_names(declarations):
                return open_data(text, declared)
    return open_delimited(text, suffix, options, known)


def is_partitioned(path: Path) -> bool:
    """Whether this is a folder that holds one Parquet table, as Spark, pandas and DuckDB write."""
    return any(any(path.glob(f"{name}.parquet")) for name in ("*=*/**/*", "part-*", "data_0"))


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def beside(stem: Path, suffix: str) -> Path | None:
    """The file of a C4.5 set that has this suffix, if there is one."""
    endings = (suffix, f"{suffix}.gz", suffix.upper())
    return next(filter(Path.is_file, (Path(f"{stem}{ending}") for ending in endings)), None)


def rows_file(path: Path) -> Path:
    """The .data file that a stem or a .names file stands for, or else the path itself."""
    if _unzipped(path).suffix.lower() == ".names" and path.exists():
        stem = _unzipped(path).with_suffix("")
        if not (data := beside(stem, ".data")):
            raise place_of(path).error(f"found no rows. Put them beside it, in {stem.name}.data.")
        return data
    return path if path.is_file() else beside(path, ".data") or path
