"""SVG and DOT, read back by an XML parser and by Graphviz."""

import shutil
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

import c45
from c45.errors import InputError
from c45.export import to_dot, to_html, to_svg
from c45.pruning import METHODS, PEP
from c45.tree.picture.style import class_colours
from c45.tree.picture.view import View
from support.drawn import AWKWARD, SHOWN, chain, fan, fitted, named


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def nodes(svg):
    """Each drawn node's group, by its number."""
    groups = ElementTree.fromstring(svg).iterfind(".//{*}g[{*}title]")
    return {int(g[0].text.split()[0][1:]): g for g in groups if g[0].text.startswith("#")}


def words(group):
    return [text.text for text in group.iterfind("{*}text")]


def graphviz(dot):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed.")
    run = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True)
    return run.stdout


def test_golf_as_in_the_book():
    svg = to_svg(fitted("golf"))
    drawn = nodes(svg)
    assert sorted(drawn) == list(range(8))
    assert words(drawn[0]) == ["outlook", "14"]
    assert {"= sunny", "≤ 75", "> 75"} <= set(texts(svg))
    _, whole, *bars = (float(rect.get("width")) for rect in drawn[0].iterfind("{*}rect"))
    assert sorted(14 * bar / whole for bar in bars) == pytest.approx([5, 9], abs=0.01)


def test_a_notebook_gets_the_drawing():
    tree = fitted("golf").tree_
    assert tree._repr_svg_() == to_svg(tree) == to_svg(fitted("golf"))


def test_a_large_tree_is_folded_and_says_so():
    tree = fitted("segment").tree_
    svg = to_svg(tree, depth=2)
    assert "Folded at depth 2." in texts(svg)
    folds = {int(t.split("#")[1]): int(t.split()[0]) for t in texts(svg) if "under #" in t}
    assert sum(folds.values()) + tree.is_leaf[list(nodes(svg))].sum() == tree.n_leaves
    root = max(folds, key=folds.get)
    assert tree.is_leaf[list(nodes(to_svg(tree, root=root, depth=99)))].sum() == folds[root]


def test_empty_leaves_share_a_box_and_small_branches_are_counted():
    assert "= town 3, town 4" in texts(to_svg(fan(3, 2)))
    assert "town 5, town 6, town 7, town 8," in texts(to_svg(fan(2, 20)))
    assert "252 smaller branches" in texts(to_svg(fan(300, 0)))
    assert min(set(nodes(to_svg(fan(300, 0)))) - {0}) == 253
    assert len(nodes(to_svg(fan(300, 0), depth=1))) == 301


def test_soft_thresholds_show_their_range():
    model = fitted("labor", soft_thresholds=True)
    assert model.tree_.soft_range(0) == pytest.approx((2.15972, 2.90347), abs=1e-5)
    for drawing in (to_svg(model), to_svg(model, pruning=True), to_dot(model), to_html(model)):
        assert "soft 2.16 to 2.9" in drawing
    assert "soft 2.16 to 2.9" in words(nodes(to_svg(model))[0])


@pytest.mark.parametrize(
    ("options", "remark"),
    [
        ({"soft_thresholds": True}, "takes both branches"),
        ({"smoothing": "parent"}, "are smoothed"),
        ({"cost_matrix": ((0, 5), (1, 0))}, "least cost"),
    ],
)
def test_a_drawing_says_what_bends_its_predictions(options, remark):
    for draw in (to_svg, to_html):
        assert remark in draw(fitted("labor", **options))
        assert remark not in draw(fitted("labor"))


def test_a_lone_leaf_and_a_very_deep_tree():
    assert words(nodes(to_svg(chain(0)))[0]) == ["0", "2/1"]
    deep = chain(5000)
    assert len(nodes(to_svg(deep))) < 30
    assert to_svg(deep, depth=5000).count("<title>") == to_dot(deep).count("->") + 1 == 10_001


def test_every_class_has_its_own_colour():
    assert len(set(class_colours(3000))) == 3000
    assert class_colours(26)[:3] == class_colours(3)


def test_the_picture_of_pruning_has_the_figures_of_the_trace():
    full = fitted("vote").unpruned_tree_
    small = full.prune(PEP())
    drawn = nodes(to_svg(small, pruning=True, depth=99))
    assert len(drawn) == full.n_nodes
    assert sum(group.get("opacity") is None for group in drawn.values()) == small.n_nodes
    cuts = small.trace.query("decision == 'prune'")
    assert len(cuts) > 1
    for cut in cuts.itertuples():
        shown = words(drawn[cut.node])
        for name in ("as_leaf", "as_subtree", "standard_error"):
            value = float(shown[shown.index(name) + 1])
            assert value == pytest.approx(getattr(cut, name), abs=0.005)


@pytest.mark.parametrize("splits", ["multiway", "subsets"])
@pytest.mark.parametrize("name", ["labor", "soybean", "vehicle"])
def test_what_survives_subtree_raising_is_the_pruned_tree(name, splits):
    tree = fitted(name, categorical_splits=splits).tree_
    view = View(tree, pruning=True)
    assert "replaced" in view.fate
    survivors = [node for node, _ in view.before.shape.depth_first() if view.survives(node)]
    assert [view.place[node] for node in survivors] == [
        node for node, _ in tree.shape.depth_first()
    ]
    for node in survivors:
        if not tree.is_leaf[place := view.place[node]]:
            assert view.before.tests.attribute[node] == tree.tests.attribute[place]
            assert str(view.before.tests.threshold[node]) == str(tree.tests.threshold[place])


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_be_drawn(method):
    model = fitted("vote", pruning=method)
    drawn = nodes(to_svg(model, pruning=True, depth=99))
    assert sum(group.get("opacity") is None for group in drawn.values()) == model.tree_.n_nodes


@pytest.mark.parametrize(("text", "shown"), list(zip(AWKWARD, SHOWN, strict=True)), ids=SHOWN)
def test_names_stay_text(text, shown):
    model = named(text)
    svg = to_svg(model).encode()
    assert {e.tag.split("}")[1] for e in ElementTree.fromstring(svg).iter()} == {
        *("svg", "g", "rect", "path", "text", "title")
    }
    assert "".join(texts(svg)).count(shown) == 4  # The legend, the test, a branch and a leaf.
    assert Counter(texts(graphviz(to_dot(model)))) >= Counter([shown, shown, f"= {shown}"])


def test_graphviz_draws_every_node():
    tree = fitted("soybean").tree_
    drawing = ElementTree.fromstring(graphviz(to_dot(tree)))
    kinds = Counter(group.get("class") for group in drawing.iterfind(".//{*}g"))
    assert (kinds["node"], kinds["edge"]) == (tree.n_nodes, tree.n_nodes - 1)


def test_refusals():
    full = fitted("golf").unpruned_tree_
    for model, options, message in [
        (full, {"pruning": True}, "no record of pruning"),
        (full, {"depth": -1}, "depth=-1"),
        (full, {"root": 99}, "no node 99"),
        (c45.C45Classifier(), {}, "fitted"),
    ]:
        with pytest.raises(InputError, match=message):
            to_svg(model, **options)


def test_the_pictures_in_the_manual_are_current():
    melon = c45.ID3Classifier().fit(*c45.datasets.load("watermelon_2"))
    folder = Path(__file__).resolve().parents[2] / "docs" / "pictures"
    for name, svg in {
        "watermelon": to_svg(melon),
        "labor": to_svg(fitted("labor")),
        "pruning": to_svg(fitted("labor"), pruning=True),
    }.items():
        assert (folder / f"{name}.svg").read_text("utf-8") == svg
