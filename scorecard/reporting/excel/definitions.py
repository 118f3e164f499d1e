"""A hidden sheet with what `scorecard import` needs besides the printed table."""

from openpyxl import Workbook

from scorecard.card.inputs import DEFINITIONS_SHEET
from scorecard.develop.record import Build
from scorecard.reporting.excel.cells import write_cell
from scorecard.reporting.sections.points import with_labels
from scorecard.reporting.tables import published


def write_definitions(workbook: Workbook, build: Build) -> None:
    table, printed = published(build, "points"), with_labels(build)
    if table["inputs"].isna().all():
        return
    frame = table.filter(["characteristic", "segment", "inputs"]).assign(
        kind=table["kind"].where(table["kind"].isin(["base", "cell"])),
        values=table["values"].where(table["kind"] == "cell"),
        printed_name=printed["characteristic"],
        printed_bin=printed["bin"],
    )
    sheet = workbook.create_sheet(DEFINITIONS_SHEET)
    sheet.sheet_state = "hidden"
    for row, line in enumerate([list(frame.columns), *frame.to_numpy().tolist()], start=1):
        for column, text in enumerate(line, start=1):
            if isinstance(text, str):
                write_cell(sheet, row, column, text)
