"""Why a node is a leaf, in words."""

from c45._core import Stop
from c45.errors import InputError
from c45.options import GrowthOptions
from c45.tree.deciding import Deciding

REASONS = {
    Stop.EMPTY: "No training case reached it during growth.",
    Stop.ONE_CLASS: "Growth stopped because all its cases had one class.",
    Stop.TOO_FEW_CASES: "Growth stopped because it had fewer than {needed:g} cases, "
    "with min_cases={min_cases:g} and min_samples_split={min_samples_split:g}.",
    Stop.MAX_DEPTH: "Growth stopped at max_depth={max_depth}.",
    Stop.NO_TEST: "Growth stopped because no column gave an acceptable test. "
    "c45.split_scores says why for each.",
    Stop.SMALL_DECREASE: "Growth stopped because its best test fell short of "
    "min_impurity_decrease={min_impurity_decrease:g}.",
    Stop.COLLAPSED: "Its subtree was collapsed because it {was_no_better}.",
    Stop.PRUNED: "Its subtree was pruned by {passes}.",
    Stop.GIVEN: "It was typed in as a leaf.",
    Stop.FRAGMENTS: "Growth stopped because it had less than one case, in parts of rows with "
    "unknown values.",
}


def why_leaf(
    tree: Deciding, node: int, growth: GrowthOptions | None, passes: tuple[str, ...]
) -> str:
    """See `Tree.why_leaf`."""
    if not tree.is_leaf[node]:
        name = tree.tested(node).name
        raise InputError(f"Node {node} is not a leaf: it tests {name!r}. Choose a node below it.")
    growth = growth or GrowthOptions()
    stop = Stop(tree.stop[node])
    needed = max(2 * growth.min_cases, growth.least_to_split(tree.weight[0]))
    methods = " or ".join(dict.fromkeys(passes))
    no_better = "made no fewer training errors"
    if tree.cost_matrix is not None:
        no_better = "did no better on the training cases"
    reason = REASONS[stop].format(
        **vars(growth), needed=needed, passes=methods, was_no_better=no_better
    )
    if tree.weight[node] == 0:
        return f"{reason} It predicts as its parent does."
    outgrown = {
        Stop.EMPTY: True,
        Stop.ONE_CLASS: tree.weight[node] > tree.distribution[node].max(),
        Stop.TOO_FEW_CASES: tree.weight[node] >= needed,
        Stop.FRAGMENTS: tree.weight[node] >= 1,
    }
    if growth.window_trials and outgrown.get(stop):
        return f"{reason} That was in the window, and it has since had more cases."
    if passes and outgrown.get(stop):
        return f"{reason} Subtree raising has since sent it more cases."
    return reason
