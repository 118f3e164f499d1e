"""What each cut-off would do, to everyone and to each group, as tables."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from scorecard.counts.table import Counts, ratio
from scorecard.data.applicants import SAMPLES
from scorecard.develop.record import Build
from scorecard.reporting.frames import frame_of, stacked, stacked_by
from scorecard.validation.cutoffs import Cutoffs, break_even
from scorecard.validation.fairness.counts import approved_from, everyone_in, scores_of
from scorecard.validation.samples import Sample
from scorecard.values.levels import level_key

_FIGURES = "approval_rate bad_rate goods_approved bads_approved goods_refused bads_refused precision recall f1"


def cutoffs(build: Build) -> pd.DataFrame:
    """From the riskiest score that occurs to the safest."""
    occupied = np.flatnonzero(sum(sample.by_score.count for sample in build.applied.values()))
    places = np.arange(occupied[0], occupied[-1] + 1)
    listed = places[build.card.units.worth_listing(places + build.card.score_min)]
    return stacked(_frame(build, name, Cutoffs.of).iloc[listed] for name in build.applied)


def cutoff_choices(build: Build) -> pd.DataFrame:
    """Cut-offs that were fixed without the held-back rows, tried on every sample. The one to judge by comes first."""
    rules = {**_rules(build), "approve_all": build.card.score_min}
    tried = (
        (rule, _frame(build, name, partial(_at, score=rules[rule]))[1:]) for rule in rules for name in build.applied
    )
    return stacked_by("rule", tried)


def swap_set(build: Build) -> pd.DataFrame:
    """Today's accepts and rejects, by what the card would do with them."""
    rows = []
    for rule, score in _rules(build).items() if build.inference else ():
        for name, everyone in build.applied.items():
            approved, accepts, whole = everyone.scores >= score, build.samples[name].by_score, everyone.by_score
            rejects = Counts(np.maximum(whole.cells - accepts.cells, 0))
            for called, counts, outcomes in (
                ("still_approved", accepts[approved], "known"),
                ("swapped_out", accepts[~approved], "known"),
                ("swapped_in", rejects[approved], "inferred"),
                ("still_refused", rejects[~approved], "inferred"),
            ):
                count, bads = counts.count.sum(), counts.bads.sum()
                figures = count, count / whole.count.sum(), bads, float(ratio(bads, count))
                rows.append((rule, name, score, called, *figures, outcomes))
    return frame_of(rows, "rule sample cutoff set count share bads bad_rate outcomes")


def _rules(build: Build) -> dict[str, int]:
    stakes, development = build.config.cutoff, build.applied["development"]
    table = Cutoffs.of(development)
    rules = {
        "chosen": build.config.held_cutoff,
        "most_profitable": table.most_profitable(stakes),
        "break_even": break_even(development, stakes),
    }
    scores = {rule: score for rule, score in rules.items() if score is not None}
    scores = scores or {"ks": int(development.scores[development.discrimination.ks_position]) + 1}
    return scores | ({"as_today": table.nearest_to(1 - build.inference.reject_rate)} if build.inference else {})


def _at(sample: Sample, score: int) -> Cutoffs:
    """The lowest score, which approves everyone, and then this one, which may lie outside the card's range."""
    scores = np.array([sample.scores[0], score])
    approved, counts = sample.scores >= scores[:, None], sample.by_score
    return Cutoffs(scores, *(side @ weight for side in (approved, ~approved) for weight in (counts.goods, counts.bads)))


def _frame(build: Build, sample: str, table_of: Callable[[Sample], Cutoffs]) -> pd.DataFrame:
    table = table_of(build.applied[sample])
    figures = {key: getattr(table, key) for key in _FIGURES.split()} | {"profit": table.profit(build.config.cutoff)}
    if build.inference:
        known = table_of(build.samples[sample])
        share = ratio(known.goods_approved + known.bads_approved, table.goods_approved + table.bads_approved)
        figures |= {"inferred_share": 1 - share, "known_bad_rate": known.bad_rate}
    return pd.DataFrame({"sample": sample, "cutoff": table.scores, **figures})


def fairness_cutoffs(build: Build) -> pd.DataFrame:
    """Each group's ratio at each score, for as long as anyone in the reference is approved."""
    if not build.fairness:
        return pd.DataFrame()
    frames = []
    for row in build.fairness.figures:
        if row.is_reference or np.isnan(row.smd):
            continue
        groups = build.fairness.tally[row.attribute][SAMPLES.index(row.sample)]
        own, theirs = (approved_from(groups[level_key(name)].by_score) for name in (row.group, row.reference))
        figures = {"cutoff": scores_of(build.card), "approval_rate": own, "reference_approval_rate": theirs}
        overall = approved_from(everyone_in(groups))
        where = {"attribute": row.attribute, "group": row.group, "sample": row.sample}
        frame = pd.DataFrame({**where, **figures, "air": ratio(own, theirs), "overall_approval_rate": overall})
        frame = frame[(theirs > 0) & (np.append(overall[1:], 0) < 1)]
        frames.append(frame[build.card.units.worth_listing(frame["cutoff"].to_numpy())])
    return stacked(frames)
