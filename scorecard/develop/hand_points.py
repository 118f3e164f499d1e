"""Points that the analyst sets, laid over those of the fit. Nothing is fitted again, so no other row moves."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from scorecard.binning.manual import points_by_row
from scorecard.card.characteristic import Characteristic
from scorecard.card.scorecard import Scorecard
from scorecard.data.typed.ages import ELDERLY
from scorecard.errors import ConfigError
from scorecard.selection.trail import Selection

HandPoints = Literal["all", "where_they_fit", "none"]
"""A card that serves only as a comparison has bins of its own, which the analyst's points need not fit."""


def with_hand_points(card: Scorecard, selection: Selection, which: HandPoints) -> Scorecard:
    chosen: dict[str, dict[int, int]] = {}
    for c in card.characteristics if which != "none" else ():
        candidate = selection.candidates[c.name]
        with suppress(*[ConfigError] * (which != "all")):
            if printed := points_by_row(c.name, c.bins, candidate.table.joins, candidate.settings.points):
                own = {row: card.units.held(points) for row, points in printed.items()}
                age = candidate.nature.age if candidate.settings.age_rule else None
                if age and (gap := age.shortfall(c.bins, _with_points(c, own).points.astype(float))):
                    raise ConfigError(
                        f"characteristics.{c.name}.points would let an applicant aged {ELDERLY} or over earn "
                        f"{card.units.shortfall(gap)} than a younger one, which age_rule: true forbids."
                    )
                chosen[c.name] = own
    return with_points(card, chosen)


def with_points(card: Scorecard, chosen: Mapping[str, Mapping[int, int]]) -> Scorecard:
    """With just these rows set by hand, and every other as it was fitted."""
    if not chosen and not any(c.by_hand for c in card.characteristics):
        return card
    return replace(card, characteristics=tuple(_with_points(c, chosen.get(c.name, {})) for c in card.characteristics))


def _with_points(c: Characteristic, own: Mapping[int, int]) -> Characteristic:
    rows = (
        replace(row, points=own.get(n, fitted), observed=replace(seen, fitted_points=fitted if n in own else None))
        for n, (row, seen, fitted) in enumerate(zip(c.rows, c.observed, c.fitted_points.tolist(), strict=True))
    )
    return replace(c, rows=tuple(rows))
