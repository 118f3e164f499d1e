"""What each of the analyst's overrides costs, against the automatic choice."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import nan

from scorecard.card.scorecard import Scorecard
from scorecard.develop.bench import Bench
from scorecard.develop.draft import Draft
from scorecard.develop.hand_points import with_points
from scorecard.errors import FitError


@dataclass(frozen=True, kw_only=True)
class Override:
    characteristic: str
    reason: str | None
    gini_cost: Mapping[str, float]
    """By sample: the Gini of the card with this one choice automatic, less that of the card as chosen."""
    moved: bool = False
    """Whether `selection.fixed` put it on the card, or took it off."""


def cost_overrides(bench: Bench, draft: Draft) -> list[Override]:
    """Both cards are fitted by the config's own method, on known outcomes.

    A column that is off the card is listed whenever it has a reason, which has no other place in the report.
    """
    config, selection, card = draft.config, draft.selection, draft.bare_card
    automatic = bench.chosen_freely(selection) if selection.fixed else None
    moved = set() if automatic is None else automatic ^ selection.fixed
    by_hand = {c.name: c.by_hand for c in card.characteristics if c.by_hand}
    reasons = {name: own.reason for name, own in draft.engine.description.settings.items() if own.reason}
    changed = [
        name
        for name, c in selection.candidates.items()
        if c.settings.keep or name in moved or name in by_hand or not c.table.same_as(c.automatic)
    ]
    changed += [name for name in reasons if name not in card.bins and name not in changed]
    if not changed:
        return []

    def gini(other: Draft, without: str | None = None) -> dict[str, float]:
        # A table of another length shares its intercept in other parts, and points by hand must move with theirs.
        shift = round(_share(other.bare_card) - _share(card)) * (len(other.bare_card.bins) != len(card.bins))
        points = {n: {row: p + shift for row, p in own.items()} for n, own in by_hand.items() if n != without}
        return replace(other, bare_card=with_points(other.bare_card, points)).gini

    chosen = bench.draft_of(selection) if selection.with_rejects else draft
    as_chosen = gini(chosen)

    def cost(name: str) -> dict[str, float]:
        if name not in selection.candidates:
            return {}
        try:
            other = selection.without_override(name, config.selection, automatic)
            if other is selection:
                found = gini(chosen, name) if name in by_hand else as_chosen
            else:
                found = gini(bench.draft_of(other), name)
        except FitError:
            found = {}
        return {sample: found.get(sample, nan) - own for sample, own in as_chosen.items()}

    return [Override(characteristic=n, reason=reasons.get(n), gini_cost=cost(n), moved=n in moved) for n in changed]


def _share(card: Scorecard) -> float:
    scale = card.known_scale
    return (scale.offset + scale.factor * (card.intercept or 0)) / len(card.characteristics)
