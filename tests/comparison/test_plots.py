from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import c45
from c45.comparison import plots

NAMES = ["_first", "$x^$", "C45Classifier(pruning=CCP(folds=5), min_cases=10, max_depth=4)"]


def scores(*rows):
    return pd.DataFrame(rows, columns=["dataset", "learner", "nodes", "error"])


def points(axes):
    return [line.get_xydata()[0].tolist() for line in axes.lines]


def assert_legible(figure, texts):
    FigureCanvasAgg(figure).draw()
    boxes = [text.get_window_extent() for text in texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("difference", "expected"),
    [(0.1, []), (1, [(1, 2), (2, 2.5)]), (1.5, [(1, 2.5)]), (9, [(1, 4.5)])],
)
def test_bars_join_the_longest_runs_within_the_difference(difference, expected):
    ranks = pd.Series({"c": 2.5, "a": 1, "d": 4.5, "b": 2})
    [axes] = plots.critical_difference(ranks, difference).axes
    assert [tuple(line.get_xdata()) for line in axes.lines[4:]] == expected
    assert [text.get_text()[0] for text in axes.texts] == list("abcd")


@pytest.mark.parametrize("count", [2, 12])
def test_awkward_names_neither_overlap_nor_leave_the_picture(count):
    names = [f"{NAMES[number % 3]}{number}" for number in range(count)]
    figure = plots.critical_difference(pd.Series(np.linspace(1, count, count), names), 2)
    assert_legible(figure, figure.axes[0].texts)
    figure = plots.error_against_size(scores(*(("d", name, 5, 0.1) for name in names)))
    assert len(figure.legends[0].get_texts()) == count
    assert_legible(figure, figure.legends[0].get_texts())


def test_size_is_averaged_over_the_sets_that_every_tree_finished():
    table = scores(
        *[("p", "a", 1, 0.1), ("p", "a", 3, 0.3), ("p", "b", 4, 0.1), ("p", "bayes", None, 0)],
        *[("q", "a", 50, 0.4), ("q", "b", 100, 0.1), ("r", "a", 999, 0.9)],
    )
    [axes] = plots.error_against_size(table).axes
    np.testing.assert_allclose(points(axes), [[10, 0.3], [20, 0.1]])
    panels = plots.error_against_size(table, by_dataset=True).axes
    assert [axes.get_title() for axes in panels] == ["p", "q", "r"]
    assert points(panels[2]) == [[999, 0.9]]


def test_the_chosen_pruning_is_the_smallest_under_the_line():
    X, y = c45.datasets.load("vehicle")
    tree = c45.C45Classifier(pruning="ccp").fit(X, y).tree_
    curve, training, limit, chosen = plots.pruning_curve(tree).axes[0].lines
    leaves, estimates = curve.get_data()
    least = estimates.min()
    assert limit.get_ydata()[0] == pytest.approx(least + np.sqrt(least * (1 - least) / len(y)))
    assert leaves[estimates <= limit.get_ydata()[0]].min() == chosen.get_xdata()[0] == tree.n_leaves
    assert training.get_ydata()[-1] == pytest.approx(1 - 218 / 846)


def test_nothing_to_plot_is_explained():
    with pytest.raises(c45.InputError, match="pruning='ccp'"):
        plots.pruning_curve(c45.C45Classifier().fit(*c45.datasets.load("iris")).tree_)
    with pytest.raises(c45.InputError, match="at least one tree"):
        plots.error_against_size(scores(("d", "bayes", None, 0.1)))
    with pytest.raises(c45.InputError, match="by_dataset=True"):
        plots.error_against_size(scores(("p", "a", 1, 0.1), ("q", "b", 1, 0.1)))


def test_a_curve_with_costs_is_all_in_costs():
    model = c45.C45Classifier(pruning="ccp", cost_matrix={("bad", "good"): 5})
    [axes] = plots.pruning_curve(model.fit(*c45.datasets.load("labor")).tree_).axes
    assert axes.get_ylabel() == "Cost"
    assert axes.lines[1].get_ydata()[-1] == pytest.approx(37 / 57)  # The lone leaf says bad.


def test_a_result_plots_a_panel_for_each_set():
    result = c45.compare({"c45": c45.C45Classifier()}, ["iris", "labor"], folds=2, repeats=1)
    panels = result.plot_error_against_size(by_dataset=True).axes
    assert [axes.get_title() for axes in panels] == ["iris", "labor"]
