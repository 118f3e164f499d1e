"""Who is approved, as the plain data of `static/types.d.ts`."""

from collections.abc import Iterator

from scorecard.arrays import Flags
from scorecard.counts.table import ratio
from scorecard.data.applicants import SAMPLES
from scorecard.develop.draft import Draft
from scorecard.editor.bin_views import View, figure, figures
from scorecard.validation.fairness.counts import approved_from
from scorecard.validation.fairness.figures import GroupFigures
from scorecard.values.levels import level_key


def ratios_view(draft: Draft, start: Draft, held_back: bool) -> View | None:
    if not draft.fairness:
        return None
    began = start.fairness.figures if start.fairness else ()
    rates = {(one.attribute, one.group, one.sample): one.approval_rate for one in began}

    def then(one: GroupFigures) -> float | None:
        """Against today's reference, which an edit can change where none is named."""
        own, theirs = (rates.get((one.attribute, name, one.sample)) for name in (one.group, one.reference))
        return own / theirs if own is not None and theirs else None

    groups = [
        names | {"air": {one.sample: {"now": figure(one.air), "start": then(one)} for one in rows}}
        for names, rows in _compared(draft, held_back)
    ]
    return {
        "cutoff": draft.bare_card.units.printed(draft.fairness.baseline.cutoff),
        "min_air": draft.config.fairness.min_air,
        "groups": groups,
    }


def ratio_curves(draft: Draft, shown: Flags, held_back: bool) -> list[View]:
    def curve(one: GroupFigures) -> View:
        assert draft.fairness
        groups = draft.fairness.tally[one.attribute][SAMPLES.index(one.sample)]
        own, theirs = (approved_from(groups[level_key(name)].by_score)[shown] for name in (one.group, one.reference))
        return {"approval_rate": figures(own.round(4)), "air": figures(ratio(own, theirs).round(4))}

    return [names | {"curves": {one.sample: curve(one) for one in rows}} for names, rows in _compared(draft, held_back)]


def _compared(draft: Draft, held_back: bool) -> Iterator[tuple[View, list[GroupFigures]]]:
    """Each group of development but the references, with the samples in which it and its reference may be shown."""
    every = draft.fairness.figures if draft.fairness else ()
    with_reference = {(one.attribute, one.sample) for one in every if one.is_reference}
    found: dict[tuple[str, str], list[GroupFigures]] = {}
    for one in every:
        if not one.is_reference and (one.attribute, one.sample) in with_reference:
            if one.sample == "development":
                found[one.attribute, one.group] = [one]
            elif held_back:
                found.get((one.attribute, one.group), []).append(one)
    for (attribute, group), rows in found.items():
        yield {"attribute": attribute, "group": group, "reference": rows[0].reference}, rows
