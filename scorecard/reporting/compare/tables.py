"""The tables of a comparison."""

from math import nan

import numpy as np
import pandas as pd

from scorecard.card.units import Units
from scorecard.reporting.charts import round_step
from scorecard.reporting.compare.points import characteristic_changes, points_side_by_side
from scorecard.reporting.frames import frame_of, power_figures
from scorecard.validation.comparison import Comparison, Contender, Pairs, Ranking
from scorecard.validation.fairness.sides import GroupChange

APPROVAL_RATES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
FIFTHS = ("best", "second", "third", "fourth", "worst")
_GROUP_CHANGES = (
    "attribute group reference rows approval_rate_a approval_rate_b air_a air_b change change_low change_high"
)


def compare_tables(run: Comparison, approval_rate: float, groups: list[GroupChange]) -> dict[str, pd.DataFrame]:
    """A table is empty if it needs outcomes, or two cards, that the run does not have."""
    a, b, nothing = run.a.card, run.b.card, pd.DataFrame()
    migration = pd.DataFrame(run.everyone.migration(len(FIFTHS)), columns=[f"b_{fifth}" for fifth in FIFTHS])
    migration.insert(0, "fifth_a", FIFTHS)
    by_group = pd.DataFrame([side for one in groups for side in (one.a, one.b)])
    return {
        "scores": pd.DataFrame([_scores("A", run.a, run.everyone.a), _scores("B", run.b, run.everyone.b)]),
        "performance": _performance(run, run.known) if run.known else nothing,
        "paired_test": _paired_test(run.known) if run.known else nothing,
        "swap_sets": pd.DataFrame(_swap_set(run, rate) for rate in sorted({*APPROVAL_RATES, approval_rate})),
        "migration": migration,
        "score_shift": _score_shift(run.everyone, a.units, b.units)
        if a and b and a.units.rises_with_risk == b.units.rises_with_risk
        else nothing,
        "characteristics": characteristic_changes(a, b) if a and b else nothing,
        "points_changes": points_side_by_side(a, b) if a and b else nothing,
        "fairness": by_group.rename(columns={"sample": "side"}).drop(columns="inferred_share", errors="ignore"),
        "fairness_changes": frame_of(map(_group_change, groups), _GROUP_CHANGES),
    }


def _scores(letter: str, side: Contender, ranking: Ranking) -> dict[str, object]:
    scores, share = side.printed(ranking.scores), ranking.counts.share
    mean = share @ scores
    low, median, high = np.quantile(scores, [0.05, 0.5, 0.95], weights=share, method="inverted_cdf")
    return {
        "side": letter,
        "name": side.name,
        "card_hash": side.card.hash if side.card else "",
        "higher_is": "better" if side.printed(1) > 0 else "worse",
        "rows": ranking.counts.rows.sum(),
        "blank_rows": side.blanks,
        "mean": mean,
        "std_dev": np.sqrt(share @ (scores - mean) ** 2),
        "p5": low,
        "median": median,
        "p95": high,
        "mean_pd": _mean_pd(side, ranking),
    }


def _performance(run: Comparison, known: Pairs) -> pd.DataFrame:
    rows = [
        {"side": letter, "name": side.name, "mean_pd": _mean_pd(side, own), **power_figures(own.counts, own.power)}
        for letter, side, own in (("A", run.a, known.a), ("B", run.b, known.b))
    ]
    columns = "side name rows bads auc gini ks auc_std_error auc_low auc_high gini_low gini_high bad_rate mean_pd"
    return frame_of(rows, columns)


def _mean_pd(side: Contender, ranking: Ranking) -> float:
    return float(ranking.counts.share @ side.card.pd(ranking.scores)) if side.card else nan


def _paired_test(known: Pairs) -> pd.DataFrame:
    test = known.test
    in_auc = (test.difference, *test.interval)
    in_gini = [2 * figure for figure in in_auc]
    row = (known.a.power.auc, known.b.power.auc, *in_auc, *in_gini, test.std_error, test.z, test.p_value)
    columns = "auc_a auc_b auc_difference auc_low auc_high gini_difference gini_low gini_high std_error z p_value"
    return frame_of([row], columns)


def _swap_set(run: Comparison, rate: float) -> dict[str, float]:
    pairs = run.known or run.everyone
    cutoffs = {"cutoff_a": run.a.printed(pairs.a.cutoff(rate)), "cutoff_b": run.b.printed(pairs.b.cutoff(rate))}
    swap = {
        key: nan if key.startswith("bad") and not run.known else value for key, value in vars(pairs.swap(rate)).items()
    }
    return {"approval_rate": rate, **cutoffs, **swap}


def _score_shift(pairs: Pairs, a: Units, b: Units) -> pd.DataFrame:
    """B's score less A's, in bands of a round width. Both ends of a band are included."""
    finer = Units(max(a.decimals, b.decimals))
    shifts = b.printed(pairs.b.scores[pairs.b.of_pair]) - a.printed(pairs.a.scores[pairs.a.of_pair])
    shifts = shifts.round(finer.decimals)
    width = int(round_step(np.ptp(shifts), 20))
    bands = (shifts // width).astype(int)
    starts = np.arange(bands.min(), bands.max() + 1) * width
    counts = pairs.counts.merged(bands - bands.min(), len(starts))
    limits = {"shift_from": starts, "shift_to": finer.printed((starts + width) * finer.per_point - 1)}
    return pd.DataFrame({**limits, "rows": counts.rows, "share": counts.share})


def _group_change(one: GroupChange) -> tuple[object, ...]:
    a, b, changes = one.a, one.b, (one.change, one.change - one.margin, one.change + one.margin)
    return a.attribute, a.group, a.reference, a.rows, a.approval_rate, b.approval_rate, a.air, b.air, *changes
