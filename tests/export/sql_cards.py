"""Cards of one characteristic, on which every row of the table has its own points."""

from dataclasses import replace

import pandas as pd

from scorecard.card.bins import Bins
from scorecard.card.inputs import Input
from scorecard.card.scale import Scale
from scorecard.card.scorecard import Grade
from scorecard.card.source import Source
from scorecard.values.columns import Reading
from tests.card import made


def card_of(bins, **reading):
    one = made.pair("x", bins, range(500, 500 + len(bins)), Reading(bins.type, **reading))
    source = Source(id="id")
    grades = (Grade("B", 300), Grade("A's", 502))
    return made.card_of([one], 300, 900, "one", scale=Scale.anchored(600, 50, 20), source=source, grades=grades)


def number_card(*cuts, special=(), **reading):
    return card_of(Bins("number", tuple(map(float, cuts)), tuple(map(float, special))), **reading)


def level_card(*levels, **reading):
    return card_of(Bins("category", groups=tuple((level,) for level in levels)), **reading)


def with_names(card, *names):
    """The first characteristic, once under each name."""
    return made.made_of(card, [made.renamed(card, card.characteristics[0], name) for name in names])


def column(*values):
    return pd.DataFrame({"id": range(len(values)), "x": pd.Series(values, dtype=object)})


def formula_card(expression, bins, **readings):
    card = card_of(bins)
    derived = replace(card.characteristics[0], name="derived", expression=expression)
    return replace(
        card, inputs=tuple(map(Input, readings, readings.values())), characteristics=(derived,), source=Source()
    )
