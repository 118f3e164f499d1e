"""The Calculator sheet: score one typed-in applicant from the printed points table."""

from dataclasses import replace
from math import ceil
from typing import Any

import pandas as pd
from openpyxl.worksheet.datavalidation import DataValidation

from scorecard.card.reasons import ReasonOrder
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.reporting.colours import GREY
from scorecard.reporting.document import Document, Figure, Figures, Note, Paragraph, TableColumn
from scorecard.reporting.excel.cells import BODY, HEADING, ROW, Content, Live
from scorecard.reporting.excel.grid import Grid, alarm, room_for
from scorecard.reporting.excel.layout import text_height
from scorecard.reporting.excel.sheet import GAP, Writer
from scorecard.reporting.excel.workings import HiddenSheets, with_code
from scorecard.reporting.formats import EIGHT_PLACES, PD, SCORE, TEXT, Format, Value

NOT_A_NUMBER = "Not a number: type one, or clear the cell"
NO_SCORE = "No score"
_INPUT = replace(ROW, fill="FFF8DC", indent=1)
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
    "The points and the cuts are read from the Points sheet. The steps between are on the hidden sheets Steps and "
    "Lists. A preview shows the example only: to score another applicant, open the file and enable editing.",
)


def write_calculator(writer: Writer, workings: HiddenSheets, card: Scorecard, document: Document) -> None:
    labels = [label for labels in workings.printed.labels.values() for label in labels]
    names = [c.name for c in card.characteristics]
    levels = [level for c in card.characteristics for group in c.bins.levels_by_row.values() for level in group]
    writer.widths = [room_for(names, 20, 40), room_for(["", *levels], 24, 36), room_for(labels, 38, 48), 9, 12]
    writer.start("Score an applicant", document)
    writer.block(Paragraph("Type over the shaded cells. They start with a made-up applicant, the example."))
    example = {c.name: _typical(c) for c in card.characteristics}
    inputs = Grid(_INPUTS, writer.row)
    inputs.write_header(writer)
    answers = {c.name: _write_input(writer, workings, inputs, card, c, example[c.name]) for c in card.characteristics}
    everyone = range(len(names))
    alarm(writer, inputs.cells("bin", everyone), f"NOT(ISNUMBER({inputs.cell('points', 0).replace('$', '')}))")
    writer.skip(2 * GAP)

    scored = card.score(
        pd.DataFrame({name: [value] for name, value in example.items()}), points=True, accept_drift=True
    )
    stored: dict[Any, Any] = scored.to_dict("records")[0]
    stored["total"] = sum(stored[f"points_{name}"] for name in names)
    _write_results(writer, workings, card, inputs.cells("points", everyone), answers, stored)
    for note in _NOTES:
        writer.block(Note(note))
    writer.finish(document)


def _write_input(
    writer: Writer, workings: HiddenSheets, grid: Grid, card: Scorecard, c: Characteristic, example: Value
) -> dict[str, str]:
    """Returns the cells of its answers."""
    row, printed = writer.row, workings.printed
    cell = grid.cell("input", row - grid.header_row - 1)
    answers = workings.read(card, c, f"{writer.sheet.title}!{cell}")
    found = answers["row"]
    values: dict[str, Content] = {
        "name": c.name,
        "input": example,
        "bin": Live(f'IF({found}=0,"{NOT_A_NUMBER}",INDEX({printed.cells("bin", c)},{found}))'),
        "points": Live(f'IF({found}=0,"",INDEX({printed.cells("points", c)},{found}))'),
        "flag": Live(f'IF({answers["flagged"]}=1,"flagged","")'),
    }
    # As text, or a spreadsheet would turn the level 01 into 1, and 1-2 into a date.
    grid.write_row(
        writer, values, {"input": replace(_INPUT, number_format="@") if c.bins.type == "category" else _INPUT}
    )
    tallest = min(max(text_height(label, writer.widths[2]) for label in printed.labels[c.name]), _TALLEST_INPUT)
    dimension = writer.sheet.row_dimensions[row]
    dimension.height = max(dimension.height or 0, tallest, 20)
    if levels := [level for group in c.bins.levels_by_row.values() for level in group]:
        choices = workings.listed(c.name, "Levels", levels if c.bins.in_order else sorted(levels, key=str.lower))
        drop_down = DataValidation("list", formula1=choices, allow_blank=True, showErrorMessage=False)
        drop_down.add(cell.replace("$", ""))
        writer.sheet.add_data_validation(drop_down)
    return answers


def _write_results(
    writer: Writer,
    workings: HiddenSheets,
    card: Scorecard,
    points: str,
    answers: dict[str, dict[str, str]],
    stored: dict[str, Value],
) -> None:
    grid = Grid([*_RESULTS, TableColumn("", ""), TableColumn("", "")], writer.row)
    total, score = grid.cell("live", 0), grid.cell("live", 1)
    order, flags = ReasonOrder.of(card), [*answers.values()][-1]["flags"]
    reasons = dict(enumerate(workings.reasons(order, {name: own["row"] for name, own in answers.items()}), start=1))
    # The constants follow the five results, the reasons, a gap and a heading.
    lowest, highest, offset, factor = (grid.cell("live", row + len(reasons)) for row in range(7, 11))
    names = workings.listed("Grades", "Name", [grade.name for grade in card.grades])
    starts = workings.listed("Grades", "From score", [card.score_min, *card.grade_starts.tolist()])
    results: list[tuple[str, str, str, Format]] = [
        ("Total points", "total", f"SUM({points})", SCORE),
        ("Score", "score", f"MIN(MAX({total},{lowest}),{highest})", SCORE),
        ("PD", "pd", f"1/(1+EXP(MIN(({score}-{offset})/{factor},700)))", PD),
        ("Grade", "grade", f"INDEX({names},SUMPRODUCT(--({score}>={starts})))", TEXT),
        *((f"Reason {place}", f"reason_{place}", formula, TEXT) for place, formula in reasons.items()),
        ("Flagged inputs", "flags", f'IF(LEN({flags})=0,"none",MID({flags},3,LEN({flags})))', TEXT),
    ]
    stored = stored | {"flags": str(stored["flags"]).replace(";", "; ") or "none"}
    stored |= {f"reason_{n}": with_code(stored[f"reason_{n}"], stored.get(f"reason_code_{n}")) for n in reasons}
    longest = max(map(with_code, order.texts, order.codes) if order.coded else order.texts, key=len, default="")
    grid.write_header(writer)
    for name, key, formula, format in results:
        instead = NO_SCORE if key == "score" else ""
        live = Live(f'IF(COUNT({points})<{len(card.characteristics)},"{instead}",{formula})')
        look = replace(ROW, number_format=format.excel, indent=1)
        looks = {"live": replace(look, bold=key != "flags"), "stored": replace(look, colour=GREY)}
        grid.write_row(writer, {"name": name, "live": live, "stored": stored[key]}, looks)
        if key.startswith("reason"):
            writer.sheet.row_dimensions[writer.row - 1].height = max(text_height(longest, writer.widths[1] - 2), 20)
    writer.sheet.row_dimensions[writer.row - 1].height = 43
    alarm(writer, score, f"NOT(ISNUMBER({score}))")
    writer.skip(2 * GAP)
    writer.prose("The scale", replace(HEADING, size=BODY.size))
    constants = [
        Figure("Lowest score", card.score_min, SCORE, "A lower total is raised to this."),
        Figure("Highest score", card.score_max, SCORE, "A higher total is lowered to this."),
        Figure("Offset", card.known_pd_scale.offset, EIGHT_PLACES, "PD = 1 / (1 + exp((score − offset) / factor))"),
        Figure("Factor", card.known_pd_scale.factor, EIGHT_PLACES),
    ]
    writer.block(Figures(constants))


def _typical(characteristic: Characteristic) -> Value:
    """A value from the largest bin. It is made up, because a report holds no real applicant."""
    bins = characteristic.bins
    if not bins.ordinary:
        return None
    slot = bins.slots[int(characteristic.counts[: bins.ordinary].argmax())]
    if slot.kind == "category":
        return min(map(str, slot.values), key=len)
    if slot.lower is not None or slot.upper is None:
        return slot.lower or 0
    return slot.upper / 2 if 0 < slot.upper < 1 else float(ceil(slot.upper) - 1)
