"""The page is clicked, and the drawings are measured, in headless Chromium and Firefox."""

import base64
import re
import shutil
import subprocess
from functools import cache

import numpy as np
import pandas as pd
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

import c45
from c45.export import to_html, to_svg
from c45.pruning import CCP, EBP, METHODS, PEP, REP
from support import browser
from support.drawn import AWKWARD, SHOWN, chain, fan, fitted, named

# The texts that touch another text, cross the edge of a box or leave the drawing.
MISPLACED = """
  const measure = (tag) => [...document.querySelectorAll(tag)].map(
    (e) => Object.assign(e.getBoundingClientRect(), { text: e.textContent }));
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1
    && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  const inside = (a, b) => a.left >= b.left && a.right <= b.right
    && a.top >= b.top && a.bottom <= b.bottom;
  const texts = measure("text"), boxes = measure("rect"), [whole] = measure("svg");
  return texts.filter((a) => !inside(a, whole) || texts.some((b) => a !== b && meet(a, b))
    || boxes.some((b) => meet(a, b) && !inside(a, b))).map((a) => a.text);
"""
CLIPPED = """return [...document.querySelectorAll(".words")]
  .filter((e) => e.scrollHeight > e.clientHeight + 4).map((e) => e.textContent)"""
# All the rows of the list, as they are laid out for printing.
LISTED = """
  dispatchEvent(new Event("beforeprint"));
  const rows = [...document.querySelectorAll(".row")].map((row) => ({
    depth: row.ariaLevel - 1, isCut: row.matches(".gone"),
    ...Object.fromEntries(["branch", "class", "number", "cases", "leaves", "differs"].map(
      (part) => [part, row.querySelector(`.${part}`)?.textContent ?? ""])),
  }));
  dispatchEvent(new Event("afterprint"));
  return rows;
"""
# Fill in the form with each row, and read the answer that the page writes.
ANSWERS = """
  const [names, rows] = arguments, fields = [...document.forms[0].elements].filter((e) => e.name);
  const codes = fields.map((field) => field.options
    && new Map([...field.options].map((option) => [option.textContent, option.value])));
  return rows.map((row) => {
    fields.forEach((field, i) => {
      const text = row[names.indexOf(field.name)];
      field.value = codes[i] ? codes[i].get(text) ?? "" : text;
    });
    answerForm();
    return ["#answer .leaf", "#answer .class"].map((s) => document.querySelector(s)?.textContent);
  });
"""


@pytest.fixture(scope="module", params=browser.PROGRAMS)
def tab(request):
    with browser.start(request.param) as driver:
        yield browser.Tab(driver)


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a document. Any error, or any try at loading something else, then fails the test."""

    def visit(text, *size):
        (file := tmp_path / "tree.html").write_text(text, "utf-8")
        return tab.open(file, *size)

    yield visit
    assert tab.run("return faults") == []


def listed(page):
    return pd.DataFrame(page.run(LISTED))


def assert_lists(page, tree):
    """The rows that are not cut have the tree's conditions, nesting, cases and classes."""
    page.press("Unfold all")
    rows = listed(page).query("not isCut")
    nodes, depths = map(list, zip(*tree.shape.depth_first(), strict=True))
    conditions = ["All cases", *(str(tree.condition(node)) for node in nodes[1:])]
    assert [text.replace("≤", "<=") for text in rows["branch"]] == conditions
    assert rows["depth"].tolist() == depths
    cases = [float(text.replace(",", "")) for text in rows["cases"]]
    assert cases == pytest.approx(tree.weight[nodes], abs=0.006)
    classes = np.where(tree.is_leaf, tree.schema.classes.astype(str)[tree.prediction], "")
    assert rows["class"].tolist() == classes[nodes].tolist()
    assert f": {tree.n_leaves:,} lea" in page.text("#summary")
    return rows["number"].tolist(), nodes


def assert_follows(page, tree, X):
    page.press("Follow a row")
    cells = X.astype(object).map(lambda value: "" if pd.isna(value) else str(value))
    leaves, classes = zip(*page.run(ANSWERS, list(X), cells.to_numpy().tolist()), strict=True)
    assert list(leaves) == list(map(str, tree.apply(X)))
    assert list(classes) == list(map(str, tree.predict(X)))


@cache
def page_of(name):
    return to_html(fitted(name))


@pytest.mark.parametrize("name", ["letter", "soybean"])
def test_the_page_is_the_model(visit, name):
    model, page = fitted(name), visit(page_of(name))
    for _ in ("without the cut parts", "with them"):
        numbers, nodes = assert_lists(page, model.tree_)
        assert numbers == list(map(str, nodes))
        page.click("#show-cut")
    assert_follows(page, model.tree_, c45.datasets.load(name)[0])


@pytest.mark.parametrize(
    "options",
    [
        {"categorical_splits": "subsets"},
        {"soft_thresholds": True, "smoothing": "parent"},
        {"unknowns": "branch", "categorical_splits": "binary"},
        {"cost_matrix": ((0, 5), (1, 0)), "pruning": None},
    ],
    ids=str,
)
def test_every_kind_of_test_is_followed(visit, options):
    X, y = c45.datasets.load("credit-g")
    random = np.random.default_rng(0)
    X["employment"] = X["employment"].astype("category").cat.as_ordered()
    X["credit_amount"] = (X["credit_amount"] / 7).astype("float32")
    X["age"] = pd.Timestamp("2024-03-30 09:30") - pd.to_timedelta(X["age"] * 365, "D")
    X = X.mask(random.random(X.shape) < 0.05)
    model = c45.C45Classifier(**options).fit(X, y)
    page = visit(to_html(model))
    assert_lists(page, model.tree_)
    assert_follows(page, model.tree_, pd.concat([X, X.mask(random.random(X.shape) < 0.3)]))


def test_a_row_divides_at_a_test_that_has_no_cases(visit):
    X, y = c45.datasets.load("soybean")
    tree = fitted("soybean").tree_.recount(X[:25], y[:25])
    gaps = np.random.default_rng(0).random(X.shape) < 0.3
    assert_follows(visit(to_html(tree)), tree, X.mask(gaps))


def test_typing_a_row_shows_its_path(visit):
    tree, page = fitted("golf").tree_, visit(page_of("golf"))
    page.press("Follow a row")
    Select(page.find("[name=outlook]")).select_by_visible_text("sunny")
    assert "divides among 2 leaves" in page.text("#answer")
    page.find("[name=humidity]").send_keys("75")
    assert page.texts(".row .branch") == ["All cases", "outlook = sunny", "humidity ≤ 75"]
    assert f"ends in leaf {tree.find('outlook = sunny', 'humidity <= 75')}." in page.text("#answer")
    page.find("[name=humidity]").send_keys(",5")
    assert "humidity must be a number" in page.text("#answer")
    page.press("Clear the row")
    page.settle()
    assert "Enter a row's values" in page.text("#answer")


def test_folding_and_inspecting(visit):
    tree, page = fitted("golf").tree_, visit(page_of("golf"))
    sunny = tree.find("outlook = sunny")
    assert len(page.texts(".row")) == 8
    page.click(f"#node-{sunny} .toggle")
    assert len(page.texts(".row")) == 6
    assert page.texts(".row .leaves") == ["2 leaves"]
    page.find("#tree").send_keys(Keys.RIGHT, Keys.DOWN)
    assert page.texts("#inspector li") == ["outlook = sunny", "humidity ≤ 75"]
    assert tree.why_leaf(tree.shape.children(sunny)[0]) in page.text("#inspector")
    page.click("#node-0 .branch")
    assert page.texts("#inspector :is(th, td)")[:6] == [
        "Class",
        "Cases",
        "Share",
        "Play",
        "9",
        "64.3%",
    ]
    page.press("Fold all")
    assert len(page.texts(".row")) == 4


def test_switching_methods_and_sliding_along_the_path(visit):
    model, rows = fitted("vote"), c45.datasets.load("vote")
    full = model.unpruned_tree_
    page = visit(to_html(model, pruners=["pep", EBP(confidence=0.01)], train=rows))
    for name, tree in {
        "Full tree": full,
        "EBP confidence=0.01": full.prune(EBP(confidence=0.01), train=rows),
        "PEP": full.prune(PEP()),
    }.items():
        page.press(name)
        assert_lists(page, tree)
    page.click("#node-1")
    assert "4.25 as one leaf, 6.74 with the test" in page.text("#inspector")
    assert "It tests" not in page.text("#inspector")
    page.press("CCP path")
    for alpha in CCP().path(full).alpha:
        assert_lists(page, full.prune(CCP(alpha=alpha)))
        page.find("#alpha").send_keys(Keys.RIGHT)
    page.press("This model")
    assert not page.find("#alpha").is_displayed()


def test_the_controls_agree_with_the_tree_after_a_reload(visit):
    page = visit(page_of("vote"))
    page.click("#show-cut")
    page.press("CCP path")
    page.find("#alpha").send_keys(Keys.END)
    page.driver.refresh()
    assert page.find("#show-cut").is_selected() == listed(page)["isCut"].any()
    assert page.texts("#methods [aria-pressed=true]") == ["This model"]
    page.press("Full tree")
    assert not page.find("#show-cut").is_enabled()


def test_every_method_says_why_in_words(visit):
    X, y = c45.datasets.load("vote")
    train, holdout = (X[:300], y[:300]), (X[300:], y[300:])
    model = c45.C45Classifier().fit(*train)
    page = visit(to_html(model, pruners=list(METHODS), train=train, holdout=holdout))
    for position in range(2, len(METHODS) + 3):
        page.click(f"#methods button:nth-child({position})")
        assert re.search(r"\d.* the test stays\.", page.text("#inspector"))
        assert not re.search(r"[{}_=]|undefined|NaN", page.text("aside"))
    page.press("REP")
    assert_lists(page, model.unpruned_tree_.prune(REP(), holdout=holdout))


def paths(tree):
    """By each node's conditions, the column that it tests."""
    return {
        tuple(map(str, tree.conditions(node))): tree.tests.attribute[node]
        for node in range(tree.n_nodes)
    }


def test_differences_are_marked_and_numbers_are_the_models(visit):
    model, page = fitted("soybean"), visit(page_of("soybean"))
    tree = model.unpruned_tree_.prune(PEP())
    ours, theirs = paths(tree), paths(model.tree_)
    differing = [path for path in ours.keys() & theirs.keys() if ours[path] != theirs[path]]
    page.press("PEP")
    numbers, nodes = assert_lists(page, tree)
    in_model = {path: str(node) for node, path in enumerate(theirs)}
    assert numbers == [in_model.get(list(ours)[node], "") for node in nodes]
    assert (listed(page)["differs"] != "").sum() == len(differing) > 1
    page.press(f"{len(differing)} differences")
    assert len(page.texts(".found .differs")) > 1
    page.press("Fold all")
    assert sum(int(text.split()[0]) for text in listed(page)["differs"] if text) == len(differing)


def test_finding_a_class_a_column_and_a_node(visit):
    tree, page = fitted("letter").tree_, visit(page_of("letter"))
    page.press("Q")
    leaves = np.flatnonzero(tree.is_leaf & (tree.schema.classes[tree.prediction] == "Q"))
    assert sorted(map(int, listed(page).query("`class` != ''")["number"])) == leaves.tolist()
    page.find("#search").send_keys("x-box")
    n_branches = tree.shape.n_children[tree.tests.attribute == tree.schema.names.index("x-box")]
    assert page.text("#found").startswith(f"{n_branches.sum()} nodes")
    first = page.text("#inspector h2")
    page.press("Next")
    assert page.text("#inspector h2") != first
    page.press("Show the whole tree")
    page.find("#search").send_keys(str(last := tree.n_nodes - 1))
    assert page.text("#inspector h2") == f"Leaf {last}"
    page.press("Show the whole tree")
    assert page.find(f"#node-{last}").is_displayed()


def test_the_segments_lead_to_their_leaves(visit):
    X, y = c45.datasets.load("credit-g")
    tree, test = c45.C45Classifier().fit(X[:700], y[:700]).tree_, (X[700:], y[700:])
    page, segments = visit(to_html(tree, rows={"test": test})), tree.segments(*test)
    page.press("Segments")
    assert page.texts("td.rule") == segments["rule"].tolist()
    assert page.texts("td.rows") == list(map(str, segments["rows"]))
    assert len(page.texts("#segments svg")) == 2
    page.click("#segments td button")
    assert page.text("#inspector h2") == f"Leaf {segments.index[0]}"
    assert page.find(f"#node-{segments.index[0]}").is_displayed()


def test_printing_gives_every_row(visit):
    if not shutil.which("pdftotext"):
        pytest.skip("Poppler is not installed.")
    tree, page = fitted("soybean").tree_, visit(page_of("soybean"))
    page.press("Unfold all")
    pdf = base64.b64decode(page.driver.print_page())
    text = subprocess.run(
        ["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout
    assert text.count(b" = ") == tree.n_nodes - 1


@pytest.mark.parametrize("name", ["credit-g", "soybean"])
def test_a_phone_shows_whole_labels(visit, name):
    page = visit(page_of(name), 390, 5000)
    page.press("Unfold all")
    assert page.run(CLIPPED) == []
    for view in page.texts("#tabs button"):
        page.press(view)
        assert page.run("return document.documentElement.scrollWidth") <= 390


def test_ten_thousand_nodes_and_five_thousand_levels(visit):
    page = visit(to_html(chain(5000), pruners="pep"))
    page.press("Unfold all")
    page.find("#tree").send_keys(Keys.END)
    page.settle()
    page.click("#node-10000")
    assert len(page.texts("#inspector li")) == 5000
    end = page.find("#inspector > ol li:last-child").rect
    assert 0 < end["y"] < 800 - end["height"]
    assert len(page.texts(".row")) < 200
    page.press("CCP path")
    page.find("#alpha").send_keys(Keys.END)
    assert "1 leaf," in page.text("#summary")


def test_a_lone_leaf(visit):
    page = visit(to_html(chain(0)))
    page.press("PEP")
    assert page.texts(".row :is(.cases, .errors)") == ["2", "1"]
    page.press("Follow a row")
    assert "ends in leaf 0" in page.text("#answer")


def test_a_private_column_has_no_branches(visit):
    X, y = c45.datasets.load("diabetes")
    X["email"] = [f"p{n}@example.org" for n in np.random.default_rng(0).integers(400, size=len(y))]
    model = c45.C45Classifier().fit(X, y)
    page = visit(to_html(model, train=(X, y)))
    assert_lists(page, model.tree_)
    for method in page.texts("#methods button"):
        page.press(method)
        assert len(listed(page)) < 100
    page.press("Full tree")
    assert "branches not shown" in page.text("#tree")


@pytest.mark.parametrize("end", [-1, None], ids=["Unicode", "with half a character"])
def test_names_stay_text(visit, end):
    text, shown = "".join(AWKWARD[:end]), "".join(SHOWN[:end])
    page = visit(to_html(named(text), name=text, event=text))
    assert f"{shown} = {shown}" in page.texts(".branch")
    assert shown in page.texts("#legend .class")
    assert shown in page.texts("option")
    assert end is None or f"{shown} is {shown}" in page.texts("td.rule")
    assert page.texts("h1")[0].startswith(f"{shown}: ")
    assert len(page.texts("script")) == 2
    assert page.run("return window.ran") is None


DRAWINGS = {
    "watermelon": lambda: to_svg(fitted("watermelon_3", pruning=None, min_cases=1)),
    "vote": lambda: to_svg(fitted("vote"), pruning=True),
    "soybean": lambda: to_svg(fitted("soybean"), depth=99),
    "letter": lambda: to_svg(fitted("letter")),
    "subsets": lambda: to_svg(fitted("credit-g", categorical_splits="subsets"), pruning=True),
    "many branches": lambda: to_svg(fan(60, 40)),
    "lone leaf": lambda: to_svg(chain(0)),
    "long names": lambda: to_svg(named("密度" * 90)),
    "wide letters": lambda: to_svg(named("WM@Ж" * 30)),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_no_label_overlaps_or_is_clipped(visit, name):
    page = visit(f"<meta charset=utf-8>{DRAWINGS[name]()}")
    assert page.run(MISPLACED) == []
