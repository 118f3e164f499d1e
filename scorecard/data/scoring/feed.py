"""Has a feed broken? Tallies of new rows, which add up over batches, against the card's development counts.

One rule judges every column: too many rows lie somewhere, beyond both chance and ordinary drift.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import exp, inf, log
from typing import Self

import numpy as np
import pyarrow.compute as pc

from scorecard.arrays import Flags, Floats, Integers
from scorecard.card.bins import Bins
from scorecard.card.extremes import Zones
from scorecard.card.inputs import Input
from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import SEGMENT
from scorecard.data.typed.reading import read_column
from scorecard.errors import DriftError
from scorecard.io.cells import flags
from scorecard.io.table import Table
from scorecard.threads import in_threads
from scorecard.values.columns import Column, NumberColumn, Reading
from scorecard.values.expressions import Name

CHANCE = 1e-9
FEWEST_ROWS = 10
# A collapse: this share of the rows that lay elsewhere have moved, and the odds have grown this many times.
MOVED, COLLAPSE_ODDS, LEAST_RISE = 0.4, 8, 0.05
# A surge, among values that development hardly held. It needs more rows, since outliers come in twos and threes.
SURGE_ODDS, SURGE_ROWS, NEVER = 50, 20, 1e-4
_NO_ZONES = np.zeros((2, 5), np.int64)


@dataclass(frozen=True)
class Tally:
    """The new rows of one characteristic, or of an input that has a census."""

    by_row: Integers
    """In each row of the points table."""
    zones: Integers
    """Rows, and those that are zero, tiny, huge and outside: of all, and of those whose percent sign came or went."""
    lowest: float = inf
    highest: float = -inf

    def __add__(self, other: Self) -> Self:
        ends = min(self.lowest, other.lowest), max(self.highest, other.highest)
        return type(self)(self.by_row + other.by_row, self.zones + other.zones, *ends)


@dataclass(frozen=True)
class Symptom:
    column: str
    text: str
    """Carries on from the column's name."""
    rows: int
    other_unit: bool = False
    """Whether the column has collapsed into values of another size."""
    misread: bool = False
    """Whether a percent sign that came or went explains it."""


@dataclass(frozen=True)
class Placed:
    """New rows in the points table, by characteristic."""

    columns: dict[str, Column]
    codes: dict[str, Integers]
    tallies: dict[str, Tally]


def place(card: Scorecard, table: Table, inputs: Mapping[str, Column], tallied: Flags) -> Placed:
    """Evaluate each characteristic on the inputs, find its bins, and tally some of the rows."""
    columns, kept = card.evaluate(inputs), slice(None) if tallied.all() else tallied
    binned = in_threads(lambda c: (c.name, c.bins.codes(columns, c.plain_name)), card.characteristics, len(table))
    codes = card.confined(dict(binned), columns)
    tallies = {c.name: Tally(_by_row(codes[c.name][kept], c.bins), _NO_ZONES) for c in card.characteristics}
    if card.segments:
        tallies[SEGMENT] = Tally(np.bincount(codes[SEGMENT][kept], minlength=len(card.segments)), _NO_ZONES)

    def tally(one: _Watched) -> Tally:
        column = inputs[one.source.name]
        by_row = tallies[one.key].by_row if one.key in tallies else _by_row(one.bins.assign(column)[kept], one.bins)
        rows = kept if one.segment is None else tallied & (codes[SEGMENT] == one.segment)
        return _tally(one, table, column, by_row, rows)

    watched = dict(in_threads(lambda one: (one.key, tally(one)), _watched(card), len(table)))
    return Placed(columns, codes, tallies | watched)


@dataclass(frozen=True)
class _Watched:
    """An input, with its characteristic's bins or else those of its census."""

    key: str
    source: Input
    bins: Bins
    shares: Floats
    segment: int | None = None
    """Where it is watched among the applicants of one segment."""


def _watched(card: Scorecard) -> list[_Watched]:
    printed, found = card.printed_inputs, []
    for one in card.inputs:
        if (c := printed.get(one.name)) and c.has_counts:
            # Only `rows` include the applicants who get no score.
            rows = np.array([row.rows for row in c.observed]) if card.has_gaps else c.counts
            found.append(_Watched(c.name, one, c.bins, rows / rows.sum()))
        elif one.census:
            found.append(_Watched(f"\0{one.name}", one, one.census.bins, np.array(one.census.shares)))
    for c in card.characteristics:
        if c.segment and c.has_counts and isinstance(c.expression, Name):
            # The input's extremes are of all segments together.
            source = replace(card.input_of(c), extremes=None)
            found.append(_Watched(c.name, source, c.bins, c.shares, card.segment_number(c)))
    return found


def _by_row(codes: Integers, bins: Bins) -> Integers:
    """Without the applicants of other segments."""
    return np.bincount(codes, minlength=len(bins))[: len(bins)]


def _tally(watched: _Watched, table: Table, column: Column, by_row: Integers, kept: Flags | slice) -> Tally:
    source, zones = watched.source, _NO_ZONES.copy()
    if not isinstance(column, NumberColumn) or not by_row[: watched.bins.ordinary].any():
        return Tally(by_row, zones)
    values = source.amounts(column)[kept]
    ends = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if source.reading.type == "date":
        return Tally(by_row, zones, *ends)
    marks = list(Zones.of(watched.bins.cuts).marks(values))
    marks += [source.extremes.outside(values) & ~marks[0]] if source.extremes else []
    zones[0, : len(marks) + 1] = np.array([len(values), *map(np.count_nonzero, marks)])
    cells = table.cells(table.require([source.name])[0])
    signed = flags(pc.match_substring_regex(cells.texts, "[%％]")) if len(cells.texts) else np.zeros(0, bool)
    if source.reading.percent or signed.any():
        changed = (cells.spread(signed, False)[kept] != source.reading.percent) & (np.abs(values) > 0)
        zones[1, : len(marks) + 1] = [changed.sum(), *(np.count_nonzero(mark & changed) for mark in marks)]
    return Tally(by_row, zones, *ends)


def symptoms(card: Scorecard, tallies: Mapping[str, Tally]) -> list[Symptom]:
    """At most one for each column, and none where the card has no counts to go by."""
    if _walks_through_the_table(card, tallies):
        return []
    found: dict[str, Symptom] = {}
    for one in _watched(card):
        if one.source.name not in found and (first := next(_symptoms(one, tallies[one.key]), None)):
            name = first.column if one.segment is None else one.key
            found[name] = replace(first, column=name)
    # One day's applications share their date. Any other date that all share is stuck, if it empties the bins.
    dates = (one for one in _watched(card) if one.source.reading.type == "date" and one.source.name != card.source.date)
    stuck = {one.source.name for one in dates if tallies[one.key].lowest == tallies[one.key].highest}
    # Sound inputs can still give a derived value that is always blank, or a level that the card never met.
    for c in card.characteristics:
        if card.formula_of(c.plain_name) and c.has_counts and not found.keys() & {c.plain_name, *c.inputs}:
            found |= {s.column: s for s in _instead_of_values(c.name, c.bins, c.shares, tallies[c.name])}
            for name in sorted(stuck & set(c.inputs)):
                how = f"one date, so that {c.plain_name} is "
                found |= {s.column: s for s in _stuck(name, how, c.bins, c.shares, tallies[c.name])}
    return [*found.values(), *(() if found.keys() & card.rule_inputs else _of_segments(card, tallies))]


def _of_segments(card: Scorecard, tallies: Mapping[str, Tally]) -> Iterator[Symptom]:
    total, names = sum(segment.count for segment in card.segments), ", ".join(sorted(card.rule_inputs))
    for number, segment in enumerate(card.segments if total else ()):
        by_row, share = tallies[SEGMENT].by_row, segment.count / total
        if _collapsed(by_row[number], rows := int(by_row.sum()), share):
            yield _symptom(names, f"that of the segment '{segment.name}'", by_row[number], rows, share)


def _walks_through_the_table(card: Scorecard, tallies: Mapping[str, Tally]) -> bool:
    """A test pack is no sample: it takes one applicant through every bin, a characteristic at a time."""
    counts = [(c.bins, tallies[c.name].by_row) for c in card.characteristics]
    rows, departures = counts[0][1].sum(), sum(by_row.sum() - by_row.max() for _, by_row in counts)
    few_rows = rows <= sum(8 * len(bins) + len(bins.row_of_level) for bins, _ in counts)
    every_bin = all(by_row[: bins.ordinary].all() and by_row[-1] for bins, by_row in counts)
    return len(counts) > 1 and few_rows and every_bin and departures <= rows + 3 * len(counts)


def refuse(found: Iterable[Symptom], source: str, way_out: str = "", cause: str = "") -> None:
    if clauses := [f"column '{symptom.column}' {symptom.text}" for symptom in found]:
        way_out = way_out or ", or go on with --accept-drift (accept_drift=True) if these applicants really are so"
        advice = f"{cause} Mend the data{way_out}.".lstrip()
        raise DriftError(f"{source} looks like a broken feed: {'; '.join(clauses)}. {advice}")


def _symptoms(watched: _Watched, new: Tally) -> Iterator[Symptom]:
    yield from _instead_of_values(watched.source.name, watched.bins, watched.shares, new)
    if watched.source.reading.type == "number":
        yield from _of_numbers(watched.source, watched.bins, watched.shares, new)
    elif watched.source.reading.type == "date" and watched.bins.cuts:
        rows = int(new.by_row.sum())
        for row, example in ((0, "1900-01-01"), (2, "9999-12-31")):
            if _surged(new.by_row[row], rows, share := watched.shares[row]):
                yield _symptom(watched.source.name, f"a placeholder such as {example}", new.by_row[row], rows, share)


def _instead_of_values(name: str, bins: Bins, shares: Floats, new: Tally) -> Iterator[Symptom]:
    rows = int(new.by_row.sum())
    for row, slot in enumerate(bins.slots[bins.ordinary :], start=bins.ordinary):
        if (bins.ordinary or slot.kind != "other") and _collapsed(new.by_row[row], rows, shares[row]):
            yield _symptom(name, slot.instead_of_a_value, new.by_row[row], rows, shares[row])


def _of_numbers(source: Input, bins: Bins, shares: Floats, new: Tally) -> Iterator[Symptom]:
    name, seen = source.name, source.extremes
    zones = Zones.of(bins.cuts)

    def share_of(low: float, high: float) -> float:
        """Of the bins that reach between them, and so no less than development had there."""
        first, last = np.searchsorted(bins.cuts, [low, high], side="right")
        return float(shares[first : last + 1].sum())

    small = share_of(-zones.tiny_below, zones.tiny_below)
    large = share_of(-inf, zones.huge_below) * (zones.huge_below > -inf)
    large += share_of(zones.huge_above, inf) * (zones.huge_above < inf)
    places = [
        (4, f"far outside {seen.low:g} to {seen.high:g}" if seen else "", 0.0, 0.0),
        (3, "many times larger than usual", large, seen.huge if seen else large),
        (2, "many times smaller than usual", small, seen.tiny if seen else small),
    ]
    for misread in (True, False):
        # Zeros are the same in any unit, so they are set aside, now and then.
        counts = new.zones[int(misread)]
        others = counts[0] - counts[1]
        scale = counts[0] / max(others, 1)
        for zone, where, at_most, share in places:
            collapsed = _collapsed(counts[zone], others, at_most * scale)
            if collapsed or _surged(counts[zone], others, share * scale):
                found = _symptom(name, where, counts[zone], new.zones[0, 0], share)
                hint = _SIGN_HINTS[source.reading.percent] * misread
                yield replace(found, text=found.text + hint, other_unit=collapsed, misread=misread)
    rows, zeros, share = new.zones[0, 0], new.zones[0, 1], seen.zero if seen else share_of(0.0, 0.0)
    if _surged(zeros, rows, share):
        yield _symptom(name, "0", zeros, rows, share)
    # Applicants who are all young still differ. A feed that is stuck does not.
    if new.lowest == new.highest:
        yield from _stuck(name, "", bins, shares, new)


def _stuck(name: str, how: str, bins: Bins, shares: Floats, new: Tally) -> Iterator[Symptom]:
    rows = int(new.by_row.sum())
    for end in (0, bins.ordinary - 1) if bins.ordinary > 1 else ():
        if _collapsed(new.by_row[end], rows, shares[end]):
            yield _symptom(name, f"{how}stuck in the bin '{bins.slots[end].label}'", new.by_row[end], rows, shares[end])


_SIGN_HINTS = {True: " (the card reads 25% as 0.25. Add the sign)", False: " (25% is read as 0.25. Remove the sign)"}


def _collapsed(count: int, rows: int, share: float) -> bool:
    rise = count / max(rows, 1) - share
    return (
        count >= FEWEST_ROWS
        and rise >= max(MOVED * (1 - share), LEAST_RISE)
        and _beyond(count, rows, share, COLLAPSE_ODDS)
    )


def _surged(count: int, rows: int, share: float) -> bool:
    enough = count >= max(FEWEST_ROWS, min(SURGE_ROWS, rows / 2), (share + LEAST_RISE) * rows)
    return enough and _beyond(count, rows, share, SURGE_ODDS)


def _beyond(count: int, rows: int, share: float, odds_ratio: float) -> bool:
    """Whether the odds have grown that much, and chance could not do it, by Chernoff's bound on the binomial."""
    then, now = min(max(share, NEVER), 1 - NEVER), count / rows
    if now * (1 - then) < odds_ratio * then * (1 - now):
        return False
    divergence = now * log(now / then) + ((1 - now) * log((1 - now) / (1 - then)) if now < 1 else 0)
    return exp(-rows * divergence) < CHANCE


def _symptom(name: str, what: str, count: int, rows: int, share: float) -> Symptom:
    return Symptom(name, f"is {what} in {count:,} of {rows:,} rows, against {share:.1%} in development", int(count))


def read_inputs(table: Table, readings: Mapping[str, Reading], rows: Flags) -> dict[str, Column]:
    """Nothing outside `rows` is an error."""
    wanted, headers = None if rows.all() else rows, dict(zip(readings, table.require(readings), strict=True))
    read = in_threads(lambda name: read_column(table, headers[name], readings[name], wanted), list(headers), len(table))
    return dict(zip(readings, read, strict=True))
