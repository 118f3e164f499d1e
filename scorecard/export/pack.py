"""The test pack: made-up applicants who hit every row of the table and both sides of every cut."""

from collections.abc import Iterator
from decimal import Decimal
from math import isinf, isnan, nan

import numpy as np
import pandas as pd

from scorecard.arrays import Integers
from scorecard.card.bins import Bins
from scorecard.card.reasons import by_code
from scorecard.card.scorecard import Scorecard
from scorecard.export.grammar import blank_keys, blank_numbers, unlike
from scorecard.values.columns import Reading
from scorecard.values.levels import level_key

Value = float | str | None
EXPECTED = "expected_"


def applicants(card: Scorecard) -> pd.DataFrame:
    """One value at a time departs from an applicant in the middle of the range, so the cap hides no fault."""
    inputs = [(card.input_of(c), c.bins) for c in card.characteristics]
    values = {source.name: list(dict.fromkeys(_values(bins, source.reading))) for source, bins in inputs}
    points = {name: _points(card, name, own) for name, own in values.items()}
    base, shortfall = {}, (card.score_min + card.score_max) / 2 - sum(p.mean() for p in points.values())
    for name, earned in points.items():
        nearest = int(np.abs(earned - earned.mean() - shortfall).argmin())
        base[name], shortfall = values[name][nearest], shortfall - earned[nearest] + earned.mean()
    rows = [base | {name: value} for name, own in values.items() for value in own]
    worst, best = (
        {name: own[int(end(points[name]))] for name, own in values.items()} for end in (np.argmin, np.argmax)
    )
    for members in by_code(card.characteristics).values():
        if len(members) > 1 or any(row.wording for row in members[0].rows):
            # With the best of all else, so that no other reason crowds out its sum or its wordings.
            names = [card.input_of(c).name for c in members]
            middle = best | {name: base[name] for name in names}
            rows += [middle | {name: value} for name in names for value in values[name]]
            rows.append(best | {name: worst[name] for name in names})
    frame = pd.DataFrame([*rows, worst, best, dict.fromkeys(values)])
    text = pd.StringDtype(na_value=nan)  # Before pandas 3, "str" would spell a blank as None.
    frame = frame.astype({n: text if r.holds_text else float for n, r in card.readings.items()})
    frame.insert(0, id_column(card), np.arange(1, len(frame) + 1))
    return frame


def _points(card: Scorecard, name: str, values: list[Value]) -> Integers:
    alone = pd.DataFrame(dict.fromkeys(card.readings) | {name: values})
    return card.score(alone, points=True, accept_drift=True)[f"points_{name}"].to_numpy()


def id_column(card: Scorecard) -> str:
    return card.source.id or unlike({level_key(name) for name in card.readings}, "row")


def with_expected(card: Scorecard) -> pd.DataFrame:
    """The applicants, and what they must get."""
    frame = applicants(card)
    expected = card.score(frame, points=True, accept_drift=True).iloc[:, 1:].add_prefix(EXPECTED)
    return frame.join(expected, rsuffix="_")


def _values(bins: Bins, reading: Reading) -> Iterator[Value]:
    numbers = _written_numbers if reading.holds_text else _numbers
    return (_levels if reading.type == "category" else numbers)(bins, reading)


def _written_numbers(bins: Bins, reading: Reading) -> Iterator[Value]:
    """Each number plain, and with the sign that the column came with, so that the export's reader is tested too."""
    marks = str.maketrans(".,", ",." if reading.decimal == "," else ".,")
    for number in (Decimal(repr(n)).normalize() for n in _numbers(bins, reading) if not isnan(n)):
        signed = f"{number.scaleb(2):f}%" if reading.percent else f"{'-' * (number < 0)}${abs(number):,f}"
        yield from (text.translate(marks) for text in (f"{number:f}", signed)[: 1 + reading.formatted])
    for code in bins.text_codes:
        yield from (text for text in (code, f" {code} ", code.swapcase()) if level_key(text) == level_key(code))
    yield from (None, "NA")


def _numbers(bins: Bins, reading: Reading) -> Iterator[float]:
    edges = sorted({*(rule.number for rule in bins.rules if not isnan(rule.number)), *blank_numbers(reading)}) or [0.0]
    for edge in (edge for edge in edges if not isinf(edge)):
        # A step in the next decimal place, and smaller where edges lie closer than that.
        exact = Decimal(repr(edge)).normalize()
        gap = min((abs(Decimal(repr(other)) - exact) for other in edges if other != edge), default=Decimal(1))
        step = Decimal(1).scaleb(min(int(exact.as_tuple().exponent), gap.adjusted(), 0) - 1)
        below, above = float(exact - step), float(exact + step)
        yield from (min(below, float(np.nextafter(edge, -np.inf))), edge, max(above, float(np.nextafter(edge, np.inf))))
    yield nan


def _levels(bins: Bins, reading: Reading) -> Iterator[Value]:
    for rule in bins.rules:
        if rule.keys:
            first, *others = bins.levels_by_row[rule.row]
            yield from (first, *others)
            yield from (spelling for spelling in (f" {first} ", first.swapcase()) if level_key(spelling) in rule.keys)
            yield from sorted(set(rule.keys) - set(map(level_key, (first, *others))))
    yield from (unlike({*bins.row_of_level, *blank_keys(reading)}, "unseen"), None, *reading.missing)
