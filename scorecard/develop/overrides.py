"""What each of the analyst's overrides costs, against the automatic choice."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan

from scorecard.develop.bench import Bench
from scorecard.develop.draft import Draft
from scorecard.errors import FitError


@dataclass(frozen=True)
class Override:
    characteristic: str
    gini_cost: Mapping[str, float]
    """By sample: the Gini of the card with this one choice automatic, less that of the card as chosen."""


def cost_overrides(bench: Bench, draft: Draft) -> list[Override]:
    """Both cards are fitted by the config's own method, on known outcomes."""
    config, selection = draft.config, draft.fit.selection
    changed = [c.name for c in selection.candidates.values() if c.settings.keep or not c.table.same_as(c.automatic)]
    if not changed:
        return []
    as_chosen = (bench.draft_of(selection, config) if draft.inference else draft).gini

    def cost(name: str) -> dict[str, float]:
        try:
            other = selection.without_override(name, config.selection)
            automatic = as_chosen if other is selection else bench.draft_of(other, config).gini
        except FitError:
            automatic = {}
        return {sample: automatic.get(sample, nan) - gini for sample, gini in as_chosen.items()}

    return [Override(name, cost(name)) for name in changed]
