"""A new PostgreSQL database for each test. A module takes the fixture with `postgres_url = postgres.postgres_url`."""

import os
import uuid
from urllib.parse import urlsplit

import pytest
from support import require


def execute(url, statement):
    """Runs and commits `statement`, and returns its rows if it has any."""
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@pytest.fixture
def postgres_url():
    """The postgresql:// URL of an empty database, which is dropped afterwards."""
    server = os.environ.get("FOOTWORK_TEST_POSTGRES")
    require(server, "needs PostgreSQL; set FOOTWORK_TEST_POSTGRES to the URL that `bash .ci/postgres` prints")
    name = f"footwork_test_{uuid.uuid4().hex}"
    execute(server, f"create database {name}")
    yield urlsplit(server)._replace(path=f"/{name}").geturl()
    execute(server, f"alter database {name} allow_connections false")  # A server under test would connect again.
    # "With (force)" fails if autovacuum is at work there, as only a superuser may end that.
    ours = f"datname = '{name}' and usename = current_user"
    execute(server, f"select pg_terminate_backend(pid) from pg_stat_activity where {ours}")
    execute(server, f"drop database {name}")
