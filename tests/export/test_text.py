import pytest

import c45
from c45.export import to_text


def test_an_estimator_prints_as_its_tree():
    X, y = c45.datasets.load("golf")
    model = c45.C45Classifier().fit(X, y)
    assert to_text(model) == str(model.tree_)
    with pytest.raises(c45.InputError, match="holds no c45 tree"):
        to_text(c45.C45Classifier())
    with pytest.raises(c45.InputError, match="boosted trees"):
        to_text(c45.C45BoostClassifier().fit(X, y))


@pytest.mark.parametrize(
    ("low", "threshold", "high", "shown"),
    [
        (2.25834, 2.65, 2.85417, "2.26 to 2.85"),
        (6599.38, 8015.5, 12471.5, "6600 to 12500"),
        (1000.00012, 1000.0002, 1000.00047, "1000.00012 to 1000.00047"),
        (1.54, 1.54, 9.87, "1.54 to 9.9"),
        (1.56, 1.58, 9.87, "1.58 to 9.9"),  # 1.6 would leave the threshold outside.
        (-1e308, 0, 1e308, "-1e+308 to 1e+308"),
    ],
)
def test_a_soft_range_is_printed_once_and_rounded(low, threshold, high, shown):
    leaves = [{"distribution": [1, 0]}, {"distribution": [0, 1]}]
    tree = c45.Tree.from_dict({"threshold": threshold, "soft": [low, high], "children": leaves})
    first, second = str(tree).splitlines()
    assert f" [soft {shown}]: " in first
    assert "[" not in second
    assert tree.to_dict()["soft"] == [low, high]
