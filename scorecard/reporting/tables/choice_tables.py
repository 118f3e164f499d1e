"""The analyst's overrides, the penalties, the folds and reject inference, as tables."""

from collections.abc import Iterator
from math import nan

import pandas as pd

from scorecard.binning.columns import Candidate
from scorecard.binning.woe import BinTable
from scorecard.data.applicants import SAMPLES
from scorecard.develop.record import Build
from scorecard.reporting import frames
from scorecard.reporting.compare.points import points_side_by_side
from scorecard.values.wording import counted, listed


def overrides(build: Build) -> pd.DataFrame:
    """A cost is the automatic figure less the chosen one, so a negative cost is a gain."""
    rows, on_card = [], {c.name: c for c in build.card.characteristics}
    for override in build.overrides:
        name, choices, own = override.characteristic, list[str](), (nan,) * 4
        if candidate := build.trail.candidates.get(name):
            chosen, automatic, choices = candidate.table, candidate.automatic, list(_choices(candidate))
            own = (chosen.iv, automatic.iv, automatic.iv - chosen.iv, _own_gini(automatic) - _own_gini(chosen))
        if (c := on_card.get(name)) and c.by_hand:
            choices.append(f"the points of {counted(len(c.by_hand), 'row')} set by hand")
        if override.moved:
            choices.insert(0, "put on the card" if c else "taken off the card")
        what = (name, listed(choices) or "left off the card", override.reason, name in on_card)
        rows.append((*what, *own, *(override.gini_cost.get(sample) for sample in SAMPLES)))
    costs = " ".join(f"gini_cost_{sample}" for sample in SAMPLES)
    columns = f"characteristic override reason on_card iv automatic_iv iv_cost own_gini_cost {costs}"
    return frames.frame_of(rows, columns, floats=costs)


def _own_gini(table: BinTable) -> float:
    return 2 * table.by_woe().auc - 1


def _choices(candidate: Candidate) -> Iterator[str]:
    own, table = candidate.settings, candidate.table
    if table.bins != candidate.automatic.bins:
        if table.manual:
            yield f"{counted(table.bins.ordinary, 'bin')} set by hand (automatic: {candidate.automatic.bins.ordinary})"
        limits = own.model_dump(include={"shape", "max_bins", "min_share", "min_bads", "min_gap"}, exclude_none=True)
        yield from (f"{key} {value}" for key, value in limits.items() if not table.manual)
        yield from ["the US age rule"] * bool(own.age_rule and not table.manual)
    slots = table.bins.slots
    yield from (f"{slots[row].label} joined to {slots[host].label}" for row, host in table.joins.items())
    yield from ["neutral blanks"] * table.neutral_blanks + ["kept by request"] * own.keep


def penalty_path(build: Build) -> pd.DataFrame:
    return frames.stacked(
        pd.DataFrame(
            {
                "setting": path.setting,
                "strength": path.strengths,
                "chosen": [strength == path.chosen for strength in path.strengths],
                "held_out_log_likelihood": path.held_out or nan,
                **{f"coefficient_{name}": along for name, along in path.coefficients.items()},
            }
        )
        for path in build.fitted.paths
        if path.strengths
    )


def folds(build: Build) -> pd.DataFrame:
    found = zip(build.folds.ginis, build.folds.characteristics, strict=True) if build.folds else ()
    rows = [(number, gini, len(names)) for number, (gini, names) in enumerate(found, 1)]
    return frames.frame_of(rows, "fold gini characteristics")


def fold_choices(build: Build) -> pd.DataFrame:
    rows = []
    if build.folds:
        times = build.folds.times_chosen
        names = sorted({*times, *build.card.bins}, key=lambda name: (-times[name], name))
        rows = [(name, times[name], times[name] / len(build.folds.ginis), name in build.card.bins) for name in names]
    return frames.frame_of(rows, "characteristic times_chosen share on_card")


def reject_performance(build: Build) -> pd.DataFrame:
    """On known outcomes only."""
    cards = {"before": build.inference.samples_before, "after": build.samples} if build.inference else {}
    return frames.stacked_by("card", ((card, frames.performance_frame(own.values())) for card, own in cards.items()))


def reject_points(build: Build) -> pd.DataFrame:
    """Side A is the card before reject inference, and B the card after."""
    return points_side_by_side(build.inference.before, build.card) if build.inference else pd.DataFrame()
