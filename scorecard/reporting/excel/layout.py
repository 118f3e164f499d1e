"""Widths, heights and page breaks. Excel works out none of them for a file that it did not write."""

from collections.abc import Sequence
from itertools import zip_longest
from textwrap import wrap

from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from scorecard.reporting.document import Block, Figures, GridBlock, TableBlock
from scorecard.values.wording import width

POINTS_PER_LETTER = 5.25
"""Column widths are in letters, heights in points."""
_NARROWEST, _WIDEST, _WHOLE_SHEET = 10, 50, 104
_TALLEST_ROW = 409
_LANDSCAPE_FROM = 155
_A4_INSIDE_MARGINS = (595 - 72, 842 - 100)
_A4_LANDSCAPE_INSIDE_MARGINS = (842 - 72, 595 - 100)


def column_widths(blocks: Sequence[Block]) -> list[float]:
    """Wide enough for every table and figure, and together for prose and charts."""
    needs = [_needs(block) for block in blocks]
    widths = [float(min(max(_NARROWEST, *need), _WIDEST)) for need in zip_longest(*needs, fillvalue=0)]
    spare = _WHOLE_SHEET - sum(widths)
    if spare > 8 * len(widths):
        return [*(letters + 4 for letters in widths), spare - 4 * len(widths)]
    return [letters + max(spare, 0) / len(widths) for letters in widths]


def _needs(block: Block) -> list[int]:
    if isinstance(block, Figures):
        rows = [(figure.label, figure.format(figure.value), "") for figure in block.figures]
        return [max(map(width, column)) + 3 for column in zip(*rows, strict=True)]
    if isinstance(block, GridBlock):
        return [0, *_needs(TableBlock(block.frame, block.columns))]
    if isinstance(block, TableBlock):
        return [
            3 + max(map(width, [*column.heading.split(), *map(column.format, set(block.frame[column.key].tolist()))]))
            for column in block.columns
        ]
    return []


def text_height(text: str, letters: float, size: float = 10) -> float:
    """Of a row that shows all of this text in a cell so many letters wide."""
    room = (letters - 2) * 10 / size
    # Prose is a little narrower than the digits that a width is counted in.
    lines = sum(
        1 if width(line) <= room else len(wrap(line, max(int(room * 1.05 * len(line) / width(line)), 1))) or 1
        for line in text.split("\n")
    )
    return min(lines * size * 1.3 + 4, _TALLEST_ROW)


def set_up_printing(
    sheet: Worksheet, widths: Sequence[float], header_row: int | None, together: Sequence[range], footer: str
) -> None:
    """One page wide, with the header repeated, and no break inside the rows of a range in `together`."""
    landscape = sum(widths) > _LANDSCAPE_FROM
    sheet.page_setup.orientation = "landscape" if landscape else "portrait"
    sheet.page_setup.paperSize = 9  # A4
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight = 1, 0
    margins = sheet.page_margins
    margins.left, margins.right, margins.top, margins.bottom, margins.footer = 0.5, 0.5, 0.6, 0.75, 0.35
    if sheet.oddFooter is not None:
        sheet.oddFooter.left.text, sheet.oddFooter.right.text = footer, "&A, page &P of &N"
        sheet.oddFooter.left.size = sheet.oddFooter.right.size = 8
    if header_row:
        sheet.print_title_rows = f"{header_row}:{header_row}"
    across, down = _A4_LANDSCAPE_INSIDE_MARGINS if landscape else _A4_INSIDE_MARGINS
    # Less a margin for the repeated header, and for programs whose letters are narrower.
    _break_pages(sheet, together, down * max(sum(widths) * POINTS_PER_LETTER / across, 1) - 40)


def _break_pages(sheet: Worksheet, together: Sequence[range], page_height: float) -> None:
    heights = {row: dimension.height or 15 for row, dimension in sheet.row_dimensions.items()}
    needed = dict(heights)
    for rows in together:
        if rows and (whole := sum(heights[row] for row in rows)) <= page_height:
            needed[rows.start] = max(whole, needed[rows.start])
    used = 0.0
    for row in sorted(heights):
        if used and used + needed[row] > page_height:
            sheet.row_breaks.append(Break(id=row - 1))
            used = 0
        used += heights[row]
