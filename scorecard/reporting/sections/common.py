"""What several sections show in the same way."""

import json
from math import isnan

import pandas as pd

from scorecard.card.bins import Slot
from scorecard.card.evidence import Observed
from scorecard.card.scorecard import Characteristic
from scorecard.develop.record import Build
from scorecard.reporting.document import TableColumn
from scorecard.reporting.formats import TWO_PLACES, WHOLE, Format
from scorecard.reporting.tables import table_of
from scorecard.validation.samples import Sample
from scorecard.values.wording import in_words

NO_EVIDENCE = "no evidence"


def sternest_sample(build: Build) -> Sample:
    """The sample furthest from development that has both goods and bads."""
    return [sample for sample in build.samples.values() if not isnan(sample.discrimination.auc)][-1]


def named_samples(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(sample=frame["sample"].map(in_words))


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
    """The points table, with labels that can be read in only one way and a mark on rows without evidence."""
    frame = table_of(build, "points")
    labels = [_label(slot) for c in build.card.characteristics for slot in c.bins.slots]
    return frame.assign(bin=labels, mark=[_mark(c, row) for c in build.card.characteristics for row in c.observed])


def labelled(name: str, label: str | None) -> str:
    return f"{label} ({name})" if label else name


def _mark(characteristic: Characteristic, row: Observed) -> str:
    if row.joined_to is not None:
        return f"joined to {characteristic.bins.slots[row.joined_to].label}"
    return "set to neutral" if row.neutral else "" if row.evidence else NO_EVIDENCE


def _label(slot: Slot) -> str:
    """Levels are quoted where one could be taken for two, or for a row of our own."""
    if slot.kind == "category" and any(";" in str(v) or v in ("(other)", "(missing)") for v in slot.values):
        return "; ".join(json.dumps(level, ensure_ascii=False) for level in slot.values)
    return slot.label
