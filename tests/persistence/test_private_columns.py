"""No output names the people in a column that the model does not test."""

import numpy as np
import pytest

import c45
from c45 import export
from c45.cli import main


@pytest.fixture(scope="module")
def patients():
    X, y = c45.datasets.load("diabetes")
    people = np.random.default_rng(0).integers(400, size=len(y))
    return X.assign(email=[f"person{n}@example.org" for n in people]), y


@pytest.fixture(scope="module")
def model(patients):
    model = c45.C45Classifier().fit(*patients)
    assert "email" in str(model.unpruned_tree_)
    assert "email" not in str(model.tree_)
    return model


def test_no_export_names_them(model, patients):
    outputs = [
        *(getattr(export, f"to_{form}")(model) for form in ("html", "svg", "dot", "sql", "python")),
        export.to_html(model, train=patients, holdout=patients),
        export.to_svg(model, pruning=True, depth=30),
        export.to_onnx(model).SerializeToString().decode("latin-1"),
    ]
    assert [position for position, text in enumerate(outputs) if "example.org" in text] == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "learner",
    [c45.C45Classifier(), c45.AutoTreeClassifier(), c45.C45BoostClassifier(2, max_depth=1)],
)
def test_a_model_file_holds_only_what_predicts_and_explains(learner, patients, tmp_path):
    X, y = patients
    c45.save(learner.fit(X, y), path := tmp_path / "m.json")
    assert "example.org" not in path.read_text()
    assert path.stat().st_size < 20_000
    loaded = c45.load(path)
    assert loaded.predict_proba(X).tobytes() == learner.predict_proba(X).tobytes()
    assert str(loaded.explain(X.iloc[0])) == str(learner.explain(X.iloc[0]))


def test_rules_leave_out_the_conditions_that_they_dropped(patients, tmp_path):
    X, y = patients
    model = c45.C45RulesClassifier(redundancy=0.01).fit(X, y)
    assert "email" in set(model.rules_.trace.dropped.str[:5]) - set(str(model.rules_).split())
    c45.save(model, path := tmp_path / "m.json")
    assert "example.org" not in path.read_text()


def test_what_a_file_lacks_is_asked_for_by_name(model, tmp_path):
    c45.save(model, path := tmp_path / "m.json")
    with pytest.raises(AttributeError, match="full=True"):
        _ = c45.load(path).unpruned_tree_
    with pytest.warns(c45.InputWarning, match="full=True"):
        assert c45.load(path).tree_.trace.empty
    c45.save(model, path, full=True)
    assert str(c45.load(path).unpruned_tree_) == str(model.unpruned_tree_)


def test_the_command_names_nobody(patients, tmp_path, capsys):
    X, y = patients
    X.assign(y=y).to_csv(data := tmp_path / "rows.csv", index=False)
    saved, page = tmp_path / "m.json", tmp_path / "m.html"
    assert main(["fit", *map(str, [data, "--save", saved, "--draw", page, "--cv", 2])]) == 0
    assert main(["predict", str(saved), str(data)]) == 0
    assert "example.org" not in "".join([saved.read_text(), page.read_text(), *capsys.readouterr()])
