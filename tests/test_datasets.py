from importlib.resources import files

import pytest

import c45

# Rows, numeric columns, categorical columns, declared classes and unknown values, as UCI lists them.
SHAPES = {
    "credit-g": (1000, 7, 13, 2, 0),
    "glass": (214, 9, 0, 7, 0),
    "iris": (150, 4, 0, 3, 0),
    "labor": (57, 8, 8, 2, 326),
    "soybean": (683, 0, 35, 19, 2337),
    "vote": (435, 0, 16, 2, 392),
    # The books' tables.
    "buys_computer": (14, 0, 4, 2, 0),
    "contact_lenses": (24, 0, 4, 3, 0),
    "database_t": (14, 1, 2, 2, 0),
    "golf": (14, 2, 2, 2, 0),
    "golf_unknown": (14, 2, 2, 2, 1),
    "loan": (15, 0, 4, 2, 0),
    "play_tennis": (14, 0, 4, 2, 0),
    "watermelon_2": (17, 0, 6, 2, 0),
    "watermelon_2_alpha": (17, 0, 6, 2, 13),
    "watermelon_3": (17, 2, 6, 2, 0),
    "weather_numeric": (14, 2, 2, 2, 0),
}


@pytest.mark.parametrize("name", c45.datasets.names())
def test_shape_is_the_published_one(name):
    X, y = c45.datasets.load(name)
    numeric, categorical = (X.select_dtypes(kind).shape[1] for kind in ("float64", "category"))
    shape = len(X), numeric, categorical, len(y.cat.categories), X.isna().sum().sum()
    assert shape == SHAPES[name]


def test_every_file_is_credited():
    bundled = [file.name for file in files("c45.datasets").iterdir() if file.name.endswith(".arff")]
    assert sorted(bundled) == sorted(f"{name}.arff" for name in c45.datasets.names())
    assert all(all(entry) for entry in c45.datasets.CATALOGUE.values())


def test_categories_keep_their_declared_order():
    X, y = c45.datasets.load("credit-g")
    assert list(X["checking_status"].cat.categories) == ["<0", "0<=X<200", ">=200", "no checking"]
    assert list(y.cat.categories) == ["good", "bad"]


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(c45.InputError, match=r"'votes'.*soybean, vote"):
        c45.datasets.load("votes")
