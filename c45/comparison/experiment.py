"""Running a comparison: which fits there are, which are done already, and who does the rest."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from hashlib import sha256
from importlib.util import find_spec
from typing import Any

import numpy as np
from joblib import Parallel, delayed, parallel_config
from sklearn.base import is_regressor
from tqdm.auto import tqdm

from c45._util.files import FileName
from c45._util.threads import count_threads
from c45.comparison.data import collect
from c45.comparison.folds import Fold
from c45.comparison.foreign import seeded, spelled_out
from c45.comparison.journal import data_digest, open_journal, settings_digest
from c45.comparison.metrics import Record, score_fold, scorers
from c45.comparison.optimal import is_optimal
from c45.comparison.result import Comparison
from c45.comparison.splits import Resampling, make_designs
from c45.errors import InputError, Option
from c45.estimators.classifiers import C45Classifier

PRUNING_METHODS = ("ebp", "pep", "rep", "mep", "ccp", "cvp", "mdl", "none")
_SECONDS_TO_CONNECT = 10


def compare(
    learners: Mapping[str, Any] | None = None,
    datasets: Any = None,
    folds: int = 10,
    repeats: int = 10,
    random_state: int = 0,
    n_jobs: int | None = None,
    *,
    test_share: float | None = None,
    splits: Any = None,
    pruning_share: float | None = None,
    weight_kind: str = "auto",
    metrics: Any = (),
    results: FileName | None = None,
    scheduler: str | None = None,
    reading: Mapping[str, Any] | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Score every learner on the same stratified folds of every data set.

    Parameters
    ----------
    learners : dict or None, default=None
        scikit-learn classifiers by name. By default, C4.5 with each of the usual pruning methods.
    datasets : str, list, dict or None, default=None
        Bundled sets' names, files and folders; or a dict from names to a file, a bundled set's
        name, `(X, y)` or `(X, y, weights)`. By default, the bundled UCI sets.
    folds, repeats : int, default=10
        The folds of each cross-validation, and how many times it is run.
    random_state : int, default=0
        The seed for the folds, and for learners whose own seed is None.
    n_jobs : int or None, default=None
        The number of processes; -1 for all cores. The scores do not depend on it.
    test_share : float or None, default=None
        Test on this share of the rows in each repeat, in place of folds.
    splits : splitter, list, dict or None, default=None
        Your own splits, in place of `folds` and `repeats`: a scikit-learn splitter, a list of
        `(train, test)` row positions, or a dict with one of those for each data set.
    pruning_share : float or None, default=None
        Set aside this share of each split's training rows as a pruning set. Every learner learns
        from the rest, so all the pruning methods prune the same tree.
    weight_kind : {"auto", "counts", "importance"}, default="auto"
        What the rows' weights mean, as in `C45Classifier`. Folds divide a count's copies.
    metrics : str, callable, list or dict, default=()
        Scores beside the error: "log_loss", "auc", `mean_cost(...)`, and scikit-learn scorers or
        their names. A dict gives them names of your own. Of any scorer, higher is better.
    results : path or None, default=None
        A file that keeps each finished fit, so that a later run need not repeat it.
    scheduler : str or None, default=None
        The address of a Dask scheduler, whose workers then do the fits.
    reading : dict or None, default=None
        Options of `c45.read`, for every file.
    progress : bool or None, default=None
        Whether to show a bar. By default, only in a terminal or a notebook.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> learners = {"ebp": C45Classifier(), "pep": C45Classifier(pruning="pep")}
    >>> compare(learners, ["iris", "vote"], folds=3, repeats=1).summary().means.shape
    (2, 2)
    """
    plan = Resampling(folds, repeats, test_share, random_state, pruning_share)
    count_threads(n_jobs)
    models, scoring = _checked(learners, random_state), scorers(metrics)
    sets = collect(datasets, reading or {}, weight_kind)
    designs = make_designs(plan, splits, sets)
    records: dict[tuple[str, str, int, int], Record] = {}

    with ExitStack() as stack:
        journal = None if results is None else stack.enter_context(open_journal(results))
        settings = {name: settings_digest(m, scoring) for name, m in models.items() if journal}
        if scheduler is not None:
            stack.enter_context(_cluster(scheduler))
        total = len(models) * sum(map(len, designs.values()))
        hidden = None if progress is None else not progress
        bar = stack.enter_context(tqdm(total=total, unit="fit", disable=hidden, leave=False))

        def tasks() -> Iterator[Any]:
            for name, data in sets.items():
                contents = data_digest(data) if journal else ""
                for repeat, number, train, test, pruning in designs[name]:
                    fold, waiting = Fold.of(data, train, test, pruning), {}
                    for learner, model in models.items():
                        place = name, learner, repeat, number
                        key = _key(contents, settings[learner], fold) if journal else ""
                        if journal and key in journal.earlier:
                            records[place] = journal.earlier[key]
                        else:
                            waiting[place, key] = model
                    if waiting:
                        # Dask would keep a bare array on one worker, and lose it with the worker.
                        yield delayed(score_fold)(fold, waiting, scoring)

        run = Parallel(-1 if scheduler else n_jobs, return_as="generator_unordered")
        for finished in stack.enter_context(closing(run(tasks()))):
            for (place, key), record in finished.items():
                records[place] = record
                if journal:
                    journal.add(key, record)
            bar.update(len(records) - bar.n)
    optimal = [name for name, model in models.items() if is_optimal(model)]
    about = {name: spelled_out(model) for name, model in models.items()}
    return Comparison.of(records, about, scoring, designs, optimal)


def _checked(learners: Mapping[str, Any] | None, seed: int) -> dict[str, Any]:
    if learners is None:
        learners = {m: C45Classifier(pruning=None if m == "none" else m) for m in PRUNING_METHODS}
    if not isinstance(learners, Mapping) or not learners:
        raise InputError("Give the learners by name, such as {'c45': c45.C45Classifier()}.")
    for name, learner in learners.items():
        usable = all(hasattr(learner, method) for method in ("fit", "predict", "get_params"))
        tagged = hasattr(learner, "__sklearn_tags__")
        if not usable or isinstance(learner, type) or (tagged and is_regressor(learner)):
            raise InputError(
                f"Learner {name!r} is {learner!r}. Pass a classifier, such as c45.C45Classifier()."
            )
    return {str(name): seeded(learner, seed) for name, learner in learners.items()}


def _key(contents: str, settings: str, fold: Fold) -> str:
    """The test rows alone identify a fold that learns from all the others."""
    digest = sha256(f"{contents} {settings}".encode() + fold.held.tobytes())
    for part in (fold.spared, fold.pruning):
        if isinstance(part, np.ndarray):
            digest.update(part.tobytes())
    return digest.hexdigest()


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    option = Option("scheduler", address)
    if find_spec("distributed") is None:
        raise InputError(option, " needs an extra. Run: pip install 'c45[dask]'")
    from distributed import Client

    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(option, f" gave no connection ({error}). Check the address.") from None
    with client, parallel_config("dask"):
        yield
