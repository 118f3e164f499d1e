"""Changes to a card, one after another, as patches to its config."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scorecard.arrays import Integers
from scorecard.binning.manual import row_named, value_in
from scorecard.card.characteristic import Characteristic
from scorecard.card.scorecard import Scorecard
from scorecard.config.patches import Patch, entry_of, in_place_of, of_column, patched
from scorecard.config.root import Config
from scorecard.develop.bench import BenchFor
from scorecard.develop.draft import Draft
from scorecard.develop.hand_points import with_points
from scorecard.errors import FitError


@dataclass(frozen=True)
class Change:
    """It is made in every segment that has the characteristic."""

    name: str
    text: str
    patches: Sequence[Patch] = ()
    incoming: str | None = None
    spread: float = 1.0
    """The part of the characteristic's spread of points that stays."""


Plan = tuple[Change, ...]


def in_turn(plan: Plan) -> str:
    return "; then ".join(one.text[0].lower() + one.text[1:] if n else one.text for n, one in enumerate(plan))


class Maker:
    """Gives the card of any plan, just as a build of its config would."""

    def __init__(self, bench_for: BenchFor, given: Config) -> None:
        self._bench_for, self.given = bench_for, given
        self.current = self.draft([])

    def draft(self, patches: Sequence[Patch]) -> Draft:
        return self._bench_for(patched(self.given, *patches)).draft()

    def made(self, plan: Plan) -> tuple[list[Patch], Draft]:
        patches = [*self.current.held_still, *(patch for change in plan for patch in change.patches)]
        spreads = {change.name: change.spread for change in plan if change.spread != 1}
        draft = replace(self._bench_for(patched(self.given, *patches)), hand_points="none").draft()
        points = {}
        for segment, part in draft.by_segment.items():
            points[segment] = _points(self.current.by_segment[segment].bare_card, part.bare_card, spreads)
            patches += (self._by_hand(segment, part.bare_card, name, own) for name, own in points[segment].items())
        # Points by hand need no second fit, but those of segments have the age rule to pass.
        if not draft.parts:
            draft = replace(draft, bare_card=with_points(draft.bare_card, points[None]))
        elif any(points.values()):
            draft = self.draft(patches)
        # No elimination guards a fixed list.
        if turned := sorted(_wrong_way(draft) - _wrong_way(self.current)):
            raise FitError(f"The points of {turned[0]} would run against its bad rates.")
        return patches, draft

    def reasons(self, plan: Plan, why: str) -> Iterator[Patch]:
        """Each follows any that the analyst gave."""
        for segment, part in self.current.by_segment.items():
            on_card, found = set(part.bare_card.bins), dict[str, str]()
            for change in plan:
                for name in filter(None, (change.name, change.incoming)) if change.name in on_card else ():
                    on_card.add(name)
                    earlier = found.get(name) or entry_of(part.engine.description.settings, name).reason or ""
                    found[name] = f"{earlier.strip()} {change.text}, {why}.".strip()
            yield from (of_column(segment, name, {"reason": text}) for name, text in found.items())

    def _by_hand(self, segment: str | None, card: Scorecard, name: str, points: Mapping[int, int]) -> Patch:
        old = entry_of((self.given.segments[segment] if segment else self.given).characteristics, name).points
        new = {value_in(card.bins[name], row): card.units.printed(value) for row, value in points.items()}
        return of_column(segment, name, {"points": in_place_of(old, new)})


def _points(current: Scorecard, fitted: Scorecard, spreads: Mapping[str, float]) -> dict[str, dict[int, int]]:
    """Those to set by hand on one table: the analyst's, and any that are shrunk."""
    before, found = {c.name: c for c in current.characteristics}, {}
    for c in fitted.characteristics:
        points, old = c.points.copy(), before.get(c.name)
        by_hand = old.by_hand if old else {}
        if old and by_hand:
            # The intercept is shared among the characteristics, so the analyst's points move with their table.
            shift = round(_mean(c, c.points) - _mean(old, old.fitted_points))
            points[list(by_hand)] = np.array(list(by_hand.values())) + shift
        if c.name in spreads:
            points = np.rint(_mean(c, points) + spreads[c.name] * (points - _mean(c, points))).astype(int)
        rows = range(len(points)) if c.name in spreads else by_hand
        if own := {row: int(points[row]) for row in rows if row_named(c.bins, value_in(c.bins, row)) == row}:
            found[c.name] = own
    return found


def _mean(c: Characteristic, points: Integers) -> float:
    return float(np.average(points, weights=[row.count for row in c.observed]))


def _wrong_way(draft: Draft) -> set[str]:
    return {c.name for c in draft.bare_card.characteristics if (c.coefficient or 0) < 0}
