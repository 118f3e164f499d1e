"""Rows from a database, a batch at a time. DuckDB gives Arrow itself; SQLAlchemy reaches all the others."""

import configparser
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from scorecard.config.data import FileOptions
from scorecard.config.locations import Url
from scorecard.errors import ConfigError, DataError, ScorecardError
from scorecard.io.conversion import cells_from_values
from scorecard.io.databases.statements import find_table, one_select
from scorecard.io.origins import database_file
from scorecard.io.table import check_width
from scorecard.passwords import split_password

PASSWORD_VARIABLE = "SCORECARD_DB_PASSWORD"
_FETCHED_CELLS = 200_000
_DUCKDB_ROWS = 10_000
_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mariadb+pymysql",
}
_PACKAGES = {
    "psycopg": "'psycopg[binary]'",
    "pymysql": "'pymysql[rsa]'",
    "psycopg2": "psycopg2-binary",
    "MySQLdb": "mysqlclient",
    "mysql": "mysql-connector-python",
}
_READ_ONLY = dict.fromkeys(["postgresql", "mysql", "mariadb", "oracle"], "SET TRANSACTION READ ONLY")
_MYSQL_TINYINT, _MYSQL_BIT = 1, 16


def fetch(path: Path, options: FileOptions) -> Iterator[pa.RecordBatch]:
    """The first batch has no rows. Its booleans are the columns declared so in a database that stores 0 and 1.

    Whatever a driver raises becomes our error, with no password in it.
    """
    rows = 0
    try:
        if (local := database_file(path)) is None:
            assert isinstance(path, Url)
            batches = _from_engine(_server(path), str(path), options)
        elif local[0] == "duckdb":
            batches = _from_duckdb(local[1], options)
        else:
            batches = _from_engine(_sqlite(local[1]), local[1].name, options)
        for batch in batches:
            rows += len(batch)
            yield batch
        return
    except (ScorecardError, MemoryError):
        raise
    except Exception as error:
        problem = _problem(error, path, rows)
    # Outside the handler, so that no traceback holds the driver's own error.
    raise DataError(problem)


def _problem(error: Exception, path: Path, rows: int) -> str:
    called = str(path) if isinstance(path, Url) else path.name
    if isinstance(error, ImportError):
        module = (error.name or "psycopg").partition(".")[0]
        return f"{called} needs a driver that is not installed. Run: pip install {_PACKAGES.get(module, module)}"
    if isinstance(error, sa.exc.NoSuchModuleError):
        kind = called.partition(":")[0]
        return f"No driver for '{kind}' is installed. Check the URL, or install the SQLAlchemy dialect for {kind}."
    if isinstance(error, configparser.Error):  # It would quote the line.
        return "MySQL's option file cannot be read. It needs a line [client], and each setting once."
    cause = getattr(error, "orig", None) or error
    detail = str(cause.args[1] if len(cause.args) == 2 and isinstance(cause.args[0], int) else cause)
    _, password, secrets = split_password(path.typed if isinstance(path, Url) else "")
    for secret in filter(None, [password, *secrets.values(), os.getenv(PASSWORD_VARIABLE), os.getenv("MYSQL_PWD")]):
        detail = detail.replace(secret, "***")
    detail = detail.strip().partition("\n")[0].rstrip(".") or type(cause).__name__
    if rows:
        return f"Reading {called} broke off after {rows:,} rows, so none was used: {detail}."
    return f"{called} cannot be read: {detail}." + f" Set the password in {PASSWORD_VARIABLE}." * ("password" in detail)


def _sqlite(file: Path) -> sa.Engine:
    uri = f"{file.resolve().as_uri()}?mode=ro"
    return sa.create_engine("sqlite://", creator=lambda: sqlite3.connect(uri, uri=True), poolclass=sa.NullPool)


def _server(given: Url) -> sa.Engine:
    shown, password, secrets = split_password(given.typed)
    try:
        url = sa.make_url(shown)
    except (sa.exc.ArgumentError, ValueError):
        raise ConfigError("The database's URL must look like postgresql://user@host:5432/database.") from None
    password = secrets.pop("password", None) or password or os.getenv(PASSWORD_VARIABLE)
    driver = url.drivername.lower()
    url = url.set(drivername=_DRIVERS.get(driver, driver), password=password).update_query_dict(secrets)
    extra: dict[str, Any] = {}
    if url.drivername.endswith("+pymysql"):
        # What MySQL's own client reads. PyMySQL would send the password as Latin-1.
        if password := password or os.getenv("MYSQL_PWD"):
            extra["password"] = password.encode()
        if "read_default_file" not in url.query:
            extra["read_default_file"] = "~/.my.cnf"
    return sa.create_engine(url, connect_args=extra, poolclass=sa.NullPool)


def _from_engine(engine: sa.Engine, called: str, options: FileOptions) -> Iterator[pa.RecordBatch]:
    backend = engine.dialect.name
    query = options.query and one_select(options.query, backend)
    # Nothing is committed: to close the connection rolls back.
    with engine.connect() as connection:
        if backend in _READ_ONLY:
            connection.exec_driver_sql(_READ_ONLY[backend])
        query = query or _all_of(connection, options.table, called)
        booleans = _sqlite_booleans(connection, query) if backend == "sqlite" else frozenset()
        how = {"stream_results": True, "no_parameters": True}
        with connection.exec_driver_sql(query, execution_options=how) as result, _abandoned(result.cursor):
            names, bits = list(result.keys()), set()
            check_width(called, len(names))
            if backend in ("mysql", "mariadb"):
                kinds = [(column[1], column[3]) for column in result.cursor.description]
                bits = {n for n, (kind, _) in enumerate(kinds) if kind == _MYSQL_BIT}
                booleans = frozenset(n for n, k in enumerate(kinds) if k in ((_MYSQL_BIT, 1), (_MYSQL_TINYINT, 1)))
            yield pa.record_batch(
                [pa.nulls(0, pa.bool_() if n in booleans else None) for n in range(len(names))], names
            )
            for rows in result.partitions(_FETCHED_CELLS // len(names)):
                columns = enumerate(zip(*rows, strict=True))
                yield pa.record_batch([_array(_unpacked(own) if n in bits else own) for n, own in columns], names)


@contextmanager
def _abandoned(cursor: Any) -> Iterator[None]:
    """PyMySQL would go on to read the other rows of a lost connection, and print a traceback."""
    try:
        yield
    except sa.exc.DBAPIError:
        if hasattr(unread := getattr(cursor, "_result", None), "unbuffered_active"):
            unread.unbuffered_active = False  # type: ignore[union-attr]
        raise


def _all_of(connection: sa.Connection, name: str | None, called: str) -> str:
    catalogue = sa.inspect(connection)

    def exists(schema: str | None, table: str) -> bool:
        if schema and connection.dialect.name == "sqlite" and schema != "main":
            return False  # SQLite raises for a schema that it does not have.
        return catalogue.has_table(table, schema)

    schema, table = find_table(name, called, exists, lambda: catalogue.get_table_names() + catalogue.get_view_names())
    quoted = ".".join(map(connection.dialect.identifier_preparer.quote, filter(None, (schema, table))))
    # The quoting doubles a percent sign for a driver that would fill in parameters, and none are sent.
    return f"SELECT * FROM {quoted.replace('%%', '%') if 'format' in connection.dialect.paramstyle else quoted}"


def _sqlite_booleans(connection: sa.Connection, query: str) -> frozenset[int]:
    """Only a view tells the declared types of a query. A temporary one is no part of the file."""
    with suppress(sa.exc.DBAPIError):  # The query itself then says what is wrong with it.
        connection.exec_driver_sql(f"CREATE TEMP VIEW scorecard_types AS {query}")
        columns = connection.exec_driver_sql("PRAGMA temp.table_info(scorecard_types)")
        return frozenset(column[0] for column in columns if column[2].upper().startswith("BOOL"))
    return frozenset()


def _unpacked(bits: Sequence[Any]) -> list[Any]:
    return [int.from_bytes(value) if isinstance(value, bytes) else value for value in bits]


def _array(values: Sequence[Any]) -> pa.Array:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {datetime}:
        return pa.array([value and value.date() for value in values])
    if kinds <= {int, float} or kinds in ({str}, {bool}, {date}):
        with suppress(pa.ArrowException, OverflowError):
            return pa.array(values)
    cells = cells_from_values(values)
    return pa.array(cells.numbers) if cells.codes is None else cells.as_text().row_texts()


def _from_duckdb(file: Path, options: FileOptions) -> Iterator[pa.RecordBatch]:
    import duckdb

    query = options.query and one_select(options.query, "duckdb")
    with closing(duckdb.connect(str(file.resolve()), read_only=True)) as connection:
        if not query:
            tables = connection.execute("SELECT table_schema, table_name FROM information_schema.tables").fetchall()
            keys = {(schema.lower(), table.lower()) for schema, table in tables}
            found = find_table(
                options.table,
                file.name,
                lambda schema, table: ((schema or "main").lower(), table.lower()) in keys,
                lambda: [f"{schema}.{table}".removeprefix("main.") for schema, table in tables],
            )
            query = "SELECT * FROM " + ".".join('"' + part.replace('"', '""') + '"' for part in found if part)
        reader = connection.sql(query).to_arrow_reader(_DUCKDB_ROWS)
        yield pa.record_batch([pa.nulls(0)] * len(reader.schema), reader.schema.names)
        yield from reader
