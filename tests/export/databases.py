"""Databases to run the SQL on, and the comparison with Python."""

import os
import pwd
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from scorecard.card.reasons import ReasonOrder
from scorecard.export.options import ExportOptions
from scorecard.export.sql import export
from tests.outside import need, need_package

EVERYTHING = {"pd": True, "grade": True, "points": True, "reasons": True}


def quoted(name, mark='"'):
    return mark + name.replace(mark, mark * 2) + mark


def cells(column):
    """NULL for a blank, but NaN as it is in a column of objects."""
    return column.tolist() if column.dtype == object else column.astype(object).where(column.notna(), None).tolist()


def sql_type(column):
    return {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN"}.get(column.dtype.kind, "TEXT")


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self.connection = dialect, connection

    def load(self, frame, types=None, table="applicants"):
        types = {name: sql_type(frame[name]) for name in frame} | (types or {})
        self.connection.execute(f"DROP TABLE IF EXISTS {table}")
        self.connection.execute(f"CREATE TABLE {table} ({', '.join(f'{quoted(n)} {types[n]}' for n in frame)})")
        columns = [cells(frame[name]) for name in frame]
        if self.dialect == "sqlite":
            marks = ", ".join("?" * len(columns))
            self.connection.executemany(f"INSERT INTO {table} VALUES ({marks})", zip(*columns, strict=True))
        elif self.dialect == "duckdb":
            self.connection.register("loaded", as_arrow(columns))
            self.connection.execute(f"INSERT INTO {table} SELECT * FROM loaded")
        else:
            with self.connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for row in zip(*columns, strict=True):
                    copy.write_row(row)

    def run(self, sql):
        cursor = self.connection.execute(sql)
        return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])


class MySQL:
    """A MySQL connection as a `Database`, in the server's default modes."""

    dialect = "mysql"
    spelled: ClassVar = {"REAL": "FLOAT"}

    def __init__(self, connection):
        self.connection = connection

    def load(self, frame, types=None, table="applicants"):
        types = {name: sql_type(frame[name]) for name in frame} | (types or {})
        columns = ", ".join(f"{quoted(n, '`')} {self.spelled.get(types[n], types[n])}" for n in frame)
        self.connection.query(f"DROP TEMPORARY TABLE IF EXISTS {table}")
        self.connection.query(f"CREATE TEMPORARY TABLE {table} ({columns})")
        rows = zip(*(map(finite, cells(frame[name])) for name in frame), strict=True)
        self.connection.cursor().executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(types))})", rows)

    def run(self, sql):
        cursor = self.connection.cursor()
        cursor.execute(sql.encode())  # The bytes of the file, whatever the connection takes them for.
        assert not cursor.warning_count, self.connection.show_warnings()  # In an INSERT each would be an error.
        return pd.DataFrame(list(cursor.fetchall()), columns=[column[0] for column in cursor.description or []])


def finite(cell):
    """What stands for NaN and the infinities in a database that has neither."""
    return cell if not isinstance(cell, float) else None if np.isnan(cell) else float(np.nan_to_num(cell))


class Spark:
    """A Spark session as a `Database`."""

    dialect = "spark"
    spelled: ClassVar = {"DOUBLE PRECISION": "DOUBLE", "TEXT": "STRING"}

    def __init__(self, session):
        self.session = session

    def load(self, frame, types=None, table="applicants"):
        loaded = self.session.createDataFrame(as_arrow([cells(frame[name]) for name in frame])).coalesce(1)
        for position, name in enumerate(frame):
            if name in (types or {}):
                loaded = loaded.withColumn(
                    f"c{position}", loaded[f"c{position}"].cast(self.spelled.get(types[name], types[name]))
                )
        loaded.toDF(*frame).createOrReplaceTempView(table)

    def run(self, sql):
        result = self.session.sql(sql)
        return pd.DataFrame(map(tuple, result.collect()), columns=result.columns)


def as_arrow(columns):
    arrow = need_package("pyarrow")
    arrays = [arrow.array(own, arrow.string() if all(cell is None for cell in own) else None) for own in columns]
    return arrow.table(arrays, names=[f"c{position}" for position in range(len(arrays))])


def scored(database, card, frame, types=None):
    """Every column that the export can give, in the order of the first, which is the id."""
    database.load(frame, types)
    held = {"pd": bool(card.pd_scale), "grade": bool(card.grades), "reasons": bool(ReasonOrder.of(card).texts)}
    result = database.run(export(card, ExportOptions(database.dialect, points=True, **held)))
    return result.sort_values(result.columns[0], kind="stable", ignore_index=True)


def assert_equals_python(database, card, frame, types=None, read_as=None):
    """`database` has a `dialect`, `load` and `run`. `read_as` is the frame as Python reads it from such a table."""
    read_as = frame if read_as is None else read_as
    if card.source.id is None:  # A database need not number the rows in the order in which they were loaded.
        card = replace(card, source=replace(card.source, id="position"))
        frame, read_as = (own.assign(position=range(len(own))) for own in (frame, read_as))
    expected = card.score(read_as, points=True, accept_drift=True).drop(columns="flags")
    expected = expected.sort_values(expected.columns[0], kind="stable", ignore_index=True)
    result = scored(database, card, frame, types)
    lacking = ["pd"] * (not card.pd_scale) + ["grade"] * (not card.grades)
    lacking += [] if ReasonOrder.of(card).texts else [f"reason_{place}" for place in "1234"]
    assert list(result) == list(expected.drop(columns=lacking))
    for name in reversed([name for name in result if name != "pd"]):
        np.testing.assert_array_equal(result[name].to_numpy(), expected[name].to_numpy(), err_msg=name)
    if card.pd_scale:
        np.testing.assert_allclose(result["pd"], expected["pd"], rtol=1e-12, atol=1e-300)


@contextmanager
def open_database(dialect):
    if dialect == "postgresql":
        psycopg = need_package("psycopg")
        with postgresql_server() as folder, psycopg.connect(host=folder, user="tests", dbname="postgres") as connection:
            connection.autocommit = True
            yield Database(dialect, connection)
    elif dialect == "mysql":
        pymysql = need_package("pymysql")
        with mysql_server() as socket, pymysql.connect(unix_socket=socket, user="root", autocommit=True) as connection:
            connection.query("CREATE DATABASE main")
            connection.select_db("main")
            yield MySQL(connection)
    else:
        connection = (sqlite3 if dialect == "sqlite" else need_package("duckdb")).connect(":memory:")
        yield Database(dialect, connection)
        connection.close()


@contextmanager
def postgresql_server():
    """A server under the C locale, with no TCP port. Gives the private folder that holds its socket."""
    found = need(sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), "PostgreSQL: apt-get install postgresql")
    folder = tempfile.mkdtemp(prefix="pg")  # Short, as the path of a socket must be.
    account = {}
    if os.geteuid() == 0:  # PostgreSQL does not run as root.
        users = {user.pw_name: user for user in pwd.getpwall()}
        user = users.get("postgres") or users["nobody"]
        os.chown(folder, user.pw_uid, user.pw_gid)
        account = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}

    def run(program, *arguments):
        command = [found[-1].with_name(program), "-D", f"{folder}/data", *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, **account)
        assert done.returncode == 0, done.stdout + done.stderr

    try:
        run("initdb", "--username=tests", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses='' -c fsync=off")
        try:
            yield folder
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
    finally:
        shutil.rmtree(folder)


@contextmanager
def mysql_server():
    """A server with networking off. Gives its socket, which is in a private folder."""
    program = need(shutil.which("mysqld"), "MySQL: mysqld on PATH, from conda-forge's mysql-server for one")
    with tempfile.TemporaryDirectory(prefix="my") as folder:
        socket, log = Path(folder, "socket"), Path(folder, "log.err")
        command = [program, "--no-defaults", f"--datadir={folder}/data", f"--log-error={log}", f"--tmpdir={folder}"]
        command += ["--skip-log-bin", "--performance-schema=OFF", "--innodb-doublewrite=OFF"]
        command += ["--innodb-flush-method=nosync", "--innodb-redo-log-capacity=8M", "--auto-generate-certs=OFF"]
        command += ["--user=root"] * (os.geteuid() == 0)
        assert subprocess.run([*command, "--initialize-insecure"], timeout=300).returncode == 0, log.read_text()
        with subprocess.Popen([*command, "--skip-networking", "--mysqlx=OFF", f"--socket={socket}"]) as server:
            try:
                deadline = time.monotonic() + 120
                while "ready for connections" not in log.read_text():
                    assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.1)
                yield str(socket)
            finally:
                server.kill()
