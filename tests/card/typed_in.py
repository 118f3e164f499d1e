"""A card as a bank types it: ranges closed on either side, values without points, and base points."""

from dataclasses import replace

import pandas as pd

from scorecard.card.bins import Bins
from scorecard.card.inputs import Input
from scorecard.card.scale import Grade, Scale
from scorecard.card.scorecard import Characteristic, Row, Scorecard
from scorecard.values.columns import Reading
from scorecard.values.expressions import Name

# age, debt, home; then the score by hand, and the flags.
APPLICANTS = [
    (18, 0, "own", 500 + 10 + 30 + 25, ""),
    (25, 0.1, "rent", 500 + 10 + 12 - 5, ""),
    (26, 0.3, "own", 500 + 20 + 12 + 25, ""),
    (35, 0.30000000000001, "own", 500 + 20 - 20 + 25, ""),
    (36, 1e-9, "rent", 500 + 40 + 12 - 5, ""),
    (120, None, "rent", 500 + 40 + 1 - 5, ""),
    (17.9, 0, "own", None, "age"),
    (25.5, 0, "own", None, "age"),
    (None, 0, "own", None, "age"),
    (30, -0.01, "own", None, "debt"),
    (30, 0.2, "boat", None, "home"),
    (35.5, 0.2, None, None, "age;home"),
]
SCORES, FLAGS = ([one[n] for one in APPLICANTS] for n in (3, 4))


def applicants():
    return pd.DataFrame([one[:3] for one in APPLICANTS], columns=["age", "debt", "home"])


def _characteristic(name, bins, points, par):
    rows = tuple(Row(0, covered=False) if one is None else Row(one) for one in points)
    return Characteristic(name, Name(name), bins, rows, par=par)


def typed_in_card():
    age = Bins("number", (18.0, 25.0, 26.0, 35.0, 36.0), joins_lower=(False, True, False, True, False))
    debt = Bins("number", (0.0, 0.0, 0.3), joins_lower=(False, True, True))
    characteristics = (
        _characteristic("age", age, [None, 10, None, 20, None, 40, None], 22.0),
        _characteristic("debt", debt, [None, 30, 12, -20, 1], 13.0),
        _characteristic("home", Bins("category", groups=(("own",), ("rent",))), [25, -5, None, None], 9.0),
    )
    inputs = tuple(Input(c.name, Reading(c.bins.type)) for c in characteristics)
    card = Scorecard("old", inputs, characteristics, 0, 1, scale=Scale.anchored(550, 10, 20), base_points=500)
    low, high = card.total_range
    return replace(card, score_min=low, score_max=high, grades=(Grade("B", low), Grade("A", 550)))
