"""Cards at the edges that fitting seldom reaches, and the comparison of an export's results with the card's."""

import os
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from scorecard.card.bins import Bins
from scorecard.card.units import Units
from scorecard.data.typed.reading import read_column
from scorecard.export.pack import applicants
from scorecard.io.table import Table
from scorecard.values.columns import Reading
from tests.card.made import card_of, made_of, pair
from tests.export.cards import bin_codes, public_card, random_card

REASONS = [f"reason_{place}" for place in range(1, 5)]
CODES = [f"reason_code_{place}" for place in range(1, 5)]
NO_NUMBERS = ["abc", "12d", "0x1p3", "1$2", "1,2,3", "%", "$", "--5", "(-5)", "1 2", "5%%"]
_AMOUNTS = [
    "83.7%", "83.6%", " 83.7 % ", "83,7%", "0.837", "$1,200.50", "-$9", "$-9", "(9)", "−9", "1.200,50 €", "1 200",
    "1.200.300", "1,200,300", "1 200,5", "1 200.5", "1,200.500", "1.200,500", "0,837",
    "1,200", "1.200", "1.000", "EUR 1'200", "999", "$999.00", "", " ", "n/a", "NULL", "Unknown", "inf", "-Infinity",
    "1e3", ".5", "\u00a05\u3000", "1\u202f200", " $-   ", "-   €", None,
]  # fmt: skip
_LEVELS = [
    "", " ", "\tOWN\r\n", "\u3000own\u00a0", "b\u00a0B", "b  b", "1.0", "1.00", "01", "-2.0", "1.5", "οδοσ", "Οδος",
    "éCOLE", "NA", ".", "unknown ", "999.0", "own\u2003", "0", "FALSE", None,
]  # fmt: skip


def _characteristic(name, bins, points, par, wording=None, **reading):
    return pair(name, bins, points, Reading(bins.type, ("999", "Unknown"), **reading), wording=wording, par=par)


def _worded(c, code):
    texts = [None if slot.kind in ("range", "category") else f"{slot.kind} <{c.name[-5:]}>" for slot in c.bins.slots]
    return replace(c, code=code, rows=tuple(replace(r, wording=t) for r, t in zip(c.rows, texts, strict=True)))


@cache
def edge_card():
    """Ties, rows at par, shared wording, numbers as text, names that clash, and one bin alone; with its rows."""
    amounts = Bins("number", (0.837, 1.1, 1000.0, 1200.5), (-9.0,))
    levels = Bins("category", groups=(("own", "B b"), ("1", "-2"), ("ΟΔΟΣ", "École", "NA", "False")))
    points = [10, 17, 20, 23, 30, 10, 5]
    characteristics = (
        _characteristic("point", amounts, points, 20.0, "Same", formatted=True),
        _characteristic("comma", amounts, points, 20.0, "Same", formatted=True, decimal=","),
        _characteristic("grade", levels, [47, 50, 60, 40, 44], 50.3),
        _characteristic("x" * 40 + "a", Bins("number", (0.0,)), [117, 121, 110], 120.3),
        _characteristic("x" * 40 + "b", Bins("number", (1e-12, 1e16)), [-3, 0, 4, -10], 0.3, "Two\r\nlines"),
        _characteristic("card_score", Bins("number"), [7, 4], 7.0),
    )
    # Two shared codes, and rows of equal points that are worded apart.
    coded = zip(characteristics, ("R'1", None, "R2", "R2", "R'1", None), strict=True)
    characteristics = [(source, _worded(c, code)) for (source, c), code in coded]
    card = made_of(random_card(1)[0], characteristics, score_min=190, score_max=235)
    card = replace(card, grades=tuple(replace(g, score_from=185 + 7 * n) for n, g in enumerate(card.grades)))
    rng, numbers = np.random.default_rng(0), [-np.inf, np.inf, np.nan, -0.0, -1, 1e-12, 1e16, 999]
    pools = [_AMOUNTS, _AMOUNTS, _LEVELS, numbers, numbers, numbers]
    rows = pd.DataFrame({name: rng.choice(pool, 250) for name, pool in zip(card.readings, pools, strict=True)})
    return card, rows


def bare_card():
    """Points alone: no counts, and so no PD, grades or reasons."""
    bins = {"age": Bins("number", (25.0,), (-9.0,)), "home": Bins("category", groups=(("own",), ("rent",)))}
    card = card_of([pair(name, own, [10, 30, 20, 5], counted=False) for name, own in bins.items()], 0, 55)
    return card, applicants(card)


def rowless_code_card():
    """One of its input's text codes has no row, as where a segment has special codes of its own."""
    bins, reading = Bins("number", (1.0,), text_codes=("THIN",)), Reading("number", codes=("THIN", "NOHIT"))
    card = card_of([pair("x", bins, [10, 20, 30, 40], reading, counted=False)], 0, 55)
    return card, pd.DataFrame({"x": ["0", "1", "thin", "NOHIT", " NoHit ", None]})


def cases():
    """By name: each card that needs no outside data, with its rows."""
    seeded = {f"seed {seed}": lambda seed=seed: random_card(seed) for seed in range(4)}
    return seeded | {
        "awkward": lambda: random_card(0, awkward=True),
        "edges": edge_card,
        "edge pack": _edge_pack,
        "bare": bare_card,
        "code without a row": rowless_code_card,
        "rising decimals": _rising_decimals,
    }


def _rising_decimals():
    card = replace(edge_card()[0], units=Units(2, rises_with_risk=True))
    return card, applicants(card)


def _edge_pack():
    card = edge_card()[0]
    return card, applicants(card)


@cache
def telling_rows(shared, name):
    """A public card with each distinct text, the least and greatest number in each bin, and 1,000 more rows.

    Every row takes minutes on the slower engines: set EVERY_ROW=1 for that.
    """
    card, rows = public_card(shared, name)
    if os.environ.get("EVERY_ROW"):
        return card, rows
    chosen = set(rows.sample(1000, random_state=0).index)
    for column, codes in bin_codes(card, rows).items():
        values = rows[column]
        if pd.api.types.is_numeric_dtype(values):
            bins = values.fillna(0).groupby(codes)
            chosen |= {*bins.idxmin(), *bins.idxmax()}
        else:
            chosen |= set(values.drop_duplicates().index)
    return card, rows.loc[sorted(chosen)]


def expected(card, rows):
    if rows is not edge_card()[1]:
        return card.score(rows, points=True, accept_drift=True).reset_index(drop=True)
    # A column has one decimal mark, and these rows mix them.
    return _edge_results()


@cache
def _edge_results():
    card, rows = edge_card()

    def alone(name, text):
        return read_column(Table.from_frame(pd.DataFrame({name: [text]})), name, card.readings[name]).values[0]

    read = {name: list(map(cache(partial(alone, name)), rows[name])) for name in ("point", "comma")}
    return card.score(rows.assign(**read), points=True, accept_drift=True)


def assert_scores_as_the_card(found, card, rows, also=()):
    wanted = expected(card, rows)
    # PMML has no field for what the card lacks, and SAS leaves its variable unset.
    found = found.reindex(columns=found.columns.union(["pd"] * (not card.pd_scale) + ["grade"] * (not card.grades)))
    for name in ["score", "grade", *REASONS, *(name for name in CODES if name in wanted), *also]:
        assert found[name].astype(object).where(found[name].notna(), "").tolist() == wanted[name].tolist(), name
    np.testing.assert_allclose(found["pd"].astype(float), wanted["pd"], rtol=1e-13)
