"""A number in SQL: from a numeric or a text cell to a double. Text that is not read has no value and is not blank."""

from math import isinf

from scorecard.export.grammar import blank_keys, blank_numbers
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.rules import Read
from scorecard.export.sql.syntax import Step, among, case, concat, cut, numbers, replaced, string, strings
from scorecard.values.columns import Reading
from scorecard.values.levels import SPACES, level_text
from scorecard.values.numbers import CURRENCY_SIGNS

# SQL has no literal for infinity; this is beyond any cut, and just short of the largest double.
HUGE = 1.797e308
# The dot of kr. is not a decimal point, so it is taken off first.
_CURRENCIES = [sign for sign in CURRENCY_SIGNS if sign != "kr."]
_ACCOUNTING_ZEROS = [zero for unit in _CURRENCIES for zero in (f"{unit}-", f"-{unit}")]
# What may stand around the digits, which are #. $ is any currency.
_BARE = ["#", "-#", "+#", "(#)", "#-", "#%", "-#%", "+#%", "(#%)", "# %", "-# %", "+# %"]
_MONEY = ["$#", "-$#", "$-#", "($#)", "$(#)", "$ #", "-$ #", "$ -#", "($ #)", "#$", "-#$", "# $", "-# $", "(# $)"]
# The minus sign is first, where it is itself in a regular expression too.
_AFFIXES = "-+() %" + "".join(sorted(set("".join(_CURRENCIES))))


def read_number(dialect: Dialect, reading: Reading, cell: str, stem: str) -> Read:
    value, text = f"{stem}_value", f"{stem}_text"
    # Under a decimal comma a cast would misread the text 1.200.
    if reading.formatted or reading.decimal == "," or (reading.codes and not dialect.is_numeral):
        steps = _formatted(dialect, reading, cell, stem)
    elif dialect.is_numeral:
        plain = [(dialect.is_numeral.format(text), dialect.parsed(text)), *_infinities(dialect, text)]
        stored = [(f"{value} IS NOT NULL", value)]
        steps = [_cell(dialect, reading, cell, stem), {text: text, value: case(stored + plain)}]
    else:
        steps = [{value: dialect.number.format(cell)}]
    blanks = [f"{value} IS NULL" + (f" AND {text} IS NULL" if text in steps[-1] else "")]
    for code in blank_numbers(reading):
        infinite = f"{value} >= {cut(dialect, HUGE)}" if code > 0 else f"{value} <= {cut(dialect, -HUGE)}"
        blanks.append(infinite if isinf(code) else among(value, numbers(dialect, code)))
    unread = f"{value} IS NULL AND {text} IS NOT NULL" if text in steps[-1] else ""
    return Read(steps, "\n  OR ".join(blanks), number=value, unread=unread)


def _cell(dialect: Dialect, reading: Reading, cell: str, stem: str) -> Step:
    """A stored float or decimal as the value; anything else as text, unless it means blank."""
    fractional = dialect.fractional.format(cell)
    text = dialect.trim.format(dialect.text.format(cell), string(dialect, SPACES))
    tokens = {*blank_keys(reading), *(level_text(token) for token in reading.missing if not token.isascii())}
    # Where LOWER leaves letters beyond ASCII alone, it leaves them alone in the token too.
    lowered = {"".join(c.lower() if c.isascii() else c for c in token) for token in tokens}
    blank = among(f"LOWER({text})", strings(dialect, sorted(lowered)))
    return {
        f"{stem}_value": f"CASE WHEN {fractional} THEN {dialect.number.format(cell)} END",
        f"{stem}_text": case([(fractional, "NULL"), (blank, "NULL")], text),
    }


def _infinities(dialect: Dialect, text: str) -> list[tuple[str, str]]:
    return [
        (f"LOWER({text}) IN ('inf', '+inf', 'infinity', '+infinity')", cut(dialect, HUGE)),
        (f"LOWER({text}) IN ('-inf', '-infinity')", cut(dialect, -HUGE)),
    ]


def _formatted(dialect: Dialect, reading: Reading, cell: str, stem: str) -> list[Step]:
    """The usual forms of `parse_number`, without the regular expressions that SQLite and SQL Server lack."""
    value, text, digits, around, mask = (f"{stem}_{part}" for part in ("value", "text", "digits", "around", "mask"))
    mark, group = (".", ",") if reading.decimal == "." else (",", ".")
    spaced = replaced(dialect, f"REPLACE({text}, 'kr.', 'kr')", {"\u00a0": " ", "\u202f": " ", "−": "-"})
    split = {value: value, text: spaced, digits: dialect.trim.format(spaced, string(dialect, _AFFIXES))}
    shapes = {value: value, text: text, digits: digits, around: f"REPLACE({text}, {digits}, '#')"}
    shapes[mask] = replaced(dialect, digits, dict.fromkeys("012345678", "9") | {" ": group, "E": "e"})

    unit = dialect.trim.format(around, "'-() #'")
    money = among(f"REPLACE({around}, {unit}, '$')", strings(dialect, _MONEY))
    affixes = f"{among(around, strings(dialect, _BARE))}\n  OR {among(unit, strings(dialect, _CURRENCIES))} AND {money}"
    # Oracle takes '' for NULL, so what is left of the mask gets a # in front.
    marks = "REPLACE({}, '9', '')".format(concat(dialect, "'#'", f"REPLACE({mask}, '{group}999', '')"))
    thousands = (
        f"({mask} LIKE '9{group}%' OR {mask} LIKE '99{group}%' OR {mask} LIKE '999{group}%')"
        f"\n  AND {digits} NOT LIKE '0%' AND {mask} NOT LIKE '%{group}9999%' AND {mask} NOT LIKE '%{mark}%{group}%'"
        f"\n  AND NOT ({digits} LIKE '% %' AND {digits} LIKE '%{group}%')"
    )
    decimal = (
        f"{text} NOT LIKE '%#%' AND ({affixes})\n  AND {mask} LIKE '%9%' AND {marks} IN ('#', '#{mark}')"
        f"\n  AND ({mask} NOT LIKE '%{group}%' OR {thousands})"
    )
    scientific = (
        f"{around} IN ('#', '-#', '+#') AND {mask} LIKE '9%9' AND {mask} NOT LIKE '%{group}%'"
        f"\n  AND ({marks} IN ('#e', '#{mark}e')"
        f"\n  OR {marks} IN ('#e-', '#e+', '#{mark}e-', '#{mark}e+') AND {mask} NOT LIKE '%e9%')"
    )
    plain = replaced(dialect, digits, {group: "", " ": ""} | ({",": "."} if mark == "," else {}))
    sign = f"CASE WHEN {around} LIKE '%-%' OR {around} LIKE '%)' THEN -1 ELSE 1 END"
    # A percentage moves the exponent: 83.7 / 100 would miss 0.837 in the last digit.
    exponent = f"CASE WHEN REPLACE({around}, '%', '!') LIKE '%!%' THEN 'e-2' ELSE 'e0' END"
    branches = [
        (f"{value} IS NOT NULL", value),
        (decimal, f"{sign}\n  * {dialect.parsed(concat(dialect, plain, exponent))}"),
        (scientific, f"{sign}\n  * {dialect.parsed(plain)}"),
        (among(f"REPLACE({text}, ' ', '')", strings(dialect, _ACCOUNTING_ZEROS)), "0"),
        *_infinities(dialect, text),
    ]
    return [_cell(dialect, reading, cell, stem), split, shapes, {text: text, value: case(branches)}]
