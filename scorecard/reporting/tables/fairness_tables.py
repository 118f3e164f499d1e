"""Who is approved, why, and at which cut-offs. Each is empty without `fairness.groups`."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from scorecard.counts.table import ratio
from scorecard.data.applicants import SAMPLES
from scorecard.develop.record import Build
from scorecard.reporting.frames import stacked
from scorecard.validation.fairness.counts import approved_from, everyone_in, scores_of
from scorecard.values.levels import level_key


def fairness(build: Build) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, build.fairness.figures if build.fairness else ()))


def fairness_drivers(build: Build) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, build.drivers))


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


TABLES = (fairness, fairness_drivers, fairness_cutoffs)
