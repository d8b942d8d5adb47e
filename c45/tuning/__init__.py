"""The automatic tree: settings chosen by cross-validation on the training rows."""

from c45.tuning.search import SIZE_PENALTY, chosen_settings, learn_automatically

__all__ = ["SIZE_PENALTY", "chosen_settings", "learn_automatically"]
