"""The Check sheet: recompute WoE, IV and points from the printed counts, beside the stored values."""

from dataclasses import replace

from openpyxl.worksheet.worksheet import Worksheet

from scorecard.develop.record import Build
from scorecard.reporting.colours import GREY
from scorecard.reporting.document import Document, Note, TableColumn
from scorecard.reporting.excel.cells import HEADING, ROW, Live
from scorecard.reporting.excel.check_rows import CheckRows, constant_keys
from scorecard.reporting.excel.placed import PlacedTable, PrintedPoints, alarm, room_for
from scorecard.reporting.excel.sheet import GAP, Writer
from scorecard.reporting.formats import FOUR_PLACES, TWO_PLACES, WHOLE, decimals, score_format
from scorecard.reporting.sections.common import count_format

_WHOLE = replace(ROW, number_format=WHOLE.excel, align="right")
_NOTES = (
    "The counts are read from the Points sheet. A bin agrees if its WoE and points follow from them, and are also "
    "those printed there.",
    "WoE = ln(share of goods / share of bads), where bins with the same pool number share their counts. "
    "With no goods or no bads, 0.5 of a good and "
    "of a bad are added. With fewer rows than needed, a bin takes its characteristic’s worst WoE, or a neutral 0.",
    "A small blank, special or (other) row takes that worst or neutral WoE too, unless it proves more, and never "
    "more than its counts give. Proven WoE = WoE − 2 × √(1 / goods + 1 / bads), each over the weight of one.",
    "IV part = (share of goods − share of bads) × WoE. Log-odds = coefficient × WoE. Points = factor × log-odds",
)


def write_check(sheet: Worksheet, printed: PrintedPoints, build: Build, document: Document) -> None:
    characteristics = build.card.characteristics
    widths = [room_for([c.name for c in characteristics], 24, 36), 44, *[13.0] * (16 + _has_hand_points(build))]
    writer = Writer(sheet, "Check of the points table", document, widths)
    sheet.freeze_panes = f"A{writer.row + 1}"
    # The verdict and the notes come first; each table is followed by a gap.
    constants = PlacedTable(_constant_columns(), writer.row + 2 + 2 * len(_NOTES))
    totals = PlacedTable(_total_columns(build), constants.header_row + len(constant_keys(build.card)) + 2)
    bins = PlacedTable(_bin_columns(build), totals.header_row + len(characteristics) + 2)
    check = CheckRows(build, printed, constants, totals, bins)
    tables = [
        (constants, [check.constant_row(*key) for key in constant_keys(build.card)]),
        (totals, list(map(check.total_row, characteristics))),
        (bins, [check.bin_row(n, row) for n, c in enumerate(characteristics) for row in range(len(c.rows))]),
    ]
    verdicts = [table.cells("agrees", range(len(rows))) for table, rows in tables]
    checks = sum("agrees" in row for _, rows in tables for row in rows)
    failed = f"{checks}-" + "-".join(f'COUNTIF({cells},"yes")' for cells in verdicts)
    alarm(writer, f"A{writer.row}", f'LEFT(A{writer.row},6)<>"Passed"')
    verdict = f'IF({failed}=0,"Passed: all {checks} rows agree.","FAILED: "&({failed})&" of {checks} rows marked NO.")'
    writer.prose(Live(verdict), HEADING)
    writer.skip(GAP)
    rounding = (
        "Stored points fill the range, so each may be up to one point from its unrounded value."
        if build.config.scaling.method == "stretch"
        else f"Stored points are rounded to the nearest {build.card.units.step_words.removeprefix('a ')}."
    )
    rounding += " Points set by hand are printed in their place." * _has_hand_points(build)
    shared = " + (offset + factor × intercept) / number of characteristics."
    shared += " Each segment has its own intercept and number of characteristics." * bool(build.parts)
    shared = "." if build.card.has_base_points else shared
    for note in (*_NOTES[:-1], f"{_NOTES[-1]}{shared} {rounding}"):
        writer.block(Note(note))
    for (table, rows), cells in zip(tables, verdicts, strict=True):
        table.write_header(writer)
        for row in rows:
            looks = {"stored": _WHOLE} if table is constants and str(row["name"]).startswith("Rows") else None
            table.write_row(writer, row, looks, replace(ROW, rule_above=GREY) if row.get("pool") == 1 else ROW)
        alarm(writer, cells, f'{table.cell("agrees", 0).replace("$", "")}="NO"')
        writer.skip(2 * GAP)
    writer.finish(bins.header_row)


def _has_hand_points(build: Build) -> bool:
    return any(c.by_hand for c in build.card.characteristics)


def _constant_columns() -> list[TableColumn]:
    figures = [TableColumn("live", "Recomputed", FOUR_PLACES), TableColumn("stored", "Stored", FOUR_PLACES)]
    return [
        TableColumn("name", "Constant"),
        TableColumn("meaning", "Meaning"),
        TableColumn("agrees", "Agrees"),
        *figures,
    ]


def _total_columns(build: Build) -> list[TableColumn]:
    return [
        TableColumn("name", "Characteristic"),
        TableColumn("coefficient", "Coefficient", FOUR_PLACES),
        TableColumn("agrees", "Agrees"),
        TableColumn("rows", "Rows", WHOLE),
        TableColumn("goods", "Goods", count_format(build)),
        TableColumn("bads", "Bads", count_format(build)),
        TableColumn("lowest", "Lowest\nlog-odds", FOUR_PLACES),
        TableColumn("highest", "Highest\nlog-odds", FOUR_PLACES),
        TableColumn("iv", "IV", FOUR_PLACES, strong=True),
        TableColumn("stored_iv", "Stored IV", FOUR_PLACES),
    ]


def _bin_columns(build: Build) -> list[TableColumn]:
    points = score_format(build.card.units.decimals)
    return [
        TableColumn("name", "Characteristic"),
        TableColumn("bin", "Bin"),
        TableColumn("agrees", "Agrees"),
        TableColumn("pool", "Pool", WHOLE),
        TableColumn("needed", "Rows needed", WHOLE),
        TableColumn("goods", "Goods", count_format(build)),
        TableColumn("bads", "Bads", count_format(build)),
        TableColumn("rule", "Rule"),
        TableColumn("own", "WoE from counts", FOUR_PLACES),
        TableColumn("good_unit", "Weight of one good", TWO_PLACES),
        TableColumn("bad_unit", "Weight of one bad", TWO_PLACES),
        TableColumn("proven", "Proven WoE", FOUR_PLACES),
        TableColumn("woe", "WoE", FOUR_PLACES, strong=True),
        TableColumn("stored_woe", "Stored WoE", FOUR_PLACES),
        TableColumn("iv", "IV part", FOUR_PLACES),
        TableColumn("log_odds", "Log-odds", FOUR_PLACES),
        TableColumn("points", "Points, unrounded", decimals(build.card.units.decimals + 2), strong=True),
        TableColumn("stored_points", "Stored points", points),
        *[TableColumn("by_hand", "Points set by hand", points, strong=True)] * _has_hand_points(build),
    ]
