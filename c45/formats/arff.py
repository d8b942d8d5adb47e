"""Weka's ARFF files."""

import gzip
import re
from pathlib import Path

import pandas as pd

VALUE = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[^\s,{}%]+""")


def _values(line: str) -> list[str | None]:
    return [
        None
        if token == "?"
        else re.sub(r"\\(.)", r"\1", token[1:-1])
        if token[0] in "'\""
        else token
        for token in VALUE.findall(line)
        if token[0] != "%"
    ]


def read_arff(path: Path) -> pd.DataFrame:
    """Every column of a dense ARFF file."""
    declared, rows = {}, []
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        for line in lines:
            values = _values(line)
            if line.lower().startswith("@attribute"):
                declared[values[1]] = values[2:] if "{" in line else None
            elif values and not line.startswith("@"):
                rows.append(values)
    return pd.DataFrame(rows, columns=list(declared)).astype(
        {
            name: pd.CategoricalDtype(values) if values else float
            for name, values in declared.items()
        }
    )
