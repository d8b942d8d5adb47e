import sys
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from sklearn.naive_bayes import GaussianNB

import c45
from c45.cli import main

MARKUP, CHINESE = '<b x="1">a & $b^$</b>', "悲观剪枝"


class Page(HTMLParser):
    """A report's tags, its words, and the words in each picture."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.words, self.pictures = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            kind, content = dict(attributes)["src"].split(",")
            assert kind == "data:image/svg+xml;base64"
            self.pictures.append("".join(ElementTree.fromstring(b64decode(content)).itertext()))

    def handle_data(self, data):
        self.words.append(data)


@pytest.mark.filterwarnings("error")
def test_names_stay_text_and_nothing_is_loaded():
    learners = {MARKUP: c45.C45Classifier(), CHINESE: c45.C45Classifier(pruning="pep")}
    html = c45.compare(learners, ["iris", "zoo"], folds=2, repeats=1).to_html()
    page = Page(html)
    assert not page.tags & {"b", "script", "link", "a"}
    assert "://" not in html
    assert len(page.pictures) == 3
    for shown in (page.words, *page.pictures):
        assert MARKUP in shown
        assert CHINESE in shown


def test_one_learner_without_a_size_gets_a_table_alone():
    result = c45.compare({"bayes": GaussianNB()}, ["iris"], folds=2, repeats=1)
    page = Page(result.to_html())
    assert "bayes" in page.words
    assert not page.pictures
    with pytest.raises(c45.InputError, match="two learners"):
        result.plot_critical_difference()


def test_the_command_adds_the_pruning_curve(tmp_path):
    report = tmp_path / "report.html"
    quick = ["--folds", "2", "--repeats", "1", "--report", str(report)]
    assert main(["compare", "iris", "-l", "ebp", "-l", "ccp", *quick]) == 0
    _size, curve = Page(report.read_text("utf-8")).pictures
    assert "ccp on iris" in curve


def test_a_missing_extra_is_named_before_the_run(tmp_path, monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "c45.comparison.plots", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert main(["compare", "iris", "--report", str(tmp_path / "report.html")]) == 1
    out, err = capsys.readouterr()
    assert not out
    assert "c45[plot]" in err
