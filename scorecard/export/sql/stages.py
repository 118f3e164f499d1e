"""A query as steps: each is a SELECT on the one before, and passes on the columns that later ones use."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.names import LINE_BREAK
from scorecard.export.sql.syntax import indented

Step = dict[str, str]
"""The columns that one SELECT works out, by name."""


class SqlValue(NamedTuple):
    """A value, in terms of the columns that hold it."""

    blank: str
    """Holds for a text code too, unless an earlier rule has given it a row."""
    number: str = ""
    key: str = ""
    unread: str = ""
    """Holds for text that is neither a value nor blank. Empty where the database itself refuses such text."""


class Stage:
    """Columns that are shared out among as few steps as they need."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._steps: list[Step] = []
        self._depths: dict[str, int] = {}

    def add(self, name: str, sql: str, *, on_table: bool = False) -> str:
        """Put a column in the first step after all that it uses. One that uses its own name takes that name over."""
        uses = () if on_table else _words(sql)
        depth = self._depths[name] = 1 + max((self._depths.get(word, -1) for word in uses), default=-1)
        if depth == len(self._steps):
            self._steps.append({})
        self._steps[depth][name] = sql
        return name

    def numbered(self, title: str) -> dict[str, Step]:
        return {f"{title}_{number}": step for number, step in enumerate(self._steps, start=1)}


def chained(dialect: Dialect, table: str, steps: Mapping[str, Step], results: Step) -> str:
    """With each step as a common table expression."""
    prefix = "card_"
    while prefix in table.lower():  # No step may hide the table.
        prefix += "_"
    sources = [f"{table} t", *(prefix + name for name in steps)]
    *selects, last = map(_select, _carried([*steps.values(), results]), sources)
    fenced = (indented(f"{select}\n{dialect.fence}".rstrip()) for select in selects)
    tables = (f"{name} AS (\n{select}\n)" for name, select in zip(sources[1:], fenced, strict=True))
    return f"WITH {', '.join(tables)}\n{last}".replace(LINE_BREAK, "\n")


def _carried(steps: list[Step]) -> list[Step]:
    """Each step, with those earlier columns that the next one uses."""
    whole = steps[-1:]
    for depth in reversed(range(len(steps) - 1)):
        used = _words(" ".join(whole[0].values()))
        whole.insert(0, {name: name for step in steps[:depth] for name in step if name in used} | steps[depth])
    return whole


def _select(step: Step, source: str) -> str:
    columns = ",\n".join(name if sql == name else f"{sql} AS {name}" for name, sql in step.items())
    return f"SELECT\n{indented(columns)}\nFROM {source}"


def _words(sql: str) -> set[str]:
    """Among them are the columns that it uses."""
    return set(re.findall(r"\w+", sql))
