"""How well the score tells goods from bads: AUC, Gini and KS, their curves, and the spread of scores."""

from math import isnan

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.units import Units
from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, BarChart, Bars, Line, LineChart, round_step
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, TableBlock, Topic
from scorecard.reporting.formats import SCORE, THREE_PLACES
from scorecard.reporting.sections import groups
from scorecard.reporting.sections.common import named_samples, sternest_sample
from scorecard.reporting.tables import table_of
from scorecard.validation.discrimination import cumulative_shares
from scorecard.validation.samples import Sample
from scorecard.values.wording import in_words, sample_phrase

_CURVE_POINTS = 120
_MOST_BARS = 24


def section(build: Build) -> Section:
    return Section("Discrimination", [Topic("", "Discrimination", _discrimination(build)), *groups.topics(build)])


def _discrimination(build: Build) -> list[Block]:
    frame, units = table_of(build, "performance"), build.card.units
    columns = columns_of(
        "sample rows bads auc auc_std_error auc_low auc_high gini gini_low gini_high ks ks_score",
        strong="gini",
        off_page="auc_std_error",
    )
    opening = Paragraph(
        f"AUC is the chance that a good applicant {units.say('outscores', 'scores below')} a bad one, "
        "with ties counted half, and Gini is 2 × AUC − 1. "
        f"KS is the widest gap between the shares of bads and of goods at or {units.say('below', 'above')} a score. "
        f"All are measured on the final {'' if units.decimals else 'whole-number '}scores. "
        "Low and high bound a 95% interval, by DeLong’s method."
    )
    notes = [
        Note(f"T{sample_phrase(name)[1:]} has no {'goods' if s.by_score.bads.any() else 'bads'}: no AUC, Gini or KS.")
        for name, s in build.samples.items()
        if isnan(s.discrimination.auc)
    ]
    if build.config.data.has_sampling_weights:
        notes.append(Note("Rows and bads count real rows. Every other figure is weighted."))
    sample = sternest_sample(build)
    charts = [Charts([_roc(build), _ks(sample, units)]), Charts([_histogram(sample, units)])]
    return [opening, TableBlock(named_samples(frame), columns), *notes, *charts]


def _corners(sample: Sample) -> Integers:
    """Enough places in the count table to draw its curves, always with both ends and the widest gap."""
    occupied = np.flatnonzero(sample.by_score.count)
    spread = np.linspace(0, len(occupied) - 1, _CURVE_POINTS).round().astype(int)
    return np.union1d(occupied[spread], [sample.discrimination.ks_position])


def _roc(build: Build) -> LineChart:
    lines = []
    for name, sample in build.samples.items():
        if not isnan(auc := sample.discrimination.auc):
            goods, bads = (shares[_corners(sample)].tolist() for shares in cumulative_shares(sample.by_score))
            lines.append(Line(f"{in_words(name)}, AUC {THREE_PLACES(auc)}", [0, *goods], [0, *bads]))
    side = build.card.units.say("below", "above")
    x, y = Axis.of_shares(f"Goods at or {side} the score"), Axis.of_shares(f"Bads at or {side} the score")
    return LineChart("ROC curve", x, y, [*lines, Line("Chance", [0, 1], [0, 1], "guide")])


def _ks(sample: Sample, units: Units) -> LineChart:
    corners, widest = _corners(sample), sample.discrimination.ks_position
    goods, bads = cumulative_shares(sample.by_score)
    scores, at = units.printed(sample.scores[corners]).tolist(), units.printed(int(sample.scores[widest]))
    gap = f"KS {THREE_PLACES(sample.discrimination.ks)} at {SCORE(at)}"
    lines = [
        Line("Bads", scores, bads[corners].tolist()),
        Line("Goods", scores, goods[corners].tolist()),
        Line(gap, [at, at], [float(goods[widest]), float(bads[widest])], "guide"),
    ]
    x = Axis.covering("Score", min(scores), max(scores), SCORE)
    y = Axis.of_shares(f"Share at or {units.say('below', 'above')} the score")
    return LineChart(
        f"KS in {sample_phrase(sample.name)}",
        x,
        y,
        lines,
        legend="upper right" if units.rises_with_risk else "upper left",
    )


def _histogram(sample: Sample, units: Units) -> BarChart:
    lowest, highest = sample.scores[np.flatnonzero(sample.by_score.count)[[0, -1]]].tolist()
    step = int(round_step(max((highest - lowest) / _MOST_BARS, 1)))
    starts = np.arange(lowest // step * step, highest + 1, step)
    counts = sample.by_band(starts[1:])
    goods, bads = counts.goods / counts.goods.sum(), counts.bads / counts.bads.sum()
    order = np.argsort(units.printed(starts))
    return BarChart(
        f"Scores of goods and of bads in {sample_phrase(sample.name)}",
        f"Score, in bands of {SCORE(units.size(step))} {units.say('from', 'up to')} the figure shown",
        [SCORE(start) for start in units.printed(starts[order]).tolist()],
        Axis.of_shares("Share of goods, or of bads", max(goods.max(), bads.max())),
        [Bars("Goods", goods[order].tolist()), Bars("Bads", bads[order].tolist())],
    )
