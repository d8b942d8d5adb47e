"""The ONNX graph that sends rows down a tree, in ONNX's text syntax.

ONNX's own tree operator sends an unknown value one way, so this is a loop of plain operators. It
keeps a list of (row, step, share), and in each round every item moves on to at most two steps.
`cells` holds the tested columns, encoded, end to end; the other tables come from `tables_of`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.export.models import has_categories
from c45.tree import Tree

_WALK = """
walk (double[?] cells, int64[1] n_rows) => (int64[?] winner, double[?, ?] chances) {
  zero = Constant <value = double {0}> ()
  one = Constant <value = double {1}> ()
  two = Constant <value = double {2}> ()
  none = Constant <value = int64 {0}> ()
  next = Constant <value = int64 {1}> ()
  across = Constant <value = int64[1] {1}> ()
  go = Constant <value = bool {1}> ()
  n = Squeeze (n_rows)
  all_rows = Range (none, n, next)
  roots = Expand (none, n_rows)
  wholes = Expand (one, n_rows)
  blend_shape = Concat <axis = 0> (n_rows, n_classes)
  nothing = Expand (zero, blend_shape)
  no_rows, no_steps, no_shares, blend = Loop ("", go, all_rows, roots, wholes, nothing) <
    body = round (int64 i, bool going, int64[?] row, int64[?] step, double[?] share,
                  double[?, ?] sums)
        => (bool more, int64[?] new_row, int64[?] new_step, double[?] new_share,
            double[?, ?] new_sums) {
      # Items at a leaf add to their row's probabilities.
      done = Gather (is_leaf, step)
      done_row = Compress (row, done)
      done_step = Compress (step, done)
      done_share = Compress (share, done)
      leaf = Gather (probabilities, done_step)
      weight = Unsqueeze (done_share, across)
      votes = Mul (leaf, weight)
      votes_shape = Shape (votes)
      voter = Unsqueeze (done_row, across)
      voters = Expand (voter, votes_shape)
      new_sums = ScatterElements <axis = 0, reduction = "add"> (sums, voters, votes)

      x_column = Gather (column, step)
      x_start = Mul (x_column, n)
      x_place = Add (x_start, row)
      cell = Gather (cells, x_place)

      # A value that is the threshold at another width of float counts as the threshold.
      t = Gather (threshold, step)
      least_alias = Gather (alias_low, step)
      greatest_alias = Gather (alias_high, step)
      from_least = GreaterOrEqual (cell, least_alias)
      to_greatest = LessOrEqual (cell, greatest_alias)
      is_alias = And (from_least, to_greatest)
      x = Where (is_alias, t, cell)
      blank = IsNaN (x)

      # A category leads to one child. Other steps look up the -1 at the start of `child_of`.
      start = Gather (offset, step)
      on_categories = Greater (start, none)
      seen = Not (blank)
      looks_up = And (on_categories, seen)
      code = Where (looks_up, x, zero)
      whole_code = Cast <to = 7> (code)
      place = Add (start, whole_code)
      safe_place = Where (looks_up, place, none)
      child = Gather (child_of, safe_place)
      chosen = Greater (child, none)

      # A number gives the first child a part between 1 and 0.
      a = Gather (low, step)
      b = Gather (high, step)
      is_lower = LessOrEqual (x, t)
      end = Where (is_lower, a, b)
      inside_a = Greater (x, a)
      inside_b = Less (x, b)
      soft_lower = And (is_lower, inside_a)
      is_upper = Not (is_lower)
      soft_upper = And (is_upper, inside_b)
      is_soft = Or (soft_lower, soft_upper)
      distance = Sub (x, end)
      width = Sub (t, end)
      ratio = Div (distance, width)
      half = Div (ratio, two)
      strays = Where (is_soft, half, zero)
      stays = Sub (one, strays)
      lower = Where (is_lower, stays, strays)
      upper = Sub (one, lower)
      no_threshold = IsNaN (t)
      no_answer = Or (blank, no_threshold)

      # With no answer, the step's own table says where the row goes.
      table_first = Gather (first, step)
      table_second = Gather (second, step)
      table_first_part = Gather (first_part, step)
      table_second_part = Gather (second_part, step)
      sibling = Add (table_first, next)
      first_step = Where (chosen, child, table_first)
      second_step = Where (no_answer, table_second, sibling)
      part_1 = Where (no_answer, table_first_part, lower)
      part_2 = Where (no_answer, table_second_part, upper)
      final_1 = Where (chosen, one, part_1)
      final_2 = Where (chosen, zero, part_2)
      share_1 = Mul (share, final_1)
      share_2 = Mul (share, final_2)

      both_rows = Concat <axis = 0> (row, row)
      both_steps = Concat <axis = 0> (first_step, second_step)
      both_shares = Concat <axis = 0> (share_1, share_2)
      alive = Greater (both_shares, zero)
      new_row = Compress (both_rows, alive)
      new_step = Compress (both_steps, alive)
      new_share = Compress (both_shares, alive)
      n_left = Size (new_row)
      more = Greater (n_left, none)
    }
  >
  chances = Min (blend, one)
  $merits
  ranked = Gather <axis = 1> (merits, tie_order)
  most = ReduceMax (ranked, across)
  enough = Sub (most, tolerance)
  tied = GreaterOrEqual (ranked, enough)
  marks = Cast <to = 6> (tied)
  rank = ArgMax <axis = 1, keepdims = 0> (marks)
  winner = Gather (tie_order, rank)
}
"""


def graph_text(tree: Tree) -> str:
    """The class of most merit wins: its probability or, with costs, its expected cost negated."""
    merits = (
        "Identity (blend)" if tree.decision_rule.unit_costs is None else "MatMul (blend, gains)"
    )
    return _WALK.replace("$merits", f"merits = {merits}")


def tables_of(tree: Tree) -> dict[str, NDArray[Any]]:
    """Arrays by step. The first n steps are the nodes.

    A row with no answer at a test visits its children in turn: step n + c gives child c its part
    and passes the row on to step n + c + 1. The test itself does so for its first child.
    """
    n = tree.n_nodes
    child = np.concatenate([np.where(tree.is_leaf, 0, tree.shape.first_child), np.arange(n)])
    is_last = np.append(tree.shape.parent[1:] != tree.shape.parent[:-1], True)
    offset, child_of, size = np.zeros(2 * n, np.int64), [np.array([-1])], 1
    cuts = np.full((2 * n, 5), np.nan)
    for node in tree.shape.inner.tolist():
        if has_categories((test := tree.test(node)).column):
            branches = test.branch_of_category
            child_of.append(np.where(branches < 0, -1, tree.shape.first_child[node] + branches))
            offset[node], size = size, size + len(branches)
        else:
            cuts[node] = test.threshold, *test.soft, *test.aliases
    position = np.cumsum([name in tree.tested_columns for name in tree.schema.names]) - 1
    return {
        "is_leaf": np.pad(tree.is_leaf, (0, n)),
        "column": np.pad(position[tree.tests.attribute].clip(0), (0, n)).astype(np.int64),
        "offset": offset,
        "child_of": np.concatenate(child_of).astype(np.int64),
        **dict(zip(("threshold", "low", "high", "alias_low", "alias_high"), cuts.T, strict=True)),
        "first": child.astype(np.int64),
        "second": (n + child + 1).astype(np.int64),
        "first_part": np.where(child > 0, tree.share[child], 0.0),
        "second_part": np.where((child > 0) & ~is_last[child], 1.0, 0.0),
        "probabilities": tree.probabilities,
        **(
            {}
            if tree.decision_rule.unit_costs is None
            else {"gains": -tree.decision_rule.unit_costs}
        ),
        "n_classes": np.array([len(tree.schema.classes)], np.int64),
        "tie_order": tree.schema.class_order.astype(np.int64),
        "tolerance": np.array(_core.TIE_TOLERANCE),
    }
