"""Cards of one characteristic, on which every row of the table has its own points."""

from dataclasses import replace

import pandas as pd

from scorecard.card.bins import Bins
from scorecard.card.scale import Scale
from scorecard.card.scorecard import Characteristic, Grade, Row, Scorecard
from scorecard.card.source import Source
from scorecard.config.data import FileOptions
from scorecard.values.columns import Reading


def card_of(bins, **reading):
    rows = tuple(Row(10, 10, 1, 0.0, 500 + row) for row in range(len(bins)))
    characteristic = Characteristic("x", Reading(bins.type, **reading), bins, rows, 1.0)
    source = Source("bad", ("1",), ("0",), FileOptions(), id="id")
    grades = (Grade("B", 300), Grade("A's", 502))
    return Scorecard("one", (characteristic,), 0.0, Scale.anchored(600, 50, 20), 300, 900, source, grades)


def number_card(*cuts, special=(), **reading):
    return card_of(Bins("number", tuple(map(float, cuts)), tuple(map(float, special))), **reading)


def level_card(*levels, **reading):
    return card_of(Bins("category", groups=tuple((level,) for level in levels)), **reading)


def with_names(card, *names):
    """The first characteristic, once under each name."""
    return replace(card, characteristics=tuple(replace(card.characteristics[0], name=name) for name in names))


def column(*values):
    return pd.DataFrame({"id": range(len(values)), "x": pd.Series(values, dtype=object)})
