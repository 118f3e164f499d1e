"""What several sections show in the same way."""

import json
from math import isnan

import pandas as pd

from scorecard.binning.woe import BinTable
from scorecard.card.bins import Slot
from scorecard.develop.record import Build
from scorecard.reporting.document import TableColumn
from scorecard.reporting.formats import FOUR_PLACES, SCORE, TWO_PLACES, WHOLE, Format
from scorecard.reporting.tables import table_of
from scorecard.validation.samples import Sample
from scorecard.values.wording import in_words

NO_EVIDENCE, FEW_ROWS, HALF_ADDED = "no evidence", "small", "0.5 added"
BY_HAND = "set by hand"


def sternest_sample(build: Build) -> Sample:
    """The sample furthest from development that has both goods and bads."""
    return [sample for sample in build.samples.values() if not isnan(sample.discrimination.auc)][-1]


def by_sample(frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By the sample's name in words."""
    return {in_words(str(name)): rows for name, rows in frame.groupby("sample", sort=False)}


def beside(frame: pd.DataFrame, long: pd.DataFrame, figures: str) -> pd.DataFrame:
    """`long` has the rows of `frame` once for each sample. Its figures are added as columns, such as `test_share`."""
    samples = long.groupby("sample", sort=False)
    return frame.assign(**{f"{name}_{key}": rows[key].to_numpy() for name, rows in samples for key in figures.split()})


def count_format(build: Build) -> Format:
    return TWO_PLACES if build.config.data.has_sampling_weights else WHOLE


def count_columns(build: Build, *, bads_on_page: bool = True) -> list[TableColumn]:
    if not (build.config.data.has_sampling_weights or build.inference):
        return [TableColumn("rows", "Rows", WHOLE), TableColumn("bads", "Bads", WHOLE, on_page=bads_on_page)]
    return [
        TableColumn("rows", "Rows", WHOLE),
        TableColumn("count", "Weighted count", TWO_PLACES, on_page=bads_on_page),
        TableColumn("bads", "Weighted bads", TWO_PLACES, on_page=bads_on_page),
    ]


def printed_points(build: Build) -> pd.DataFrame:
    """The points table, with labels that can be read in only one way and a mark on each WoE that is not plain.

    It holds the bins alone, without any base points.
    """
    frame = table_of(build, "points").iloc[len(build.card.base_rows) :].reset_index(drop=True)
    labels = [_label(slot) for c in build.card.characteristics for slot in c.bins.slots]
    tables = [build.trail.candidates[c.name].table for c in build.card.characteristics]
    rows = [(table, row) for table in tables for row in range(len(table.bins))]
    marks = [_mark(table, row, fitted) for (table, row), fitted in zip(rows, frame["fitted_points"], strict=True)]
    return frame.assign(bin=labels, mark=marks)


def labelled(name: str, label: str | None) -> str:
    return f"{label} ({name})" if label else name


def _mark(table: BinTable, row: int, fitted_points: float) -> str:
    host = int(table.hosts[row])
    neutral = table.neutral_blanks and host == table.bins.missing_row
    marks = {
        f"{BY_HAND}; fitted {SCORE(fitted_points)}": not isnan(fitted_points),
        f"joined to {table.bins.slots[host].label}": host != row,
        "pooled with the rows joined to it": host == row and (table.hosts == row).sum() > 1 and not neutral,
        "set to neutral": neutral,
        NO_EVIDENCE: not (table.evidence[row] or neutral),
        HALF_ADDED: table.one_outcome[row],
        f"{FEW_ROWS}: lowered from {FOUR_PLACES(table.plain_woe[row])}": table.lowered[row],
    }
    return "; ".join(mark for mark, applies in marks.items() if applies)


def _label(slot: Slot) -> str:
    """Levels are quoted where one could be taken for two, or for a row of our own."""
    if slot.kind == "category" and any(";" in str(v) or v in ("(other)", "(missing)") for v in slot.values):
        return "; ".join(json.dumps(level, ensure_ascii=False) for level in slot.values)
    return slot.label
