"""What a database is asked: one query that reads, or all of one table."""

from collections.abc import Callable, Sequence

from scorecard.errors import ConfigError, DataError, nearest
from scorecard.values.wording import quoted_list

_GRAMMARS = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql"}
_STARTS = {"SELECT", "WITH", "VALUES", "TABLE", "FROM", "L_PAREN"}
_WRITES = {"INTO", "INSERT", "UPDATE", "DELETE", "MERGE", "DROP", "ALTER", "CREATE"}


def one_select(query: str, backend: str) -> str:
    """Without its closing semicolon. A read-only transaction alone would let SELECT INTO OUTFILE through."""
    from sqlglot import Dialect, tokenize
    from sqlglot.errors import TokenError

    grammar = _GRAMMARS.get(backend, backend)
    try:
        tokens = tokenize(query, grammar if Dialect.get(grammar) else None)
    except TokenError:
        raise ConfigError("The query has a quote or a comment that is never closed.") from None
    while tokens and tokens[-1].token_type.name == "SEMICOLON":
        query = query[: tokens.pop().start]
    kinds = [token.token_type.name for token in tokens]
    # After a point such a word is a column, and before a bracket a function.
    around = zip(["", *kinds], kinds, [*kinds[1:], ""], strict=False)
    writes = any(kind in _WRITES and before != "DOT" and after != "L_PAREN" for before, kind, after in around)
    runs_comments = grammar == "mysql" and ("/*!" in query or "/*M!" in query)
    if not kinds or kinds[0] not in _STARTS or "SEMICOLON" in kinds or writes or runs_comments:
        raise ConfigError("The query must be one SELECT that changes nothing, since a database is only read.")
    return query


def find_table(
    name: str | None, database: str, exists: Callable[[str | None, str], bool], listed: Callable[[], Sequence[str]]
) -> tuple[str | None, str]:
    """Its schema, if it is named with one, and its name."""
    for spelt in (name, name.lower()) if name else ():
        schema, _, table = (part.strip('"`[]') for part in spelt.rpartition("."))
        for found in ((None, spelt), (schema or None, table)):
            if exists(*found):
                return found
    tables = sorted(listed())
    known = f" Its tables are {quoted_list(tables)}." if tables else ""
    if not name:
        raise DataError(f"{database} is a database. Give a table or a query: --table, or `table` in a config.{known}")
    raise DataError(f"{database} has no table '{name}'.{nearest(name, tables) or known}")
