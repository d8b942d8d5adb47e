"""Zhou Zhihua's watermelons."""

import pandas as pd

from c45.datasets import load
from c45.learners.tree import ID3Learner
from c45.pruning import REP, Cut, EarlyStopping
from c45.textbook.exhibits import Grown, beside, decisions, figures, id3, numbered
from c45.textbook.lesson import Step, Steps, example
from c45.tree import Tree

_SOURCE = (
    'Zhou Zhihua, "Machine Learning" (机器学习), 2016, chapter 4. The columns are colour (色泽), '
    "stem (根蒂), sound (敲声), texture (纹理), navel (脐部) and touch (触感). "
    "The class 是 is a good melon, and 否 a bad one."
)


@example("Watermelon 2.0: ID3, ties and empty branches", _SOURCE)
def watermelon_2() -> Steps:
    melons = id3("watermelon_2")
    root = melons.scores()
    yield Step(
        "Good and bad melons are almost even, so the entropy is almost one bit.",
        melons.rows(),
        figures(("entropy", root.attrs["entropy"], "0.998")),
    )
    yield Step(
        "纹理 has the highest gain. The book's figure for 色泽 comes from rounded terms.",
        beside(root[["gain"]], gain="0.109 0.143 0.141 0.381 0.289 0.006"),
        *melons.node().formulas("色泽"),
    )
    yield Step(
        "Among melons of clear texture (清晰), three attributes tie. The earliest column is taken.",
        beside(
            melons.scores("纹理 = 清晰").drop("纹理")[["gain", "verdict"]],
            gain="0.043 0.458 0.331 0.458 0.458",
        ),
    )
    yield Step("A branch that no melon reaches takes its parent's class.", melons.tree)
    scores = melons.scores_with_row_number("编号").loc[["触感", "色泽", "编号"]]
    yield Step(
        "Gain favours attributes with many values, and most of all the row number (编号). Split "
        "info grows with the number of values, which is why C4.5 divides by it.",
        beside(scores, split_info="0.874 1.580 4.088"),
    )


@example("Watermelon 2.0 alpha: unknown values", _SOURCE)
def watermelon_2_alpha() -> Steps:
    melons = id3("watermelon_2_alpha")
    gains = melons.scores()[["gain"]].assign(known=melons.X.count())
    yield Step(
        "Each gain is worked out on the rows where the attribute is known, and multiplied by "
        "their share of all rows. A copy of the English edition repeats 0.252 for 敲声.",
        melons.rows(),
        beside(gains[["known", "gain"]], gain="0.252 0.171 - 0.424 0.289 0.006"),
        *melons.node().formulas("色泽"),
    )
    tree = melons.tree
    shares = {str(tree.condition(node)): tree.share[node] for node in tree.shape.children(0)}
    yield Step(
        "纹理 wins. Rows 8 and 10 lack it, so they enter every branch, each time with the "
        "branch's share of the known rows as their weight.",
        pd.Series(shares).rename_axis("branch").to_frame("weight"),
    )
    yield Step("Growth goes on with these weights, so a leaf can hold part of a melon.", tree)


@example("Watermelon 3.0: numeric attributes", _SOURCE)
def watermelon_3() -> Steps:
    melons = id3("watermelon_3")
    yield Step(
        "Density (密度) and sugar content (含糖率) are numbers. Each competes with its best cut, "
        "midway between two neighbouring values.",
        melons.rows(),
        beside(
            melons.scores()[["threshold", "gain"]],
            threshold="- - - - - - 0.381 0.126",
            gain="- - - - - - 0.262 0.349",
        ),
    )
    yield Step(
        "纹理 still wins, and 密度 now settles its first branch. In the second (稍糊), 触感 ties "
        "with 密度 and is the earlier column.",
        melons.scores("纹理 = 稍糊").drop("纹理")[["gain", "verdict"]],
        melons.tree,
    )


@example("Watermelon 2.0: pre-pruning and reduced-error pruning (REP)", _SOURCE)
def watermelon_pruning() -> Steps:
    X, y = load("watermelon_2")
    X = X[["脐部", *X.columns.drop("脐部")]]
    held = (X.index + 1).isin([4, 5, 8, 9, 11, 12, 13])
    holdout = X[held], y[held]
    melons = Grown(X[~held], y[~held], ID3Learner())
    full = melons.tree

    def accuracy(name: str, tree: Tree, printed: str) -> tuple[str, str, str]:
        right = tree.predict(X[held]) == y[held]
        return f"accuracy, {name}", f"{right.sum()}/{len(right)} = {right.mean():.1%}", printed

    yield Step(
        "The tree grows on these rows. At the root 脐部 ties with 色泽; the book takes 脐部, so "
        "that column is put first. The other choice gives another tree, and other accuracies. "
        "A tie between the classes goes to 是.",
        melons.rows(),
        full,
    )
    yield Step(
        "The other rows are held out to validate it. On them it does no better than a single leaf.",
        numbered(*holdout),
        figures(
            accuracy("unpruned", full, "42.9%"), accuracy("one leaf", full.prune(Cut([0])), "42.9%")
        ),
    )
    early = full.prune(EarlyStopping(), holdout=holdout)
    yield Step(
        "Pre-pruning goes from the root down. It splits a node only if that lowers the validation "
        "errors at once, from as_leaf to as_split.",
        decisions(early).drop(columns=["cases", "errors"]),
        early,
        figures(accuracy("pre-pruned", early, "71.4%")),
    )
    late = full.prune(REP(strict=True), holdout=holdout)
    yield Step(
        "Post-pruning goes from the leaves up. The book cuts a subtree only if a leaf makes "
        "strictly fewer validation errors.",
        decisions(late).drop(columns=["cases", "errors"]),
        late,
        figures(accuracy("post-pruned", late, "71.4%")),
    )
    usual = full.prune(REP(), holdout=holdout)
    yield Step(
        "Quinlan's REP cuts on a tie too, and gets the same accuracy from a smaller tree.",
        usual,
        figures(accuracy("REP", usual, ""))[["computed"]],
    )
