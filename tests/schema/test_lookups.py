"""The quick ways from cells to codes, against a plain dict."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import c45
from c45.errors import InputError, InputWarning
from c45.schema import RowEncoder, encode_training
from c45.schema.arrays import as_array, as_coded

TEXT_FORMS = {
    "objects": lambda cells: np.array(cells, object),
    "reversed objects": lambda cells: np.array(cells[::-1], object)[::-1],
    "pandas": lambda cells: pd.Series(cells, dtype="string[pyarrow]"),
    "sliced": lambda cells: pd.Series(["x", None, "y", *cells], dtype="string[pyarrow]")[3:],
    "chunks": lambda cells: pa.chunked_array([cells[:7], [], cells[7:]], pa.string()),
}


def decoded(column):
    coded = as_coded(as_array(column), "x")
    assert len(set(coded.values)) == len(coded.values)
    return [None if code < 0 else coded.values[code] for code in coded.codes]


@pytest.mark.parametrize("form", TEXT_FORMS)
@pytest.mark.parametrize("n_rows", [1, 9, 300, 30_000])
def test_texts_that_differ_in_one_letter_or_in_length(form, n_rows):
    texts = ["a" * i + odd + "a" * j for i in range(20) for j in range(20) for odd in "aé\0"]
    texts += [f"the same start {i} and the same end" for i in range(n_rows // 2)]
    picks = np.random.default_rng(n_rows).integers(len(texts), size=n_rows)
    cells = [None if i % 11 == 0 else texts[i] for i in picks]
    assert decoded(TEXT_FORMS[form](cells)) == cells


@pytest.mark.parametrize("form", TEXT_FORMS)
@pytest.mark.parametrize("cell", ["", None])
def test_text_with_no_letters(form, cell):
    assert decoded(TEXT_FORMS[form]([cell] * 300)) == [None] * 300


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i4", ">i4", "i8", "u8", "f4", "f8", ">f8"])
@pytest.mark.parametrize("step", [1, -1, 3])
@pytest.mark.parametrize("n_values", [3, 20_000])
def test_numbers_of_every_width(dtype, step, n_values):
    column = np.random.default_rng(0).integers(-1, n_values, 30_000).astype(dtype)[::step]
    if column.dtype.kind == "f":
        column[::7], column[1::7] = np.nan, -0.0
    assert decoded(column) == [None if cell != cell else cell for cell in column.tolist()]


def test_an_encoder_follows_each_frames_own_categories():
    schema = encode_training({"c": ["a", "b", "c"]}, [0, 1, 1]).schema
    encoder = RowEncoder(schema, {"c"})
    frames = [pd.DataFrame({"c": pd.Categorical(["c", None], list(o))}) for o in ("abc", "cb")]
    unseen = pd.DataFrame({"c": pd.Categorical(["b", "z"])})
    for _ in range(2):
        assert [encoder(frame)[0].tolist() for frame in frames + frames[::-1]] == [[2, -1]] * 4
        assert encoder(unseen[:1])[0].tolist() == [1]
        with pytest.warns(InputWarning, match="'z', which training never saw"):
            assert encoder(unseen)[0].tolist() == [1, -1]
        with pytest.raises(InputError, match="it held text"):
            encoder(pd.DataFrame({"c": pd.Categorical([1, 2])}))


def test_a_pickle_keeps_nothing_of_the_rows_that_were_classified():
    X, y = c45.datasets.load("vote")
    rules = c45.C45RulesClassifier().fit(X, y).rules_
    expected = rules.predict(X)
    assert b"CategoricalDtype" not in (saved := pickle.dumps(rules))
    assert (pickle.loads(saved).predict(X) == expected).all()
