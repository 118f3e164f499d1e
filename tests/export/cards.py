"""Cards and applicants that every export is proved on."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

import scorecard
from scorecard.card.bins import Bins
from scorecard.card.characteristic import Characteristic, Row
from scorecard.card.evidence import Observed
from scorecard.card.grid import Grid, Side
from scorecard.card.scale import Grade
from scorecard.card.segments import Segment, name_in
from scorecard.card.source import Source
from scorecard.data.typed.reading import read_column
from scorecard.export.pack import applicants
from scorecard.io.table import Table
from scorecard.values.expressions import Name, call
from tests.books import outcomes
from tests.export.derived_cards import derived_applicants, derived_card

PUBLIC_SETS = ["german", "hmeq", "heloc", "taiwan", "gmsc", "lending_club"]
AWKWARD_LEVELS = [
    "owner's, joint", 'say "no"', "100%", "a_b*?", "<script>&amp;", "=1+1", "中文", "ÉCOLE", "Straße", "ΟΔΟΣ",
    "back\\slash", "--;/*", "01", "1", "2.5", "True", "NA", "two  spaces", "line\nbreak", "&macro %put", "{x}$(y)",
]  # fmt: skip
AWKWARD_NAMES = ['it\'s "x"', "100% <b>&", "收入 (元)", "select", "a.b`c]", "score"]


def bin_codes(card, frame):
    table = Table.from_frame(frame)
    return card.codes_of(card.evaluate({name: read_column(table, name, how) for name, how in card.readings.items()}))


def with_cross(card, first=0, second=1, name="crossed"):
    """With a made-up cross of two of its characteristics, in place of the first. The second stays on the card too."""
    replaced = card.characteristics[first]
    sides = replaced.sides[0], card.characteristics[second].sides[0]
    down, across = (tuple(range(side.bins.ordinary)) for side in sides)
    rectangles = [(down[:1], across[:1]), (down[:1], across[1:]), *(((row,), across) for row in down[1:])]
    rectangles += [((row,), tuple(range(len(sides[1].bins)))) for row in range(len(down), len(sides[0].bins))]
    rectangles += [(down, (row,)) for row in range(len(across), len(sides[1].bins))]
    grid = Grid.of(sides, [one for one in rectangles if all(one)])
    seen = [replace(row, joined_to=None) for row in replaced.observed]
    rows = tuple(Row(int(replaced.points.min()) + 7 * n % 41, seen[n % len(seen)]) for n in range(len(grid)))
    cross = Characteristic(name, None, grid, rows, replaced.coefficient)
    return replace(card, characteristics=tuple(cross if c is replaced else c for c in card.characteristics))


def random_book(seed, rows=4000, awkward=False):
    """Applicants, and a config that between its seeds uses all that a card can hold."""
    rng = np.random.default_rng(seed)
    names = AWKWARD_NAMES if awkward else [f"x{n}" for n in range(6)]
    columns, own, risk = {}, {}, np.full(rows, -1.2)
    for position, name in enumerate(names):
        signal = rng.normal(size=rows)
        risk += 0.6 * signal
        own[name] = {"keep": True}
        if position % 2:
            pool = AWKWARD_LEVELS[position // 2 :: 3] if awkward else ["own", "Rent", "free", "1", "2", "B b", "999"]
            values = rng.permutation(pool)[np.digitize(signal, np.linspace(-1.3, 1.3, len(pool) - 1))].astype(object)
        else:
            digits = int(rng.integers(-3, 7))
            values = np.round((signal + rng.integers(-2, 3)) * 10.0 ** (1.5 - digits), digits)
            own[name]["special"] = [-9, 0][: rng.integers(3)]
            values[rng.random(rows) < 0.03] = rng.choice([-9, 999])
        values[rng.random(rows) < rng.choice([0, 0.05])] = np.nan
        columns[name] = values
    if awkward:
        texts = pd.Series(columns[names[2]]).map("{:.8f}".format, na_action="ignore").astype(object)
        texts[::7], texts[1::11], texts[2::13] = "NoHit", "n/a", "d'Été 100%"
        columns[names[2]] = texts.to_numpy()
        own[names[2]]["special"] += ["NOHIT", "N/A", "D'ÉTÉ 100%"]
        own[names[5]] |= {"order": AWKWARD_LEVELS[2::3], "special": ["=1+1"]}
    own[names[0]] |= {
        "wording": "Wording with 'quotes', <&> and 中文",
        "join": {"missing": 0.5} if seed % 3 == 1 else {},
    }
    config = {
        "name": "card */ -- <&> '\"\nnext line" if awkward else f"card {seed}",
        "data": {"target": "bad", "bad": 1, "id": "id" if seed % 2 == 0 else None, "missing": [999][: seed % 2]},
        "characteristics": own,
        "scaling": [{}, {"range": [480, 640]}, {"method": "stretch", "range": [-100, 100]}][seed % 3],
    }
    return pd.DataFrame({"id": range(1, rows + 1), **columns, "bad": outcomes(risk, seed)}), config


@cache
def random_card(seed, awkward=False):
    """A card, with its test pack and some rows of its own data."""
    frame, config = random_book(seed, awkward=awkward)
    card = scorecard.fit(frame, config).card
    if seed % 4 == 3:
        card = scorecard.recalibrate(card, random_book(seed, awkward=awkward)[0].head(2000)).card
    pack = applicants(card)
    rows = pd.concat([pack, frame.head(300)[list(card.readings)]], ignore_index=True)
    return card, rows.assign(**{pack.columns[0]: range(1, len(rows) + 1)})


@cache
def public_card(shared, name):
    """A card, with every row of its data as pandas reads it."""
    config = json.loads((shared / "data/datasets.json").read_text())[name]
    frame = pd.read_csv(shared / "data" / config["data"].pop("path"), low_memory=False)
    card = scorecard.fit(frame, config).card
    return card, frame[[*filter(None, [card.source.id]), *card.readings]]


@cache
def full_card():
    """Three segments, a ratio, date differences, two crosses, every operator and shared codes; with its rows."""
    card, rng = derived_card(), np.random.default_rng(1)
    sides = {side.name: side for side in card.sides}
    homes = Side("home", Name("home"), Bins("category", groups=(("Own", "Mortgage"), ("Rent",))))
    b = Side("b", Name("b"), Bins("number", (2.0,), text_codes=("NOHIT",)))
    by_home = [
        ((0, 1), (0,)),
        ((2, 3), (0,)),
        ((0,), (1,)),
        ((1, 2, 3), (1,)),
        ((0, 1, 2, 3), (2, 3)),
        ((4,), range(4)),
    ]
    by_b = [((0,), (0,)), ((0,), (1,)), ((1, 2), (0, 1)), ((3,), (0, 1)), (range(4), (2,)), (range(4), (3,))]
    parts = {name: (side.expression, side.bins) for name, side in (sides | {"home": homes, "b": b}).items()}
    parts["ratio_by_home"] = None, Grid.of((sides["ratio"], homes), by_home)
    parts["days_by_b"] = None, Grid.of((replace(sides["days"], bins=Bins("number", (29.0, 366.0))), b), by_b)
    parts["few months"] = sides["months"].expression, Bins("number", (-1.0, 0.0, 1.0), computed=True)
    young = call("less", sides["months"].expression, 12)
    rules = {
        "thin <file>": call("or", young, call("blank", sides["months"].expression)),
        "owner's": call("in", Name("home"), "Own", "Mortgage"),
        "rest": None,
    }
    held = (
        ["a", "few months", "days", "ratio_by_home", "area", "kind"],
        ["ratio", "total", "years", "days_by_b", "b"],
        ["ratio", "gap", "months", "home", "a", "area"],
    )

    def block(segment, name):
        expression, bins = parts[name]
        points = rng.permutation(90)[: len(bins)].tolist()
        rows = [Row(earned, Observed(10, 10, 1, 0.0)) for earned in points]
        rows[-1] = replace(rows[-1], wording=f"No {name}" if name in ("ratio", "ratio_by_home") else None)
        code = "R1" if name in ("a", "ratio", "total", "ratio_by_home") else None
        return Characteristic(name_in(segment, name), expression, bins, tuple(rows), code=code, segment=segment)

    card = replace(
        card,
        name="full",
        characteristics=tuple(block(one, name) for one, names in zip(rules, held, strict=True) for name in names),
        segments=tuple(Segment(name, rule) for name, rule in rules.items()),
        grades=(Grade("C", 0), Grade("B", 230), Grade("A", 300)),
        source=Source(id="id"),
        score_min=120,
        score_max=400,
    )
    rows = derived_applicants(600)
    return card, rows.assign(id=range(1, len(rows) + 1))[["id", *card.readings]]
