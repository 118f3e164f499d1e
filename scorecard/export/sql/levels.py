"""A category in SQL: `level_key`, as far as the keys that the rules name need it."""

import re
from functools import cache

from scorecard.export.grammar import NUMERAL, blank_keys, stored_numbers, unlike
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.stages import SqlValue, Stage
from scorecard.export.sql.syntax import among_texts, case, concat, numbers, replaced, string, trimmed
from scorecard.values.cell import EXACT_INTEGERS
from scorecard.values.columns import Reading
from scorecard.values.levels import level_key

# SQLite's parser has a shallow stack.
_MOST_NESTED = 12


def read_level(
    stage: Stage, reading: Reading, cell: str, stem: str, named: list[str], unnamed: bool = False
) -> SqlValue:
    """With `unnamed`, every whole number is spelled as Python does, and not only those among the keys."""
    dialect, keys = stage.dialect, [*named, *blank_keys(reading)]
    level = stage.add(f"{stem}_level", _as_text(dialect, cell, keys, unnamed), on_table=True)
    changes = list(_changes(dialect, keys).items())
    while len(changes) > _MOST_NESTED and not dialect.translates:
        stage.add(level, replaced(dialect, level, dict(changes[:_MOST_NESTED])))
        del changes[:_MOST_NESTED]
    stage.add(level, f"LOWER({trimmed(dialect, replaced(dialect, level, dict(changes)))})")
    if unnamed:
        stage.add(level, without_zeros(dialect, level))
    elif whole := [key + "." for key in keys if re.fullmatch("-?[0-9]+", key)]:
        no_zeros = dialect.trim_end.format(level, "'0'")
        is_whole = f"{level} LIKE '%0' AND {among_texts(dialect, no_zeros, whole)}"
        stage.add(level, case([(is_whole, dialect.trim_end.format(no_zeros, "'.'"))], level))
    return SqlValue(f"{level} IS NULL OR {among_texts(dialect, level, blank_keys(reading))}", key=level)


def without_zeros(dialect: Dialect, level: str) -> str:
    """12.00 as 12, and any other text as it is."""
    no_zeros = dialect.trim_end.format(level, "'0'")
    left = trimmed(dialect, concat(dialect, no_zeros, "'#'"), "-0123456789")
    odd = " AND ".join(f"{level} NOT LIKE '{pattern}'" for pattern in (".%", "-.%", "_%-%"))
    return case(
        [(f"{level} LIKE '%0' AND {left} = '.#'\n  AND {odd}", dialect.trim_end.format(no_zeros, "'.'"))], level
    )


def _as_text(dialect: Dialect, cell: str, keys: list[str], unnamed: bool) -> str:
    """Text as it is; a stored number as Python spells it."""
    text, fractional = dialect.text.format(cell), dialect.fractional.format(cell)
    # Each database has its own spelling of 2.50 and 1e7, so a number is known by its value.
    exact = {number: key for number, key in stored_numbers(keys).items() if abs(number) < EXACT_INTEGERS}
    known = [(way, string(dialect, key)) for number, key in exact.items() for way in numbers(dialect, number)]
    others = [(f"LOWER({text}) LIKE '%nan'", "NULL")] if dialect.has_nan else []
    if unnamed:
        stored = dialect.number.format(cell)
        digits = case(
            [(f"{dialect.whole.format(stored)} = {stored}", dialect.text.format(dialect.whole.format(stored)))], text
        )
        others.append((f"ABS({stored}) < 1e15", digits))
    # A longer whole number is exact only as text. Any other spelling, such as 2.50, is not a number's.
    if spelled := sorted({key for key in keys if NUMERAL.fullmatch(key) and not key.lstrip("-").isdigit()}):
        others.append((among_texts(dialect, text, spelled), string(dialect, unlike(keys, "other"))))
    # Only a CASE keeps the cast away from text: the sides of an AND are worked out in any order.
    stored = case(known, case(others, text), of=dialect.number.format(cell))
    return case([(fractional, stored)] if known or others else [], text)


def _changes(dialect: Dialect, keys: list[str]) -> dict[str, str]:
    """The characters that LOWER cannot be trusted to turn into those of the keys."""
    used = set("".join(keys))
    changes = {"\u00a0": " "} if " " in used else {}
    changes |= {old: new for old, new in _capitals().items() if used.issuperset(new)}
    if not dialect.lowers_ascii_only and "i" in used:
        # Python keeps the dot of this capital, as a second character, where most databases drop it.
        changes["İ"] = "İ".lower()
    return changes


@cache
def _capitals() -> dict[str, str]:
    """Beyond ASCII. Only the first two planes of Unicode have letter case."""
    letters = (char for char in map(chr, range(128, 0x20000)) if char.lower() != char or char == "ς")
    return {char: level_key(char) for char in letters}
