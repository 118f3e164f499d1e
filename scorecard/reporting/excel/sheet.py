"""Write some topics down one sheet."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from scorecard.reporting.charts import BinChart
from scorecard.reporting.colours import GREY
from scorecard.reporting.document import (
    Block,
    Charts,
    Document,
    Equation,
    Figures,
    GridBlock,
    Note,
    Paragraph,
    TableBlock,
    TableColumn,
    Topic,
    rows_of,
)
from scorecard.reporting.excel.cells import BODY, HEADER, HEADING, ROW, SMALL, TITLE, Content, Live, Look, write_cell
from scorecard.reporting.excel.charts import ChartData, place_charts
from scorecard.reporting.excel.layout import column_widths, set_up_printing, text_height
from scorecard.reporting.formats import NO_VALUE, SIGNIFICANT, TEXT, is_blank

GAP = 8
_SMALL_GROUP, _LONG_TABLE = 15, 25


def write_sheet(
    sheet: Worksheet, topics: Sequence[Topic], document: Document, chart_data: ChartData
) -> dict[TableBlock, int]:
    """A sheet's only table goes above its prose, under a frozen header. All else keeps the order of the page.

    Returns the row at which each table's values start.
    """
    blocks = [block for topic in topics for block in topic.blocks]
    tables = [block for block in blocks if isinstance(block, TableBlock)]
    lead = tables[0] if len(tables) == 1 and not isinstance(blocks[0], Figures) else None
    writer = Writer(sheet, topics[0].title, document, column_widths(blocks))
    sheet.freeze_panes = f"A{writer.row + bool(lead)}"
    if lead:
        writer.block(lead)
    for index, topic in enumerate(topics):
        start = writer.row
        if index:
            writer.prose(topic.title, HEADING)
        for block in topic.blocks:
            if isinstance(block, Charts):
                height = 190 if isinstance(block.charts[0], BinChart) else 310
                place_charts(sheet, block.charts, chart_data, writer.row, writer.widths, height)
                writer.skip(height)
                writer.skip(GAP)
            elif block is not lead:
                writer.block(block)
        writer.together.append(range(start, writer.row))
    # A header is repeated on all later pages, so only the last table's can be.
    repeated = lead or (tables[-1] if tables and len(tables[-1].frame) > _LONG_TABLE else None)
    writer.finish(writer.first_rows[repeated] - 1 if repeated in writer.first_rows else None)
    return writer.first_rows


class Writer:
    def __init__(self, sheet: Worksheet, title: str, document: Document, widths: Sequence[float]) -> None:
        self.sheet, self.widths, self.row = sheet, widths, 1
        self.together: list[range] = []
        """Rows that should print on one page."""
        self.first_rows: dict[TableBlock, int] = {}
        self._footer = document.card_hash and f"Card {document.card_hash[:12]}"
        self.prose(title, TITLE)
        self.prose(document.title + f"  ·  card {document.card_hash}" * bool(document.card_hash), SMALL)
        self.skip(GAP)

    def finish(self, header_row: int | None = None) -> None:
        for column, letters in enumerate(self.widths, start=1):
            self.sheet.column_dimensions[get_column_letter(column)].width = letters
        self.sheet.sheet_view.showGridLines = False
        self.sheet.print_area = f"A1:{get_column_letter(len(self.widths))}{self.row - 2}"
        set_up_printing(self.sheet, self.widths, header_row, self.together, self._footer)

    def block(self, block: Block) -> None:
        match block:
            case Note(text=""):
                return
            case Paragraph():
                self.prose(f"{block.lead} {block.text}".strip(), BODY)
            case Note():
                self.prose(block.text, SMALL)
            case Equation():
                self.prose(block.text, replace(BODY, bold=True, indent=1))
            case Figures():
                self._figures(block)
            case GridBlock():
                self._grid(block)
            case TableBlock():
                self._table(block)
        self.skip(GAP)

    def skip(self, height: float) -> None:
        """Give the current row its height and move on."""
        self.sheet.row_dimensions[self.row].height = height
        self.row += 1

    def prose(self, text: str | Live, look: Look, column: int = 1) -> None:
        """Text from this column to the last."""
        write_cell(self.sheet, self.row, column, text, look)
        if column < len(self.widths):
            # merge_cells would also make and style a cell for every column.
            self.sheet.merged_cells.add(CellRange(None, column, self.row, len(self.widths), self.row))
        self.skip(text_height(text if isinstance(text, str) else "", sum(self.widths[column - 1 :]), look.size))

    def _figures(self, block: Figures) -> None:
        for figure in block.figures:
            look = replace(BODY, number_format=figure.format.excel_for(figure.value), align="right", bold=True)
            write_cell(self.sheet, self.row, 1, figure.label, BODY)
            write_cell(self.sheet, self.row, 2, NO_VALUE if is_blank(figure.value) else figure.value, look)
            self.prose(figure.remark, replace(BODY, colour=GREY, indent=1), column=3)

    def _grid(self, grid: GridBlock) -> None:
        """Its labels need the room of the second column, where the table below it has its own."""
        look = replace(ROW, align="center", bold=True)
        headings = [_aligned(HEADER, grid.columns[0])] * 2 + [replace(HEADER, align="center")] * len(grid.cells[0])
        self.line(["", *(column.heading for column in grid.columns)], headings)
        for values, cells in zip(rows_of(grid.frame, grid.columns), grid.cells, strict=True):
            shaded = [replace(look, fill=grid.shades[cell]) for cell in cells]
            self.line(["", *values], [ROW, _aligned(ROW, grid.columns[0]), *shaded])

    def _table(self, table: TableBlock) -> None:
        columns = table.columns
        self.header(columns)
        self.first_rows[table] = self.row
        looks = [in_column(ROW, column) for column in columns]
        first_looks, other_looks = looks, looks
        unlike = [n for n, column in enumerate(columns) if column.format == SIGNIFICANT]
        if table.grouped:
            # The group's name is on every row, so that the table can be filtered, but stands out only once.
            first_looks = [replace(look, rule_above=GREY) for look in (replace(looks[0], bold=True), *looks[1:])]
            other_looks = [replace(looks[0], colour=GREY), *looks[1:]]
        for _, group in groupby(rows_of(table.frame, columns), key=lambda row: table.grouped and row[0]):
            start = self.row
            for values in group:
                in_row = list(first_looks if self.row == start else other_looks)
                for n in unlike:
                    in_row[n] = replace(in_row[n], number_format=SIGNIFICANT.excel_for(values[n]))
                self.line(values, in_row)
            if table.grouped and self.row - start <= _SMALL_GROUP:
                self.together.append(range(start, self.row))

    def header(self, columns: Sequence[TableColumn]) -> None:
        self.line([column.heading for column in columns], [_aligned(HEADER, column) for column in columns])

    def line(self, values: Sequence[Content], looks: Sequence[Look]) -> None:
        for column, (value, look) in enumerate(zip(values, looks, strict=True), start=1):
            write_cell(self.sheet, self.row, column, value, look)
        texts = [
            (value, letters) for value, letters in zip(values, self.widths, strict=False) if isinstance(value, str)
        ]
        self.skip(max(text_height(*text) for text in texts or [("", 9)]))


def in_column(look: Look, column: TableColumn) -> Look:
    return replace(_aligned(look, column), number_format=column.format.excel, bold=column.strong)


def _aligned(look: Look, column: TableColumn) -> Look:
    return replace(look, align="left", indent=1) if column.format == TEXT else replace(look, align="right")
