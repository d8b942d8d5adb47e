"""What `c45 fit` prints."""

import string
from dataclasses import fields

import pytest
from sklearn.metrics import confusion_matrix

import c45
from c45.cli import command as commands
from c45.cli import main
from c45.options.growth import GrowthOptions
from c45.options.reading import ReadingOptions
from c45.pruning import EBP, METHODS, MaxLeaves

ARFF = "@relation r\n@attribute a {x,y}\n@attribute c {yes,no}\n@data\n"


def test_sizes_and_errors_on_vote(fit):
    run = fit("vote")
    assert (run.status, run.err) == (0, "")
    assert run.row("unpruned") == ["37", "19", "9", "(2.1%)"]
    assert run.row("pruned") == ["11", "6", "12", "(2.8%)"]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        *((f"--prune {name} --seed 3", {"pruning": name, "random_state": 3}) for name in METHODS),
        ("--prune none", {"pruning": None}),
        ("--confidence 0.01 --jobs 2", {"pruning": EBP(confidence=0.01)}),
        ("--prune-with raising=false", {"pruning": EBP(raising=False)}),
        ("--prune max_leaves --prune-with n_leaves=3", {"pruning": MaxLeaves(3)}),
        ("--criterion gini --max-depth 2", {"criterion": "gini", "max_depth": 2}),
        ("--no-mdl-correction --min-cases 5", {"mdl_correction": False, "min_cases": 5}),
    ],
)
def test_the_tree_is_the_estimators(fit, flags, options):
    model = c45.C45Classifier(**options).fit(*c45.datasets.load("glass"))
    assert f"\n\n{model.tree_}\n\n" in fit("glass", *flags.split()).out


def test_unpruned_and_trace(fit):
    model = c45.C45Classifier().fit(*c45.datasets.load("labor"))
    assert f"Before pruning:\n{model.unpruned_tree_}\n" in fit("labor", "--unpruned").out
    decisions = fit("labor", "--trace").out.split("\n\n")[3].splitlines()[2:]
    assert [line.split()[-1] for line in decisions] == model.tree_.trace["decision"].tolist()
    assert fit("labor", "--trace", "--max-depth", 0).status == 0


def test_every_option_of_the_library_has_a_flag():
    names = {field.name for field in fields(GrowthOptions) + fields(ReadingOptions)}
    assert names <= {param.name for param in commands.commands["fit"].params}


def test_the_matrix_is_scikit_learns(fit):
    X, y = c45.datasets.load("soybean")
    predicted = c45.C45Classifier().fit(X, y).predict(X)
    lines = fit("soybean").out.splitlines()[-19:]
    printed = [[int(cell.replace(".", "0")) for cell in line.split()[2:]] for line in lines]
    assert printed == confusion_matrix(y, predicted, labels=y.cat.categories).tolist()


def test_chinese_labels_stay_aligned(fit, write):
    write("melons.csv", "色泽,好瓜\n" + "青绿,是\n" * 12 + "浅白,不是的\n" * 3)
    assert fit("melons.csv").out.splitlines()[-3:] == [
        "actual \\ predicted  不是的  是",
        "不是的                   3   .",
        "是                       .  12",
    ]


def test_26_classes_keep_their_names_and_more_are_listed(fit, write):
    write("a.csv", "n,c\n" + "".join(f"{ord(c)},{c}\n" for c in string.ascii_uppercase) * 200)
    assert fit("a.csv").row("actual \\ predicted") == list(string.ascii_uppercase)
    write("b.csv", "n,c\n" + "".join(f"{n},k{n}\n" for n in range(100)) * 5 + "7,k9\n")
    assert fit("b.csv").out.splitlines()[-1].split() == ["k9", "k7", "1"]


def test_row_weights_count(fit, write):
    write("w.arff", ARFF + "x,yes,{10}\nx,no,{3}\ny,no,{7}\ny,yes,{0}\n")
    run = fit("w.arff")
    assert "a = x: yes (13.0/3.0)" in run.out
    assert run.row("pruned") == ["3", "2", "3", "(15.0%)"]
    assert "yes (1.95/0.45)" in fit("w.arff", "--weight-kind", "importance", "--id3").out


def test_weights_that_could_mean_two_things_name_the_flag(fit, write):
    write("w.arff", ARFF + "x,yes,{900}\nx,yes,{700}\ny,no,{800}\n")
    assert "pass --weight-kind importance" in fit("w.arff").err
    assert "yes (1600.0)" in fit("w.arff", "--weight-kind", "counts", "--cv", 3).out


@pytest.mark.parametrize("picture", ["s.html", "./s.html", "link.html"])
def test_two_outputs_cannot_share_a_file(fit, folder, picture):
    (folder / "link.html").symlink_to("s.html")
    run = fit("vote", "--save", "s.html", "--draw", picture)
    assert (run.status, run.out) == (1, "")
    assert "would overwrite the file of --save s.html" in run.err
    assert not (folder / "s.html").exists()


def test_a_price_is_no_target(fit, write):
    write("homes.csv", "rooms,price\n" + "".join(f"{n % 7},{90_000 + n * n}\n" for n in range(99)))
    assert "has no regression" in fit("homes.csv").err
    assert fit("homes.csv", "--categorical", "price").status == 0


def test_a_whole_number_is_cases_and_a_fraction_is_a_share(fit):
    assert fit("iris", "--min-samples-split", 1).out == fit("iris").out
    assert fit("iris", "--min-samples-leaf", 0.1).out == fit("iris", "--min-samples-leaf", 15).out


def test_a_test_file_counts_only_when_named(fit, write):
    write("vote.names", "yes, no.\na: x, y.\n")
    write("vote.data", "x,yes\ny,no\n" * 5)
    write("vote.test", "x,no\nx,yes\ny,no\ny,no\n")
    assert fit("vote").row("pruned") == ["3", "2", "0", "(0.0%)"]
    assert fit("vote", "--test", "vote.test").row("pruned")[4:] == ["1", "(25.0%)"]


def test_a_test_file_is_matched_by_name_and_may_have_new_classes(fit, write):
    write("train.csv", "c,id,a\n" + "yes,1,x\nno,2,y\n" * 5 + "?,3,x\n")
    write("test.csv", "a,c\nx,yes\ny,no\ny,no\ny,maybe\nx,?\n")
    run = fit("train.csv", "--target", "c", "--ignore", "id", "--test", "test.csv")
    assert "Using 10 of the 11 rows." in run.out
    assert run.row("pruned")[4:] == ["1", "(25.0%)"]
    assert run.row("maybe") == ["1", ".", "."]


def test_control_characters_are_escaped(fit, write):
    write("odd.csv", "a\x1b[1m,c\x1b\n" + 'x\x07,"y\nes"\ny,\x1b[2Jno\n' * 5)
    run = fit("odd.csv")
    assert run.out.replace("\n", "").isprintable()
    assert run.row(r"y\nes") == [".", "5"]


def test_a_warning_is_one_line_given_once(fit, write):
    write("ids.csv", "id,x,c\n" + "".join(f"row{n},1,{'ab'[n % 2]}\n" for n in range(40)))
    run = fit("ids.csv", "--cv", 3)
    assert run.status == 0
    assert run.err.startswith("Warning: Column 'id'")
    assert run.err.count("\n") == 1


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("", "Missing argument"),
        ("vot", "The sets are"),
        ("absent.csv", "no such file"),
        (".", "cannot be read"),
        ("stray.csv", "--missing 'not known'"),
        ("unlabelled.arff", "unknown"),
        ("vote --test iris", "needs a column"),
        ("vote --target party", "--target party"),
        ("vote --wrong", "--wrong"),
        ("vote --prune best", "'none'"),
        ("vote --min-cases -1", "--min-cases -1.0 is not allowed"),
        ("vote --min-cases nan", "--min-cases nan is not allowed"),
        ("vote --confidence 25", "--confidence 25.0 is not allowed"),
        ("vote --prune pep --confidence 0.1", "no option 'confidence'"),
        ("vote --prune none --confidence 0.1", "--confidence 0.1 has no effect with --prune none"),
        ("vote --prune-with slack", "NAME=VALUE"),
        ("vote --prune-with slack=lots", "--prune-with slack=lots is not allowed"),
        ("vote --cv 1", "--cv 1 is not allowed"),
        ("vote --cv 436", "at most the number of rows, 435"),
        ("vote --seed -1", "--seed"),
        ("vote --jobs 0", "jobs"),
        ("vote --encoding runes", "--encoding runes"),
    ],
)
def test_bad_input_gives_one_line(fit, write, args, message):
    write("stray.csv", "n,c\n1,a\n2,b\nnot known,a\n4,b\n")
    write("unlabelled.arff", ARFF + "x,?\n")
    run = fit(*args.split())
    assert run.status != 0
    assert run.out == ""
    assert run.err.startswith("Error: ")
    assert run.err.count("\n") == 1
    assert message in run.err


def test_a_warning_is_given_once_however_often_the_rows_are_encoded(tmp_path, capsys):
    path = tmp_path / "rows.csv"
    path.write_text("id,x,y\n" + "".join(f"{i},{i % 3},{'ab'[i % 2]}\n" for i in range(20)))
    assert main(["fit", str(path), "--prune", "rep", "--holdout", str(path), "--cv", "2"]) == 0
    assert capsys.readouterr().err.count("Column 'id' identifies the rows") == 1
