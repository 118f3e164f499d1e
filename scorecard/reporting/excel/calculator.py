"""The Calculator sheet: score one typed-in applicant from the printed points table."""

from dataclasses import replace
from typing import Any

import pandas as pd
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from scorecard.card.content import BASE_POINTS, EVERYONE
from scorecard.card.reasons import ReasonOrder
from scorecard.card.scorecard import Scorecard
from scorecard.reporting.colours import GREY
from scorecard.reporting.document import Document, Figure, Figures, Note, Paragraph, TableColumn
from scorecard.reporting.excel.cells import BODY, HEADING, ROW, Content, Live, Look
from scorecard.reporting.excel.example import example
from scorecard.reporting.excel.layout import text_height
from scorecard.reporting.excel.placed import PlacedTable, PrintedPoints, alarm, room_for
from scorecard.reporting.excel.sheet import GAP, Writer
from scorecard.reporting.excel.workings import HiddenSheets, with_code
from scorecard.reporting.formats import EIGHT_PLACES, PD, SCORE, TEXT, Format, Value, score_format
from scorecard.values.expressions import Name

NOT_A_NUMBER = "Not a number: type one, or clear the cell"
NOT_A_DATE = "Not a date: type it as 2024-06-30, or clear the cell"
UNUSED = "No points in this segment"
NO_SCORE = "No score"
_INPUT = replace(ROW, fill="FFF8DC", indent=1)
_WORKED_OUT = replace(ROW, indent=1)
_TALLEST_INPUT = 56
_RESULTS = [
    TableColumn("name", "Result"),
    TableColumn("live", "This applicant"),
    TableColumn("stored", "The example, as stored"),
]
_INPUTS = [
    TableColumn("name", "Characteristic"),
    TableColumn("input", "Value"),
    TableColumn("bin", "Bin"),
    TableColumn("points", "Points", SCORE, strong=True),
    TableColumn("flag", "Flag"),
]
_NOTES = (
    "An empty cell is a blank, not 0. A level may be picked from its list or typed, in any case; one that is not "
    "listed takes (other). An input is flagged if it takes (other) or a bin with no evidence, lies far outside "
    "the range seen in development, or puts the applicant outside the card's population.",
    "The points, and the cuts of all but a cross, are read from the Points sheet. The steps between are on the hidden "
    "sheets Steps and Lists. A preview shows the example only: to score another applicant, open the file and enable "
    "editing.",
)


def write_calculator(sheet: Worksheet, printed: PrintedPoints, card: Scorecard, document: Document) -> None:
    labels = [label for labels in printed.labels.values() for label in labels]
    names = list(dict.fromkeys([*card.readings, *card.by_plain_name]))
    levels = [level for name in card.readings for level in _levels(card, name)]
    widths = [room_for(names, 20, 40), room_for(["", *levels], 24, 36), room_for(labels, 38, 48), 9, 12]
    writer = Writer(sheet, "Score an applicant", document, widths)
    writer.block(Paragraph("Type over the shaded cells. They start with a made-up applicant, the example."))
    columns = [replace(c, format=score_format(card.units.decimals)) if c.format == SCORE else c for c in _INPUTS]
    table, typed, everyone = PlacedTable(columns, writer.row), example(card), range(len(names) + card.has_base_points)
    table.write_header(writer)
    cells = {name: f"{sheet.title}!{table.cell('input', place)}" for place, name in enumerate(card.readings)}
    assert sheet.parent is not None
    workings = HiddenSheets(sheet.parent, printed, card, cells)
    flagged = {name: workings.flagged(name) for name in names}
    for name in names:
        value, look = _input(writer, workings, name, typed[name]) if name in typed else _worked_out(workings, name)
        shown = {"name": name, "input": value, "flag": Live(f'IF({flagged[name]},"flagged","")')}
        table.write_row(writer, shown | _bin_and_points(workings, name), {"input": look})
        own = (label for c in card.by_plain_name.get(name, ()) for label in printed.labels[c.name])
        tallest = min(max((text_height(label, widths[2]) for label in own), default=0), _TALLEST_INPUT)
        dimension = sheet.row_dimensions[writer.row - 1]
        dimension.height = max(dimension.height or 0, tallest, 20)
    if bases := printed.bases:
        base = f"CHOOSE({workings.segment_number},{','.join(bases)})" if card.segments else bases[0]
        table.write_row(writer, {"name": BASE_POINTS, "bin": EVERYONE, "points": Live(base)})
    label, points = (table.cell(key, 0).replace("$", "") for key in ("bin", "points"))
    alarm(writer, table.cells("bin", everyone), f'AND(NOT(ISNUMBER({points})),LEFT({label},6)="Not a ")')
    writer.skip(2 * GAP)

    scored = card.score(pd.DataFrame({name: [value] for name, value in typed.items()}), points=True, accept_drift=True)
    stored: dict[Any, Any] = scored.to_dict("records")[0]
    earned = sum(stored[f"points_{name}"] for name in card.by_plain_name)
    stored["total"] = round(stored.get("base_points", 0) + earned, card.units.decimals)
    _write_results(writer, workings, table.cells("points", everyone), workings.flags(flagged), stored)
    for note in _NOTES:
        writer.block(Note(note))
    writer.finish()


def _levels(card: Scorecard, name: str) -> list[str]:
    """Those that the card prints for an input."""
    binned = [side.bins for side in card.sides if side.expression == Name(name)]
    levels = dict.fromkeys(level for bins in binned for group in bins.levels_by_row.values() for level in group)
    return list(levels) if all(bins.in_order for bins in binned) else sorted(levels, key=str.lower)


def _input(writer: Writer, workings: HiddenSheets, name: str, value: Value) -> tuple[Content, Look]:
    if levels := _levels(workings.card, name):
        workings.owner = name
        choices = workings.listed("Levels", levels)
        drop_down = DataValidation("list", formula1=choices, allow_blank=True, showErrorMessage=False)
        drop_down.add(f"B{writer.row}")
        writer.sheet.add_data_validation(drop_down)
    # As text, or a spreadsheet would turn the level 01 into 1, and read 01/02/2020 by the computer's settings.
    return value, _INPUT if workings.readings[name].type == "number" else replace(_INPUT, number_format="@")


def _worked_out(workings: HiddenSheets, name: str) -> tuple[Content, Look]:
    c = workings.card.by_plain_name[name][0]
    if c.expression is None:
        return None, _WORKED_OUT
    return Live(f'IF({workings.unread(c.inputs)}>0,"",{workings.value(c.expression)})'), _WORKED_OUT


def _bin_and_points(workings: HiddenSheets, name: str) -> dict[str, Content]:
    own, rows = workings.card.by_plain_name.get(name, ()), workings.rows

    def printed(key: str, otherwise: str) -> str:
        each = {
            c.segment: f'IF({rows[c.name]}=0,"",INDEX({workings.printed.cells(key, c)},{rows[c.name]}))' for c in own
        }
        return workings.in_segment(each, f'"{otherwise}"') if own else '""'

    label = printed("bin", UNUSED)
    if (reading := workings.readings.get(name)) and reading.type != "category":
        label = f'IF({workings.unread([name])}>0,"{NOT_A_DATE if reading.type == "date" else NOT_A_NUMBER}",{label})'
    return {"bin": Live(label), "points": Live(printed("points", ""))}


def _write_results(writer: Writer, workings: HiddenSheets, points: str, flags: str, stored: dict[str, Value]) -> None:
    card, table = workings.card, PlacedTable([*_RESULTS, TableColumn("", ""), TableColumn("", "")], writer.row)
    units, in_points = card.units, score_format(card.units.decimals)
    first, order = int(bool(card.segments)), ReasonOrder.of(card)
    total, score = table.cell("live", first), table.cell("live", first + 1)
    reasons = dict(enumerate(workings.reasons(order), start=1))
    # The constants follow any segment, the five results, the reasons, a gap and a heading.
    lowest, highest, offset, factor = (table.cell("live", first + row + len(reasons)) for row in range(7, 11))
    workings.owner = "Results"
    unread = workings.cell(workings.unread(card.readings))
    names = workings.listed("Grade", card.grade_names)
    starts = workings.listed("From score", [card.score_min, *card.grade_starts.tolist()])
    added = f"ROUND(SUM({points}),{units.decimals})" if units.decimals else f"SUM({points})"
    grade = f"INDEX({names},SUMPRODUCT(--({workings.held(score)}>={starts})))" if card.grades else '""'
    results: list[tuple[str, str, str, Format]] = [
        ("Total points", "total", added, in_points),
        ("Score", "score", f"MIN(MAX({total},{lowest}),{highest})", in_points),
        ("PD", "pd", f"1/(1+EXP(MIN(({score}-{offset})/{factor},700)))", PD),
        ("Grade", "grade", grade, TEXT),
        *((f"Reason {place}", f"reason_{place}", formula, TEXT) for place, formula in reasons.items()),
        ("Flagged inputs", "flags", f'IF(LEN({flags})=0,"none",MID({flags},3,LEN({flags})))', TEXT),
    ]
    if card.segments:
        segments = workings.listed("Segment", [one.name for one in card.segments])
        results.insert(0, ("Segment", "segment", f"INDEX({segments},{workings.segment_number})", TEXT))
    stored = stored | {"flags": str(stored["flags"]).replace(";", "; ") or "none"}
    stored |= {f"reason_{n}": with_code(stored[f"reason_{n}"], stored.get(f"reason_code_{n}")) for n in reasons}
    longest = max(map(with_code, order.texts, order.codes) if order.coded else order.texts, key=len, default="")
    table.write_header(writer)
    for name, key, formula, format in results:
        instead = NO_SCORE if key == "score" else ""
        live = Live(f'IF({unread}>0,"{instead}",{formula})')
        look = replace(ROW, number_format=format.excel, indent=1)
        looks = {"live": replace(look, bold=key != "flags"), "stored": replace(look, colour=GREY)}
        table.write_row(writer, {"name": name, "live": live, "stored": stored[key]}, looks)
        if key.startswith("reason"):
            writer.sheet.row_dimensions[writer.row - 1].height = max(text_height(longest, writer.widths[1] - 2), 20)
    writer.sheet.row_dimensions[writer.row - 1].height = 43
    alarm(writer, score, f"NOT(ISNUMBER({score}))")
    writer.skip(2 * GAP)
    writer.prose("The scale", replace(HEADING, size=BODY.size))
    writer.block(_scale(card))


def _scale(card: Scorecard) -> Figures:
    units, in_points = card.units, score_format(card.units.decimals)
    (least, most), (offset, factor) = units.ends(card.score_min, card.score_max), units.signed(card.known_pd_scale)
    return Figures(
        [
            Figure("Lowest score", least, in_points, "A lower total is raised to this."),
            Figure("Highest score", most, in_points, "A higher total is lowered to this."),
            Figure("Offset", offset, EIGHT_PLACES, "PD = 1 / (1 + exp((score − offset) / factor))"),
            Figure("Factor", factor, EIGHT_PLACES),
        ]
    )
