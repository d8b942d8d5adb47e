"""The textbooks' worked examples, computed step by step beside the printed figures."""

from c45.errors import InputError
from c45.textbook import han, kantardzic, li, quinlan, rules, small_trees, tutorial, witten, zhou
from c45.textbook.growth import working
from c45.textbook.lesson import Example, Lesson, Step

__all__ = ["EXAMPLES", "Example", "Lesson", "Step", "names", "run", "working"]

EXAMPLES: dict[str, Example] = {
    example.name: example
    for example in (
        quinlan.play_tennis,
        quinlan.golf,
        quinlan.golf_unknown,
        kantardzic.database_t,
        witten.weather_numeric,
        witten.contact_lenses,
        han.buys_computer,
        li.loan,
        zhou.watermelon_2,
        zhou.watermelon_2_alpha,
        zhou.watermelon_3,
        zhou.watermelon_pruning,
        quinlan.education,
        witten.health_plan,
        small_trees.node27,
        small_trees.bratko,
        small_trees.eighty,
        tutorial.walkthrough,
        rules.golf_rules,
        rules.hypothyroid_rule,
        rules.database_t_rules,
    )
}

# The examples that work through each method.
BY_METHOD = {
    "id3": ["play_tennis", "contact_lenses", "watermelon_2", "watermelon_3"],
    "c45": ["golf", "golf_unknown", "database_t"],
    "cart": ["buys_computer", "loan"],
    "ebp": ["education", "health_plan"],
    "pep": ["node27", "eighty"],
    "mep": ["bratko", "node27"],
    "rep": ["watermelon_pruning"],
    "early_stopping": ["watermelon_pruning"],
    "ccp": ["eighty", "walkthrough"],
    "rules": ["golf_rules", "hypothyroid_rule", "database_t_rules"],
}


def names() -> list[str]:
    """The names that `run` takes: growth first, then pruning, then rules."""
    return list(EXAMPLES)


def run(name: str) -> Lesson:
    """Compute a worked example. Print the result, or read the tables and trees of its `steps`.

    Parameters
    ----------
    name : str
        One of `names()`, or a method such as "pep", which stands for its first example.
    """
    name = BY_METHOD.get(name.lower().replace(".", ""), [name])[0]
    if name not in EXAMPLES:
        raise InputError(f"No worked example is called {name!r}. Use {', '.join(EXAMPLES)}.")
    example = EXAMPLES[name]
    return Lesson(example.title, example.source, tuple(example.steps()))
