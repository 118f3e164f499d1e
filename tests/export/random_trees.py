"""Cards of random expressions, in which blanks, codes, zeros and overflows meet every operator."""

from functools import cache

import numpy as np
import pandas as pd

from scorecard.card.bins import Bins
from scorecard.card.inputs import Input
from scorecard.card.scorecard import Characteristic, Row, Scorecard
from scorecard.values.columns import Reading
from scorecard.values.expressions import Constant, Name, call

_INPUTS = {
    "x": (Reading("number", ("999",)), [0, -0.0, 1, -2.5, 3, -9, 999, 1e300, np.inf, None]),
    "y": (
        Reading("number", ("999",), formatted=True, codes=("NOHIT",)),
        ["0", "-0", "$3", "50%", "nohit", "999.0", "-inf", None],
    ),
    "level": (Reading("category", ("unknown",)), ["Own", "İzmir", "1.0x", "a b", " UNKNOWN", "", "中文", None]),
    "day": (Reading("date", ("9999-12-31",)), ["2020-01-31", "2020-02-29", "2018-02-28", "9999-12-31", "NA", None]),
}
# Nothing else that an analyst can write is lowered to trunc.
_YEARS = call("trunc", call("divide", call("months", Constant(18321.0, "date"), Name("day")), 12))
_LEAVES = {
    "n": [
        call("amount", Name("x"), -9),
        _YEARS,
        call("amount", Name("y")),
        Constant(0.0),
        Constant(-2.0),
        Constant(None),
    ],
    "c": [Name("level"), Name("level"), Constant("OWN", "category"), Constant(None, "category")],
    "d": [Name("day"), Name("day"), Constant(18321.0, "date"), Constant(None, "date")],
    "t": [call("code", Name("y"), "NOHIT"), call("blank", Name("x")), Constant(1.0, "truth"), Constant(None, "truth")],
}
_CALLS = {
    "n": "add:nn subtract:nn multiply:nn divide:nn abs:n least:nnn greatest:nn days:dd months:dd",
    "c": "left:c2 left:c3",
    "d": "least:dd greatest:dd",
    "t": "less:nn less:dd equal:nn equal:cc equal:dd in:n03 blank:n blank:c blank:t not:t and:tt or:ttt",
}


def _tree(rng, kind, depth):
    """A digit stands for itself."""
    if kind.isdigit():
        return float(kind)
    if not depth:
        return _LEAVES[kind][rng.choice(len(_LEAVES[kind]))]
    operator, arguments = rng.choice([*_CALLS[kind].split(), f"case:t{kind * 2}", f"coalesce:{kind * 2}"]).split(":")
    return call(str(operator), *(_tree(rng, one, rng.integers(depth)) for one in arguments))


@cache
def tree_card(seed=1, trees=40, rows=60):
    rng, characteristics = np.random.default_rng(seed), []
    numbers = Bins("number", (-1.0, 0.0, 0.5, 1.0, 3.0), computed=True)
    levels = Bins("category", groups=(("ow", "own"), ("İz", "İzm"), ("1",), ("a", "中文")))
    while len(characteristics) < trees:
        kind = "ntntc"[len(characteristics) % 5]
        tree, bins = _tree(rng, kind, 3), levels if kind == "c" else numbers
        tree = call("case", tree, 1, call("not", tree), 0, Constant(None)) if kind == "t" else tree
        if tree.inputs:
            points = tuple(Row(int(earned)) for earned in rng.permutation(99)[: len(bins)])
            characteristics.append(Characteristic(f"tree {len(characteristics)}", tree, bins, points))
    inputs = tuple(Input(name, reading) for name, (reading, _) in _INPUTS.items())
    frame = pd.DataFrame({name: rng.choice(np.array(pool, object), rows) for name, (_, pool) in _INPUTS.items()})
    return Scorecard("trees", inputs, tuple(characteristics), 0, 9999), frame.astype({"x": float})
