"""The data: from rows read to rows modelled, the outcome's values, each column, and the bad rate over time."""

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, BarChart, Bars
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, TableBlock, Topic
from scorecard.reporting.tables import table_of
from scorecard.values.wording import counted, in_words

SHEET = "Data"
_MOST_COLUMNS_PRINTED = 60


def section(build: Build) -> Section:
    topics = [
        Topic("", SHEET, _waterfall(build)),
        Topic("The outcome", SHEET, _outcome(build)),
        *([Topic("Bad rate by period", SHEET, _periods(build))] if build.periods else []),
        Topic("How each column was read", "Columns", _columns(build)),
    ]
    return Section("Data and samples", topics)


def _waterfall(build: Build) -> list[Block]:
    data, split = build.data, build.config.samples
    if split.column:
        how = [f"The column {split.column} assigns each row to a sample."]
    else:
        by = f"the id, {build.card.source.id}" if build.card.source.id else "the row’s position"
        how = [
            f"Rows from {data.out_of_time_from} on are out of time." if data.out_of_time_from else "",
            f"A hash of {by} (seed {split.seed}) puts about {split.test:.0%} of "
            f"{'the rest' if data.out_of_time_from else 'the rows'} in the test sample."
            if split.test
            else "There is no test sample.",
        ]
    columns = columns_of("step rows bads bad_rate", strong="rows", bad_rate="Bads / rows")
    text = " ".join(filter(None, ["A row that is left out is counted under the first reason that applies.", *how]))
    repeats = [Paragraph(data.repeats.account)] if data.repeats else []
    return [Paragraph(text), TableBlock(table_of(build, "waterfall"), columns), *repeats]


def _outcome(build: Build) -> list[Block]:
    frame = table_of(build, "outcomes")
    columns = columns_of("value meaning rows", value=f"Value of {build.card.source.target}", rows="Rows read")
    return [TableBlock(frame.assign(meaning=frame["meaning"].map(in_words)), columns)]


def _periods(build: Build) -> list[Block]:
    frame = table_of(build, "periods")
    rates = Bars("Bad rate", frame["bad_rate"].tolist())
    axis = Axis.of_shares("Bad rate", frame["bad_rate"].max())
    return [
        Charts([BarChart(f"Bad rate by {build.card.source.date}", "Period", frame["period"].tolist(), axis, [rates])]),
        Note(
            "A bad rate that falls away in the latest periods may mean that those loans are too young to go bad. "
            "The figures are under Gini by period."
        ),
    ]


def _columns(build: Build) -> list[Block]:
    frame = table_of(build, "columns")
    frame["role"] = frame["role"].map(in_words)
    columns = columns_of("column role type read_as blank_share missing_tokens", blank_share="Blank")
    if len(frame) <= _MOST_COLUMNS_PRINTED:
        return [TableBlock(frame, columns)]
    on_card = frame["column"].isin([characteristic.name for characteristic in build.card.characteristics])
    used = frame[~frame["role"].isin(["Excluded", "Unusable"])]
    shown = used if len(used) <= _MOST_COLUMNS_PRINTED else frame[on_card]
    rest = counted(len(frame) - len(shown), "column")
    note = Note(
        on_page=f"The workbook and tables/columns.csv also list the other {rest}, none of which is on the card."
    )
    return [TableBlock(frame, columns, abridged=pd.DataFrame(shown)), note]
