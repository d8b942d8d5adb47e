"""The page is clicked, and the drawings are measured, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import c45
from c45.export import to_html, to_svg
from c45.pruning import CCP, EBP, PEP, REP
from support.drawn import AWKWARD, SHOWN, chain, fan, fitted, named

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
# The texts that touch another text, cross the edge of a box or leave the drawing.
MISPLACED = """() => {
  const measure = (tag) => [...document.querySelectorAll(tag)].map(
    (e) => Object.assign(e.getBoundingClientRect(), { text: e.textContent }));
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1
    && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  const inside = (a, b) => a.left >= b.left && a.right <= b.right
    && a.top >= b.top && a.bottom <= b.bottom;
  const texts = measure("text"), boxes = measure("rect"), [whole] = measure("svg");
  return texts.filter((a) => !inside(a, whole) || texts.some((b) => a !== b && meet(a, b))
    || boxes.some((b) => meet(a, b) && !inside(a, b))).map((a) => a.text);
}"""


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE).new_page()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a document. Any console message, error or other request then fails the test."""
    file, events = tmp_path / "tree.html", []
    listeners = {
        "console": lambda message: events.append(message.text),
        "pageerror": lambda error: events.append(str(error)),
        "request": lambda request: events.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def visit(text):
        file.write_text(text, "utf-8")
        tab.goto(file.as_uri())
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert set(events) == {file.as_uri()}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_folding_and_inspecting(visit):
    tree = fitted("golf").tree_
    page, sunny = visit(to_html(tree)), tree.find("outlook = sunny")
    rows = page.locator(".row")
    assert rows.count() == 8
    page.click(f"#node-{sunny} .toggle")
    assert rows.count() == 6
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    assert page.locator("#inspector li").all_inner_texts() == ["outlook = sunny", "humidity ≤ 75"]
    assert tree.why_leaf(tree.shape.children(sunny)[0]) in page.inner_text("#inspector")
    page.click("#node-0 .branch")
    assert rows.count() == 8
    assert "9\t64.3%" in page.inner_text("#inspector")
    press(page, "Fold all")
    assert rows.count() == 4


def test_switching_methods_and_sliding_along_the_path(visit):
    model, rows = fitted("vote"), c45.datasets.load("vote")
    full = model.unpruned_tree_
    page = visit(to_html(model, pruners=["pep", EBP(confidence=0.01)], train=rows))
    page.set_viewport_size({"width": 1200, "height": 1400})
    press(page, "Unfold all")
    page.uncheck("#show-cut")

    def shows(tree):
        assert page.locator(".row:not(.replaced)").count() == tree.n_nodes
        assert page.inner_text("#summary").count(f"{tree.n_leaves} lea") == 1

    shows(model.tree_)
    for name, tree in {
        "Full tree": full,
        "EBP confidence=0.01": full.prune(EBP(confidence=0.01), train=rows),
        "PEP": full.prune(PEP()),
    }.items():
        press(page, name)
        shows(tree)
    page.click("#node-1")
    assert "as_leaf\t4.25\nas_subtree\t6.74" in page.inner_text("#inspector")
    page.click("#alpha", position={"x": 2, "y": 8})
    for alpha in CCP().path(full).alpha:
        shows(full.prune(CCP(alpha=alpha)))
        page.keyboard.press("ArrowRight")


def test_rows_bring_more_methods(visit):
    X, y = c45.datasets.load("vote")
    model, holdout = c45.C45Classifier().fit(X[:300], y[:300]), (X[300:], y[300:])
    page = visit(to_html(model, train=(X[:300], y[:300]), holdout=holdout))
    assert page.locator("#methods button").all_inner_texts()[2:] == [
        *("EBP", "PEP", "MEP", "MDL", "REP", "CVP", "CCP")
    ]
    press(page, "REP")
    small = model.unpruned_tree_.prune(REP(), holdout=holdout)
    assert page.inner_text("#summary").startswith(f"{small.n_leaves} leaves")


def test_a_raised_branch_shows_the_cases_it_has_gained(visit):
    page = visit(to_html(fitted("soybean"), pruners=[]))
    page.set_viewport_size({"width": 1200, "height": 3000})
    press(page, "Unfold all")
    page.uncheck("#show-cut")
    tree = fitted("soybean").tree_
    assert page.locator(".row.replaced").count() > 0
    shown = page.locator(".row:not(.replaced) .counts").all_inner_texts()
    expected = [tree.weight[node] for node, _ in tree.shape.depth_first()]
    assert [float(text.split("/")[0]) for text in shown] == pytest.approx(expected, abs=0.006)


def test_ten_thousand_nodes_and_five_thousand_levels(visit):
    page = visit(to_html(chain(5000), pruners="pep"))
    press(page, "Unfold all")
    page.hover("#tree")
    page.mouse.wheel(0, 1e6)
    page.click("#node-10000")
    assert page.locator("#inspector li").count() == 5000
    assert page.locator(".row").count() < 200
    page.click("#alpha", position={"x": 218, "y": 8})
    assert "1 leaf," in page.inner_text("#summary")


def test_a_lone_leaf(visit):
    page = visit(to_html(chain(0)))
    press(page, "PEP")
    assert page.locator(".row .counts").all_inner_texts() == ["2/1"]


def test_names_stay_text(visit):
    page, shown = visit(to_html(named("".join(AWKWARD)))), "".join(SHOWN)
    assert f"{shown} = {shown}" in page.locator(".branch").all_text_contents()
    assert shown in page.locator("#legend .class").all_text_contents()
    assert page.locator("script").count() == 2
    assert page.evaluate("window.ran") is None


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
    assert page.evaluate(MISPLACED) == []
