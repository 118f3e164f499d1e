"""Changes to a card, one after another, as a patch to its config."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Literal

import numpy as np

from scorecard.binning.manual import row_named, value_in
from scorecard.card.characteristic import Characteristic
from scorecard.config.patches import Patch, as_spelt, laid_over, patched
from scorecard.config.root import Config
from scorecard.develop.bench import BenchFor
from scorecard.develop.draft import Draft
from scorecard.develop.hand_points import with_points
from scorecard.errors import FitError
from scorecard.values.levels import level_key


@dataclass(frozen=True)
class Change:
    """It is made in every segment that has the characteristic."""

    kind: Literal["drop", "swap", "coarsen", "shrink"]
    name: str
    text: str
    patch: Patch = field(default_factory=dict)
    incoming: str | None = None
    spread: float = 1.0
    """The part of the characteristic's spread of points that stays."""


Plan = tuple[Change, ...]


def in_turn(plan: Plan) -> str:
    return "; then ".join(one.text[0].lower() + one.text[1:] if n else one.text for n, one in enumerate(plan))


def in_each(draft: Draft, patch_for: Callable[[str | None, Draft], Patch | None]) -> Patch:
    found = {segment: own for segment, part in draft.by_segment.items() if (own := patch_for(segment, part))}
    return {"segments": found} if draft.parts and found else found.get(None, {})


def combined(patches: Sequence[Patch]) -> dict[str, Any]:
    """Of patches that take no key away."""
    return reduce(laid_over, patches, dict[str, Any]())


class Maker:
    """Gives the card of any plan, just as a build of its config would."""

    def __init__(self, bench_for: BenchFor, given: Config) -> None:
        self._bench_for, self.given = bench_for, given
        self.current = self.draft([])
        # So that no characteristic comes or goes uninvited.
        self._held_still = in_each(self.current, lambda _, part: {"selection": {"fixed": list(part.bare_card.bins)}})

    def config(self, patches: Sequence[Patch]) -> Config:
        return reduce(patched, patches, self.given)

    def draft(self, patches: Sequence[Patch]) -> Draft:
        return self._bench_for(self.config(patches)).draft()

    def made(self, plan: Plan) -> tuple[list[Patch], Draft]:
        patches: list[Patch] = [combined([self._held_still, *(change.patch for change in plan)])]
        spreads = {change.name: change.spread for change in plan if change.spread != 1}
        draft = replace(self._bench_for(self.config(patches)), hand_points="none").draft()
        points = {segment: self._points(segment, part, spreads) for segment, part in draft.by_segment.items()}
        if any(points.values()):
            patches.append(in_each(draft, lambda segment, part: self._as_patch(segment, part, points[segment])))
            # Points by hand need no second fit, but those of segments have the age rule to pass.
            draft = (
                self.draft(patches)
                if draft.parts
                else replace(draft, bare_card=with_points(draft.bare_card, points[None]))
            )
        # No elimination guards a fixed list.
        if turned := sorted(_wrong_way(draft) - _wrong_way(self.current)):
            raise FitError(f"The points of {turned[0]} would run against its bad rates.")
        return patches, draft

    def reasons(self, plan: Plan, why: str) -> Patch:
        """Each follows any that the analyst gave."""

        def of_table(_: str | None, part: Draft) -> Patch | None:
            settings, found = part.engine.description.settings, dict[str, str]()
            on_card = set(part.bare_card.bins)
            for change in plan:
                for name in filter(None, (change.name, change.incoming)) if change.name in on_card else ():
                    on_card.add(name)
                    earlier = found.get(name) or (name in settings and settings[name].reason) or ""
                    found[name] = f"{earlier.strip()} {change.text}, {why}.".strip()
            return {"characteristics": {name: {"reason": text} for name, text in found.items()}} if found else None

        return in_each(self.current, of_table)

    def _points(self, segment: str | None, fitted: Draft, spreads: Mapping[str, float]) -> dict[str, dict[int, int]]:
        before = {c.name: c for c in self.current.by_segment[segment].bare_card.characteristics}
        found = {}
        for c in fitted.bare_card.characteristics:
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

    def _as_patch(self, segment: str | None, part: Draft, points: Mapping[str, Mapping[int, int]]) -> Patch | None:
        entries, found = (self.given.segments[segment] if segment else self.given).characteristics, {}
        for name, by_row in points.items():
            card = part.bare_card
            new = {value_in(card.bins[name], row): card.units.printed(value) for row, value in by_row.items()}
            own, keys = entries.get(as_spelt(name, entries)), set(map(level_key, new))
            stale = [key for key in (own.points if own else ()) if level_key(key) not in keys]
            found[name] = {"points": dict.fromkeys(stale) | new}
        return {"characteristics": found} if found else None


def _mean(c: Characteristic, points: Any) -> float:
    return float(np.average(points, weights=[row.count for row in c.observed]))


def _wrong_way(draft: Draft) -> set[str]:
    return {c.name for c in draft.bare_card.characteristics if (c.coefficient or 0) < 0}
