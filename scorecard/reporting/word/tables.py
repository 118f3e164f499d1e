"""Tables, with columns as wide as their text needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scorecard.reporting.document import Figures, GridBlock, Piece, TableBlock
from scorecard.reporting.formats import TEXT
from scorecard.reporting.word.markup import KEEP_WITH_NEXT, paragraph, run
from scorecard.reporting.word.template import TABLE, TABLE_POINTS, Blank
from scorecard.values.wording import width

_SHORT_TABLE = 16
"""A table, or a group, of up to this many rows is not split between pages."""
_PADDING, _INDENT = 150, 80
_LONGEST_WORD, _SMALLEST_POINTS = 24, 5
_NARROWEST_PROSE = 1700
_WASH = "F2F4F7"


@dataclass(frozen=True)
class Cell:
    text: str
    align: str = "left"
    bold: bool = False
    span: int = 1
    shade: str = ""
    merge: str = ""
    """"restart" where it may reach into the rows below, and "continue" in those."""


Line = Sequence[Cell]


def table_of(block: TableBlock | Figures, blank: Blank, *, keep: bool) -> str:
    """`keep` holds it on the page of what follows."""
    if isinstance(block, Figures):
        lines = [
            [Cell(f.label), Cell(f.format(f.value), "right", block.headline), Cell(f.remark)] for f in block.figures
        ]
        return _table([], [lines], blank)
    if isinstance(block, GridBlock):
        headings = [Cell(column.heading, "center" if n else "left", True) for n, column in enumerate(block.columns)]
        return _table(headings, [_grid(block)], blank, even=True)
    columns, groups = block.on_page()
    looks = [Cell("", "left" if column.format == TEXT else "right", column.strong) for column in columns]
    headings = [Cell(column.heading, look.align, True) for column, look in zip(columns, looks, strict=True)]

    def cells(title: str | None, lines: list[list[str]]) -> list[Line]:
        above: list[Line] = [] if title is None else [[Cell(title, bold=True, span=len(columns), shade=_WASH)]]
        return above + [[replace(look, text=text) for look, text in zip(looks, line, strict=True)] for line in lines]

    shown = [cells(*group) for group in groups]
    return _table(headings, shown, blank, to_sign="sign-off" in block.style, held=keep)


def _grid(grid: GridBlock) -> list[Line]:
    def cell(piece: Piece) -> Cell:
        text, merge = (f"{piece.text}\nno. {piece.cell + 1}", "restart") if piece.height else ("", "continue")
        return Cell(text, "center", span=piece.width, shade=grid.shades[piece.cell], merge=merge)

    return [[Cell(label, bold=True), *map(cell, pieces)] for label, pieces in grid.lines()]


def _table(
    headings: Line,
    groups: Sequence[Sequence[Line]],
    blank: Blank,
    *,
    even: bool = False,
    to_sign: bool = False,
    held: bool = False,
) -> str:
    if even or to_sign:
        widths, shrink = [blank.width // len(headings)] * len(headings), 1.0
    else:
        widths, shrink = _widths(headings, [line for group in groups for line in group], blank.width)
    points = max(TABLE_POINTS * shrink, _SMALLEST_POINTS) if shrink < 1 else None

    def row(line: Line, keep: bool, properties: str) -> str:
        cells, left = list[str](), 0
        for cell in line:
            after_number = cell.align == "left" and left > 0 and line[len(cells) - 1].align == "right"
            place = "bottom" if line is headings else "center" if even else "top"
            cells.append(_cell(cell, sum(widths[left : left + cell.span]), blank, keep, after_number, place, points))
            left += cell.span
        return f"<w:tr><w:trPr><w:cantSplit/>{properties}</w:trPr>{''.join(cells)}</w:tr>"

    rows = [row(headings, True, "<w:tblHeader/>")] if headings else []
    for group in groups:
        last = len(group) - 1
        kept = range(last + held) if len(group) <= _SHORT_TABLE else (0, 1, last - 2, last - 1)
        rows += [row(line, n in kept, '<w:trHeight w:val="900"/>' * to_sign) for n, line in enumerate(group)]
    grid = "".join(f'<w:gridCol w:w="{one}"/>' for one in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{blank.styles[TABLE]}"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/><w:tblLook w:val="{"0620" if headings else "0600"}"/></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _cell(cell: Cell, room: int, blank: Blank, keep: bool, indented: bool, place: str, points: float | None) -> str:
    properties = (
        f'<w:tcW w:w="{room}" w:type="dxa"/>'
        + f'<w:gridSpan w:val="{cell.span}"/>' * (cell.span > 1)
        + f'<w:vMerge w:val="{cell.merge}"/>' * bool(cell.merge)
        + f'<w:shd w:val="clear" w:color="auto" w:fill="{cell.shade}"/>' * bool(cell.shade)
        + f'<w:vAlign w:val="{place}"/>'
    )
    layout = KEEP_WITH_NEXT * keep + f'<w:ind w:left="{_INDENT}"/>' * indented + f'<w:jc w:val="{cell.align}"/>'
    text = paragraph(blank.styles["Scorecard Cell"], run(cell.text, bold=cell.bold, points=points), layout)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{text}</w:tc>"


def _widths(headings: Line, lines: Sequence[Line], room: int) -> tuple[list[int], float]:
    """And the share of its usual size that the text must shrink to, so that no word or number is broken."""
    size = len(headings or lines[0])
    least, most = np.zeros(size), np.zeros(size)
    for line in (line for line in (headings, *lines) if len(line) == size):
        for n, cell in enumerate(line):
            words = [cell.text] if cell.align == "right" and line is not headings else cell.text.split()
            least[n] = max([least[n], *(_length(word[:_LONGEST_WORD], cell.bold) for word in words)])
            most[n] = max(most[n], least[n], _length(cell.text, cell.bold) / (2 if line is headings else 1))
    least = np.maximum(least, np.minimum(most / 2, _NARROWEST_PROSE))
    padding = np.array([_PADDING + _INDENT * (cell.align == "left") for cell in headings or lines[0]])
    free = max(room - padding.sum(), size)
    shrink = min(free / max(least.sum(), 1), 1)
    # Short texts stay on one line, and the long ones share what is left.
    options = np.clip(np.linspace(0, free, 500)[:, None], least, most) * shrink
    widths = options[max(np.count_nonzero(options.sum(axis=1) <= free) - 1, 0)] + padding
    return [int(one) for one in widths * room / widths.sum()], shrink


def _length(text: str, bold: bool) -> float:
    """As in DejaVu Sans, which stands in for a missing font and is wider than most."""
    ems = 0.64 * width(text) + 0.32 * (sum(map(text.count, "%mMW−<=>")) - sum(map(text.count, " .,:fijlt")))
    return ems * TABLE_POINTS * 20 * (1.14 if bold else 1)
