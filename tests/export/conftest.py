"""Connections to the databases that exported SQL runs on."""

import pytest
import runners


@pytest.fixture(scope="session")
def postgresql():
    with runners.postgresql_server() as connect:
        yield connect
