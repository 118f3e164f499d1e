"""How well the score tells goods from bads: in each sample, and by fold, tenth, period and segment."""

from math import isnan

import numpy as np

from scorecard.arrays import Integers
from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.card.units import Units
from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, BarChart, Line, LineChart, round_step
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, TableColumn, Topic
from scorecard.reporting.formats import SCORE, THREE_PLACES
from scorecard.reporting.sections.common import count_columns, sternest_sample
from scorecard.reporting.tables import table_of
from scorecard.validation.discrimination import cumulative_shares
from scorecard.validation.samples import Sample
from scorecard.values.wording import in_words, sample_phrase

_CURVE_POINTS = 120
_MOST_BARS = 24
_OF_A_GROUP = (
    "rows bads bad_rate mean_pd",
    TableColumn("gini", "Gini", THREE_PLACES, strong=True),
    TableColumn("gini_low", "95% low", THREE_PLACES),
    TableColumn("gini_high", "95% high", THREE_PLACES),
)


def section(build: Build) -> Section:
    topics = [
        Topic("", "Discrimination", _discrimination(build)),
        *_folds(build),
        _gains(build),
        *([_periods(build)] if build.periods else []),
        *([_segments(build)] if build.segments else []),
    ]
    return Section("Discrimination", topics)


def _discrimination(build: Build) -> list[Block]:
    units, keys = build.card.units, "sample rows bads auc auc_std_error auc_low auc_high gini gini_low gini_high ks"
    table = tabulated(table_of(build, "performance"), keys, "ks_score", strong="gini", off_page="auc_std_error")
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
    return [opening, table, *notes, *charts]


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
    title = f"KS in {sample_phrase(sample.name)}"
    return LineChart(title, x, y, lines, legend="upper right" if units.rises_with_risk else "upper left")


def _histogram(sample: Sample, units: Units) -> BarChart:
    lowest, highest = sample.scores[np.flatnonzero(sample.by_score.count)[[0, -1]]].tolist()
    step = int(round_step(highest - lowest, _MOST_BARS))
    starts = np.arange(lowest // step * step, highest + 1, step)
    counts = sample.by_band(starts[1:])
    goods, bads = counts.goods / counts.goods.sum(), counts.bads / counts.bads.sum()
    order = np.argsort(units.printed(starts))
    return BarChart.of_shares(
        f"Scores of goods and of bads in {sample_phrase(sample.name)}",
        f"Score, in bands of {SCORE(units.size(step))} {units.say('from', 'up to')} the figure shown",
        [SCORE(start) for start in units.printed(starts[order]).tolist()],
        "Share of goods, or of bads",
        {"Goods": goods[order].tolist(), "Bads": bads[order].tolist()},
    )


def _gains(build: Build) -> Topic:
    gains = table_of(build, "gains")
    counts, figures = count_columns(build), "bad_rate mean_pd cumulative_share share_of_bads lift"
    shown = gains[gains["sample"] == sternest_sample(build).name]
    table = tabulated(
        gains, "sample score_from score_to", *counts, figures, strong="lift", grouped=True, abridged=shown
    )
    others = "The workbook and tables/gains.csv also have the other samples." * (len(build.samples) > 1)
    note = Note(
        "Each sample is cut into its own tenths, with tied scores kept together. Lift is the share of all bads so far "
        "over the share of all applicants so far.",
        on_page=others,
    )
    return Topic("Gains and lift", "Gains", [table, note])


def _periods(build: Build) -> Topic:
    frame = table_of(build, "periods")
    table = tabulated(frame, "period", *_OF_A_GROUP, "development_share", development_share="In development")
    note = Note(
        "A period holds the rows of all samples. Its Gini flatters the card where many were in development. "
        f"One of under {EVIDENCE_ROWS} rows is not shown."
    )
    return Topic("Gini by period", "Gini by period", [table, note])


def _segments(build: Build) -> Topic:
    table = tabulated(table_of(build, "segments"), "segment sample", *_OF_A_GROUP, "jeffreys_p", grouped=True)
    opening = Paragraph(
        f"The segments are the values of {build.config.data.segment}, the largest first; small ones are pooled in "
        "(other). A small Jeffreys p says that the segment’s PD is too low."
    )
    return Topic("By segment", "Segments", [opening, table])


def _folds(build: Build) -> list[Topic]:
    if not (folds := build.folds):
        return []
    text = (
        f"Binning, selection and the fit were repeated {len(folds.ginis)} times, each without one fold of the "
        "development rows, and the card was measured on that fold. Manual bins were not chosen again, so any gain "
        "from tuning them by eye is still in these figures."
    )
    text += " Reject inference was not repeated." * bool(build.inference)
    text += " A fold that gave no card counts as a Gini of 0." * (not all(folds.characteristics))
    lead = f"Gini {THREE_PLACES(folds.mean)}, with a standard deviation of {THREE_PLACES(folds.spread)} over the folds."
    choices = table_of(build, "fold_choices")
    choices["on_card"] = choices["on_card"].map({True: "yes", False: "no"})
    blocks: list[Block] = [
        Paragraph(text, lead),
        tabulated(table_of(build, "folds"), "fold gini characteristics", strong="gini", style="narrow"),
        tabulated(choices, "characteristic times_chosen share on_card", strong="share", share="Share of folds"),
    ]
    return [Topic("Cross-validation", "Cross-validation", blocks)]
