"""The rows of one characteristic become its bins. Whatever they leave open is an error, or gets no points."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import inf

from scorecard.card.bins import Bins
from scorecard.card.scorecard import Row
from scorecard.card.units import Units
from scorecard.importing.labels import BLANK, JOINER, REST, SPECIAL, Span, parts_of, span_of
from scorecard.importing.sheet import Entry, Sheet
from scorecard.values.levels import level_key
from scorecard.values.numbers import BLANK_TOKENS
from scorecard.values.wording import number_text

_CODE = re.compile(r"-\d+|9{2,}\d")
_UNKNOWN = re.compile(r"unknown|not (known|given|provided|stated|available)|no (data|info|information|answer)")
_QUOTED = r'"(?:[^"\\\n]|\\["\\nt])*"'
Part = tuple[str, Entry]
Ranged = tuple[Span, Entry]


@dataclass(frozen=True)
class Block:
    bins: Bins
    entries: tuple[Entry | None, ...]
    """For each of the bins' slots. None where the table gives no points."""
    blanks: tuple[str, ...] = ()
    """The table's words for a blank, which the data may hold too."""
    percent: bool = False

    def rows(self, units: Units) -> tuple[Row, ...]:
        return tuple(Row(entry.held(units)) if entry else Row(0, covered=False) for entry in self.entries)


def block_of(sheet: Sheet, entries: Sequence[Entry], seen: Collection[str], *, as_levels: bool) -> Block:
    """`seen` are the keys of the texts that the data holds, where there is data."""
    parts: list[Part] = []
    joined = any(JOINER in entry.label for entry in sheet.entries)
    for entry in entries:
        if sheet.own:
            parts += [(text, entry) for text in _own_parts(entry)]
        elif (special := SPECIAL.fullmatch(entry.label)) and not special[1] and _is_placeholder(entry, entries, seen):
            note = "The rows called Special name no values, and were passed over. To use one, write 'Special -9'."
            sheet.notes += [note] * (note not in sheet.notes)
        elif joined:
            parts += [(text, entry) for text in entry.label.split(JOINER)]
        else:
            parts += [(text, entry) for text in parts_of(entry.label, sheet.mark, seen)]
    blanks = [part for part in parts if _says(sheet, part, BLANK, "(missing)")]
    rests = [part for part in parts if _says(sheet, part, REST, "(other)")]
    parts = [part for part in parts if part not in blanks and part not in rests]
    spans = [span for text, _ in parts if (span := span_of(text, sheet.mark))]
    if sheet.own:
        numeric = not rests and bool(spans) and not any(entry.kind == "category" for entry in entries)
    else:
        ranges = [text for text, _ in parts if (span := span_of(text, sheet.mark)) and not span.single]
        mostly = len(ranges) > 1 or len(spans) * 3 > len(parts)
        numeric = bool(ranges) and mostly and not any(level_key(text) in seen for text in ranges)
    if numeric and not as_levels:
        return _numbers(sheet, parts, blanks, rests)
    _once(sheet, [(level_key(text), entry) for text, entry in parts])
    groups: dict[Entry, list[str]] = {}
    for text, entry in parts:
        groups.setdefault(entry, []).append(text)
    for entry, group in groups.items():
        # Without data, "Retired, early" may be a list or one level. Either earns the row's points.
        if len(group) > 1 and not (seen or sheet.own or joined or re.search(r"[;|\n\[{]", entry.label)):
            group.append(entry.label)
    bins = Bins("category", groups=tuple(map(tuple, groups.values())))
    rest, blank = _only(sheet, rests, "all others"), _only(sheet, blanks, "a blank")
    return Block(bins, (*groups, rest, blank), () if sheet.own else _words(blanks))


def _words(blanks: Sequence[Part]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for text, _ in blanks))


def _own_parts(entry: Entry) -> Sequence[str]:
    if entry.kind == "category" or (entry.kind == "special" and not entry.label.startswith("(special ")):
        return entry.values
    if re.fullmatch(rf"{_QUOTED}(; {_QUOTED})*", entry.label):
        return [json.loads(level) for level in re.findall(_QUOTED, entry.label)]
    return entry.label.split("; ")


def _is_placeholder(entry: Entry, entries: Sequence[Entry], seen: Collection[str]) -> bool:
    """Some tools print a row called Special whether or not there are codes. Among plain levels it is one of them."""
    return level_key(entry.label) not in seen and any(re.search(r"[\[(<>\d]", other.label) for other in entries)


def _says(sheet: Sheet, part: Part, pattern: re.Pattern[str], own: str) -> bool:
    text, entry = part
    return entry.label == own and entry.kind != "category" if sheet.own else bool(pattern.fullmatch(level_key(text)))


def _once(sheet: Sheet, keyed: Sequence[tuple[str, Entry]]) -> None:
    first: dict[str, Entry] = {}
    for key, entry in keyed:
        if key in first:
            raise sheet.error(entry.cell, f"{entry.name} lists '{key}' here and in {first[key].cell}. Keep one.")
        first[key] = entry


def _only(sheet: Sheet, parts: Sequence[Part], what: str) -> Entry | None:
    _once(sheet, [(what, entry) for entry in dict.fromkeys(entry for _, entry in parts)])
    return parts[0][1] if parts else None


def _numbers(sheet: Sheet, parts: Sequence[Part], blanks: list[Part], rests: list[Part]) -> Block:
    ranged: list[Ranged] = []
    codes: list[tuple[float, Entry]] = []
    texts: list[Part] = []
    spans = [span_of(text, sheet.mark) for text, _ in parts]
    bounds = [end for span in spans if span and not span.single for end in (span.lower, span.upper) if abs(end) < inf]
    for (text, entry), span in zip(parts, spans, strict=True):
        key, special = level_key(text), SPECIAL.fullmatch(text)
        if special or (not span and SPECIAL.fullmatch(entry.label)):
            span = span_of(text := special[1] if special else text, sheet.mark)
        if span and span.single and (SPECIAL.fullmatch(entry.label) or _is_code(sheet, text, span, bounds)):
            codes.append((span.lower, entry))
        elif span:
            if span.lower > span.upper or (span.single and not (span.with_lower and span.with_upper)):
                raise sheet.error(entry.cell, f"no number is in '{text}'. Write the lower end first.")
            ranged.append((span, entry))
        elif special:
            texts.append((text, entry))
        elif key == "none":
            raise sheet.error(entry.cell, f"'{text}' may mean 0 or a blank. Write 0, or Missing.")
        elif key in BLANK_TOKENS or (_UNKNOWN.fullmatch(key) and not blanks):
            blanks.append((text, entry))
        elif key in ("other", "others", "rest"):
            rests.append((text, entry))
        elif re.search(r"\d", text):
            raise sheet.error(
                entry.cell,
                f"'{entry.label}' is not a range that can be read. Write it like '26 to 35' or '25 < x <= 35', "
                f"or pass --levels '{entry.name}' if the data holds these very words.",
            )
        else:
            texts.append((text, entry))
    _once(sheet, [(number_text(code), entry) for code, entry in codes] + [(level_key(t), e) for t, e in texts])
    edges, rows = _chain(sheet, ranged, _only(sheet, rests, "all others"))
    bins = Bins(
        "number",
        tuple(cut for cut, _ in edges),
        tuple(code for code, _ in codes),
        text_codes=tuple(text for text, _ in texts),
        joins_lower=tuple(lower for _, lower in edges) if any(lower for _, lower in edges) else (),
    )
    entries = (*rows, *(entry for _, entry in [*codes, *texts]), _only(sheet, blanks, "a blank"))
    words = _words([part for part in blanks if _UNKNOWN.fullmatch(level_key(part[0]))])
    return Block(bins, entries, words, any(_in_percent(entry) for _, entry in ranged))


def _in_percent(entry: Entry) -> bool:
    return "%" in entry.label.replace(JOINER, "")


def _is_code(sheet: Sheet, text: str, span: Span, bounds: Sequence[float]) -> bool:
    """Such as -9 or 999, beyond every bound of the ranges."""
    beyond = not bounds or not min(bounds) <= span.lower <= max(bounds)
    return not sheet.own and beyond and bool(_CODE.fullmatch(number_text(span.lower))) and "%" not in text


def _chain(
    sheet: Sheet, ranged: Sequence[Ranged], rest: Entry | None
) -> tuple[list[tuple[float, bool]], list[Entry | None]]:
    """Each cut with whether a value on it joins the lower bin, and the entry of each bin."""
    ranged = sorted(ranged, key=lambda one: (one[0].lower, not one[0].with_lower, one[0].upper))
    (last, before), *others = ranged
    edges = [(last.lower, not last.with_lower)] if last.lower > -inf else []
    rows: list[Entry | None] = [*[rest] * len(edges), before]
    for span, entry in others:
        pair = f"'{entry.label}' and '{before.label}' ({before.cell})"
        if span.lower == last.upper and span.with_lower and last.with_upper:
            value = number_text(span.lower)
            raise sheet.error(
                entry.cell,
                f"in {entry.name}, {pair} both hold {value}. Write 'over {value}' or 'under {value}' in one.",
            )
        if span.lower < last.upper:
            raise sheet.error(entry.cell, f"in {entry.name}, {pair} overlap. Correct one of them.")
        if span.lower == last.upper and (span.with_lower or last.with_upper):
            edges.append((span.lower, last.with_upper))
        elif edge := _consecutive(last, span, percent=_in_percent(entry)):
            edges.append(edge)
            note = "A value between two consecutive bounds, such as 25.5 between 25 and 26, is placed as printed above."
            sheet.notes += [note] * (note not in sheet.notes and not sheet.own)
        elif rest:
            edges += [(last.upper, last.with_upper), (span.lower, not span.with_lower)]
            rows.append(rest)
        else:
            ends = dict.fromkeys(map(number_text, (last.upper, span.lower)))
            where = f"{'between' if len(ends) > 1 else 'at'} {' and '.join(ends)}"
            raise sheet.error(entry.cell, f"in {entry.name}, {pair} leave a gap {where}. Close it, or add a row.")
        rows.append(entry)
        last, before = span, entry
    if last.upper < inf:
        edges.append((last.upper, last.with_upper))
        rows.append(rest)
    return edges, rows


def _consecutive(below: Span, above: Span, *, percent: bool) -> tuple[float, bool] | None:
    """25 then 26, 9.99 then 10, or 10 then 10.01. The cut is at the round bound, or else the upper."""
    end, start = (Decimal(repr(bound)) * (100 if percent else 1) for bound in (below.upper, above.lower))
    if not (below.with_upper and above.with_lower):
        return None
    if start % 1 == 0 and start - end in (1, Decimal("0.01")):
        return above.lower, False
    return (below.upper, True) if end % 1 == 0 and start - end == Decimal("0.01") else None
