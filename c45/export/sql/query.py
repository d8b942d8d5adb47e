"""The pieces that the queries for trees and for rules are made of."""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from c45.export.models import categories_meeting, has_categories
from c45.export.sql.dialects import Dialect
from c45.schema import Attribute
from c45.tree import Condition

ROW, LEAF = "c45_row", "c45_leaf"
_MAX_CHAIN = 100  # A chain of ANDs or ORs is as deep as it is long, and databases limit that.
_BREAK = "\0"  # Stands for a line break of our own, so that indenting never alters a user's text.


def lines(*parts: str) -> str:
    return _BREAK.join(parts)


def finished(text: str) -> str:
    return text.replace(_BREAK, "\n") + "\n"


def indented(text: str) -> str:
    return "  " + text.replace(_BREAK, _BREAK + "  ")


def listed(items: Iterable[str]) -> str:
    return indented(f",{_BREAK}".join(items))


def chained(word: str, terms: list[str]) -> str:
    joined = f" {word} ".join
    while len(terms) > _MAX_CHAIN:
        terms = [f"({joined(terms[i : i + _MAX_CHAIN])})" for i in range(0, len(terms), _MAX_CHAIN)]
    return joined(terms)


def case(subject: str, arms: Iterable[str]) -> str:
    return lines(f"CASE {subject}".rstrip(), *map(indented, arms), "END")


@dataclass
class Query:
    """A chain of named steps."""

    sql: Dialect
    steps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_aliases: bool = False  # Whether some condition has named a threshold's 32-bit copy.

    def add(self, name: str, body: str, *, stored: bool = False) -> None:
        self.steps.append(lines(f"{name} AS {'MATERIALIZED ' * stored}(", indented(body), ")"))

    def add_table(self, name: str, rows: Iterable[Iterable[object]]) -> None:
        values = (f"({', '.join(map(str, row))})" for row in rows)
        self.add(name, lines("VALUES", listed(values)), stored=True)

    def select(self, columns: Iterable[str], *clauses: str) -> str:
        return lines("SELECT", listed(columns), *clauses)

    def ending_with(self, select: str, *, recursive: bool) -> str:
        steps = f",{_BREAK}".join(self.steps)
        return lines("WITH RECURSIVE" if recursive else "WITH", *self.notes, steps, select)

    def holds(self, condition: Condition) -> str:
        """True for a row that meets a condition."""
        column, op, value, or_unknown = condition
        name = self.sql.cell(column)
        if op == "is":
            return f"{name} IS {'NULL' if or_unknown else 'NOT NULL'}"
        if or_unknown:
            return f"({self.holds(condition._replace(or_unknown=False))} OR {name} IS NULL)"
        if not has_categories(column):
            return self._compared(column, op, column.encode_threshold(value))
        values = self.sql.categories(column, categories_meeting(condition))
        if len(values) == 1:
            return f"{name} = {values[0]}"
        return f"{name} IN ({', '.join(values)})" if values else "FALSE"

    def _compared(self, column: Attribute, op: str, threshold: float) -> str:
        name, literal = self.sql.cell(column), partial(self.sql.threshold, column)
        if threshold == -math.inf:  # Standard SQL has no word for it.
            return f"{name} {'<' if op == '<=' else '>='} {literal(-sys.float_info.max)}"
        low, high = column.aliases(threshold)
        if low <= threshold:
            return f"{name} {op} {literal(max(threshold, high))}"
        self.has_aliases = True
        alias = f"OR {name} =" if op == "<=" else f"AND {name} <>"
        return f"({name} {op} {literal(threshold)} {alias} {literal(high)})"
