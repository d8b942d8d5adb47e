"""Categories and classes that are one, although they are not spelled alike."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from typing import Any

import numpy as np

from c45.errors import listing, shown, warn
from c45.schema.arrays import Coded
from c45.schema.attribute import SPACES

_IDLE_ENDING = re.compile(r"(?:(?<=\d)[.,]00?|(?<=[^.])\.)$")  # Three zeros may be thousands.
_LONGEST_CODE = 2  # Case counts in a code, as in the genotypes Aa and AA.
_MOST_LOOKALIKES = 1000  # Among more categories, such as random codes, some are alike by chance.


def bare_category(text: str) -> str:
    """Only what `predict` and every export overlook too, apart from letter case."""
    return text.strip(SPACES)


def bare_class(text: str) -> str:
    """Also without a final point, which the rows of C4.5's files may have."""
    return _IDLE_ENDING.sub("", unicodedata.normalize("NFKC", text).strip())


def respellings(column: Coded, bare: Callable[[str], str]) -> dict[str, str]:
    """For each rarer spelling in a column, the commonest."""
    groups = defaultdict(list)
    for text in column.values if len(column.values) < _MOST_LOOKALIKES else ():
        if isinstance(text, str):
            groups[bare(text).lower()].append(text)
    alike = [
        texts
        for key, texts in groups.items()
        if len(texts) > 1 and (_is_word(key, groups) or len(set(map(bare, texts))) == 1)
    ]
    if not alike:
        return {}
    counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.values))
    rows = dict(zip(column.values, counts, strict=True))
    ranked = (sorted(texts, key=lambda text: (-rows[text], len(text), text)) for texts in alike)
    return {text: common for common, *rarer in ranked for text in rarer}


def _is_word(key: str, others: Container[str]) -> bool:
    return len(key) > _LONGEST_CODE or (key == "no" and "yes" in others)


def told_together(changes: dict[str, str]) -> str:
    """What to say of respellings."""
    return f"{listing(list(changes))} as {listing(list(changes.values()))}"


def respelled(column: Coded, bare: Callable[[str], str], where: str, remedy: object) -> Coded:
    """A column of plain text with one spelling for each value, and a warning if that is news."""
    if column.categories or not (changes := respellings(column, bare)):
        return column
    warn(f"{where}: read {told_together(changes)}. To keep them apart, pass {remedy}.")
    return column.rewritten(lambda value: changes.get(value, value))


def as_classes(labels: Sequence[Any], classes: Sequence[Any]) -> list[Any]:
    """For each label the only class that is spelled like it, or else the label itself.

    >>> as_classes([">50K.", "LOW", "aa", "other"], [">50K", "low", "Aa"])
    ['>50K', 'low', 'aa', 'other']
    """
    known = set(classes)
    if known.issuperset(labels):
        return list(labels)
    texts = [label for label in classes if isinstance(label, str)]
    words = {bare_class(text).lower() for text in texts}

    def key(text: str) -> str:
        bare = bare_class(text)
        return bare.lower() if _is_word(bare.lower(), words) else bare

    only: dict[str, str | None] = {}
    for text in texts:
        only[key(text)] = None if key(text) in only else text
    return [
        only.get(key(label)) or label if isinstance(label, str) and label not in known else label
        for label in labels
    ]


def lookalikes(texts: list[str]) -> tuple[str, str] | None:
    """Two categories that stay apart but may be one, such as "St" and "st", or "a" and "a."."""
    seen: dict[str, str] = {}
    for text in texts if len(texts) < _MOST_LOOKALIKES else ():
        key = bare_class(text)
        if (other := seen.setdefault(key.casefold() if len(key) > 1 else key, text)) != text:
            return text, other
    return None


def told_apart(text: str, other: str) -> str:
    """What to say of lookalikes."""
    found = f"{shown(text)} and {shown(other)} are read as two categories"
    return f"{found}. If they are one, spell them alike."
