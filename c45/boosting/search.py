"""The choice of depth, step and rounds, from quick trials that are scored on held-out rows."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from c45._util.progress import tracked
from c45.boosting.rounds import Booster, Plan
from c45.schema import Resampler
from c45.tree import Floats
from c45.tree.predictor import LEAST_PROBABILITY

DEPTHS = (2, 5, 12)
# A depth is chosen, or the next one is tried, if it cuts the loss to less than this share.
_WORTH_THE_DEPTH, _WORTH_TRYING_DEEPER = 0.99, 0.9
_FOLDS, _ENOUGH_HELD_OUT = 5, 250
_MOST_TRIAL_ROUNDS, _PATIENCE, _LEAST_GAIN = 40, 2, 1e-4
# The "way" is the learning rate times the rounds. A trial has a rate of 1. Shorter steps overfit
# later, so the final way is somewhat longer than the trial's.
_STEP, _FURTHER, _SHORTEST_WAY, _MOST_ROUNDS = 0.2, 1.2, 6, 100


class Trial(NamedTuple):
    loss: float  # The least held-out log loss, in nats for each case.
    n_rounds: int  # The rounds that it took to reach that loss.
    max_depth: int | None

    def plan(self, learning_rate: float | None = None, n_estimators: int | None = None) -> Plan:
        """What is not given is chosen so that the steps add up to about those of the trial."""
        way = _FURTHER * max(self.n_rounds, _SHORTEST_WAY)
        if n_estimators is None:
            n_estimators = math.ceil(round(way / (learning_rate or _STEP), 6))
            n_estimators = min(n_estimators, _MOST_ROUNDS * (10 if learning_rate else 1))
        rate = learning_rate or min(round(way / n_estimators, 4), 1)
        return Plan(self.max_depth, rate, n_estimators)


def search(
    booster: Booster, depths: tuple[int | None, ...], random_state: object
) -> tuple[Trial, list[Trial]]:
    """The best trial, and all of them. Ever deeper trees are tried, for as long as depth pays."""
    cases = booster.indexed.cases
    resampler = Resampler.of(cases, random_state)
    n_folds = math.ceil(min(_ENOUGH_HELD_OUT * _FOLDS / resampler.n_copies, _FOLDS))
    folds = [
        (cases.weights_of(cases.copies - held), cases.weights_of(held))
        for held in islice(resampler.folds(_FOLDS), n_folds)
        if 0 < held.sum() < resampler.n_copies
    ]
    if not folds:  # There is one row, so it has to test itself.
        folds = [(cases.row_weights, cases.row_weights)]
    trials = [best := _trial(booster, folds, depths[0])]
    for depth in depths[1:]:
        trials.append(deep := _trial(booster, folds, depth))
        if deep.loss < _WORTH_THE_DEPTH * best.loss:
            best = deep
        if deep.loss >= _WORTH_TRYING_DEEPER * trials[-2].loss:
            break
    return best, trials


def _trial(booster: Booster, folds: list[tuple[Floats, Floats]], depth: int | None) -> Trial:
    """Boost with whole steps on every fold, until the held-out loss has stopped falling."""
    labels, best = booster.indexed.cases.labels, Trial(math.inf, 0, depth)
    tested = [(rows := np.flatnonzero(held), held[rows]) for _, held in folds]
    held_weight = sum(weights.sum() for _, weights in tested)
    rounds = zip(*(booster.rounds(kept, depth, rate=1) for kept, _ in folds), strict=True)
    task, most = f"Trying depth {depth}", _MOST_TRIAL_ROUNDS
    for n_rounds, by_fold in enumerate(tracked(islice(rounds, most), task, most), 1):
        loss = sum(
            weights @ -np.log(step.probabilities[rows, labels[rows]].clip(LEAST_PROBABILITY))
            for step, (rows, weights) in zip(by_fold, tested, strict=True)
        )
        if loss / held_weight < best.loss - _LEAST_GAIN:
            best = Trial(float(loss / held_weight), n_rounds, depth)
        elif n_rounds >= best.n_rounds + _PATIENCE:
            break
    return best
