"""Parquet files, and folders of them that are partitioned by some columns."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow import dataset

from c45.formats.cells import block_rows
from c45.formats.source import Block, Column, Place, Source
from c45.schema.notation import composed
from c45.schema.tables import is_polars_enum
from c45.schema.values import UNKNOWN_MARKS, written


@contextmanager
def open_parquet(path: Path) -> Iterator[Source]:
    """Lists, records and the index of a pandas frame are left out."""
    place = Place(str(path), "row")
    try:
        data = dataset.dataset(root := path.absolute())
        if path.is_dir():  # Its files may differ in their columns, and its keys may be codes.
            keys = re.findall(r"([^/\\]+)=", str(Path(data.files[0]).parent.relative_to(root)))
            schemas = [file.physical_schema for file in data.get_fragments()]
            by = pa.schema([(key, pa.string()) for key in keys if key not in schemas[0].names])
            schema = pa.unify_schemas([*schemas, by], promote_options="permissive")
            data = dataset.dataset(root, schema, partitioning=dataset.HivePartitioning(by))
        place.check_cell_count(data.count_rows() * len(data.schema))
        for group in (group for file in data.get_fragments() for group in file.row_groups):
            place.check_unpacked_size(group.total_byte_size)
        about = data.schema.pandas_metadata or {}
        index = about.get("index_columns", ())
        # Partitioning moves its columns to the end, but pandas notes where they were.
        order = {column["name"]: i for i, column in enumerate(about.get("columns", ()))}
        fields = sorted(data.schema, key=lambda field: order.get(field.name, len(order)))
        columns = [Column(composed(f.name), _kind(f, f.name in index)) for f in fields]

        def blocks() -> Iterator[Block]:
            start, size = 1, block_rows(len(fields))
            for file in data.get_fragments():
                for batch in file.to_batches(data.schema, batch_size=size, batch_readahead=0):
                    lines, start = range(start, start + len(batch)), start + len(batch)
                    yield Block(lines, [_cells(batch[field.name]) for field in fields])

        yield Source(place, "Parquet", columns, blocks(), UNKNOWN_MARKS)
    except pa.ArrowException as error:
        raise place.error(f"cannot read it as Parquet ({error}). Save it again.") from None


def _cells(array: pa.Array) -> pa.Array:
    """Periods, intervals and the like become their text."""
    if not isinstance(array, pa.ExtensionArray):
        return array
    return pa.array(array.to_pandas().astype(object).map(written, "ignore"), pa.string())


def _kind(field: pa.Field, is_index: bool) -> str | None:
    if is_index or pa.types.is_nested(field.type):
        return "ignored"
    if pa.types.is_dictionary(field.type):
        return "ordered" if field.type.ordered and not is_polars_enum(field) else "categorical"
    return None
