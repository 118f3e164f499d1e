"""Findings about the order of levels."""

from collections.abc import Iterator

from scorecard.selection.trail import Selection
from scorecard.validation.findings.finding import Evidence, Finding
from scorecard.values.codes import text_codes
from scorecard.values.levels import level_key
from scorecard.values.wording import quoted_list


def without_order(selection: Selection) -> Iterator[Finding]:
    """Settings that the analyst would take to hold, and that do not."""
    for name, candidate in selection.candidates.items():
        own, bins, one = candidate.settings, candidate.table.bins, Evidence("columns", 1)
        asked = next((key for key in ("shape", "expect", "order") if getattr(own, key)), None)
        if asked and not bins.in_order:
            why, action = "its levels have no order", "List them from first to last under `order`."
            if candidate.fine.bins.ordered:
                why, action = "its groups are not runs of neighbours", "Regroup them, or change their `order`."
            message = f"The `{asked}` of {name} has no effect, because {why}: see `order`."
            yield Finding("medium", "no_order", message, action, one, name)
        named = set(map(level_key, text_codes(own.special or ())))
        if own.order and (unlisted := [code for code in bins.text_codes if level_key(code) not in named]):
            message = f"The order of {name} leaves out {quoted_list(unlisted)}, so each has a row outside it."
            action = "Check the spelling, or list them under its `special`."
            yield Finding("low", "outside_order", message, action, Evidence("levels", len(unlisted), 0), name)
