"""Li Hang's loan applications."""

from c45.textbook.exhibits import beside, figures, gini_by_value, id3
from c45.textbook.lesson import Step, Steps, example


@example(
    "Loan applications: ID3, C4.5 and CART agree",
    'Li Hang, "Statistical Learning Methods" (统计学习方法), chapter 5.',
)
def loan() -> Steps:
    applicants = id3("loan")
    X, y, root = applicants.X, applicants.y, applicants.scores()
    yield Step(
        "The columns are age, has a job, owns a house, credit record, and whether the loan was "
        "granted (是 is yes, 否 is no).",
        applicants.rows(),
        figures(("entropy", root.attrs["entropy"], "0.971")),
    )
    yield Step(
        "Owning a house has the highest gain and gain ratio. The ratio divides by the attribute's "
        "own split info; some notes on this book wrongly divide by the entropy of the classes.",
        beside(root[["gain", "split_info", "gain_ratio"]], gain="0.083 - - -"),
        *applicants.node(criterion="gain_ratio").formulas("有自己的房子"),
    )
    yield Step(
        "Every owner got the loan. Among the others, having a job settles it.",
        applicants.scores("有自己的房子 = 否").drop("有自己的房子")[["gain", "verdict"]],
        applicants.tree,
    )
    tests = gini_by_value(X, y)
    yield Step(
        "The book's CART tests one category against the rest. The lowest Gini index leads to "
        "the same tree.",
        beside(tests, gini="0.44 0.48 0.44 0.32 0.27 0.36 0.47 0.32"),
        id3("loan", criterion="gini", categorical_splits="binary").tree,
    )
