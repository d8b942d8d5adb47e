"""The tree in whatever an export is given."""

from c45.errors import InputError
from c45.tree import Tree


def tree_of(model: object) -> Tree:
    """The tree itself, or a fitted estimator's `tree_`."""
    if hasattr(getattr(model, "committee_", model), "trees"):
        raise InputError(
            f"This {type(model).__name__} is a vote of boosted trees, not one tree. "
            "Pass one of them, such as model.committee_.trees[0], or fit a C45Classifier."
        )
    tree = getattr(model, "tree_", model)
    if not isinstance(tree, Tree):
        raise InputError(
            f"This {type(model).__name__} holds no c45 tree. "
            "Pass a Tree, or a C45Classifier or ID3Classifier that has been fitted."
        )
    return tree
