"""Which of a file's columns to read, and as what: from the file, the options and a model."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from c45.errors import Option, listing, shown
from c45.formats.source import Source, tidy
from c45.options.reading import ReadingOptions
from c45.schema import Schema


@dataclass(eq=False)
class Wanted:
    """A column of the result."""

    name: str
    position: int  # In the file.
    kind: str | None  # None if the cells must tell.
    model_values: tuple[Any, ...] | None = None
    is_chosen: bool = False  # The user or a model gave the kind, so it is not doubted.
    utc: bool = False  # The model's dates have a time zone.
    notation: str | None = None  # As a model, or the chunks that have been read, settled it.
    order: list[str] | None = None  # The categories, if the user has put them in order.


class Plan(NamedTuple):
    """The columns of the result, and the names of those that are left out."""

    attributes: list[Wanted]
    target: Wanted | None
    weights: Wanted | None
    left_out: list[str]

    @property
    def columns(self) -> list[Wanted]:
        return [*self.attributes, self.target] if self.target else self.attributes


class Names:
    """Finds a column by its name or, failing that, in another letter case or spacing."""

    def __init__(self, source: Source) -> None:
        self.place = source.place
        self.names = [column.name for column in source.columns]
        self._exact = {name: i for i, name in enumerate(self.names)}
        if len(self._exact) < len(self.names):
            twice = Counter(self.names).most_common(1)[0][0]
            raise self.place.error(f"two columns are called {shown(twice)}. Rename one.")
        self._loose: dict[str, int | None] = {}
        for i, name in enumerate(map(_loose_name, self.names)):
            self._loose[name] = None if name in self._loose else i

    def get(self, name: str) -> int | None:
        return self._exact.get(name, self._loose.get(_loose_name(name)))

    def find(self, name: str, needed_by: str | Option) -> int:
        if (position := self.get(name)) is None:
            raise self.place.error(
                needed_by,
                f" needs a column called {shown(name)}, but the file has {listing(self.names)}.",
            )
        return position


def _loose_name(name: str) -> str:
    return " ".join(tidy(name).split()).casefold()


def make_plan(source: Source, options: ReadingOptions, like: Schema | None) -> Plan:
    """Decide on the columns. With `like`, the target may be absent."""
    names = Names(source)
    chosen = _chosen_kinds(names, options)
    weight = names.get(source.case_weight) if source.case_weight else None
    if options.weights is not None:  # A test file may have none.
        wanted_by = Option("weights", options.weights)
        weight = names.get(options.weights) if like else names.find(options.weights, wanted_by)
    kinds = [chosen.get(i, column.kind) for i, column in enumerate(source.columns)]
    used = [i for i, kind in enumerate(kinds) if kind not in ("ignore", "ignored") and i != weight]
    target = None
    if options.target is not None:
        target = names.find(str(options.target), Option("target", options.target))

    if like is None:
        if target is None and used:
            target = names.get(source.target) if source.target else used[-1]
        orders = {names.get(name): values for name, values in options.ordered.items()}
        attributes = [
            Wanted(names.names[i], i, kinds[i], is_chosen=i in chosen, order=orders.get(i))
            for i in used
            if i != target
        ]
        if not attributes:
            raise source.place.error(
                f"found only {listing([names.names[i] for i in used]) or 'ignored columns'}, but a "
                "table needs classes and one more column. If need be, name the separator, as in ",
                Option("separator", ":"),
                ".",
            )
    else:
        find = partial(names.find, needed_by="the model")
        attributes = [
            Wanted(a.name, find(a.name), a.kind, a.values, True, a.utc, a.notation)
            for a in like.used or like.attributes
        ]
        if target is None and (name := like.target or source.target):
            target = names.get(name)
        if target is None and like.target is None and used:
            target = None if used[-1] in map(names.get, like.names) else used[-1]

    kept = {target, weight, *(wanted.position for wanted in attributes)}
    left_out = [name for i, name in enumerate(names.names) if i not in kept]
    classes = None if target is None else _target(source, target, chosen.get(target), like)
    weights = None if weight is None else Wanted(names.names[weight], weight, "numeric", None, True)
    return Plan(attributes, classes, weights, left_out)


def _chosen_kinds(names: Names, options: ReadingOptions) -> dict[int, str]:
    chosen: dict[int, str] = {}
    for kind in ("numeric", "categorical", "ordered", "ignore"):
        for name in getattr(options, kind):
            option = Option(kind, [name])
            if (other := chosen.setdefault(names.find(name, option), kind)) != kind:
                raise names.place.error(
                    option, " contradicts ", Option(other, [name]), ". Drop one."
                )
    return chosen


def _target(source: Source, position: int, chosen: str | None, like: Schema | None) -> Wanted:
    column = source.columns[position]
    if like is not None:
        return Wanted(column.name, position, "categorical", tuple(like.classes.tolist()), True)
    if chosen in ("numeric", "ignore"):
        raise source.place.error(
            "the classes are read as categories, so drop ",
            Option(chosen, [column.name]),
            " or name another target.",
            column=column.name,
        )
    if chosen is None and column.kind in ("numeric", "date"):
        raise source.place.error(*not_classes(column.name, f"is {column.kind}"), column=column.name)
    return Wanted(column.name, position, "categorical", is_chosen=chosen is not None)


def not_classes(name: str, finding: str) -> tuple[str | Option, ...]:
    """What to say of a target that seems to hold amounts."""
    return (
        f"the target {finding}, but c45 predicts classes and has no regression. Group the values "
        "into classes, name the column of classes with ",
        Option("target", "NAME"),
        ", or if these values are the classes, pass ",
        Option("categorical", [name]),
        ".",
    )
