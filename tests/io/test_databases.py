import gc
import sqlite3
import sys
import zipfile
from contextlib import ExitStack
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import yaml

import scorecard
from scorecard.config.data import FileOptions
from scorecard.config.editing import moved
from scorecard.config.loading import load_config
from scorecard.config.locations import location
from scorecard.errors import ConfigError, DataError
from scorecard.io.databases import connections
from scorecard.io.files import read_in_batches, read_table
from tests.books import book, read_rows, run
from tests.export.databases import mysql_server, postgresql_server, quoted
from tests.outside import need_package

PASSWORD = "s3cr@t/é:#?"
TYPES = "id VARCHAR(9), ratio DECIMAL(9,2), income DOUBLE PRECISION, home TEXT, phone BOOLEAN, day DATE, bad INT"
DATA = {"target": "bad", "bad": 1, "id": "id", "date": "day"}
SERVERS = [pytest.param(server, marks=pytest.mark.slow) for server in ("postgresql", "mysql")]


@cache
def applicants():
    frame, rng = book(1500), np.random.default_rng(1)
    return frame.assign(
        id=[f"{n:06}" for n in rng.permutation(1500)],
        ratio=[Decimal(f"{ratio:.2f}") for ratio in frame.ratio],
        income=frame.income.astype(object).where(rng.random(1500) > 0.05, None),
        phone=rng.random(1500) < 0.7 - 0.4 * frame.bad,
        day=[date(2020, 1, 1) + timedelta(int(days)) for days in rng.integers(0, 700, 1500)],
    )[["id", "ratio", "income", "home", "phone", "day", "bad"]]


def start(kind, folder, stack):
    if kind == "postgresql":
        socket = stack.enter_context(postgresql_server())
        connection = need_package("psycopg").connect(host=socket, user="tests", dbname="postgres", autocommit=True)
        where = f"postgresql://tests:{PASSWORD}@/postgres?host={socket}"
    elif kind == "mysql":
        socket = stack.enter_context(mysql_server())
        connection = need_package("pymysql").connect(unix_socket=socket, user="root", autocommit=True)
        for statement in ("CREATE DATABASE risk", "USE risk", f"CREATE USER me IDENTIFIED BY '{PASSWORD}'"):
            connection.query(statement)
        connection.query("GRANT ALL ON *.* TO me")
        where = f"mysql://me:{PASSWORD}@/risk?unix_socket={socket}"
    else:
        where = str(folder / f"risk.{kind}")
        connection = (sqlite3 if kind == "sqlite" else need_package("duckdb")).connect(where)

    def execute(statement):
        cursor = connection.cursor()
        cursor.execute(statement)
        return cursor

    def literal(value):
        return "NULL" if value is None else f"'{value}'" if isinstance(value, str | date) else str(value)

    rows = (f"({', '.join(map(literal, row))})" for row in applicants().sample(frac=1, random_state=2).to_numpy())
    execute(f"CREATE TABLE book ({TYPES})")
    execute(f"INSERT INTO book VALUES {', '.join(rows)}")
    odd = 'a b%; --"'
    execute(f"CREATE TABLE {quoted(odd, '`' if kind == 'mysql' else chr(34))} AS SELECT 7 AS n")
    connection.commit()
    stack.callback(connection.close) if kind in ("postgresql", "mysql") else connection.close()
    return SimpleNamespace(kind=kind, where=where, execute=execute, odd=odd, key="url" if "://" in where else "path")


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with ExitStack() as stack:
        yield cache(lambda kind: start(kind, tmp_path_factory.mktemp(kind), stack))


@pytest.fixture(params=["sqlite", "duckdb", *SERVERS])
def database(request, started):
    return started(request.param)


@pytest.fixture(autouse=True)
def no_own_passwords(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in (connections.PASSWORD_VARIABLE, "MYSQL_PWD"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def filed(tmp_path_factory):
    """A folder with the same rows as a file, their card and their scores."""
    folder = tmp_path_factory.mktemp("filed")
    applicants().to_csv(folder / "book.csv", index=False)
    scorecard.fit(None, {"data": {"path": folder / "book.csv", **DATA}}).card.save(folder / "card.json")
    assert run("score", "card.json", "book.csv", "-o", "scores.csv", cwd=folder).returncode == 0
    return folder


def read(database, **options):
    return read_table(location(database.where), FileOptions(**options), [], bad=())


@pytest.mark.slow
def test_a_table_gives_the_card_of_a_file(database, filed):
    card = scorecard.fit(None, {"data": {database.key: database.where, "table": "book", **DATA}}).card
    assert "phone" in card.readings
    assert card.hash == scorecard.load(filed / "card.json").hash


def test_the_order_of_rows_never_changes_the_card_even_without_an_id(started):
    data = {"path": started("sqlite").where, "target": "bad", "bad": 1}
    queries = (f"SELECT ratio, income, home, bad FROM book ORDER BY {order}" for order in ("bad", "income DESC"))
    first, second = (scorecard.fit(None, {"data": data | {"query": query}}) for query in queries)
    assert first.card.hash == second.card.hash
    assert set(first.card.readings) == {"ratio", "income", "home"}


@pytest.mark.slow
def test_scores_in_batches_are_those_of_the_file(database, filed, tmp_path, monkeypatch):
    monkeypatch.setattr("scorecard.io.files.BATCH_CELLS", 2000)
    monkeypatch.setattr(connections, "_FETCHED_CELLS", 2000)
    query = "SELECT * FROM book WHERE home LIKE '%' AND home <> ':x;' ORDER BY id; -- all"
    done = run("score", filed / "card.json", database.where, "--query", query, "-o", tmp_path / "scores.csv")
    assert done.returncode == 0, done.stderr
    assert read_rows(tmp_path / "scores.csv") == sorted(read_rows(filed / "scores.csv"), key=lambda row: row["id"])


@pytest.mark.slow
def test_python_twins_take_a_table_or_a_query(started, filed):
    card, where = scorecard.load(filed / "card.json"), started("sqlite").where
    assert scorecard.monitor(card, where, table="book").level == scorecard.monitor(card, filed / "book.csv").level
    assert scorecard.compare(card, card, f"sqlite:///{where}", table="book").inputs == (Path(where),)
    from_query = scorecard.recalibrate(card, where, query="SELECT * FROM book").card
    assert from_query.pd_scale == scorecard.recalibrate(card, filed / "book.csv").card.pd_scale
    with pytest.raises(ConfigError, match="not both"):
        scorecard.monitor(card, where, table="book", query="SELECT 1")


@pytest.mark.slow
def test_a_tables_name_stays_a_name(database):
    assert read(database, table=database.odd).cells("n").shown(0) == "7"
    schema = {"postgresql": "public", "mysql": "risk"}.get(database.kind, "main")
    assert len(read(database, table=f"{schema}.BOOK")) == 1500
    for name in ("book; DROP TABLE book", "book WHERE bad = 1", "nowhere.book", "boook"):
        with pytest.raises(DataError, match="has no table"):
            read(database, table=name)
    with pytest.raises(DataError, match=r"Give a table or a query.*'book'"):
        read(database)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM book",
        "SELECT 1; DROP TABLE book",
        "SELECT * INTO copy FROM book",
        "WITH gone AS (DELETE FROM book RETURNING *) SELECT * FROM gone",
        "PRAGMA user_version = 3",
    ],
)
def test_a_query_may_only_read(database, query):
    with pytest.raises(ConfigError, match="one SELECT"):
        read(database, query=query)


@pytest.mark.parametrize("kind", SERVERS)
def test_a_function_cannot_write_either(started, kind):
    database = started(kind)
    body = (
        "LANGUAGE sql AS 'DELETE FROM book; SELECT 1'" if kind != "mysql" else "BEGIN DELETE FROM book; RETURN 1; END"
    )
    database.execute(f"CREATE FUNCTION tidy() RETURNS INT {body}")
    with pytest.raises(DataError, match=r"(?i)read.only"):
        read(database, query="SELECT tidy()")


@pytest.mark.slow
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("kind", SERVERS)
def test_a_lost_connection_is_an_error_and_nothing_is_written(started, kind, filed, tmp_path, monkeypatch):
    database = started(kind)

    def interrupted(*arguments):
        batches = read_in_batches(*arguments)
        yield next(batches)
        if kind == "mysql":
            for row in database.execute("SHOW PROCESSLIST").fetchall():
                if row[1] == "me" and row[7]:
                    database.execute(f"KILL {row[0]}")
        else:
            database.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE query LIKE 'FETCH%'")
        yield from batches

    monkeypatch.setattr("scorecard.io.files.BATCH_CELLS", 2000)
    monkeypatch.setattr(connections, "_FETCHED_CELLS", 2000)
    monkeypatch.setattr("scorecard.api.score.read_in_batches", interrupted)
    query = "SELECT a.* FROM book a, book b WHERE b.id < '000100'"
    done = run("score", filed / "card.json", database.where, "--query", query, "-o", tmp_path / "scores.csv")
    assert (done.returncode, "broke off after" in done.stderr, list(tmp_path.iterdir())) == (2, True, []), done.stderr
    gc.collect()


def test_a_query_that_fails_half_way_is_an_error(started):
    query = "SELECT CASE WHEN n = 900000 THEN error('halt') ELSE n END FROM range(1000000) r(n)"
    with pytest.raises(DataError, match="halt"):
        read(started("duckdb"), query=query)


@pytest.mark.slow
def test_mysql_bits_and_tiny_integers_keep_their_meaning(started):
    database = started("mysql")
    database.execute("CREATE TABLE bits (a BIT(1), b BIT(10), c TINYINT(1), d TINYINT, e DECIMAL(20,0), f DATETIME)")
    database.execute("INSERT INTO bits VALUES (1, 513, 3, 1, 12345678901234567891, '2020-02-29 23:59:59')")
    table = read(database, table="bits")
    assert [table.cells(name).shown(0) for name in "abcdef"] == "True 513 3 1 12345678901234567891 2020-02-29".split()  # noqa: SIM905


@pytest.mark.slow
def test_a_password_may_come_from_the_environment_or_the_drivers_file(started, tmp_path, monkeypatch):
    bare = SimpleNamespace(where=str(location(started("mysql").where)))
    with pytest.raises(DataError, match=r"Access denied.*SCORECARD_DB_PASSWORD"):
        read(bare, table="book")
    assert len(read(SimpleNamespace(where=f"{bare.where}&password={PASSWORD}"), table="book")) == 1500
    for name in ("SCORECARD_DB_PASSWORD", "MYSQL_PWD"):
        with monkeypatch.context() as patch:
            patch.setenv(name, PASSWORD)
            assert len(read(bare, table="book")) == 1500
    started("mysql").execute("CREATE USER filed IDENTIFIED BY 'plain'")
    started("mysql").execute("GRANT SELECT ON risk.* TO filed")
    (tmp_path / ".my.cnf").write_text("[client]\npassword=plain\n")
    assert len(read(SimpleNamespace(where=bare.where.replace("//me@", "//filed@")), table="book")) == 1500


@pytest.mark.slow
def test_no_command_passes_a_typed_password_on(started, tmp_path):
    url, out = started("postgresql").where, tmp_path / "out"
    rejects = {"url": url, "query": "SELECT ratio, income, home, phone, day FROM book WHERE ratio > 0.8"}
    config = tmp_path / "config.yaml"
    config.write_text(yaml.safe_dump({"data": {"url": url, "table": "book", **DATA}, "rejects": rejects}))
    runs = [
        run("init", url, "--table", "book", "--target", "bad", "-o", out / "first.yaml"),
        run("build", config, "-o", out / "card"),
        run("monitor", out / "card", url, "--table", "book", "-o", out / "monitor"),
        run("compare", out / "card", "ratio", url, "--table", "book", "--higher-is-worse", "ratio", "-o", out / "both"),
        run("recalibrate", out / "card", url, "--table", "book", "-o", out / "new.json"),
        run("score", out / "card", url, "--query", "SELECT nothing", "-o", out / "scores.csv"),
    ]
    assert [done.returncode for done in runs] == [0, 0, 0, 0, 0, 2], [done.stderr for done in runs]
    assert yaml.safe_load((out / "first.yaml").read_text())["data"]["url"] == str(location(url))
    editor = scorecard.Editor(config)
    editor.act("merge", name="ratio", rows=[0, 1])
    assert yaml.safe_load(scorecard.Editor(config).text) == yaml.safe_load(editor.text) and editor.unsaved
    texts = [done.stdout + done.stderr for done in runs] + [
        str(editor.state()),
        moved(config.read_text(), config.parent, out),
    ]
    for file in [tmp_path / ".config.yaml.draft", *filter(lambda file: file.is_file(), out.rglob("*"))]:
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                texts += [str(archive.read(name)) for name in archive.namelist()]
        texts.append(str(file.read_bytes()))
    assert not [text[:200] for text in texts if "s3cr" in text]


def test_an_absent_file_is_not_created(tmp_path):
    for where in (tmp_path / "risk.db", f"sqlite:///{tmp_path}/risk.db"):
        with pytest.raises(DataError, match="does not exist"):
            read(SimpleNamespace(where=where), table="book")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("start", "module", "extra"),
    [("postgresql:///x?host", "psycopg", "binary"), ("mysql:///x?unix_socket", "pymysql", "rsa")],
)
def test_a_missing_driver_names_what_to_install(start, module, extra, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(DataError, match=rf"pip install '{module}\[{extra}\]'"):
        read(SimpleNamespace(where=f"{start}={tmp_path}"), table="book")


@pytest.mark.slow
def test_spark_refuses_a_database(started, filed):
    for command in ("score", "monitor"):
        done = run(command, "card.json", started("sqlite").where, "--engine", "spark", "-o", "out", cwd=filed)
        assert "spark does not read a database" in done.stderr
    with pytest.raises(ConfigError, match="spark does not read a database"):
        scorecard.fit(None, {"data": {"path": started("sqlite").where, "table": "book", **DATA}, "engine": "spark"})


def test_a_sqlite_url_is_a_file_beside_the_config(started, tmp_path):
    (config := tmp_path / "config.yaml").write_text("data: {url: 'sqlite:///risk.db', table: t, target: bad, bad: 1}")
    assert load_config(config).inputs == [tmp_path / "risk.db"]
    copy = load_config(tmp_path / "out" / "config.yaml", moved(config.read_text(), config.parent, tmp_path / "out"))
    assert [path.resolve() for path in copy.inputs] == [tmp_path / "risk.db"]
