"""The pieces that the queries for trees and for rules are made of."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from c45.export.models import categories_meeting, has_categories
from c45.export.sql.dialects import Dialect
from c45.tree import Condition

ROW = "c45_row"
_BREAK = "\0"  # Stands for a line break of our own, so that indenting never alters a user's text.


def lines(*parts: str) -> str:
    return _BREAK.join(parts)


def indented(text: str) -> str:
    return "  " + text.replace(_BREAK, _BREAK + "  ")


def listed(items: Iterable[str]) -> str:
    return indented(f",{_BREAK}".join(items))


def case(subject: str, arms: Iterable[str]) -> str:
    return lines(f"CASE {subject}".rstrip(), *map(indented, arms), "END")


@dataclass
class Query:
    """A chain of named steps."""

    sql: Dialect
    steps: list[str] = field(default_factory=list)

    def add(self, name: str, body: str, *, stored: bool = False) -> None:
        self.steps.append(lines(f"{name} AS {'MATERIALIZED ' * stored}(", indented(body), ")"))

    def add_table(self, name: str, rows: Iterable[Iterable[object]]) -> None:
        values = (f"({', '.join(map(str, row))})" for row in rows)
        self.add(name, lines("VALUES", listed(values)), stored=True)

    def select(self, columns: Iterable[str], *clauses: str) -> str:
        return lines("SELECT", listed(columns), *clauses)

    def ending_with(self, select: str) -> str:
        steps = f",{_BREAK}".join(self.steps)
        return lines("WITH RECURSIVE", steps, select, "").replace(_BREAK, "\n")

    def holds(self, condition: Condition) -> str:
        """True for a row of `c45_values` that meets a condition."""
        column, op, value, or_unknown = condition
        name = self.sql.name(column.name)
        if op == "is":
            return f"{name} IS {'NULL' if or_unknown else 'NOT NULL'}"
        if or_unknown:
            return f"({self.holds(condition._replace(or_unknown=False))} OR {name} IS NULL)"
        if not has_categories(column):
            low, high = column.aliases(threshold := column.encode_threshold(value))
            if low <= threshold:
                return f"{name} {op} {self.sql.double(max(threshold, high))}"
            alias = f"{'OR' if op == '<=' else 'AND NOT'} {name} = {self.sql.double(high)}"
            return f"({name} {op} {self.sql.double(threshold)} {alias})"
        values = list(map(self.sql.value, categories_meeting(condition)))
        if len(values) == 1:
            return f"{name} = {values[0]}"
        return f"{name} IN ({', '.join(values)})" if values else "FALSE"
