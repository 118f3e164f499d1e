"""The definition of the outcome, and the evidence for it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scorecard.arrays import Integers
from scorecard.card.history import Definition
from scorecard.data.history.evidence import Study
from scorecard.data.history.study import CURE_MONTHS
from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, Line, LineChart
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import (
    Block,
    Charts,
    Document,
    Equation,
    Note,
    Paragraph,
    Section,
    TableBlock,
    TableColumn,
    Topic,
)
from scorecard.reporting.formats import PERCENT, WHOLE, percent
from scorecard.reporting.frames import Tables
from scorecard.reporting.history.tables import history_tables
from scorecard.values.wording import counted

_MOST_CURVES = 4


def history_document(name: str, study: Study, tables: Tables) -> Document:
    proposal: list[Block] = [*map(Paragraph, study.evidence), Equation(", ".join(settings_of(study.proposal)))]
    counts = [*_definition(study), tabulated(tables["outcomes"], *tables["outcomes"].columns)]
    doubts = [Paragraph(f"{what} {action}") for what, action, _ in study.doubts.values()]
    topics = [
        Topic("The proposal", "Outcome", proposal),
        Topic("Outcomes", "Outcome", counts),
        *([Topic("To check", "Outcome", doubts)] if doubts else []),
    ]
    sections = [Section("The definition", topics), Section("Evidence", list(_evidence(study, tables)))]
    return Document("Outcome analysis", name, "", sections)


def history_section(build: Build) -> Section | None:
    if (study := build.data.history) is None:
        return None
    agrees = f"The history suggests {', '.join(settings_of(study.proposal))}."
    opening = [*_definition(study), Paragraph(" ".join([agrees, *study.evidence]))]
    return Section(
        "Definition of the outcome", [Topic("", "Outcome", opening), *_evidence(study, history_tables(study))]
    )


def settings_of(definition: Definition) -> list[str]:
    keys = ("bad_from", "indeterminate_from", "window")
    return [f"{key}: {value}" for key in keys if (value := getattr(definition, key)) is not None]


def _definition(study: Study) -> list[Block]:
    own = study.definition
    start = f"the month in {own.opened}" if own.opened else "an account’s first month on file"
    order = f" From best to worst, the statuses are {', '.join(own.order)}." if own.order else ""
    return [
        Paragraph(own.sentence + order),
        Paragraph(
            f"{study.source} holds {study.extent}. Month 1 on book is {start}. An account whose month {own.window} "
            "lies after the last is too young, even if it is already bad. One that ends early keeps its worst status."
        ),
    ]


def _evidence(study: Study, tables: Tables) -> Iterator[Topic]:
    if len(tables["maturity"]):
        yield Topic("Vintage curves", "Vintages", _curves(study, tables["maturity"]))
    if len(tables["cures"]):
        note = f"An account cures if it is up to date within {CURE_MONTHS} months of first reaching the status."
        yield Topic("Cures", "Roll rates", [tabulated(tables["cures"], "status accounts cured cure_rate"), Note(note)])
    if study.monthly.any():
        yield Topic("Roll rates from month to month", "Roll rates", [_matrix(study, study.monthly, "Months")])
    if study.by_window.any():
        table, roll = _matrix(study, study.by_window, "Accounts"), study.roll_window
        note = f"From the worst status in the first {counted(roll, 'month')} on book to that in the next {roll}."
        yield Topic("Roll rates from window to window", "Roll rates", [table, Note(note)])


def _curves(study: Study, maturity: pd.DataFrame) -> list[Block]:
    names, lines = study.vintages.cohorts, []
    if not names:
        return []
    for part in np.array_split(np.arange(len(names)), min(_MOST_CURVES, len(names))):
        accounts, rate = study.vintages.curve(slice(part[0], part[-1] + 1))
        # Beyond this, a group's curve is that of a few of its accounts.
        rate = rate[accounts >= accounts[0] / 2]
        name = " to ".join(dict.fromkeys([names[part[0]], names[part[-1]]]))
        lines.append(Line(f"Opened {name}", list(range(1, len(rate) + 1)), rate.tolist()))
    window, highest = study.definition.window or 0, max(max(line.y) for line in lines)
    x = Axis.covering("Months on book", 0, max(window, *(len(line.x) for line in lines)), WHOLE)
    y = Axis.covering("Ever bad", 0, highest, percent(1), least_step=0.001)
    lines.append(Line("The window", [window, window], [0, y.high], "guide"))
    title = f"Accounts ever at status {study.definition.bad_from} or worse"
    months = maturity["months_on_book"]
    shown = maturity[(months % (3 if len(months) <= 36 else 6) == 0) | (months == window) | (len(months) <= 12)]
    return [
        Charts([LineChart(title, x, y, lines, "beside")]),
        tabulated(maturity, "months_on_book accounts ever_bad_rate", abridged=shown),
        Note(
            "These are all the accounts of the history. Each month’s new bads are measured among those that are old "
            "enough. tables/vintages.csv has the curve of each opening month."
        ),
    ]


def _matrix(study: Study, moves: Integers, unit: str) -> TableBlock:
    names, totals = study.bands.names, moves.sum(axis=1)
    ends = np.flatnonzero(totals + moves.sum(axis=0))
    shares = {f"to_{end}": moves[:, end] / np.maximum(totals, 1) for end in ends}
    frame = pd.DataFrame({"from": names, "count": totals, **shares})[totals > 0]
    columns = [TableColumn(f"to_{end}", f"To {names[end]}", PERCENT) for end in ends]
    return tabulated(frame, "from count", *columns, count=unit)
