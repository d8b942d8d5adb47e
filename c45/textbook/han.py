"""Han, Kamber and Pei's AllElectronics customers."""

from c45.textbook.exhibits import beside, figures, gini_by_value, id3
from c45.textbook.lesson import Step, Steps, example


@example(
    "AllElectronics: gain, gain ratio and the Gini index",
    'Han, Kamber and Pei, "Data Mining: Concepts and Techniques", 3rd edition, section 8.2.',
)
def buys_computer() -> Steps:
    customers = id3("buys_computer")
    root = customers.scores()
    yield Step(
        "Age has the highest gain and the highest gain ratio. For income, a split info of 0.926 "
        "and a ratio of 0.031 circulate; both are wrong.",
        customers.rows(),
        beside(root[["gain", "split_info", "gain_ratio"]], gain="0.246 0.029 0.151 0.048"),
    )
    yield Step("ID3 puts age at the root, and needs one more test on two branches.", customers.tree)
    yield Step(
        "CART measures impurity by the Gini index, 1 - sum(p * p).",
        figures(("Gini index of the table", root.attrs["gini"], "0.459")),
        id3("buys_computer", criterion="gini").node().impurity,
    )
    tests = gini_by_value(customers.X, customers.y)
    yield Step(
        "Its tests have two branches, so here each sets one category against the rest. The lowest "
        "mean index wins. The book's figure for middle_aged is a misprint, but that test is the "
        "best either way.",
        beside(tests, gini="- 0.375 - 0.450 0.458 0.443 0.367 0.429"),
    )
