"""Ordered IF-THEN rules: read off a tree's leaves, or generalised and selected as C4.5 does."""

from c45.rules.leaves import from_tree
from c45.rules.making import make_rules
from c45.rules.ruleset import Rule, RuleSet

__all__ = ["Rule", "RuleSet", "from_tree", "make_rules"]
