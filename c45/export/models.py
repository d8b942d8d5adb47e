"""The tree in whatever an export is given."""

from c45.errors import InputError
from c45.tree import Tree


def tree_of(model: object) -> Tree:
    tree = getattr(model, "tree_", model)
    if not isinstance(tree, Tree):
        raise InputError(
            f"This {type(model).__name__} holds no c45 tree. "
            "Pass a Tree, or a C45Classifier or ID3Classifier that has been fitted."
        )
    return tree
