"""Damages model files at random. For a long run: python tests/persistence/model_fuzz.py SECONDS"""

import faulthandler
import hashlib
import json
import random
import sys
import tempfile
import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

import c45
from c45.pruning import EBP, MDL, MEP, PEP, REP, MaxLeaves

JUNK = [None, True, -2, -1, 0, 1, 2, 3, 7, 255, 2**31 - 1, 2**31, 2**63 - 1, 10**30, 0.5, 1e-320]
JUNK += [1e308, -1e18, "inf", "-inf", "", "date", "ordered", "numeric", "boolean", "<U9999999999"]
JUNK += [[], {}, [[]], [0], {"float": "nan"}, {"tuple": []}, {"pruner": ["Pruner", {}]}]


def every_kind_of_column(n=160):
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 4, (7, n))
    days = pd.to_datetime(codes[3] * 9, unit="D")
    X = pd.DataFrame(
        {
            "number": np.array([-np.inf, 0.1, 2.5, np.nan])[codes[0]],
            "密度": np.array(["O'Neil", "a,b", "<0", None])[codes[1]],
            "size": pd.Categorical.from_codes(codes[2], ["s", "m", "l", "xl"], ordered=True),
            "day": days,
            "moment": pd.to_datetime(codes[4], unit="h", utc=True),
            "flag": codes[5] > 1,
            "code": pd.Categorical(codes[6]),
        }
    )
    return X, pd.Series(np.array(["no", "yes", "maybe"])[codes.sum(axis=0) // 3 % 3], name="answer")


def sealed(document):
    """The file's bytes, with the checksum computed as the manual says."""
    body = json.dumps(document["content"], separators=(",", ":")).encode()
    return json.dumps(document | {"sha256": hashlib.sha256(body).hexdigest()}).encode()


def damaged(text, rng):
    if rng.random() < 0.1:
        at = rng.randrange(len(text))
        return text[:at] + rng.choice([b"", rng.randbytes(1) + text[at + 1 :]])
    document = json.loads(text)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        owner, key = document, "content"
        if rng.random() < 0.5 and isinstance(owner[key], dict) and "nodes" in owner[key]:
            owner, key = owner[key], "nodes"  # What the kernel reads.
        while isinstance(part := owner[key], list | dict) and part and rng.random() < 0.96:
            owner, key = (
                part,
                rng.choice(list(part) if isinstance(part, dict) else range(len(part))),
            )
        action = rng.random()
        if action < 0.1 and owner is not document:
            del owner[key]
        elif action < 0.4 and isinstance(owner, list):
            other = rng.randrange(len(owner))
            owner[key], owner[other] = owner[other], part
        elif action < 0.6 and isinstance(part, int | float):
            owner[key] = part + rng.choice([-1, 1])
        else:
            owner[key] = json.loads(json.dumps(rng.choice(JUNK)))
    return sealed(document)


def use(model, X, y, rng):
    """Anything may be refused with an InputError, but nothing may fail otherwise."""
    tree = rng.choice([model.tree_, model.unpruned_tree_])
    str(tree), tree.to_dict(), tree.trace, tree.candidates, tree.feature_importances
    tree.why_leaf(rng.choice(np.flatnonzero(tree.is_leaf)))
    with suppress(c45.InputError):
        model.predict(X), tree.apply(X)
        assert np.isfinite(tree.predict_proba(X)).all()
    with suppress(c45.InputError):
        pruner = rng.choice([EBP(), EBP(), PEP(), MEP(), REP(), MDL(), MaxLeaves(3)])
        tree.prune(pruner, train=(X, y), holdout=(X, y)).predict(X)


def fuzz(folder, seeds):
    X, y = every_kind_of_column()
    path, texts, outcomes = folder / "model.json", [], Counter()
    for options in [
        {"class_weight": {"no": 2}},
        {"categorical_splits": "binary", "pruning": EBP(confidence=0.01)},
        {"pruning": "ccp", "max_depth": 3},
    ]:
        c45.save(c45.C45Classifier(mdl_correction=False, **options).fit(X, y), path, full=True)
        texts.append(path.read_bytes())
    for seed in seeds:
        rng = random.Random(seed)
        path.write_bytes(damaged(rng.choice(texts), rng))
        try:
            with warnings.catch_warnings(action="ignore"):
                try:
                    model = c45.load(path)
                except c45.InputError:
                    outcomes["refused"] += 1
                    continue
                use(model, X, y, rng)
            outcomes["used"] += 1
        except Exception as error:
            outcomes["failed"] += 1
            print(f"Seed {seed}: {error!r:.200}", flush=True)
    return outcomes


def seeds_for(seconds):
    end = time.monotonic() + seconds
    for seed in range(sys.maxsize):
        if time.monotonic() > end:
            return
        faulthandler.dump_traceback_later(60, exit=True)  # A hang.
        yield seed


if __name__ == "__main__":
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as scratch:
        counts = fuzz(Path(scratch), seeds_for(float(sys.argv[1])))
    print(dict(counts))
    sys.exit(counts["failed"] > 0)
