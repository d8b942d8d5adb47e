"""Further data sets from OpenML, through scikit-learn's loader and its cache."""

import re

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.datasets import fetch_openml

from c45.errors import InputError

_REMEDY = "Save it as a file and read that."


def fetch(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The set "openml:ID". An id always means the same rows, which a set's name does not."""
    data_id = name.partition(":")[2]
    if not re.fullmatch("[1-9][0-9]{0,8}", data_id):
        raise InputError(f"{name}: this is no OpenML id. Give the set's number, as in openml:61.")
    try:
        # Only this form keeps the declared order of categories and classes, which breaks ties.
        found = fetch_openml(
            data_id=int(data_id), target_column=None, as_frame=False, parser="liac-arff"
        )
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise InputError(
            f"{name}: cannot be fetched ({cause}). Check the id and the connection, "
            "or save it as a file and read that."
        ) from error
    target = found.details.get("default_target_attribute")
    if target not in found.categories:
        raise InputError(f"{name}: OpenML names no single column of classes for it. {_REMEDY}")
    if issparse(found.data):
        raise InputError(f"{name}: OpenML keeps it in sparse form. {_REMEDY}")
    X = pd.DataFrame(found.data, columns=found.feature_names)
    for column, categories in found.categories.items():
        codes = np.nan_to_num(X[column], nan=-1).astype(int)
        X[column] = pd.Categorical.from_codes(codes, pd.Index(categories))
    return X.drop(columns=target), X[target]
