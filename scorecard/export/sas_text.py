"""Names, text and comments as SAS writes them."""

import re
from collections.abc import Iterable, Iterator

from scorecard.errors import ConfigError

LONGEST_NAME = 32
"""In bytes."""
_PLAIN_NAME = re.compile("[A-Za-z_][A-Za-z0-9_]*")
_CONTROL = re.compile("([\x00-\x1f\x7f]+)")
_AUTOMATIC = {"_n_", "_error_", "_all_", "_numeric_", "_character_", "_char_", "_null_", "_infile_", "_file_"}


def quoted(text: str) -> str:
    """An expression for the text. The macro processor leaves & and % alone between single quotes."""
    parts = [
        f"'{part.encode().hex().upper()}'x" if position % 2 else "'" + part.replace("'", "''") + "'"
        for position, part in enumerate(_CONTROL.split(text))
        if part
    ]
    return " || ".join(parts) or "' '"


def comment(text: str) -> str:
    return "/* " + _CONTROL.sub(" ", text).replace("*/", "* /").replace("/*", "/ *") + " */"


def indented(lines: Iterable[str]) -> Iterator[str]:
    return (line and f"  {line}" for line in lines)


def data_set(table: str) -> str:
    parts = table.split(".")
    if len(parts) > 2 or not all(_PLAIN_NAME.fullmatch(part) and len(part) <= LONGEST_NAME for part in parts):
        raise ConfigError(
            f"'{table}' is not the name of a SAS data set. Give a name such as applicants or work.applicants: "
            f"up to {LONGEST_NAME} letters, digits and underscores."
        )
    return table


def literal(name: str) -> str:
    """Always a literal, so that a column called `not` or `end` is no keyword."""
    return f"{quoted(name)}n"


class Names:
    """Gives out variable names that fit, and that differ in more than letter case."""

    def __init__(self) -> None:
        self._taken = set(_AUTOMATIC)

    def take(self, wanted: str) -> str:
        wanted = _CONTROL.sub("_", wanted).strip(" ")
        name, attempt = _cut(wanted, LONGEST_NAME), 1
        while name.lower() in self._taken:
            attempt += 1
            name = f"{_cut(wanted, LONGEST_NAME - 1 - len(str(attempt)))}_{attempt}"
        self._taken.add(name.lower())
        return name

    def take_all(self, wanted: Iterable[str]) -> dict[str, str]:
        """Names that fit go first, so that a shortened name never displaces one."""
        return {name: self.take(name) for name in sorted(wanted, key=lambda name: len(name.encode()) > LONGEST_NAME)}


def _cut(name: str, size: int) -> str:
    return name.encode()[:size].decode(errors="ignore").rstrip(" ")
