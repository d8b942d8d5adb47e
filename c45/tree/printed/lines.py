"""Finding a printed tree among other text, and which of its lines lie under which."""

import re
from dataclasses import dataclass, field
from typing import Any

from c45.errors import InputError, shown, warn

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_COUNTS = rf"\( *{_NUMBER} *(?:/ *{_NUMBER} *)?\)|\[ *{_NUMBER}(?:[, ]+{_NUMBER})* *\]"
_ENDING = re.compile(
    rf"(?P<counts>{_COUNTS})(?:,? *hold-?out *(?P<holdout>{_COUNTS}))?(?:  \d+\.\d% .*)?$"
)
_TWO_BRANCHES = re.compile(rf": .*(?:{_COUNTS}) +\| ")
_ONLY_HOLDOUT = re.compile(r"hold-?out *$")
_NAME = re.compile(r"(?:  |(?<=[:)\]]) )#(\S[^#]*)$")
_LOOSE_NAME = re.compile(r" #(\S+)$")  # It could be part of a category, such as "item #3".
_SIGN = re.compile(r"[=<>≤]| in \{| is (un)?known")
_BARS = re.compile(r"(?:[|│](?: +|\t|$))*")
_CHINESE_LEAF = re.compile(
    r"\uff1a\s*([^\uff1a:]+?)\s*\uff08([\d./ ]+)\uff09\s*$"
)  # Full-width signs.
_ESTIMATED = "Simplified Decision Tree:"
_TITLE = re.compile(
    rf"{_ESTIMATED}|Decision Tree:|J48 (?:un)?pruned tree|(?:Before|After) pruning:"
)
_SUBTREE = re.compile(r"Subtree (\[S\d+\]):?")
_REFERENCE = re.compile(r"\s*(\[S\d+\])$")
_RULE_OR_FOOTER = re.compile(r"-{3,}|={3}.*|(?:Number of Leaves|Size of the tree)\s*:\s*\d+")


@dataclass(eq=False, repr=False)
class Line:
    """A node. Its `text` is the condition and the class, until those have been read."""

    number: int
    whole: str
    text: str = ""
    label: str = ""
    node: dict[str, Any] = field(default_factory=dict)
    children: list["Line"] = field(default_factory=list)

    @property
    def has_counts(self) -> bool:
        return "cases" in self.node or "distribution" in self.node

    def error(self, fault: str) -> InputError:
        return InputError(f"Line {self.number}, {shown(_content(self.whole))}, {fault}")


def read_outline(text: str) -> Line:
    """The root of the first tree in the text, with C4.5's subtrees put in their places."""
    main, subtrees = _first_tree(text)
    named = any(_NAME.search(line.whole) for line in main)
    root = _root(_nest(main, named))
    lines = [root]
    for line in lines:
        if not line.children and (reference := _REFERENCE.search(line.text)):
            if reference[1] not in subtrees:
                raise line.error(f"needs 'Subtree {reference[1]}'. Add it, once, below the tree.")
            line.text = line.text[: reference.start()]
            line.children = _nest(subtrees.pop(reference[1]), named)
        lines += line.children
    for unused in subtrees.values():
        raise unused[0].error("starts a subtree that no branch leads to. Remove it.")
    return root


def _paragraphs(text: str) -> list[tuple[str, list[Line]]]:
    """Each run of lines, with the title that comes just before it."""
    paragraphs: list[tuple[str, list[Line]]] = [("", [])]
    for number, whole in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        whole = _CHINESE_LEAF.sub(r": \1 (\2)", whole)
        bare, lines = whole.strip(), paragraphs[-1][1]
        if _TITLE.fullmatch(bare) or _SUBTREE.fullmatch(bare):
            paragraphs.append((bare, []))
        elif not _content(bare) or _RULE_OR_FOOTER.fullmatch(bare):
            paragraphs += [("", [])] if lines else []
        elif lines and re.search(r" in \{[^}]*,$", lines[-1].whole):  # C4.5 wraps a long subset.
            lines[-1].whole += _content(whole)
        else:
            lines.append(Line(number, whole.rstrip()))
    return [paragraph for paragraph in paragraphs if paragraph[1]]


def _first_tree(text: str) -> tuple[list[Line], dict[str, list[Line]]]:
    paragraphs = _paragraphs(text)
    titled = (i for i, (title, _) in enumerate(paragraphs) if _TITLE.fullmatch(title))
    likely = (i for i, (_, lines) in enumerate(paragraphs) if _looks_like_a_tree(lines))
    if (start := next(titled, next(likely, None))) is None:
        where = f" from line {paragraphs[0][1][0].number} on" if paragraphs else ""
        raise InputError(
            f"There is no tree in the text{where}. Give a line for each branch, such as "
            "'outlook = sunny: yes (5/2)'."
        )
    if paragraphs[start][0] == _ESTIMATED:
        warn(
            "In C4.5's simplified tree, a leaf's second figure is its estimated errors. It is read "
            "as printed. To prune, give the tree under 'Decision Tree:'."
        )
    main = current = paragraphs[start][1]
    subtrees, has_ended = {}, False
    for title, lines in paragraphs[start + 1 :]:
        if _TITLE.fullmatch(title) or (has_ended and _looks_like_a_tree(lines) and not title):
            warn(f"Another tree starts at line {lines[0].number}. Only the first was read.")
            break
        if subtree := _SUBTREE.fullmatch(title):
            current = subtrees[subtree[1]] = lines
        elif _looks_like_a_tree(lines):
            current += lines
        else:
            has_ended = True
    return main, subtrees


def _looks_like_a_tree(lines: list[Line]) -> bool:
    bare = (_NAME.sub("", line.whole).strip() for line in lines)
    return any(_ENDING.search(text) or text.startswith("|   ") for text in bare)


def _content(whole: str) -> str:
    return _BARS.sub("", whole.strip(), count=1)


def _nest(lines: list[Line], named: bool) -> list[Line]:
    """The outermost lines, each with the lines that are indented under it."""
    bars = [
        len(re.findall("[|│]", line.whole.removesuffix(_content(line.whole)))) for line in lines
    ]
    spaced = (line.whole.expandtabs(4) for line in lines)
    indents = bars if any(bars) else [len(text) - len(text.lstrip()) for text in spaced]
    outermost: list[Line] = []
    open_levels = [(indents[0], outermost)]
    for i, (line, indent) in enumerate(zip(lines, indents, strict=True)):
        if i and indent > indents[i - 1]:
            open_levels.append((indent, lines[i - 1].children))
        while len(open_levels) > 1 and indent < open_levels[-1][0]:
            open_levels.pop()
        if indent != open_levels[-1][0]:
            raise line.error("lines up with no branch above it. Correct its indent.")
        open_levels[-1][1].append(line)
    for line in lines:
        _read_ending(line, named, is_root=outermost == [line])
    return outermost


def _read_ending(line: Line, named: bool, is_root: bool) -> None:
    text = _content(line.whole)
    if _TWO_BRANCHES.search(text):
        raise line.error("holds several branches. Give each its own line, indented under its test.")
    if name := _NAME.search(text) or (_LOOSE_NAME.search(text) if named else None):
        line.node["name"], text = name[1], text[: name.start()].rstrip()
    if ending := _ENDING.search(text):
        before = text[: ending.start()].rstrip()
        # Without a colon, what ends a test's line is part of its category, such as "[0, 10]".
        is_condition = not re.search(r":( |$)", before) and _SIGN.search(before)
        if is_root or not line.children or not is_condition:
            if word := _ONLY_HOLDOUT.search(before):
                line.node["holdout"], before = _counts(ending["counts"]), before[: word.start()]
            else:
                counts = _counts(ending["counts"])
                line.node |= counts if isinstance(counts, dict) else {"distribution": counts}
            if ending["holdout"]:
                line.node["holdout"] = _counts(ending["holdout"])
            text = before.rstrip()
    line.text = text


def _counts(text: str) -> list[float] | dict[str, float]:
    figures = list(map(float, re.findall(_NUMBER, text)))
    return figures if text[0] == "[" else dict(zip(("cases", "errors"), figures, strict=False))


def _root(outermost: list[Line]) -> Line:
    """One outermost line is the root itself. Several are its branches."""
    first, *others = outermost
    signs = [bool(_SIGN.search(line.text)) for line in outermost]
    if not first.children and others[1:] and not signs[0] and all(signs[1:]):
        first.children = others  # The root's name or counts head branches that are not indented.
    elif others:
        return Line(first.number, first.whole, children=outermost)
    if first.children and signs[0]:
        raise first.error("is the only branch of its test. Add the others.")
    name, colon, label = f"{first.text} ".partition(": ")
    if first.children or "distribution" in first.node:
        first.label = label.strip()
        if name := name.strip().removeprefix("#"):
            first.node.setdefault("name", name)
    else:  # A lone leaf, which J48 starts with a colon.
        first.label = label.strip() if colon and not name else first.text
    return first
