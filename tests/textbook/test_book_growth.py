"""The books' scores and trees, against figures recomputed from their tables to four decimals."""

from functools import partial
from textwrap import dedent

import pandas as pd
import pytest

import c45
from c45 import C45Classifier, ID3Classifier
from c45.datasets import load

near = partial(pytest.approx, abs=1e-4)
id3_scores = partial(
    c45.split_scores, criterion="gain", min_cases=0, mdl_correction=False, threshold="midpoint"
)
MEASURES = ["gain", "split_info", "gain_ratio"]


def scores_at(name, *conditions):
    X, y = load(name)
    tree = ID3Classifier().fit(X, y).tree_
    return c45.split_scores(X, y, tree=tree, node=tree.find(*conditions))


@pytest.mark.parametrize(
    ("name", "measure", "expected"),
    [
        ("play_tennis", "gain", [0.2467, 0.0292, 0.1518, 0.0481]),
        ("play_tennis", "split_info", [1.5774, 1.5567, 1, 0.9852]),
        ("play_tennis", "gain_ratio", [0.1564, 0.0188, 0.1518, 0.0488]),
        ("database_t", "gain", [0.2467, 0.1022, 0.0481]),
        ("contact_lenses", "gain", [0.0394, 0.0395, 0.3770, 0.5488]),
        ("buys_computer", "gain", [0.2467, 0.0292, 0.1518, 0.0481]),
        ("watermelon_2", "gain", [0.1081, 0.1427, 0.1408, 0.3806, 0.2892, 0.0060]),
        ("watermelon_2_alpha", "gain", [0.2520, 0.1712, 0.1448, 0.4236, 0.2888, 0.0057]),
        ("loan", "gain", [0.0830, 0.3237, 0.4200, 0.3630]),
        ("loan", "gain_ratio", [0.0524, 0.3524, 0.4325, 0.2319]),
    ],
)
def test_scores_of_every_attribute_at_the_root(name, measure, expected):
    assert scores_at(name)[measure].tolist() == near(expected)


@pytest.mark.parametrize(
    ("name", "attribute", "expected"),
    [
        ("play_tennis", "Outlook", {"chi_square": 3.5467, "p_value": 0.1698}),
        ("golf", "outlook", {"gain": 0.2467, "split_info": 1.5774, "gain_ratio": 0.1564}),
        ("golf", "temperature", {"threshold": 84, "gain": 0.1134, "gain_ratio": 0.3055}),
        ("golf_unknown", "outlook", {"entropy": 0.7469, "gain": 0.1990}),
        ("golf_unknown", "outlook", {"split_info": 1.8092, "gain_ratio": 0.1100}),
        ("database_t", "Attribute1", {"split_info": 1.5774}),
        ("database_t", "Attribute2", {"threshold": 82.5, "entropy": 0.8380}),
        ("buys_computer", "income", {"split_info": 1.5567, "gain_ratio": 0.0188}),
        ("watermelon_2", "触感", {"split_info": 0.8740}),
        ("watermelon_2", "色泽", {"split_info": 1.5799}),
        ("watermelon_3", "密度", {"gain": 0.2624, "threshold": 0.3815}),
        ("watermelon_3", "含糖率", {"gain": 0.3493, "threshold": 0.1260}),
    ],
)
def test_scores_of_one_attribute(name, attribute, expected):
    assert scores_at(name).loc[attribute, list(expected)].to_dict() == near(expected)


@pytest.mark.parametrize(
    ("name", "measure", "expected"),
    [
        ("play_tennis", "entropy", 0.9403),
        ("contact_lenses", "entropy", 1.3261),
        ("watermelon_2", "entropy", 0.9975),
        ("loan", "entropy", 0.9710),
        ("buys_computer", "gini", 0.4592),
    ],
)
def test_impurity_of_the_table(name, measure, expected):
    assert scores_at(name).attrs[measure] == near(expected)


@pytest.mark.parametrize(
    ("name", "condition", "expected"),
    [
        ("play_tennis", "Outlook = Sunny", [0.5710, 0.9710, 0.0200]),
        ("watermelon_2", "纹理 = 清晰", [0.0431, 0.4581, 0.3309, 0.4581, 0.4581]),
        ("loan", "有自己的房子 = 否", [0.2516, 0.9183, 0.4739]),
    ],
)
def test_gains_one_level_down(name, condition, expected):
    assert scores_at(name, condition)["gain"].drop(condition.split()[0]).tolist() == near(expected)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("buys_computer", {"income_high": 0.4429, "income_medium": 0.4583, "income_low": 0.45}),
        ("buys_computer", {"age_middle_aged": 0.3571, "student_yes": 0.3673}),
        ("buys_computer", {"credit_rating_fair": 0.4286}),
        ("loan", {"年龄_青年": 0.44, "年龄_中年": 0.48, "年龄_老年": 0.44}),
        ("loan", {"有工作_是": 0.32, "有自己的房子_是": 0.2667}),
        ("loan", {"信贷情况_非常好": 0.3636, "信贷情况_好": 0.4741, "信贷情况_一般": 0.32}),
    ],
)
def test_gini_of_one_category_against_the_rest(name, expected):
    X, y = load(name)
    gini = c45.split_scores(pd.get_dummies(X), y, criterion="gini")["gini"]
    assert gini[list(expected)].to_dict() == near(expected)


def test_binary_tests_find_the_best_gini():
    scores = c45.split_scores(*load("buys_computer"), criterion="gini", categorical_splits="binary")
    assert scores["gini"].tolist() == near([0.3571, 0.4429, 0.3673, 0.4286])
    assert ["middle_aged"] in scores.at["age", "subsets"]
    assert scores.at["age", "verdict"] == "best"


@pytest.mark.filterwarnings("ignore::c45.InputWarning")
def test_row_labels_win_even_on_gain_ratio():
    X, y = load("play_tennis")
    scores = id3_scores(X.assign(Day=pd.Categorical(X.index)), y, criterion="gain_ratio")
    assert scores.loc["Day", MEASURES].tolist() == near([0.9403, 3.8074, 0.2470])
    assert scores.at["Day", "verdict"] == "best"
    X, y = load("watermelon_2")
    scores = id3_scores(X.assign(编号=X.index), y, categorical_features=["编号"])
    assert scores.at["编号", "split_info"] == near(4.0875)


@pytest.mark.parametrize("level", [0.01, 0.05])
def test_chi_square_stops_play_tennis_at_the_root(level):
    assert ID3Classifier(chi_square=level).fit(*load("play_tennis")).tree_.n_nodes == 1


def test_without_its_safeguards_golf_starts_with_the_hottest_day():
    options = {"average_gain_filter": False, "min_cases": 0, "mdl_correction": False}
    tree = C45Classifier(**options, threshold="midpoint", pruning=None).fit(*load("golf")).tree_
    assert str(tree.condition(1)) == "temperature <= 84"


@pytest.mark.parametrize("name", ["golf", "database_t"])
@pytest.mark.parametrize(("rule", "expected"), [("node", 70), ("training", 75), ("midpoint", 77.5)])
def test_threshold_conventions(name, rule, expected):
    root = C45Classifier(threshold=rule).fit(*load(name)).tree_.to_dict()
    assert root["children"][0]["threshold"] == expected


def test_release_8_moves_the_density_cut_down():
    scores = c45.split_scores(*load("watermelon_3"), mdl_correction=False)
    assert scores.at["密度", "threshold"] == 0.36


def test_entropy_after_a_given_cut():
    X, y = load("weather_numeric")
    assert id3_scores(X[["temperature"]] < 71.5, y).at["temperature", "entropy"] == near(0.9389)


def test_an_unknown_outlook_is_shared_among_the_branches():
    X, y = load("golf_unknown")
    known = X["outlook"].notna()
    assert c45.split_scores(X[known], y[known]).attrs["entropy"] == near(0.9612)
    model = C45Classifier().fit(X, y)
    assert model.tree_.weight[1:4] - [5, 3, 5] == near([5 / 13, 3 / 13, 5 / 13])
    day = pd.DataFrame([["sunny", 70, None, "false"]], columns=X.columns)
    assert model.predict_proba(day)[0, list(model.classes_).index("Play")] == near(31 / 70)


def test_unknown_textures_are_shared_among_the_branches():
    tree = ID3Classifier().fit(*load("watermelon_2_alpha")).tree_
    assert (tree.weight[1:4] - [7, 5, 3]) / 2 == near([7 / 15, 5 / 15, 3 / 15])


def test_database_t_with_an_unknown_value():
    X, y = load("database_t")
    X.loc[5, "Attribute1"] = None
    assert id3_scores(X, y).loc["Attribute1", MEASURES[:2]].tolist() == near([0.1990, 1.8092])


TREES = {
    "play_tennis": """
        Outlook = Sunny
        |   Humidity = High: No (3.0)
        |   Humidity = Normal: Yes (2.0)
        Outlook = Overcast: Yes (4.0)
        Outlook = Rain
        |   Wind = Weak: Yes (3.0)
        |   Wind = Strong: No (2.0)""",
    "golf": """
        outlook = sunny
        |   humidity <= 75: Play (2.0)
        |   humidity > 75: Don't Play (3.0)
        outlook = overcast: Play (4.0)
        outlook = rain
        |   windy = true: Don't Play (2.0)
        |   windy = false: Play (3.0)""",
    "golf_unknown": """
        outlook = sunny
        |   humidity <= 75: Play (2.0)
        |   humidity > 75: Don't Play (3.38/0.38)
        outlook = overcast: Play (3.23)
        outlook = rain
        |   windy = true: Don't Play (2.38/0.38)
        |   windy = false: Play (3.0)""",
    "database_t": """
        Attribute1 = A
        |   Attribute2 <= 75: CLASS1 (2.0)
        |   Attribute2 > 75: CLASS2 (3.0)
        Attribute1 = B: CLASS1 (4.0)
        Attribute1 = C
        |   Attribute3 = True: CLASS2 (2.0)
        |   Attribute3 = False: CLASS1 (3.0)""",
    "weather_numeric": """
        outlook = sunny
        |   humidity <= 75: yes (2.0)
        |   humidity > 75: no (3.0)
        outlook = overcast: yes (4.0)
        outlook = rainy
        |   windy = true: no (2.0)
        |   windy = false: yes (3.0)""",
    "contact_lenses": """
        tear-prod-rate = reduced: none (12.0)
        tear-prod-rate = normal
        |   astigmatism = no: soft (6.0/1.0)
        |   astigmatism = yes
        |   |   spectacle-prescrip = myope: hard (3.0)
        |   |   spectacle-prescrip = hypermetrope: none (3.0/1.0)""",
    "buys_computer": """
        age = youth
        |   student = no: no (3.0)
        |   student = yes: yes (2.0)
        age = middle_aged: yes (4.0)
        age = senior
        |   credit_rating = fair: yes (3.0)
        |   credit_rating = excellent: no (2.0)""",
    "loan": """
        有自己的房子 = 是: 是 (6.0)
        有自己的房子 = 否
        |   有工作 = 是: 是 (3.0)
        |   有工作 = 否: 否 (6.0)""",
    "watermelon_2": """
        纹理 = 清晰
        |   根蒂 = 蜷缩: 是 (5.0)
        |   根蒂 = 稍蜷
        |   |   色泽 = 青绿: 是 (1.0)
        |   |   色泽 = 乌黑
        |   |   |   触感 = 硬滑: 是 (1.0)
        |   |   |   触感 = 软粘: 否 (1.0)
        |   |   色泽 = 浅白: 是 (0.0)
        |   根蒂 = 硬挺: 否 (1.0)
        纹理 = 稍糊
        |   触感 = 硬滑: 否 (4.0)
        |   触感 = 软粘: 是 (1.0)
        纹理 = 模糊: 否 (3.0)""",
    "watermelon_2_alpha": """
        纹理 = 清晰
        |   根蒂 = 蜷缩: 是 (5.0)
        |   根蒂 = 稍蜷
        |   |   色泽 = 青绿: 是 (1.0)
        |   |   色泽 = 乌黑
        |   |   |   触感 = 硬滑: 是 (0.47)
        |   |   |   触感 = 软粘: 否 (1.0)
        |   |   色泽 = 浅白: 是 (0.0)
        |   根蒂 = 硬挺: 否 (0.47)
        纹理 = 稍糊
        |   敲声 = 浊响
        |   |   脐部 = 凹陷: 否 (1.0)
        |   |   脐部 = 稍凹: 是 (1.33)
        |   |   脐部 = 平坦: 是 (0.0)
        |   敲声 = 沉闷: 否 (3.0)
        |   敲声 = 清脆: 否 (0.33)
        纹理 = 模糊
        |   色泽 = 青绿: 否 (0.2)
        |   色泽 = 乌黑: 是 (0.2)
        |   色泽 = 浅白: 否 (3.0)""",
    "watermelon_3": """
        纹理 = 清晰
        |   密度 <= 0.3815: 否 (2.0)
        |   密度 > 0.3815: 是 (7.0)
        纹理 = 稍糊
        |   触感 = 硬滑: 否 (4.0)
        |   触感 = 软粘: 是 (1.0)
        纹理 = 模糊: 否 (3.0)""",
}
BY_BOTH = ["play_tennis", "loan"]


@pytest.mark.parametrize(
    "name", [*BY_BOTH, "golf", "golf_unknown", "database_t", "weather_numeric", "contact_lenses"]
)
def test_c45_grows_the_books_tree(name):
    assert str(C45Classifier().fit(*load(name)).tree_) == dedent(TREES[name]).strip()


@pytest.mark.parametrize(
    "name", [*BY_BOTH, "buys_computer", "watermelon_2", "watermelon_2_alpha", "watermelon_3"]
)
def test_id3_grows_the_books_tree(name):
    assert str(ID3Classifier().fit(*load(name)).tree_) == dedent(TREES[name]).strip()


def test_id3_needs_nine_leaves_for_the_lenses():
    assert ID3Classifier().fit(*load("contact_lenses")).tree_.n_leaves == 9


def test_touch_ties_with_density():
    verdicts = scores_at("watermelon_3", "纹理 = 稍糊")["verdict"]
    assert verdicts[["触感", "密度"]].tolist() == ["best", "ties with an earlier column"]


@pytest.mark.parametrize("method", ["id3", "c45", "cart"])
def test_one_setting_gives_the_books_figures(method):
    X, y = load("weather_numeric")
    for tree in (None, C45Classifier().fit(X, y).tree_):
        scores = c45.split_scores(X, y, method=method, tree=tree)
        assert scores.loc["temperature", "gain"] == pytest.approx(0.1134, abs=5e-5)
        assert scores.loc["temperature", "threshold"] == 84
        assert scores.loc["outlook", "verdict"] == "best"
        assert isinstance(scores.loc["outlook", "subsets"], list) == (method == "cart")


def test_options_override_the_books_method():
    X, y = load("weather_numeric")
    assert c45.split_scores(X, y, method="id3", min_cases=2).threshold["temperature"] == 70.5
    with pytest.raises(c45.InputError, match="'id3', 'c45', 'cart'"):
        c45.split_scores(X, y, method="j48")
