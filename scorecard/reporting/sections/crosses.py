"""The grid of a cross, with the points in its cells."""

import pandas as pd

from scorecard.arrays import Integers
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.reporting.document import Block, GridBlock, Note, TableColumn
from scorecard.reporting.formats import SCORE


def grid_blocks(grid: Bins, points: Integers) -> list[Block]:
    """None for a characteristic that is no cross."""
    if not isinstance(grid, Grid):
        return []
    down, across = grid.sides
    frame = pd.DataFrame(points[grid.table]).rename(columns=str).assign(bin=[slot.label for slot in down.bins.slots])
    columns = [TableColumn("bin", f"{down.name} ↓  {across.name} →")]
    columns += [TableColumn(str(row), slot.label, SCORE, strong=True) for row, slot in enumerate(across.bins.slots)]
    share = (points - points.min()) / (points.max() - points.min() or 1)
    note = Note(
        f"Find {down.name} down the side and {across.name} along the top, and take the points where they meet. "
        "Darker cells earn more. Thin cells and those of like risk are merged.",
        on_page="The table below has each cell under its number.",
    )
    return [GridBlock(frame, columns, cells=grid.cells, shades=tuple(map(_shade, share.tolist()))), note]


def _shade(share: float) -> str:
    """From nearly white to a blue that black can still be read on."""
    return "".join(f"{round(pale + share * (dark - pale)):02X}" for pale, dark in ((247, 143), (249, 172), (252, 208)))
