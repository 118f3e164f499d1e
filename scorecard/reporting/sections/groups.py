"""Discrimination in parts of the data: tenths of the score, periods and segments."""

from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.develop.record import Build
from scorecard.reporting.document import Note, Paragraph, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import P_VALUE, PERCENT, SCORE, THREE_PLACES, TWO_PLACES, WHOLE
from scorecard.reporting.sections.common import count_columns, named_samples, sternest_sample
from scorecard.reporting.tables import table_of

_OF_A_GROUP = [
    TableColumn("rows", "Rows", WHOLE),
    TableColumn("bads", "Bads", WHOLE),
    TableColumn("bad_rate", "Bad rate", PERCENT),
    TableColumn("mean_pd", "Mean PD", PERCENT),
    TableColumn("gini", "Gini", THREE_PLACES, strong=True),
    TableColumn("gini_low", "95% low", THREE_PLACES),
    TableColumn("gini_high", "95% high", THREE_PLACES),
]


def topics(build: Build) -> list[Topic]:
    return [
        _gains(build),
        *([_periods(build)] if build.periods else []),
        *([_segments(build)] if build.segments else []),
    ]


def _gains(build: Build) -> Topic:
    gains = table_of(build, "gains")
    frame = named_samples(gains)
    columns = [
        TableColumn("sample", "Sample"),
        TableColumn("score_from", "From score", SCORE),
        TableColumn("score_to", "To score", SCORE),
        *count_columns(build),
        TableColumn("bad_rate", "Bad rate", PERCENT),
        TableColumn("mean_pd", "Mean PD", PERCENT),
        TableColumn("cumulative_share", "Share so far", PERCENT),
        TableColumn("share_of_bads", "Bads so far", PERCENT),
        TableColumn("lift", "Lift", TWO_PLACES, strong=True),
    ]
    shown = frame[gains["sample"] == sternest_sample(build).name]
    others = "The workbook and tables/gains.csv also have the other samples." * (len(build.samples) > 1)
    note = Note(
        "Each sample is cut into its own tenths, with tied scores kept together. Lift is the share of all bads so far "
        "over the share of all applicants so far.",
        on_page=others,
    )
    return Topic("Gains and lift", "Gains", [TableBlock(frame, columns, grouped=True, abridged=shown), note])


def _periods(build: Build) -> Topic:
    columns = [
        TableColumn("period", "Period"),
        *_OF_A_GROUP,
        TableColumn("development_share", "In development", PERCENT),
    ]
    note = Note(
        "A period holds the rows of all samples. Its Gini flatters the card where many were in development. "
        f"One of under {EVIDENCE_ROWS} rows is not shown."
    )
    return Topic("Gini by period", "Gini by period", [TableBlock(table_of(build, "periods"), columns), note])


def _segments(build: Build) -> Topic:
    frame = named_samples(table_of(build, "segments"))
    columns = [
        TableColumn("segment", "Segment"),
        TableColumn("sample", "Sample"),
        *_OF_A_GROUP,
        TableColumn("jeffreys_p", "Jeffreys p", P_VALUE),
    ]
    opening = Paragraph(
        f"The segments are the values of {build.config.data.segment}, the largest first; small ones are pooled in "
        "(other). A small Jeffreys p says that the segment’s PD is too low."
    )
    return Topic("By segment", "Segments", [opening, TableBlock(frame, columns, grouped=True)])
