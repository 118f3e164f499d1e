"""A number in SQL: from a numeric or a text cell to a double. Text that is not read has no value and is not blank."""

from math import isinf

from scorecard.export.grammar import blank_keys, blank_numbers
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.stages import SqlValue, Stage
from scorecard.export.sql.syntax import among, among_texts, case, concat, cut, numbers, replaced, trimmed
from scorecard.values.columns import Reading
from scorecard.values.levels import level_text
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


def read_number(stage: Stage, reading: Reading, cell: str, stem: str) -> SqlValue:
    dialect, value, text = stage.dialect, f"{stem}_value", f"{stem}_text"
    stored, number = dialect.fractional.format(cell), dialect.number.format(cell)
    written = trimmed(dialect, dialect.text.format(cell))
    is_token = among_texts(dialect, f"LOWER({written})", _tokens(reading))
    # Under a decimal comma a cast would misread the text 1.200.
    formatted = reading.formatted or reading.decimal == "," or (reading.codes and not dialect.is_numeral)
    if formatted or dialect.is_numeral:
        # A stored float or decimal is the value, and anything else is text unless it means blank.
        stage.add(value, f"CASE WHEN {stored} THEN {number} END", on_table=True)
        stage.add(text, case([(stored, "NULL"), (is_token, "NULL")], written), on_table=True)
        plain = [(dialect.is_numeral.format(text), dialect.parsed(text))]
        forms = _formatted(stage, reading, stem) if formatted else plain
        stage.add(value, case([(f"{value} IS NOT NULL", value), *forms, *_infinities(dialect, text)]))
        blanks, unread = [f"{value} IS NULL AND {text} IS NULL"], f"{value} IS NULL AND {text} IS NOT NULL"
    else:
        # At any other text that is no number, the database's own cast stops the query.
        stage.add(value, case([(f"NOT ({stored})\n  AND {is_token}", "NULL")], number), on_table=True)
        blanks, unread = [f"{value} IS NULL"], ""
    for code in blank_numbers(reading):
        infinite = f"{value} >= {cut(dialect, HUGE)}" if code > 0 else f"{value} <= {cut(dialect, -HUGE)}"
        blanks.append(infinite if isinf(code) else among(value, numbers(dialect, code)))
    return SqlValue("\n  OR ".join(blanks), number=value, unread=unread)


def _tokens(reading: Reading) -> list[str]:
    """Those that mean blank. Where LOWER leaves letters beyond ASCII alone, it leaves them alone in these too."""
    tokens = {*blank_keys(reading), *(level_text(token) for token in reading.missing if not token.isascii())}
    return sorted({"".join(c.lower() if c.isascii() else c for c in token) for token in tokens})


def _infinities(dialect: Dialect, text: str) -> list[tuple[str, str]]:
    return [
        (f"LOWER({text}) IN ('inf', '+inf', 'infinity', '+infinity')", cut(dialect, HUGE)),
        (f"LOWER({text}) IN ('-inf', '-infinity')", cut(dialect, -HUGE)),
    ]


def _formatted(stage: Stage, reading: Reading, stem: str) -> list[tuple[str, str]]:
    """The usual forms of `parse_number`, without the regular expressions that SQLite and SQL Server lack."""
    dialect, text = stage.dialect, f"{stem}_text"
    mark, group = (".", ",") if reading.decimal == "." else (",", ".")
    spaced = replaced(dialect, f"REPLACE({text}, 'kr.', 'kr')", {"\u00a0": " ", "\u202f": " ", "−": "-"})
    digits = stage.add(f"{stem}_digits", trimmed(dialect, spaced, _AFFIXES))
    stage.add(text, spaced)
    around = stage.add(f"{stem}_around", f"REPLACE({text}, {digits}, '#')")
    nines = dict.fromkeys("012345678", "9") | {" ": group, "E": "e"}
    mask = stage.add(f"{stem}_mask", replaced(dialect, digits, nines))

    unit = trimmed(dialect, around, "-() #")
    money = among_texts(dialect, f"REPLACE({around}, {unit}, '$')", _MONEY)
    affixes = f"{among_texts(dialect, around, _BARE)}\n  OR {among_texts(dialect, unit, _CURRENCIES)} AND {money}"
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
    return [
        (decimal, f"{sign}\n  * {dialect.parsed(concat(dialect, plain, exponent))}"),
        (scientific, f"{sign}\n  * {dialect.parsed(plain)}"),
        (among_texts(dialect, f"REPLACE({text}, ' ', '')", _ACCOUNTING_ZEROS), "0"),
    ]
