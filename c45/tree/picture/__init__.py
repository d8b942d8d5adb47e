"""A tree as a picture. It is here, and not among the exports, because a tree shows itself."""
