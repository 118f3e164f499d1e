"""Text and numbers as literals that the database reads back exactly, and the layout of an expression."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from math import ulp
from struct import iter_unpack
from sys import float_info

from sqlglot import exp

from scorecard.export.sql.dialects import Dialect
from scorecard.values.levels import SPACES
from scorecard.values.wording import number_text

_WIDTH = 100
# SQLite takes 127 arguments.
_MOST_ARGUMENTS = 100
# Clients fill in variables that start with these, even inside a literal.
_SUBSTITUTED = {"oracle": "&", "snowflake": "&", "spark": "{", "sqlserver": "("}


def string(dialect: Dialect, text: str) -> str:
    def by_number(char: str) -> bool:
        substituted = char == _SUBSTITUTED.get(dialect.name) and (char == "&" or "$" + char in text)
        if dialect.ascii_literals and not char.isascii():
            return True
        # A backslash means one thing or another by the server's settings; the Kelvin sign looks like K.
        return substituted or char in "\\\u212a" or (not char.isprintable() and ord(char) <= 0xFFFF)

    def quoted(plain: str) -> str:
        if dialect.name == "spark":  # Only its latest versions read a doubled quote as one.
            return "'" + plain.replace("'", "\\'") + "'"
        return exp.Literal.string(plain).sql(dialect.sqlglot)

    if not any(map(by_number, text)):
        return quoted(text)
    if dialect.name == "mysql":
        return f"_utf8mb4 X'{text.encode().hex().upper()}'"
    if dialect.escape:
        literal, escape = dialect.escape
        spelled = ("".join(map(escape.format, _units(c))) if by_number(c) else quoted(c)[1:-1] for c in text)
        return literal.format("".join(spelled))
    parts = []
    for numbered, chars in groupby(text, by_number):
        if not numbered:
            parts.append(quoted("".join(chars)))
        elif dialect.name == "sqlite":
            parts.append(dialect.character.format(", ".join(str(ord(c)) for c in chars)))
        else:
            parts += map(dialect.character.format, _units("".join(chars)))
    return concat(dialect, *parts)


def _units(text: str) -> list[int]:
    return [unit for (unit,) in iter_unpack(">H", text.encode("utf-16-be"))]


def comment(text: str) -> str:
    # Only a line break ends it, but some clients split a script at ; or fill in variables at $ and &.
    safe = "".join(char if char.isprintable() and char not in ";$&\\" else " " for char in text)
    return " ".join(["--", *safe.split()])


def concat(dialect: Dialect, *parts: str) -> str:
    if len(parts) == 1:
        return parts[0]
    return f" {dialect.concat} ".join(parts) if dialect.concat else f"CONCAT({', '.join(parts)})"


def replaced(dialect: Dialect, value: str, changes: Mapping[str, str]) -> str:
    """Each text of `changes` replaced: single characters at once, and longer texts in turn."""
    single = {old: new for old, new in changes.items() if len(old) == len(new) == 1}
    if dialect.translates and len(single) > 1:
        value = f"TRANSLATE({value}, {string(dialect, ''.join(single))}, {string(dialect, ''.join(single.values()))})"
        changes = {old: new for old, new in changes.items() if old not in single}
    for old, new in changes.items():
        value = f"REPLACE({value}, {string(dialect, old)}, {string(dialect, new)})"
    return value


def trimmed(dialect: Dialect, value: str, characters: str = SPACES) -> str:
    return dialect.trim.format(value, string(dialect, characters))


def numbers(dialect: Dialect, value: float) -> list[str]:
    """The ways to write a double: one, but for a few numbers that SQLite can misread in the last bit."""
    text = number_text(value)
    _, digits, exponent = Decimal(text).normalize().as_tuple()
    if dialect.name == "oracle" and value and not 1e-130 < abs(value) < 1e125:
        return [text + "d"]  # Past the range of a NUMBER, which a bare literal is.
    if dialect.name == "sqlserver" and 0 < value < float_info.min:
        return [repr(float_info.min)]  # It would read 0, and it holds no number in between.
    if dialect.name != "sqlite":
        # Without an exponent it is a DECIMAL, and a long one is not always converted to the nearest double.
        return [text + "e0" if len(digits) > 15 and "e" not in text else text]
    near_a_tie = abs(Fraction(text) - Fraction(value)) / Fraction(ulp(value)) > 0.498
    if not near_a_tie and abs(int(exponent)) <= 22:
        return [text]
    # SQLite misreads a cell that came as text in the same way, so the misread number is on the cut too.
    return [text, _binary_fraction(value)] if len(digits) <= 15 else [_binary_fraction(value)]


def _binary_fraction(value: float) -> str:
    """Whole numbers and powers of two, which involve no rounding."""
    power = Fraction(ulp(value))
    sign, bits = "*" if power > 1 else "/", max(power.as_integer_ratio()).bit_length() - 1
    steps = "".join(f" {sign} {2 ** min(62, left)}" for left in range(bits, 0, -62))
    return f"CAST({Fraction(value) / power} AS REAL){steps}"


def cut(dialect: Dialect, value: float, *, joins_lower: bool = False) -> str:
    ways = numbers(dialect, value)
    return ways[0] if len(ways) == 1 else f"{'MAX' if joins_lower else 'MIN'}({', '.join(ways)})"


def among(value: str, literals: list[str]) -> str:
    if len(literals) == 1:
        return f"{value} = {literals[0]}"
    # Oracle takes 1,000 in a list.
    lists = [f"{value} IN ({listed(literals[start : start + 1000])})" for start in range(0, len(literals), 1000)]
    return lists[0] if len(lists) == 1 else f"({' OR '.join(lists)})"


def among_texts(dialect: Dialect, value: str, texts: Iterable[str]) -> str:
    return among(value, [string(dialect, text) for text in texts])


def lowest(dialect: Dialect, terms: list[str]) -> str:
    """The databases differ where a term is NULL."""
    if dialect.least is None and len(terms) > 1:
        return f"(SELECT MIN(v) FROM (VALUES {listed(f'({term})' for term in terms)}) AS terms (v))"
    while len(terms) > 1:
        terms = [f"{dialect.least}(\n  {listed(terms[:_MOST_ARGUMENTS])}\n)", *terms[_MOST_ARGUMENTS:]]
    return terms[0]


def listed(items: Iterable[str], separator: str = ",") -> str:
    """On as few lines as will hold them."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < _WIDTH - 20:
            lines[-1] += f"{separator} {item}"
        else:
            lines.append(item)
    return f"{separator}\n  ".join(lines)


def case(branches: Iterable[tuple[str, object]], otherwise: object = None, of: str = "") -> str:
    """An empty condition always holds."""
    lines = [f"WHEN {condition} THEN {result}" if condition else f"ELSE {result}" for condition, result in branches]
    if not lines:
        return "NULL" if otherwise is None else str(otherwise)
    lines += [] if otherwise is None else [f"ELSE {otherwise}"]
    return "\n".join([f"CASE {of}".rstrip(), *map(indented, lines), "END"])


def indented(sql: str) -> str:
    return "  " + sql.replace("\n", "\n  ")
