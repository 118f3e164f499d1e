"""The US age rule between segments: growing old must not move anyone to a table that gives them less."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf, nan

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.bins import Bins
from scorecard.card.characteristic import Characteristic
from scorecard.card.grid import Grid
from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import Segment
from scorecard.card.units import Units
from scorecard.data.typed.ages import ELDERLY
from scorecard.validation.findings.finding import Evidence, Finding
from scorecard.values.codes import tagged
from scorecard.values.expressions import Value

Tables = Sequence[tuple[int, Sequence[Characteristic]]]
"""Each segment's base points and characteristics."""


@dataclass(frozen=True)
class AgeMove:
    """Age alone can move an applicant from one segment to another that holds the elderly."""

    age: str
    inputs: frozenset[str]
    """Those that change with age."""
    younger: int
    older: int
    enforced: bool
    """Whether the analyst set `age_rule: true`."""
    of_the_elderly: bool
    """Whether the older segment holds nobody much younger than they."""

    def shortfall(self, tables: Tables) -> int:
        """No applicant loses more points than this by the move."""
        before, after = ({c.plain_name: c for c in tables[n][1]} for n in (self.younger, self.older))
        lost = sum(_most_lost(before.get(name), after.get(name), self.inputs) for name in {*before, *after})
        return lost + tables[self.younger][0] - tables[self.older][0]

    def account(self, segments: Sequence[Segment], tables: Tables, units: Units) -> str:
        older, younger = segments[self.older].name, segments[self.younger].name
        return (
            f"The segments depend on {self.age}, and applicants aged {ELDERLY} or over in '{older}' can earn up to "
            f"{units.shortfall(self.shortfall(tables))} than younger ones in '{younger}' who are otherwise alike"
        )


def _most_lost(before: Characteristic | None, after: Characteristic | None, changing: Collection[str]) -> int:
    if before and after and not set(before.inputs).intersection(changing):
        values = [_telling_values(a.bins, b.bins) for a, b in zip(before.sides, after.sides, strict=True)]
        return int((_points(before, values) - _points(after, values)).max())
    return (int(before.points.max()) if before else 0) - (int(after.points.min()) if after else 0)


def _telling_values(one: Bins, other: Bins) -> list[Value]:
    """At least one for each pair of rows that a value can take in the two."""
    if one.type == "category":
        return [None, "\0", *one.row_of_level, *other.row_of_level]
    special, cuts = (*one.special, *other.special), (*one.cuts, *other.cuts)
    codes = tagged((*one.text_codes, *other.text_codes)).values()
    return [nan, -inf, *special, *codes, *cuts, *(float(np.nextafter(cut, inf)) for cut in cuts)]


def _points(c: Characteristic, values: Sequence[Sequence[Value]]) -> Integers:
    rows = [[side.bins.assign_one(value) for value in own] for side, own in zip(c.sides, values, strict=True)]
    return c.points.take(c.bins.table[np.ix_(*rows)] if isinstance(c.bins, Grid) else rows[0])


def age_findings(card: Scorecard, found: Sequence[AgeMove], raised: Mapping[str, float]) -> Iterator[Finding]:
    for move in found:
        if (gap := move.shortfall(card.tables)) > 0:
            account = move.account(card.segments, card.tables, card.units)
            message = f"{account}. That may break the US age rule (Regulation B, §1002.6(b)(2))."
            action = f"For lending in the US, set age_rule: true for {move.age}, or use a cross in place of segments."
            yield Finding("medium", "age_rule", message, action, Evidence("points", card.units.size(gap), 0), move.age)
    for segment, points in raised.items():
        moved = f"{card.units.say('raised', 'lowered')} by {card.units.size(points):.{card.units.decimals}f} points"
        message = f"All scores in '{segment}' were {moved}, so that age alone {card.units.say('lowers', 'raises')} "
        message += "no score."
        action = "Its PDs are now lower than was fitted. A cross with age keeps the rule at a far smaller cost."
        yield Finding("high", "age_points_raised", message, action, Evidence("points", card.units.size(points), 0))
