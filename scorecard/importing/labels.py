"""What the label of one row says: ranges of numbers, levels, a blank, or all the rest."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from math import inf, isnan, nan

from scorecard.values.levels import level_key, level_text
from scorecard.values.numbers import Mark, parse_number

BLANK = re.compile(r"\(?(missing( values?| data)?|blanks?|empty|null|nan|no value|is null)\)?")
REST = re.compile(r"\(other\)|(all|any) others?( values?| levels?)?|(all |everything |anything )?else|otherwise")
JOINER = "%,%"
"""A table that joins any levels by this joins all of them so."""
SPECIAL = re.compile(r"\(?special(?: codes?| values?)?\b:? ?(.*?)\)?", re.IGNORECASE)

_SIGNS = dict.fromkeys(("≤", "≦", "⩽", "=<"), "<=") | dict.fromkeys(("≥", "≧", "⩾", "=>"), ">=")
_SIGNS |= {"＜": "<", "＞": ">", "–": "-", "—": "-", "−": "-", "\u202f": " ", "< =": "<=", "> =": ">="}
_UNIT = re.compile(r"(?<=[\d+]) ?(years?( old)?|yrs?|months?|mths?|mos?|weeks?|days?|times)\b\.?")
_THOUSANDS = re.compile(r"(?<=\d)k\b")
_ENDLESS = {"low": -inf, "min": -inf, "high": inf, "max": inf}
_VALUE = r"[^\W\d][\w ]*?"
# One end: whether it is the lower, whether it is included, and a way to write it.
_ENDS = (
    (False, True, r"(?:<=|up to(?: and including)?|at most|no more than|less than or equal to|max\.?) ?(.+)"),
    (False, True, r"(.+?) (?:or|and|&) (?:less|fewer|under|below|lower|younger)"),
    (False, False, r"(?:<|under|below|less than|fewer than|younger than|up to under) ?(.+)"),
    (True, True, r"(?:>=|at least|from|no less than|greater than or equal to|min\.?) ?(.+)"),
    (True, True, r"(.+?) ?(?:\+|plus)"),
    (True, True, r"(?:from )?(.+?) (?:or|and|&) (?:more|over|above|higher|greater|older|up)"),
    (True, False, r"(?:>|over|above|more than|greater than|older than) ?(.+)"),
)
_JOINS = re.compile(r" (?:to|through|thru|and|but|&) |\.\.+|[-~]|,? (?=<|up to)")
_LONGEST_RANGE = 120


@dataclass(frozen=True, order=True)
class Span:
    lower: float = -inf
    upper: float = inf
    with_lower: bool = False
    with_upper: bool = False

    @property
    def single(self) -> bool:
        return self.lower == self.upper


def number_in(text: str, mark: Mark) -> float:
    """NaN where it is none."""
    if (text := text.strip()) in _ENDLESS:
        return _ENDLESS[text]
    written = parse_number(_THOUSANDS.sub("e3", text))
    return nan if text.endswith("-") else written.point if mark == "." else written.comma


def span_of(label: str, mark: Mark) -> Span | None:
    text = " ".join(label.lower().split())
    if len(text) > _LONGEST_RANGE:
        return None
    for sign, plain in _SIGNS.items():
        text = text.replace(sign, plain)
    text = _UNIT.sub("", text)
    if text[:1] in "[(]" and text[-1:] in "])[" and (found := _interval(text, mark)):
        return found
    if not isnan(value := number_in(re.sub(r"^(==?|exactly)", "", text), mark)):
        return Span(value, value, True, True) if abs(value) < inf else None
    if text == "any number":
        return Span()
    if both := re.fullmatch(rf"(.+?) ?<(=?) ?(?:{_VALUE}|\.\.\.|-) ?<(=?) ?(.+)", text):
        return _between(both[1], both[4], bool(both[2]), bool(both[3]), mark)
    text = re.sub(rf"(^|(?<= and )|(?<= & ))(?!from|between){_VALUE} ?(?=[<>])", "", text.removeprefix("between "))
    return _one_end(text, mark) or _two_ends(text, mark)


def _interval(text: str, mark: Mark) -> Span | None:
    inside = text[1:-1]
    for separator in (";", "~", ", ", ",", " to ", r"\.\.", "-"):
        parts = ((inside[: at.start()], inside[at.end() :]) for at in re.finditer(separator, inside))
        found = [span for ends in parts if (span := _between(*ends, text[0] == "[", text[-1] == "]", mark))]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _between(first: str, last: str, with_lower: bool, with_upper: bool, mark: Mark) -> Span | None:
    lower, upper = number_in(first, mark), number_in(last, mark)
    if isnan(lower) or isnan(upper):
        return None
    return Span(lower, upper, with_lower and lower > -inf, with_upper and upper < inf)


def _one_end(text: str, mark: Mark) -> Span | None:
    for is_lower, included, pattern in _ENDS:
        if (found := re.fullmatch(pattern, text.strip())) and not isnan(value := number_in(found[1], mark)):
            return Span(lower=value, with_lower=included) if is_lower else Span(upper=value, with_upper=included)
    return None


def _two_ends(text: str, mark: Mark) -> Span | None:
    for join in _JOINS.finditer(text):
        first, last = text[: join.start()].strip(), text[join.end() :].strip()
        # In 10-20% and 10-20k the sign is of both ends.
        if last.endswith("%") and first[-1:].isdigit():
            first += "%"
        elif last.endswith("k") and 0 < number_in(first, mark) < number_in(last[:-1], mark):
            first += "k"
        start = _one_end(first, mark) or _between(first, "inf", True, False, mark)
        end = _one_end(last, mark) or _between("-inf", last, False, True, mark)
        if start and end and start.upper == inf and end.lower == -inf:
            return Span(start.lower, end.upper, start.with_lower, end.with_upper)
    return None


def parts_of(label: str, mark: Mark, seen: Collection[str] = ()) -> list[str]:
    """The items of a list. `seen` are the keys of the levels in the data, which settle whether it is one."""
    if level_key(label) in seen or span_of(label, mark) or REST.fullmatch(level_key(label)):
        return [label]
    if re.fullmatch(r'"[^"]+"', label):
        return [label[1:-1]]
    if label[:1] + label[-1:] in ("[]", "{}"):
        label = label[1:-1]
        if quoted := re.findall(r"'([^']*)'|\"([^\"]*)\"|\b(nan)\b", label):
            return ["".join(one) for one in quoted]
    if ranged := re.fullmatch(r"(.+?)(?:,| or| and|/| &) ?(missing|blank|nan|null)", label, re.IGNORECASE):
        return [*parts_of(ranged[1].strip(), mark, seen), ranged[2]]
    parts = re.split(r"[;|\n]" if re.search(r"[;|\n]", label) else r",(?: or )?| or | / ", label)
    if len(parts) == 1 and any(level_key(part) in seen for part in label.split("/")):
        parts = label.split("/")
    return [level_text(part) for part in parts if level_text(part)]
