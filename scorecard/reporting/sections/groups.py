"""Discrimination in parts of the data: tenths of the score, periods and segments."""

from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.develop.record import Build
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Note, Paragraph, TableBlock, Topic
from scorecard.reporting.sections.common import count_columns, named_samples, sternest_sample
from scorecard.reporting.tables import table_of

_OF_A_GROUP = columns_of(
    "rows bads bad_rate mean_pd gini gini_low gini_high", strong="gini", gini_low="95% low", gini_high="95% high"
)


def topics(build: Build) -> list[Topic]:
    return [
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
