"""The options by which a tree becomes rules."""

from dataclasses import dataclass

from c45.options.declaration import Options, fraction, number, option


@dataclass(frozen=True, kw_only=True)
class RuleOptions(Options):
    """The defaults are those of C4.5 Release 8."""

    confidence: float = option(
        0.25, fraction(), "The level of the pessimistic error rate: lower drops more conditions."
    )
    fisher: float | None = option(
        None, fraction(), "Go on dropping conditions while one is not significant at this level."
    )
    redundancy: float = option(
        1.0,
        number(0.01),
        "How many times more columns there are than needed. A higher value keeps more rules.",
    )
