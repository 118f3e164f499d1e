"""The data: from rows read to rows modelled, the outcome's values, each column, and the bad rate over time."""

from scorecard.develop.record import Build
from scorecard.reporting.charts import BarChart
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, Topic
from scorecard.reporting.tables import table_of
from scorecard.values.wording import counted

SHEET = "Data"
_MOST_COLUMNS_PRINTED = 60


def section(build: Build) -> Section:
    outcomes, target = table_of(build, "outcomes"), f"Value of {build.card.source.target}"
    topics = [
        Topic("", SHEET, _waterfall(build)),
        Topic("The outcome", SHEET, [tabulated(outcomes, "value meaning rows", value=target, rows="Rows read")]),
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
    table = tabulated(table_of(build, "waterfall"), "step rows bads bad_rate", strong="rows", bad_rate="Bads / rows")
    text = " ".join(filter(None, ["A row that is left out is counted under the first reason that applies.", *how]))
    repeats = [Paragraph(data.repeats.account)] if data.repeats else []
    return [Paragraph(text), table, *repeats]


def _periods(build: Build) -> list[Block]:
    frame, title = table_of(build, "periods"), f"Bad rate by {build.card.source.date}"
    return [
        Charts([BarChart.of_shares(title, "Period", frame["period"], "Bad rate", {"Bad rate": frame["bad_rate"]})]),
        Note(
            "A bad rate that falls away in the latest periods may mean that those loans are too young to go bad. "
            "The figures are under Gini by period."
        ),
    ]


def _columns(build: Build) -> list[Block]:
    frame = table_of(build, "columns")
    keys = "column role type read_as blank_share missing_tokens"
    if len(frame) <= _MOST_COLUMNS_PRINTED:
        return [tabulated(frame, keys, blank_share="Blank")]
    on_card = frame["column"].isin([*build.card.readings, *build.card.by_plain_name])
    used = frame[~frame["role"].isin(["excluded", "unusable"])]
    shown = used if len(used) <= _MOST_COLUMNS_PRINTED else frame[on_card]
    rest = counted(len(frame) - len(shown), "column")
    note = Note(
        on_page=f"The workbook and tables/columns.csv also list the other {rest}, none of which is on the card."
    )
    return [tabulated(frame, keys, abridged=shown, blank_share="Blank"), note]
