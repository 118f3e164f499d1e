"""What a path or a URL names: a file, a database or nothing."""

import re
from contextlib import suppress
from pathlib import Path

from scorecard.config.data import FileOptions, is_url
from scorecard.config.locations import Url, location
from scorecard.errors import ConfigError, DataError, nearest

PARQUET_SUFFIXES = (".parquet", ".pq")
_DATABASE_URL = re.compile(r"jdbc:|postgres|mysql|mariadb|sqlite|duckdb|mssql|oracle|\w+\+", re.IGNORECASE)


def check_exists(path: Path) -> None:
    try:
        if path.is_file() or (path.is_dir() and any(file.suffix in PARQUET_SUFFIXES for file in path.rglob("*"))):
            return
        if path.exists():
            raise DataError(f"{path} is not a file. Name the data file itself.")
        if is_url(path):
            raise DataError(f"{path} is a URL, and only the Spark engine reads those. Name a file on this computer.")
        beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
    except OSError as error:
        raise DataError(f"{path} cannot be opened: {error.strerror}.") from None
    raise DataError(f"The data file {path} does not exist.{nearest(path.name, beside)}")


def is_database(path: Path, options: FileOptions) -> bool:
    if options.table or options.query:
        return True
    return _DATABASE_URL.match(str(path)) is not None if is_url(path) else _database_kind(path) is not None


def refuse_database_on_spark(data: object, options: FileOptions) -> None:
    if isinstance(data, str | Path) and is_database(location(data), options):
        raise ConfigError(
            "engine: spark does not read a database. Use engine: memory, or in Python pass the Spark data frame "
            "that spark.read.jdbc gives."
        )


def database_file(path: Path) -> tuple[str, Path] | None:
    """Its kind and its file, or None for a server."""
    if isinstance(path, Url):
        return None
    check_exists(path)
    if kind := _database_kind(path):
        return kind, path
    path.open("rb").close()  # To be unreadable is another fault.
    raise DataError(f"{path.name} is not a SQLite or DuckDB database, so it has no table and takes no query.")


def _database_kind(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(16)
            if start == b"SQLite format 3\0":
                return "sqlite"
            return "duckdb" if start[8:12] == b"DUCK" and b"\0" in start[12:] else None
    return None


def source_name(path: Path, options: FileOptions) -> str:
    """For messages and reports. A database's host and user are left out, as a file's folder is."""
    if not (options.table or options.query):
        return path.name
    database = path.last_name if isinstance(path, Url) else path.name
    return f"{options.table or 'the query'} in {database or 'the database'}"
