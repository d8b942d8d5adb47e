"""Parquet files, through pyarrow."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]
from numpy.typing import NDArray

from c45.formats.cells import block_rows, words
from c45.formats.notation import cell, composed, written
from c45.formats.source import Block, Cells, Column, Place, Source
from c45.schema.values import EXACT_INTEGERS


@contextmanager
def open_parquet(path: Path) -> Iterator[Source]:
    """Read the columns' types. Lists, records and the index of a pandas frame are left out."""
    place = Place(str(path), "row")
    try:
        with path.open("rb") as raw, pq.ParquetFile(raw) as file:
            about, schema = file.metadata, file.schema_arrow
            place.check_cell_count(about.num_rows * about.num_columns)
            for group in range(about.num_row_groups):
                place.check_unpacked_size(about.row_group(group).total_byte_size)
            index = (schema.pandas_metadata or {}).get("index_columns", ())
            columns = [_column(file, field, field.name in index) for field in schema]

            def blocks(as_text: set[int]) -> Iterator[Block]:
                start = 1
                for batch in file.iter_batches(block_rows(len(columns))):
                    cells = [_cells(array, i in as_text) for i, array in enumerate(batch.columns)]
                    yield Block(range(start, start + len(batch)), cells)
                    start += len(batch)

            yield Source(place, "Parquet", columns, blocks)
    except pa.ArrowException as error:
        raise place.error(f"cannot read it as Parquet ({error}). Save it again.") from None


def _column(file: Any, field: Any, is_index: bool) -> Column:
    name = composed(field.name)
    if is_index or pa.types.is_nested(field.type):
        return Column(name, ignored=True)
    if pa.types.is_dictionary(field.type):
        groups = (file.read_row_group(i, [field.name]) for i in range(file.num_row_groups))
        values = dict.fromkeys(
            _decode(value)
            for group in groups
            for chunk in group[0].chunks
            for value in chunk.dictionary.to_pylist()
        )
        kind = "ordered" if field.type.ordered else "categorical"
        return Column(name, kind, [value for value in values if value is not None])
    return Column(name)


def _cells(array: Any, as_text: bool) -> Cells:
    if pa.types.is_nested(array.type):
        array = pa.nulls(len(array), pa.string())
    elif pa.types.is_binary(array.type):  # Older writers do not mark text as such.
        array = array.cast(pa.string())
    if not as_text and (pa.types.is_floating(array.type) or pa.types.is_integer(array.type)):
        numbers: NDArray[Any] = array.to_numpy(zero_copy_only=False, writable=True)
        if pa.types.is_floating(array.type):
            return numbers  # A tree must know if they have only 32 bits.
        if not (np.abs(numbers := numbers.astype(np.float64)) >= EXACT_INTEGERS).any():
            return numbers
    return words(array.to_pandas(integer_object_nulls=True)).rewritten(_decode)


def _decode(value: object) -> str | None:
    return cell(written(value))
