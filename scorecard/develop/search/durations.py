"""The times between the dates of a file that were known when the lender decided."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from scorecard.config.patches import patched
from scorecard.config.root import Config
from scorecard.data.typed.nature import nature_of
from scorecard.data.typed.unusable import DATES
from scorecard.develop.search.ingredients import Ingredient, may_be_used
from scorecard.develop.search.leads import Lead
from scorecard.develop.search.proposals import Proposal, duration
from scorecard.develop.search.trials import Trials
from scorecard.develop.starter.roles import named_as_the_application
from scorecard.errors import ScorecardError
from scorecard.values.columns import NumberColumn

_MOST_DATES = 6
# A date that follows the application in more rows than this was not known then. Fewer are slips.
_MOST_LATER = 0.02
_DAYS_FOR_MONTHS, _DAYS_FOR_YEARS = 365, 18 * 365


def durations(trials: Trials, config: Config) -> dict[Lead, Proposal]:
    data = trials.description(config)
    names = [column.name for column in data.columns]
    dates = [column.name for column in data.columns if column.role == "unusable" and column.reason == DATES]
    no_values = NumberColumn(np.zeros(0))
    dates = [name for name in dates if may_be_used(nature_of(name, no_values, is_date=True))][:_MOST_DATES]
    if not (applied := data.column_with_role("date") or named_as_the_application(dates)):
        return {}  # Any of them might lie after the decision.

    def days(start: str, end: str) -> Ingredient | None:
        """As a build would work them out, and only if it would use them."""
        change = duration("days", start, end, names)
        try:
            return next(iter(trials.ingredients(patched(config, change.patch), only=change.name)), None)
        except ScorecardError:
            return None

    spans = {(name, applied): days(name, applied) for name in dates if name != applied}
    spans = {pair: span for pair, span in spans.items() if span and _share_below_zero(span) <= _MOST_LATER}
    spans |= {pair: days(*pair) for pair in combinations([start for start, _ in spans], 2)}
    found = {}
    for (start, end), span in spans.items():
        if span and not np.isnan(span.values).all():
            if _share_below_zero(span) > 0.5:
                start, end, span = end, start, replace(span, values=-span.values)
            shortest, usual = np.nanquantile(span.values, [0.05, 0.5])
            unit = "years" if shortest >= _DAYS_FOR_YEARS else "months" if usual >= _DAYS_FOR_MONTHS else "days"
            change = duration(unit, start, end, names)
            if span.is_age and config.binning.shape == "free":
                change = replace(change, patch={**change.patch, "characteristics": {change.name: {"shape": "auto"}}})
            found[Lead("duration", (span,))] = change
    return found


def _share_below_zero(span: Ingredient) -> float:
    return float((span.values < 0).sum() / max(np.isfinite(span.values).sum(), 1))
