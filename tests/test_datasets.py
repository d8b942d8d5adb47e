import hashlib
import io
import json
from importlib.resources import files
from urllib.error import HTTPError, URLError

import numpy as np
import pandas as pd
import pytest

import c45
from c45.cli import main

# Rows, numeric and categorical columns, declared classes and unknown values, as UCI lists them.
SHAPES = {
    "breast-w": (699, 9, 0, 2, 16),
    "credit-g": (1000, 7, 13, 2, 0),
    "diabetes": (768, 8, 0, 2, 0),
    "dna": (3186, 0, 60, 3, 0),
    "glass": (214, 9, 0, 7, 0),
    "ionosphere": (351, 34, 0, 2, 0),
    "iris": (150, 4, 0, 3, 0),
    "labor": (57, 8, 8, 2, 326),
    "letter": (20000, 16, 0, 26, 0),
    "satellite": (6435, 36, 0, 6, 0),
    "segment": (2310, 19, 0, 7, 0),
    "sonar": (208, 60, 0, 2, 0),
    "soybean": (683, 0, 35, 19, 2337),
    "vehicle": (846, 18, 0, 4, 0),
    "vote": (435, 0, 16, 2, 392),
    "zoo": (101, 1, 15, 7, 0),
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
FILES = [file for file in files("c45.datasets").iterdir() if ".arff" in file.name]


@pytest.mark.parametrize("name", c45.datasets.names())
def test_shape_is_the_published_one(name):
    X, y = c45.datasets.load(name)
    numeric, categorical = (X.select_dtypes(kind).shape[1] for kind in ("float64", "category"))
    shape = len(X), numeric, categorical, len(y.cat.categories), X.isna().sum().sum()
    assert shape == SHAPES[name]


def test_every_file_is_credited():
    assert sorted(file.name.partition(".")[0] for file in FILES) == c45.datasets.names()
    assert all(all(entry) for entry in c45.datasets.CATALOGUE.values())


def test_categories_keep_their_declared_order():
    X, y = c45.datasets.load("credit-g")
    assert list(X["checking_status"].cat.categories) == ["<0", "0<=X<200", ">=200", "no checking"]
    assert list(y.cat.categories) == ["good", "bad"]


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(c45.InputError, match=r"'votes'.*vehicle, vote"):
        c45.datasets.load("votes")


def test_the_files_stay_under_two_megabytes():
    assert sum(len(file.read_bytes()) for file in FILES) < 2_000_000


@pytest.mark.parametrize("name", ["breast-w", "diabetes", "letter", "segment", "sonar", "vehicle"])
def test_values_are_those_of_an_independent_copy(name, shared):
    ours, _ = c45.datasets.load(name)
    theirs, _ = c45.read(next(shared.glob(f"uci/{name}.arff*")))
    np.testing.assert_allclose(np.sort(ours, axis=0), np.sort(theirs, axis=0), 1e-5, 1e-5)


def test_dna_has_the_bases_that_begin_and_end_an_intron():
    X, y = c45.datasets.load("dna")
    assert "".join(X.loc[y == "ei", ["position31", "position32"]].mode().iloc[0]) == "GT"
    assert "".join(X.loc[y == "ie", ["position29", "position30"]].mode().iloc[0]) == "AG"


def test_the_groups_divide_the_sets():
    uci, textbook = c45.datasets.names("uci"), c45.datasets.names("textbook")
    assert sorted(uci + textbook) == sorted(SHAPES)
    assert uci == [name for name, (rows, *_) in SHAPES.items() if rows > 50]
    with pytest.raises(c45.InputError, match="'uci', 'textbook'"):
        c45.datasets.names("UCI")


def test_the_listing_counts_and_credits():
    listing = c45.datasets.listing("uci")
    assert listing.loc["labor"].tolist() == [*SHAPES["labor"], *c45.datasets.CATALOGUE["labor"]]
    assert listing.loc["glass", "classes"] == 6  # One of the seven has no rows.


def test_the_command_lists_the_sets_and_credits_one(capsys):
    assert main(["datasets"]) == 0
    lines = {line.split()[0]: line.split() for line in capsys.readouterr().out.splitlines() if line}
    assert lines.keys() >= SHAPES.keys()
    assert lines["vote"][-5:] == ["435", "0", "16", "2", "392"]
    assert main(["datasets", "credit-g"]) == 0
    assert "Hans Hofmann" in capsys.readouterr().out
    assert main(["datasets", "votes"]) == 1


ARFF = b"""@relation days
@attribute id numeric
@attribute play {yes, no}
@attribute sky {sunny, 'wet, cold', foggy}
@attribute wind numeric
@data
1,no,'wet, cold',3.5
2,yes,?,1
3,yes,sunny,?
"""


class StandIn:
    """Takes the place of the network, and answers for OpenML's data set 7 alone."""

    def __init__(self):
        self.online, self.arff = True, ARFF
        self.kinds = {"id": "numeric", "play": "nominal", "sky": "nominal", "wind": "numeric"}
        self.ignored = []
        self.description = {
            "name": "days",
            "status": "active",
            "format": "ARFF",
            "url": "https://stand-in.invalid/download/7",
            "md5_checksum": hashlib.md5(ARFF).hexdigest(),
            "default_target_attribute": "play",
            "description": "",
        }

    def publish(self, arff, **kinds):
        self.arff = arff
        self.kinds |= kinds
        self.description["md5_checksum"] = hashlib.md5(arff).hexdigest()

    def urlopen(self, request):
        if not self.online:
            raise URLError("no network")
        features = [
            {
                "index": index,
                "name": name,
                "data_type": kind,
                "is_target": json.dumps(name == "play"),
                "is_row_identifier": json.dumps(name == "id"),
                "is_ignore": json.dumps(name in self.ignored),
                "number_of_missing_values": 0,
            }
            for index, (name, kind) in enumerate(self.kinds.items())
        ]
        qualities = [{"name": "NumberOfInstances", "value": "3"}]
        pages = {
            "data/7": json.dumps({"data_set_description": self.description}).encode(),
            "features/7": json.dumps({"data_features": {"feature": features}}).encode(),
            "qualities/7": json.dumps({"data_qualities": {"quality": qualities}}).encode(),
            "download/7": self.arff,
        }
        page = "/".join(request.full_url.split("/")[-2:])
        if page not in pages:
            raise HTTPError(request.full_url, 412, "Unknown dataset", {}, None)
        response = io.BytesIO(pages[page])
        response.info = dict
        return response


@pytest.fixture
def openml(monkeypatch, tmp_path):
    stand_in = StandIn()
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    monkeypatch.setattr("sklearn.datasets._openml.urlopen", stand_in.urlopen)
    monkeypatch.setattr("sklearn.datasets._openml.time.sleep", lambda _: None)
    return stand_in


def test_an_openml_set_is_read_like_its_file_and_then_from_the_cache(openml, tmp_path):
    (tmp_path / "days.arff").write_bytes(ARFF)
    expected_X, expected_y = c45.read(tmp_path / "days.arff", target="play", ignore=["id"])
    for online in (True, False):
        openml.online = online
        X, y = c45.datasets.load("openml:7")
        pd.testing.assert_frame_equal(X, expected_X)
        pd.testing.assert_series_equal(y, expected_y)


@pytest.mark.filterwarnings("ignore:.*(network error|Invalid cache)")
@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("openml:iris", {}, "number"),
        ("openml:0", {}, "number"),
        ("openml:8", {}, "8 not found"),
        ("openml:7", {"online": False}, "no network"),
        ("openml:7", {"arff": ARFF.replace(b"3.5", b"4.5")}, "checksum"),
    ],
)
def test_a_failed_download_names_its_cause(openml, name, change, message):
    vars(openml).update(change)
    with pytest.raises(c45.InputError, match=f"{name}: .*{message}"):
        c45.datasets.load(name)


@pytest.mark.parametrize("target", ["wind", "play,sky", None])
def test_an_openml_set_needs_one_column_of_classes(openml, target):
    openml.description["default_target_attribute"] = target
    with pytest.raises(c45.InputError, match="column of classes"):
        c45.datasets.load("openml:7")


def days(rows, **types):
    """The ARFF file with other rows, and with other types for some columns."""
    types = {"id": "numeric", "play": "{yes, no}", "sky": "{wet, dry}", "wind": "numeric"} | types
    header = [f"@attribute {name} {kind}" for name, kind in types.items()]
    return "\n".join(["@relation days", *header, "@data", *rows, ""]).encode()


@pytest.mark.parametrize(
    ("column", "declared", "kind", "cells"),
    [
        ("sky", "{wet, ?, dry}", "nominal", ["dry", "?", "wet"]),
        ("play", "{yes, ?, no}", "nominal", ["no", "?", "yes"]),
        ("wind", "date 'yyyy-MM-dd'", "date", ["2024-01-31", "?", "2023-05-06"]),
        ("id", "date 'yyyy-MM-dd'", "date", ["2024-01-31", "2024-02-01", "2024-02-02"]),
        ("id", "string", "string", ["a1", "b2", "c3"]),
        ("sky", "string", "string", ["'wet, then dry'", "?", "'Grüße'"]),
        ("play", "string", "string", ["yes", "no", "yes"]),
    ],
)
def test_any_openml_column_is_read_like_its_file(openml, tmp_path, column, declared, kind, cells):
    plain = {"id": "1", "play": "no", "sky": "dry", "wind": "2"}
    arff = days([",".join((plain | {column: c}).values()) for c in cells], **{column: declared})
    openml.publish(arff, **{column: kind})
    (tmp_path / "days.arff").write_bytes(arff)
    expected_X, expected_y = c45.read(tmp_path / "days.arff", target="play", ignore=["id"])
    X, y = c45.datasets.load("openml:7")
    pd.testing.assert_frame_equal(X, expected_X)
    pd.testing.assert_series_equal(y, expected_y)


def test_a_sparse_openml_set_is_loaded(openml):
    openml.description["format"] = "Sparse_ARFF"
    openml.publish(days(["{0 1, 1 no, 3 2.5}", "{0 2, 2 dry}"]))
    X, y = c45.datasets.load("openml:7")
    assert X.to_dict("list") == {"sky": ["wet", "dry"], "wind": [2.5, 0]}
    assert list(X["sky"].cat.categories) == ["wet", "dry"]
    assert y.tolist() == ["no", "yes"]


def test_columns_that_openml_ignores_are_left_out_but_not_the_classes(openml):
    openml.ignored = ["sky", "play"]
    X, y = c45.datasets.load("openml:7")
    assert (list(X), y.name) == (["wind"], "play")


def test_a_fault_in_an_openml_file_is_not_blamed_on_the_connection(openml):
    openml.publish(ARFF.replace(b"3,yes,sunny", b"3,yes,hail"))
    with pytest.raises(c45.InputError, match=r"openml:7: .*line 9, column 'sky': 'hail'") as caught:
        c45.datasets.load("openml:7")
    assert "Check the id" not in str(caught.value)


@pytest.mark.filterwarnings("error")
def test_a_damaged_openml_file_is_replaced_quietly(openml, tmp_path):
    c45.datasets.load("openml:7")
    cached = next(tmp_path.rglob("download/7.gz"))
    cached.write_bytes(cached.read_bytes()[:-20])
    assert len(c45.datasets.load("openml:7")[1]) == 3


@pytest.mark.parametrize("key", ["status", "error", "warning"])
def test_doubts_about_an_openml_set_are_passed_on(openml, key):
    openml.description |= {key: "withdrawn", "version": "1"}
    with pytest.warns(UserWarning, match="openml:7: .*withdrawn"):
        c45.datasets.load("openml:7")
