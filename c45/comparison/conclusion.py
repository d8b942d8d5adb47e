"""What a comparison shows, in a few sentences that claim no more than its tests do."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from c45._util.text import counted
from c45.comparison import statistics
from c45.comparison.summary import Summary

_NOUNS = {"nodes": "number of nodes", "leaves": "number of leaves", "fit_seconds": "time to fit"}
_NO_PROOF = "That does not prove them equal."


def conclusion(summary: Summary) -> str:
    """It uses the corrected t-test, whichever the table has, and lets no `Optimal` tree win."""
    summary = summary._corrected
    losses = summary._losses[summary._rivals].dropna(axis=1, how="all")
    if losses.shape[1] < 2:
        return "Fewer than two learners have results that can be compared."
    shared = summary._complete.reindex(columns=losses.columns)
    if len(losses) == 1:
        sentences = _on_one_set(summary, losses.iloc[0])
    elif len(shared) < 2:
        sentences = iter(["Too few data sets have results for every learner to rank them."])
    elif shared.shape[1] == 2:
        sentences = _of_two(summary, shared)
    else:
        sentences = _of_many(summary, shared)
    return " ".join([*sentences, *_against_baseline(summary)])


def _on_one_set(summary: Summary, losses: pd.Series) -> Iterator[str]:
    best, noun = _least(losses), _noun(summary)
    value = summary._figure(summary.means[best[0]].iloc[0]) + "%" * (summary.metric == "error")
    if len(best) == len(losses):
        yield f"On {losses.name}, the learners have the same mean {noun}, {value}."
    else:
        end = "lowest" if summary._is_loss else "highest"
        yield f"On {losses.name}, {_have(best)} the {end} mean {noun}, {value}."


def _of_two(summary: Summary, losses: pd.DataFrame) -> Iterator[str]:
    """For two learners, Demšar (2006) advises Wilcoxon's test and not Friedman's."""
    first, second = losses.columns
    gaps = (losses[first] - losses[second]).round(statistics.DECIMALS)
    p_value = statistics.wilcoxon(gaps).p_value
    start, test = f"Over {len(losses)} data sets,", f"(Wilcoxon's test, p = {p_value:.3g})"
    if p_value >= summary.alpha:
        yield f"{start} {_joined(losses.columns)} cannot be told apart in {_noun(summary)} {test}."
        yield _NO_PROOF
        return
    if (gaps.abs().rank() * np.sign(gaps)).sum() > 0:
        first, second = second, first
    yield f"{start} {_have([first])} a {_better(summary)} than {_joined([second])} {test}."


def _of_many(summary: Summary, losses: pd.DataFrame) -> Iterator[str]:
    assert summary.friedman is not None
    ranks, p_value = summary.ranks[losses.columns], summary.friedman.p_value
    best, start = _least(ranks), f"Over {len(losses)} data sets,"
    behind = ranks.index[ranks - ranks.min() > summary.critical_difference]
    if p_value >= summary.alpha or behind.empty:
        test = f"Friedman's test, p = {p_value:.3g}"
        if p_value < summary.alpha:
            test += ", but Nemenyi's test separates no two of them"
        yield f"{start} no learner is shown to have a {_better(summary)} than another ({test})."
        yield _NO_PROOF
        if len(best) < len(ranks):
            yield f"{_have(best)} the best average rank, which may be chance."
        return
    yield (
        f"{start} {_have(best)} the best average rank in {_noun(summary)}, significantly ahead of "
        f"{_joined(behind)} (Friedman's test, p = {p_value:.3g}, and then Nemenyi's)."
    )
    if len(close := ranks.index.drop([*best, *behind])):
        yield f"The lead over {_joined(close)} may be chance."


def _against_baseline(summary: Summary) -> Iterator[str]:
    p_values, baseline = summary.p_values.filter(summary._rivals), _joined([summary.baseline])
    n_tests, found = int(p_values.count().sum()), p_values < summary.alpha
    n_found, test = int(found.sum().sum()), f"the corrected t-test at {summary.alpha:g}"
    if not n_tests:
        yield f"There are too few results for a t-test against {baseline}."
    elif not n_found:
        where = " on any single set" if len(p_values) > 1 else ""
        yield f"By {test}, no learner differs from {baseline}{where}."
    elif len(p_values) > 1:
        tally = f"{n_found} of {counted(n_tests, 'comparison')}"
        yield f"On single sets, {test} finds a difference in {tally} with {baseline}."
    else:
        excess = summary._excess.iloc[0][found.columns[found.iloc[0]]]
        for is_better in (True, False):
            if len(names := excess.index[(excess < 0) == is_better]):
                yield f"By {test}, {_have(names)} a {_better(summary, is_better)} than {baseline}."
        if n_found < n_tests:
            alike = _joined(p_values.columns[p_values.iloc[0] >= summary.alpha])
            yield f"It cannot tell {alike} from {baseline}."
    if n_found and n_tests > 1:
        yield f"About {summary.alpha:.0%} of such tests find a difference where there is none."


def _least(values: pd.Series) -> list[str]:
    return list(values.index[(values - values.min()).round(statistics.DECIMALS) == 0])


def _noun(summary: Summary) -> str:
    return _NOUNS.get(summary.metric, summary.metric)


def _better(summary: Summary, is_better: bool = True) -> str:
    return f"{'lower' if summary._is_loss == is_better else 'higher'} {_noun(summary)}"


def _joined(names: Iterable[str]) -> str:
    """In quotes, or a learner called none would turn a sentence into its opposite."""
    *others, last = (f'"{name}"' for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def _have(names: Iterable[str]) -> str:
    names = list(names)
    return f"{_joined(names)} {'has' if len(names) == 1 else 'have'}"
