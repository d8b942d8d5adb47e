"""Who made each bundled data set, where this copy comes from, and on what terms."""

from typing import NamedTuple

UCI_BY_WEKA = "UCI Machine Learning Repository, in the ARFF version distributed with Weka 3.6.14"
UCI_BY_MLBENCH = "UCI Machine Learning Repository, converted from the R package mlbench 2.1-3"
UCI_TERMS = "CC BY 4.0, the licence under which the UCI repository offers its data sets"
BOOK_TERMS = "A short teaching table, quoted with credit; no licence is known"


class Entry(NamedTuple):
    """The credits of one data set.

    Attributes
    ----------
    about, authors : str
        What it holds, and who made it.
    source, terms : str
        Where this copy comes from, and on what terms.
    """

    about: str
    authors: str
    source: str = UCI_BY_WEKA
    terms: str = UCI_TERMS


def _from_mlbench(about: str, authors: str, change: str = "columns renamed") -> Entry:
    return Entry(about, authors, f"{UCI_BY_MLBENCH}; {change}")


def _from_book(about: str, authors: str, book: str, *, compared: bool = True) -> Entry:
    check = "compared with another copy" if compared else "recalled, and not checked against it"
    return Entry(about, authors, f"{book}; {check}", BOOK_TERMS)


_QUINLAN = "J. R. Quinlan", "C4.5: Programs for Machine Learning, 1993"
_ZHOU = "Zhou Zhihua", "Machine Learning (机器学习), 2016"
_WITTEN_AND_FRANK = "Data Mining, by Witten and Frank"

_UCI = {
    "breast-w": _from_mlbench(
        "Benign and malignant breast tumours",
        "William Wolberg, University of Wisconsin Hospitals; given by Olvi Mangasarian",
        "columns renamed, sample numbers left out",
    ),
    "credit-g": Entry("Good and bad credit risks in Germany", "Hans Hofmann"),
    "diabetes": Entry(
        "Diabetes among Pima women",
        "US National Institute of Diabetes and Digestive and Kidney Diseases; "
        "given by Vincent Sigillito",
        terms="No longer offered by UCI. Its notes name no licence and no restriction",
    ),
    "dna": _from_mlbench(
        "Splice junctions in primate genes",
        "GenBank; given by G. Towell, M. Noordewier and J. Shavlik",
        "StatLog's version, with its 180 indicators turned back into 60 bases",
    ),
    "glass": Entry("Kinds of glass, by their oxide content", "B. German; given by Vina Spiehler"),
    "ionosphere": Entry(
        "Radar echoes from the ionosphere",
        "Space Physics Group, Johns Hopkins University; given by Vincent Sigillito",
    ),
    "iris": Entry("Three species of iris", "R. A. Fisher; given by Michael Marshall"),
    "labor": Entry("Canadian labour contracts", "Labour Canada; given by Stan Matwin"),
    "letter": _from_mlbench("Capital letters in distorted fonts", "David Slate"),
    "satellite": _from_mlbench("Ground cover in a Landsat image", "Given by Ashwin Srinivasan"),
    "segment": Entry(
        "Surfaces in outdoor photographs",
        "Vision Group, University of Massachusetts; given by Carla Brodley",
        f"{UCI_BY_WEKA}; its two files joined",
    ),
    "sonar": _from_mlbench(
        "Sonar echoes from mines and rocks",
        "R. Paul Gorman and Terry Sejnowski",
        "columns and classes renamed",
    ),
    "soybean": Entry(
        "Diseases of soybean plants",
        "R. S. Michalski and R. L. Chilausky; given by Ming Tan and Jeff Schlimmer",
    ),
    "vehicle": _from_mlbench(
        "Four vehicles, by their outlines",
        "Pete Mowforth and Barry Shepherd, Turing Institute, Glasgow",
    ),
    "vote": Entry(
        "Party of US representatives, by their votes in 1984",
        "Congressional Quarterly Almanac; given by Jeff Schlimmer",
    ),
    "zoo": _from_mlbench("Seven kinds of animal", "Richard Forsyth", "animals' names left out"),
}

_TEXTBOOK = {
    "play_tennis": _from_book(
        "Days for tennis, by the weather",
        "J. R. Quinlan; this form by T. Mitchell",
        "Machine Learning, 1997",
        compared=False,
    ),
    "golf": _from_book("Days for golf, with two numeric columns", *_QUINLAN),
    "golf_unknown": _from_book("The golf table with one outlook hidden", *_QUINLAN),
    "database_t": _from_book(
        "The golf table renamed, without temperature",
        "M. Kantardzic",
        "Data Mining: Concepts, Models, Methods, and Algorithms",
        compared=False,
    ),
    "weather_numeric": _from_book(
        "The golf table with two other humidities", "J. R. Quinlan", _WITTEN_AND_FRANK
    ),
    "contact_lenses": _from_book("Which lenses to fit", "J. Cendrowska", _WITTEN_AND_FRANK),
    "buys_computer": _from_book(
        "Customers of AllElectronics",
        "J. Han, M. Kamber and J. Pei",
        "Data Mining: Concepts and Techniques, 3rd edition",
        compared=False,
    ),
    "watermelon_2": _from_book("Good and bad watermelons", *_ZHOU),
    "watermelon_2_alpha": _from_book("Watermelons with unknown values", *_ZHOU, compared=False),
    "watermelon_3": _from_book("Watermelons with density and sugar content", *_ZHOU),
    "loan": _from_book(
        "Loan applications",
        "Li Hang",
        "Statistical Learning Methods (统计学习方法)",
        compared=False,
    ),
}

GROUPS = {"uci": _UCI, "textbook": _TEXTBOOK}
CATALOGUE = _UCI | _TEXTBOOK
