"""A card made by hand that uses every operator, and applicants for it."""

from functools import cache

import numpy as np
import pandas as pd

from scorecard.card.bins import Bins
from scorecard.card.inputs import Formula, Input
from scorecard.card.scale import Scale
from scorecard.card.scorecard import Characteristic, Row, Scorecard
from scorecard.values.columns import Reading
from scorecard.values.expressions import Constant, Name, call


@cache
def derived_card():
    a, b = call("amount", Name("a"), -9), call("amount", Name("b"))
    home, zone, opened, applied = map(Name, ["home", "post code", "opened", "applied"])
    months, null = call("months", opened, applied), Constant(None, "category")
    owner = call("and", call("in", home, "Own", "Mortgage"), call("not", call("less", a, b)))
    odd = call(
        "or", call("code", Name("b"), "NOHIT"), call("in", call("amount", Name("a")), -9, 7), call("equal", a, b)
    )
    early = call("less", call("least", opened, applied), Constant(18262.0, "date"))
    kind = call("case", odd, "odd", owner, "Owner", call("blank", home), null, early, "early", home)

    def numbers(*cuts):
        return Bins("number", cuts, computed=True)

    def levels(*groups):
        return Bins("category", groups=tuple((level,) for level in groups))

    parts = {
        "a": (Name("a"), Bins("number", (1.0, 5.0), (-9.0,))),
        "ratio": (call("divide", a, b), numbers(0.0, 0.5, 3.0)),
        "total": (call("add", a, call("coalesce", b, 0)), numbers(0.3, 0.8, 10.0)),
        "gap": (call("abs", call("subtract", call("multiply", a, 3), call("greatest", a, b, 0.1))), numbers(0.2, 2.0)),
        "months": (months, numbers(-1.0, 0.0, 1.0, 12.0, 24.0)),
        "years": (call("trunc", call("divide", months, 12)), numbers(0.0, 1.0, 4.0)),
        "days": (call("days", opened, applied), numbers(0.0, 29.0, 366.0)),
        "area": (call("left", zone, 2), levels("AB", "N1", "02")),
        "kind": (kind, levels("odd", "Owner", "early", "Rent")),
    }
    rng = np.random.default_rng(0)
    characteristics = tuple(
        Characteristic(name, tree, bins, tuple(Row(int(p)) for p in rng.permutation(90)[: len(bins)]), par=45.0)
        for name, (tree, bins) in parts.items()
    )
    inputs = (
        Input("a", Reading("number"), special=(-9.0,)),
        Input("b", Reading("number", codes=("NOHIT",))),
        Input("home", Reading("category")),
        Input("post code", Reading("category")),
        Input("opened", Reading("date", date_format="%d/%m/%Y")),
        Input("applied", Reading("date")),
    )
    formulas = (Formula("ratio", "a / b"), Formula("months", "months_between(opened, applied)"))
    return Scorecard("derived", inputs, characteristics, 0, 999, scale=Scale.anchored(400, 20, 40), formulas=formulas)


def derived_applicants(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    pools = {
        "a": [0.1, 0.7, 0.3, 1, 2, 3, 7, -9, -1, 0, None],
        "b": ["0.2", "0.1", "0", "2", "3", "6", "NoHit", None],
        "home": ["Own", " mortgage", "RENT", "boat", None],
        "post code": ["AB1 2CD", "ab", "N1 9GU", "N", "02134", None],
        "opened": ["31/01/2020", "29/02/2020", "15/06/2016", "01/03/2021", "2019-02-28", None],
        "applied": ["2020-02-29", "2021-02-28", "2020-06-15", "2020-06-14", "2020-01-31", "2022-01-31", None],
    }
    frame = pd.DataFrame({name: rng.choice(np.array(pool, object), rows) for name, pool in pools.items()})
    return frame.astype({"a": float})
