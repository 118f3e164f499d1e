"""Discrimination in parts of the data: cross-validation folds, tenths of the score, periods and segments."""

from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.develop.record import Build
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Note, Paragraph, TableBlock, Topic
from scorecard.reporting.formats import THREE_PLACES
from scorecard.reporting.sections.common import count_columns, named_samples, sternest_sample
from scorecard.reporting.tables import table_of

_OF_A_GROUP = columns_of(
    "rows bads bad_rate mean_pd gini gini_low gini_high", strong="gini", gini_low="95% low", gini_high="95% high"
)


def topics(build: Build) -> list[Topic]:
    return [
        *_folds(build),
        _gains(build),
        *([_periods(build)] if build.periods else []),
        *([_segments(build)] if build.segments else []),
    ]


def _gains(build: Build) -> Topic:
    gains = table_of(build, "gains")
    frame = named_samples(gains)
    columns = columns_of(
        "sample score_from score_to",
        *count_columns(build),
        "bad_rate mean_pd cumulative_share share_of_bads lift",
        strong="lift",
    )
    shown = frame[gains["sample"] == sternest_sample(build).name]
    others = "The workbook and tables/gains.csv also have the other samples." * (len(build.samples) > 1)
    note = Note(
        "Each sample is cut into its own tenths, with tied scores kept together. Lift is the share of all bads so far "
        "over the share of all applicants so far.",
        on_page=others,
    )
    return Topic("Gains and lift", "Gains", [TableBlock(frame, columns, grouped=True, abridged=shown), note])


def _periods(build: Build) -> Topic:
    columns = columns_of("period", *_OF_A_GROUP, "development_share", development_share="In development")
    note = Note(
        "A period holds the rows of all samples. Its Gini flatters the card where many were in development. "
        f"One of under {EVIDENCE_ROWS} rows is not shown."
    )
    return Topic("Gini by period", "Gini by period", [TableBlock(table_of(build, "periods"), columns), note])


def _segments(build: Build) -> Topic:
    frame = named_samples(table_of(build, "segments"))
    columns = columns_of("segment sample", *_OF_A_GROUP, "jeffreys_p")
    opening = Paragraph(
        f"The segments are the values of {build.config.data.segment}, the largest first; small ones are pooled in "
        "(other). A small Jeffreys p says that the segment’s PD is too low."
    )
    return Topic("By segment", "Segments", [opening, TableBlock(frame, columns, grouped=True)])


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
    chosen = columns_of("characteristic times_chosen share on_card", strong="share", share="Share of folds")
    blocks: list[Block] = [
        Paragraph(text, lead),
        TableBlock(table_of(build, "folds"), columns_of("fold gini characteristics", strong="gini"), style="narrow"),
        TableBlock(choices.assign(on_card=choices["on_card"].map({True: "yes", False: "no"})), chosen),
    ]
    return [Topic("Cross-validation", "Cross-validation", blocks)]
