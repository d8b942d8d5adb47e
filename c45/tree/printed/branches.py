"""What the branches of one test say. They are read together, as a name can hold any character."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from c45.tree.printed.lines import Line

_SPACED = re.compile(r"(?= (<=|≤|>=|≥|<|>|==|!=|=|in(?= \{)|is(?= (?:un)?known\b))(?: |$))")
_TIGHT = re.compile(r"(?=(<=|≤|>=|≥|<|>|==|!=|=))")
_SPELLINGS = {"≤": "<=", "==": "="}
_SOFT = re.compile(r" ?\[(?:soft (.+) to (.+)|([-+.\de]+), ?([-+.\de]+))\]$")
_OR_UNKNOWN = " or unknown"


class Outcome(NamedTuple):
    line: Line
    op: str
    value: str
    or_unknown: bool = False
    soft: tuple[str, str] | None = None

    @property
    def categories(self) -> list[str]:
        if self.op != "in":
            return [self.value] if self.op == "=" else []
        inside = self.value[1:-1]
        comma = ", " if ", " in inside else ","  # C4.5 leaves out the space.
        # A comma within brackets belongs to its category, such as "(0, 10]".
        parts = re.split(rf"{comma}(?![^,()\[\]]*[)\]])", inside)
        return [part.strip() for part in parts] if inside else []


class Fork(NamedTuple):
    """A test: the line above its branches, its column if it names one, and its outcomes."""

    line: Line
    column: str | None
    outcomes: list[Outcome]


def read_fork(line: Line, classes: Sequence[str]) -> Fork:
    """Read the conditions under a line, and give each branch its class."""
    first, *others = branches = line.children
    if not others:
        raise first.error("is the only branch of its test. Add the others, with the same indent.")
    if not any(_SPACED.search(b.text) or _TIGHT.search(b.text.partition(":")[0]) for b in branches):
        return Fork(line, None, [_named_branch(branch, classes) for branch in branches])
    for pattern in (_SPACED, _TIGHT):
        readings = [dict(_readings(branch.text, pattern)) for branch in branches]
        shared = [column for column in readings[0] if all(column in r for r in readings)]
        signs = {column: [reading[column][0] for reading in readings] for column in shared}
        fitting = [column for column in shared if _make_a_test(signs[column])]
        if fitting:
            column = min(fitting, key=lambda column: "<=" not in signs[column])
            pairs = zip(branches, readings, strict=True)
            return Fork(line, column, [_outcome(b, *r[column], classes) for b, r in pairs])
    columns = dict(_readings(first.text, _TIGHT)) | dict(_readings(first.text, _SPACED))
    odd = next((b for b in others if not b.text.startswith(tuple(columns) or "")), branches[-1])
    raise odd.error(
        f"does not make a test with line {first.number}. The branches of a test name one column: "
        "'x <= 5' and 'x > 5', or one 'x = a' or 'x in {a, b}' for each."
    )


def plain_values(words: Sequence[str]) -> list[Any]:
    """Whole numbers or booleans, if all the words are written as those print."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", word) for word in words):
        return list(map(int, words))
    if set(words) <= {"False", "True"}:
        return [word == "True" for word in words]
    return list(words)


def _readings(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each way to take the text as a column, with a sign and the rest."""
    for found in pattern.finditer(text):
        if column := text[: found.start()].strip():
            yield column, (_SPELLINGS.get(found[1], found[1]), text[found.end(1) :].strip())


def _make_a_test(signs: list[str]) -> bool:
    return sorted(signs) in (["<=", ">"], ["!=", "="]) or set(signs) <= {"=", "in", "is"}


def _named_branch(line: Line, classes: Sequence[str]) -> Outcome:
    """Books often show only the nodes' names, and not the tests."""
    name = _take_label(line, line.text, classes, at_first_colon=False).removeprefix("#")
    if name:
        line.node.setdefault("name", name)
    return Outcome(line, "=", name or line.node.get("name", f"line {line.number}"))


def _outcome(line: Line, op: str, rest: str, classes: Sequence[str]) -> Outcome:
    value, soft = _take_label(line, rest, classes, at_first_colon=op in ("<=", ">", "is")), None
    if op in ("<=", ">") and (ends := _SOFT.search(value)):
        value, soft = value[: ends.start()], (ends[1] or ends[3], ends[2] or ends[4])
    if op == "is" and value in ("known", "unknown"):
        return Outcome(line, op, value, value == "unknown")
    bare = value.removesuffix(_OR_UNKNOWN).strip()
    if op == "is" or (op == "in" and not bare.endswith("}")):
        raise line.error("has a condition that cannot be read. Write it as 'x in {a, b}: class'.")
    return Outcome(line, op, bare, value.endswith(_OR_UNKNOWN), soft)


def _take_label(line: Line, text: str, classes: Sequence[str], at_first_colon: bool) -> str:
    """Give the line the class that ends the text, and return what comes before it."""
    if text.endswith(":") or not line.has_counts:
        return text.removesuffix(":").strip()
    colons = [found.start() for found in re.finditer(": ", text)]
    colons = colons or [found.start() for found in re.finditer("[:：]", text)]  # noqa: RUF001
    if not colons:
        return text
    known = (at for at in colons if text[at + 1 :].strip() in classes)
    at = next(known, colons[0 if at_first_colon else -1])
    line.label = text[at + 1 :].strip()
    return text[:at].strip()
