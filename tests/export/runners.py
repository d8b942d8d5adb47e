"""Run an export for real, and return its classes and probabilities."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from glob import glob

import numpy as np
import pandas as pd
import pytest

from c45 import export
from c45.export.models import predictor

SQL_TYPES = {
    "floating": "DOUBLE PRECISION",
    "empty": "DOUBLE PRECISION",
    "integer": "BIGINT",
    "boolean": "BOOLEAN",
    "string": "TEXT",
    "datetime": "TIMESTAMP",
}


def plain(X):
    """Python's own values, with None for unknown."""
    return X.astype(object).where(X.notna(), None)


def run_python(model, X):
    module = {}
    exec(export.to_python(model), module)
    rows = X.to_dict("records")
    chances = [list(module["predict_proba"](row).values()) for row in rows]
    return list(map(module["predict"], rows)), chances


def run_onnx(model, X):
    import onnx

    onnxruntime = pytest.importorskip("onnxruntime")  # It has no wheel for the newest Python.
    proto = export.to_onnx(model)
    onnx.checker.check_model(proto, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(proto.SerializeToString(), options)
    inputs = export.onnx_inputs(model, X)
    for name, cells in inputs.items():  # Unseen text goes in as it is, for the graph to handle.
        if cells.dtype == object:
            inputs[name] = X[name].astype(object).fillna("").to_numpy()
    return session.run(["prediction", "probabilities"], inputs)


def load(connection, dialect, X):
    """Make the table `t"`."""
    cells, columns = plain(X), []
    for name in X:
        kind = SQL_TYPES[pd.api.types.infer_dtype(cells[name].dropna())]
        kind += "TZ" if getattr(X[name].dtype, "tz", None) else ""
        columns.append('"{}" {}'.format(name.replace('"', '""'), kind))
    connection.execute(f'CREATE TEMPORARY TABLE "t""" ({", ".join(columns)})')
    rows = [[str(v) if isinstance(v, pd.Timestamp) else v for v in row] for row in cells.to_numpy()]
    if dialect == "sqlite":
        connection.executemany(f'INSERT INTO "t""" VALUES ({",".join("?" * X.shape[1])})', rows)
    elif dialect == "duckdb":
        import pyarrow as pa

        arrays = {f"c{i}": pa.array(column) for i, column in enumerate(zip(*rows, strict=True))}
        connection.register("given", pa.table(arrays))
        connection.execute('INSERT INTO "t""" SELECT * FROM given')
    else:
        with connection.cursor().copy('COPY "t""" FROM STDIN') as copy:
            for row in rows:
                copy.write_row(row)


def run_sql(connect, dialect, model, X):
    with closing(connect()) as connection:
        load(connection, dialect, X)
        query = export.to_sql(model, table='t"', dialect=dialect, probabilities=True)
        start = -1 - len(predictor(model).schema.classes)
        rows = [row[start:] for row in connection.execute(query).fetchall()]
    return [row[0] for row in rows], np.array([row[1:] for row in rows], float)


def connect_sqlite():
    return sqlite3.connect(":memory:")


def connect_duckdb():
    import duckdb

    return duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})


@contextmanager
def postgresql_server():
    """A server of our own, on a socket in a private folder. Yields a function that connects."""
    import psycopg

    initdb = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    if initdb is None:
        stop = pytest.fail if os.environ.get("C45_REQUIRE_POSTGRESQL") else pytest.skip
        stop("PostgreSQL is not installed.")
    pg_ctl = os.path.join(os.path.dirname(initdb), "pg_ctl")
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(initdb, "-D", "data", "-U", "c45", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        options = f"-c listen_addresses= -c unix_socket_directories={folder} -c fsync=off -p 5432"
        run(pg_ctl, "start", "-D", "data", "-l", "log", "-o", options)
        try:
            yield lambda: psycopg.connect(host=folder, port=5432, user="c45", dbname="postgres")
        finally:
            run(pg_ctl, "stop", "-D", "data", "-m", "immediate")
