"""Data files in. Each format splits its file into cells; `columns` types them all one way."""

from c45.formats.table import Table, read, read_chunks, read_table

__all__ = ["Table", "read", "read_chunks", "read_table"]
