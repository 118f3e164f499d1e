"""Names of tables and columns: always quoted, so that whatever they hold they stay names."""

import re
from collections.abc import Iterable

from sqlglot import exp

from scorecard.errors import ConfigError
from scorecard.export.sql.dialects import Dialect

LINE_BREAK = "\0"
"""Stands for one in a name until the query has been indented."""
_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")
_PART = r'"(?:[^"]|"")+"|`(?:[^`]|``)+`|\[(?:[^\]]|\]\])+\]|[^."`\[][^.]*'


def column(dialect: Dialect, name: str) -> str:
    # Where unquoted names are stored in capitals, a name in small letters almost always means one of those.
    upper = dialect.folds_names == "upper" and _PLAIN.fullmatch(name) and name.islower()
    return _quoted(dialect, name.upper() if upper else name)


def table(dialect: Dialect, text: str) -> str:
    """Dots part the catalog, schema and table, except within quotes. A bare part means what it would in a query."""
    if not re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}", text) or not text.strip():
        raise ConfigError(f"'{text}' is not the name of a table. Write table, schema.table or catalog.schema.table.")
    parts = []
    for part in re.findall(rf"({_PART})(?:\.|\Z)", text):
        if part[0] in '"`[':
            part = part[1:-1].replace(part[-1] * 2, part[-1])
        elif dialect.folds_names and _PLAIN.fullmatch(part):
            part = part.upper() if dialect.folds_names == "upper" else part.lower()
        parts.append(_quoted(dialect, part))
    return ".".join(parts)


def _quoted(dialect: Dialect, name: str) -> str:
    if "\0" in name or (dialect.name == "oracle" and '"' in name):
        raise ConfigError(f"A name in {dialect.name} cannot hold every character of {name!r}. Rename it.")
    if dialect.name == "bigquery":
        return "`" + re.sub(r"[\\`\n\r]", lambda found: f"\\x{ord(found[0]):02x}", name) + "`"
    return exp.to_identifier(name, quoted=True).sql(dialect.sqlglot).replace("\n", LINE_BREAK)


def check_inputs(dialect: Dialect, names: Iterable[str]) -> None:
    """Refuse columns that no table in this database can have."""
    seen: dict[str, str] = {}
    for name in names:
        short = _shortened(dialect, name)
        # PostgreSQL cuts a long name in the table and in the query alike.
        if seen.setdefault(short, name) != name or (short != name and dialect.name != "postgresql"):
            limit = f"{dialect.longest_name} {dialect.name_unit}"
            raise ConfigError(f"The column name '{name}' is too long for {dialect.name}: {limit} at most. Rename it.")


def output(dialect: Dialect, name: str, position: int) -> str:
    """A name that is too long is cut, and ends in its characteristic's position so that it stays unique."""
    return name if _shortened(dialect, name) == name else _shortened(dialect, name, f"_{position}")


def _shortened(dialect: Dialect, name: str, ending: str = "") -> str:
    if dialect.longest_name is None:
        return name
    room = dialect.longest_name - len(ending)
    return (name.encode()[:room].decode(errors="ignore") if dialect.name_unit == "bytes" else name[:room]) + ending


def stem(name: str, position: int) -> str:
    """The start of a characteristic's names within the query: recognisable, unique, and in no need of quotes."""
    return "_".join([f"c{position}", *re.findall("[a-z0-9]+", name.lower()[:30])])
