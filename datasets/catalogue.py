"""Who made each bundled data set, where this copy comes from, and on what terms."""

from typing import NamedTuple

UCI_BY_WEKA = "UCI Machine Learning Repository, in the ARFF version distributed with Weka 3.6.14"
UCI_TERMS = "CC BY 4.0, the licence under which the UCI repository offers its data sets"


class Entry(NamedTuple):
    """The credits of one data set."""

    about: str
    authors: str
    source: str = UCI_BY_WEKA
    terms: str = UCI_TERMS


CATALOGUE = {
    "credit-g": Entry("Good and bad credit risks in Germany", "Hans Hofmann"),
    "glass": Entry("Kinds of glass, by their oxide content", "B. German; given by Vina Spiehler"),
    "iris": Entry("Three species of iris", "R. A. Fisher; given by Michael Marshall"),
    "labor": Entry("Canadian labour contracts", "Labour Canada; given by Stan Matwin"),
    "soybean": Entry(
        "Diseases of soybean plants",
        "R. S. Michalski and R. L. Chilausky; given by Ming Tan and Jeff Schlimmer",
    ),
    "vote": Entry(
        "Party of US representatives, by their votes in 1984",
        "Congressional Quarterly Almanac; given by Jeff Schlimmer",
    ),
}
