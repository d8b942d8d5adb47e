"""Column types, categories and classes: any table in, checked arrays out."""

from c45.schema.attribute import Attribute, Kind
from c45.schema.cases import Cases, Columns, Schema
from c45.schema.costs import CostMatrix
from c45.schema.encoding import RowEncoder, encode_cases, encode_rows, encode_training
from c45.schema.inference import MAX_CATEGORIES, CategoricalFeatures
from c45.schema.labels import MAX_CLASSES
from c45.schema.resampling import Copies, Resampler
from c45.schema.weights import ClassWeight

__all__ = [
    "MAX_CATEGORIES",
    "MAX_CLASSES",
    "Attribute",
    "Cases",
    "CategoricalFeatures",
    "ClassWeight",
    "Columns",
    "Copies",
    "CostMatrix",
    "Kind",
    "Resampler",
    "RowEncoder",
    "Schema",
    "encode_cases",
    "encode_rows",
    "encode_training",
]
