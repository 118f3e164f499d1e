"""One characteristic's bins, period by period."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from scorecard.binning.holding import Reversal, reversed_pairs
from scorecard.binning.woe import EVIDENCE_ROWS, BinTable
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, TableBlock, TableColumn
from scorecard.reporting.formats import PERCENT
from scorecard.validation.groups import Group

_MOST_ON_PAGE = 12
LEGEND = (
    "Each characteristic’s last table gives its bins’ bad rates by period, over all samples; a bin of under "
    f"{EVIDENCE_ROWS} rows is left empty. “2 > 3” means that bin 2, which was safer than its neighbour 3 in "
    "development, had the higher bad rate. A star marks a reversal that chance gives less than one time in twenty."
)


def by_period(name: str, table: BinTable, periods: Sequence[Group]) -> list[Block]:
    if len(periods) < 2:
        return []
    counts = [period.whole.by_bin[name] for period in periods]
    rates = pd.DataFrame([np.where(own.rows >= EVIDENCE_ROWS, own.bad_rate, np.nan) for own in counts])
    rates = rates.rename(columns=lambda row: f"Bin {row + 1}").dropna(axis=1, how="all")
    frame = rates.assign(
        period=[period.name for period in periods],
        reversed=[", ".join(map(_marked, reversed_pairs(table, own))) for own in counts],
    )
    bins = (TableColumn(key, key, PERCENT, on_page=rates.shape[1] <= _MOST_ON_PAGE) for key in rates.columns)
    return [TableBlock(frame, columns_of("period", *bins, "reversed", period="Bad rate in"), style="by-period")]


def _marked(pair: Reversal) -> str:
    return f"{pair.safer + 1}\N{NO-BREAK SPACE}>\N{NO-BREAK SPACE}{pair.riskier + 1}{'*' * pair.clear}"
