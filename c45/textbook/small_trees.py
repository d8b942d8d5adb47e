"""Pruning examples whose trees are known only by their class counts."""

from c45.pruning import CCP, MEP, PEP
from c45.textbook.exhibits import CUT_COST, UNCHECKED, decisions, figures, fork, formulas, leaf
from c45.textbook.lesson import Step, Steps, example
from c45.tree import Tree

# Each method in a few words, and its formula.
_PEP = (
    "PEP charges every leaf half an error more than it makes. From the root down, it cuts a node "
    "of n cases unless the subtree beats a leaf by more than a standard error.",
    "standard_error = sqrt(as_subtree * (n - as_subtree) / n)\n"
    "prune if as_leaf <= as_subtree + standard_error",
)
_MEP = (
    "MEP estimates the static error rate of a leaf with e errors in n cases, among k classes. A "
    "subtree's backed-up rate is the mean of its branches' rates, by weight. Nodes are judged "
    "from the leaves up.",
    "as_leaf = (e + k - 1) / (n + k)\nprune if as_leaf <= as_subtree",
)


@example(
    "Nodes 26 and 27: pessimistic error pruning (PEP)",
    "A tutorial after Huang Zhibin, 现代决策树模型及其编程实践. It gives node 27's size and "
    "errors, and says that node 26 stays. The other counts are made up to fit recalled totals.",
)
def node27() -> Steps:
    classes = ["A", "B", "C"]
    lower = fork({"27a": leaf(0, 3, 2), "27b": leaf(15, 0, 0)})
    tree = Tree.from_dict(lower, classes=classes)
    yield Step(
        "There are three classes: A, B and C. Node 27 has 15, 3 and 2 cases of them, and two "
        "leaves, each shown with its (cases/errors).",
        tree,
    )
    pruned = tree.prune(PEP())
    judged = pruned.trace.iloc[0]
    printed = {"as_leaf": "5.5", "as_subtree": "3", "standard_error": "1.59687", "decision": "keep"}
    compared = figures(*((k, judged[k], v) for k, v in printed.items()), source="tutorial")
    yield Step(*_PEP, compared, *formulas(pruned))
    yield Step(
        "Another tutorial takes the square root of the subtree's errors as the standard error. "
        "That is too low here, and 0 whenever the leaves are pure. It also says that C4.5 uses "
        "PEP (it uses EBP), and that PEP can prune during growth (it needs the finished subtree).",
        decisions(tree.prune(PEP(standard_error="sqrt_errors")), "27"),
    )
    upper = fork({"27": lower, "x": fork({"xa": leaf(4, 3, 3), "xb": leaf(1, 3, 1)})})
    tree = Tree.from_dict(upper, classes=classes)
    yield Step(
        "Its parent, node 26, is judged first and also stays. The figures at x follow from the "
        "made-up counts alone.",
        tree,
        decisions(tree.prune(PEP()), "26"),
    )
    yield Step(*_MEP, decisions(tree.prune(MEP()), "26"))
    rest = leaf(0, 0, 200 - int(tree.weight[0]))
    whole = Tree.from_dict(fork({"26": upper, "rest": rest}), classes=classes)
    yield Step(
        "CCP asks what a cut costs for each leaf that it saves. N counts the cases of the whole "
        f"tree, here taken to be {whole.weight[0]:g}, and not those of the node.",
        CUT_COST,
        decisions(whole.prune(CCP(alpha=0))).loc[["26", "27"], ["cases", "errors", "g"]],
    )


@example(
    "Bratko's tree: minimum-error pruning (MEP)",
    'After Bratko, "Prolog Programming for Artificial Intelligence". '
    f"{UNCHECKED} The counts are recalled.",
)
def bratko() -> Steps:
    b = fork({"b1": leaf(3, 2), "b2": leaf(1, 0)})
    d = fork({"d1": leaf(1, 1), "d2": leaf(0, 1)})
    a = fork({"b": b, "c": fork({"d": d, "c2": leaf(1, 0)})})
    tree = Tree.from_dict(a, classes=["A", "B"])
    yield Step("The root is node a. Each leaf shows its (cases/errors).", tree)
    laplace = tree.prune(MEP())
    yield Step(*_MEP, decisions(laplace, "a"), laplace)
    informed = tree.prune(MEP(m=2, priors=[0.6, 0.4]))
    yield Step(
        "That is Laplace's estimate, which takes the classes to be equally likely. The m-estimate "
        "starts from priors instead. With m = 2 and the priors 0.6 and 0.4, node d stays.",
        "as_leaf = 1 - max over classes of (cases of the class + m * prior) / (n + m)",
        decisions(informed, "a"),
        informed,
    )


@example(
    "Eighty cases: PEP and cost-complexity pruning (CCP) on one tree",
    "After Wei Hongning, 决策树剪枝方法的比较, 2005. "
    f"{UNCHECKED} The counts are rebuilt from recalled figures.",
)
def eighty() -> Steps:
    t4 = fork({"t8": leaf(44, 1), "t9": leaf(2, 3)})
    t5 = fork({"t10": leaf(4, 0), "t11": leaf(0, 6)})
    t3 = fork({"t6": leaf(5, 2), "t7": leaf(0, 13)})
    tree = Tree.from_dict(fork({"t2": fork({"t4": t4, "t5": t5}), "t3": t3}), classes=["A", "B"])
    yield Step("The root is node t1. Each leaf shows its (cases/errors).", tree)
    pessimistic = tree.prune(PEP())
    yield Step(*_PEP, decisions(pessimistic, "t1"), pessimistic)
    yield Step(
        "CCP asks what a cut costs for each leaf that it saves, over all N training cases. The "
        "node of least g, the weakest link, goes first. Then g is worked out again, and so on; "
        "cut_at is the price per leaf, alpha, at which each node goes.",
        CUT_COST,
        decisions(tree.prune(CCP(alpha=0)), "t1")[["cases", "errors", "g", "cut_at"]],
    )
    path = CCP().path(tree)
    yield Step(
        "That gives the best tree for every alpha. Nodes t2 and t3 tie, and go together. A "
        "hold-out set or cross-validation then chooses among these few trees.",
        path.rename_axis("tree"),
    )
