"""Whatever is wrong with the PostgreSQL database, the operator gets one line and no password."""

import secrets
import socket
import subprocess
import sys
from urllib.parse import quote

import pytest

from bot.db.postgres.blocking import connect
from tests.postgres import tables, verifier

pytestmark = pytest.mark.postgres

PASSWORD = "hunter@two/three?four#five%six:seven"
ESCAPED = quote(PASSWORD, safe="")


@pytest.fixture
def user(empty, server):
    """One with no privileges beyond logging in."""
    name = f"comic_{secrets.token_hex(4)}"
    with connect(empty.url) as session:
        session.run(f"CREATE USER {name} PASSWORD '{verifier(PASSWORD)}'")
        session.run("REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # the default from version 15
        yield name
        session.run(f"DROP OWNED BY {name}; DROP USER {name}")


@pytest.fixture
def refusal(tightfive, monkeypatch, tmp_path, caplog):
    """What every kind of command says about an address."""

    def said(address):
        monkeypatch.setenv("TIGHTFIVE_DATABASE_URL", address)
        lines = set()
        for command in ["joke"], ["backup", tmp_path / "a.zip"], ["restore", tmp_path / "a.zip"]:
            ran = tightfive(*command)
            assert (ran.status, ran.out) == (1, "")
            lines.add(ran.err)
        ((line,),) = map(str.splitlines, lines)
        shown = line + repr(tightfive("doctor")) + caplog.text
        assert not any(part in shown for part in ("hunter", "three", "five%", "seven"))
        return line

    return said


def test_a_missing_driver(home):
    script = "import sys; sys.modules['asyncpg'] = None; import bot.cli; bot.cli.main(['joke'])"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    (line,) = ran.stderr.splitlines()
    assert (ran.returncode, "[postgres]" in line, home.url.secret in line) == (1, True, False)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:{password}@{place}",
        "postgresql://me:hunter/three@{place}",
        "postgresql://me:hunter#three@{place}",
        "postgresql://me:[hunter]@{place}",
        "mysql://me:hunter@{place}",
        "me:hunter@{place}",
        "postgresql://me:hunter@127.0.0.1:port/jokes",
        "postgresql://me:hunter@127.0.0.1:99999/jokes",
        "postgresql://me:hunter@{place}?sslmode=three",
        "postgresql://{place}?hunter",
    ],
)
def test_an_address_that_cannot_be_read(refusal, home, address):
    assert "is not like" in refusal(address.format(password=PASSWORD, place=home.url))


def test_an_address_where_nothing_listens(refusal):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{reserved.getsockname()[1]}/jokes"
        assert f"{place}: Connection refused" in refusal(f"postgresql://me:{ESCAPED}@{place}")


@pytest.mark.parametrize("password", [":hunter", ""])
def test_a_wrong_password_or_none(refusal, user, empty, password):
    assert "password" in refusal(f"postgresql://{user}{password}@{empty.url}")


def test_a_wrong_database(refusal, user, empty):
    assert "does not exist" in refusal(f"postgresql://{user}:{ESCAPED}@{empty.url}_misspelt")


def test_no_privileges(refusal, user, empty):
    assert "permission denied" in refusal(f"postgresql://{user}:{ESCAPED}@{empty.url}")


def test_no_privileges_on_our_tables(refusal, user, home):
    assert "permission denied" in refusal(f"postgresql://{user}:{ESCAPED}@{home.url}")


@pytest.mark.parametrize(
    "table",
    [
        "members (name TEXT)",
        "files (path TEXT)",
        "schema_version (rank INTEGER)",
        "schema_version (version INTEGER); INSERT INTO schema_version VALUES (3)",
    ],
)
def test_another_programs_tables_are_left_alone(refusal, empty, table):
    with connect(empty.url) as session:
        session.run(f"CREATE TABLE {table}")
        assert "another program's tables" in refusal(empty.url.secret)
        assert tables(session) == [table.split()[0]]


def test_the_right_to_create_tables_is_enough(tightfive, user, empty, tmp_path, monkeypatch):
    with connect(empty.url) as session:
        session.run(f"GRANT CREATE ON SCHEMA public TO {user}")
    tightfive("rate", "jester:1", "4")
    tightfive("backup", saved := tmp_path / "saved.zip")
    monkeypatch.setenv("TIGHTFIVE_DATABASE_URL", f"postgresql://{user}:{ESCAPED}@{empty.url}")
    for command in ["restore", saved], ["forget"], ["doctor"], ["backup", saved]:
        ran = tightfive(*command)
        assert (ran.status, "hunter" in repr(ran)) == (0, False), ran
