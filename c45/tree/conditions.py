"""One outcome of a test, in the user's own names."""

from typing import Any, Literal, NamedTuple

from c45.schema import Attribute
from c45.tree.shape import Indices


class Condition(NamedTuple):
    """One outcome of a test, such as `outlook = sunny`.

    Attributes
    ----------
    column : Attribute
        The column that is tested.
    op : {"==", "in", "<=", ">"}
        The comparison.
    value : object
        A category, a tuple of them for "in", or a threshold.
    """

    column: Attribute
    op: Literal["==", "in", "<=", ">"]
    value: Any

    @property
    def attribute(self) -> str:
        """The column's name."""
        return self.column.name

    @property
    def outcome(self) -> str:
        """The condition without its column."""
        if self.op in ("<=", ">"):
            threshold = self.column.encode_threshold(self.value)
            return f"{self.op} {self.column.format_threshold(threshold)}"
        values = self.value if self.op == "in" else (self.value,)
        return f"= {values[0]}" if len(values) == 1 else f"in {{{', '.join(map(str, values))}}}"

    def __str__(self) -> str:
        return f"{self.attribute} {self.outcome}"

    def __repr__(self) -> str:
        return f"<Condition {self}>"


def members(attribute: Attribute, branch_of_value: Indices, branch: int) -> tuple[Any, ...]:
    """The categories that a test sends down one branch."""
    return tuple(attribute.values[i] for i in (branch_of_value == branch).nonzero()[0])
