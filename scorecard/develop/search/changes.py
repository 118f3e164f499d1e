"""A lead as a patch to the config, and in plain words."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np

from scorecard.config.patches import Patch
from scorecard.develop.search.classes import two_way_splits
from scorecard.develop.search.ingredients import Ingredient
from scorecard.develop.search.leads import Kind, Lead
from scorecard.values.levels import level_key
from scorecard.values.parsing import written_name

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Change:
    kind: Kind | Literal["method"]
    name: str | None
    """Of the characteristic that it adds."""
    text: str
    patch: Patch


BIN_VALUES = Change(
    "method",
    None,
    "Fit the points of each bin, in place of one coefficient each (method: bins)",
    {"model": {"method": "bins"}},
)


def change_for(lead: Lead, taken: Collection[str]) -> Change:
    """`taken` has the names that are in use."""
    if lead.kind == "segments":
        return _segments(lead.parts[0], lead.split)
    first, second = (part.name for part in lead.parts)
    if lead.kind == "cross":
        name = new_name(first, "by", second, taken)
        return Change("cross", name, f"Cross {first} with {second}", {"crosses": {name: [first, second]}})
    link, sign, text = {
        "ratio": ("to", "/", f"Add the ratio of {first} to {second}"),
        "difference": ("less", "-", f"Add {first} less {second}"),
    }[lead.kind]
    name = new_name(first, link, second, taken)
    return Change(lead.kind, name, text, {"derive": {name: f"{written_name(first)} {sign} {written_name(second)}"}})


def duration(unit: str, start: str, end: str, taken: Collection[str]) -> Change:
    name = new_name(f"{unit} {start}", "to", end, taken)
    formula = f"{unit}_between({written_name(start)}, {written_name(end)})"
    return Change("duration", name, f"Add the {unit} from {start} to {end}", {"derive": {name: formula}})


def new_name(first: str, link: str, second: str, taken: Collection[str]) -> str:
    first, second = (re.sub(r"[\W_]+", "_", part).strip("_")[: _LONGEST_NAME // 2] for part in (first, second))
    keys, name = set(map(level_key, taken)), f"{first}_{link}_{second}"
    return next(one for n in count(1) if level_key(one := name + f"_{n}" * (n > 1)) not in keys)


def _segments(column: Ingredient, split: int) -> Change:
    classes, name = column.coarse, written_name(column.name)
    side = two_way_splits(classes.size)[split]
    last, with_blanks = int(side[:-1].sum()) - 1, bool(side[-1])
    if last >= len(classes.cuts):
        word, rule = "blank", f"{name} IS NULL"
    else:
        if column.levels is None:
            word, rule = "low", f"{name} < {_rounded(column, classes.cuts[last])}"
        else:
            below = [level for level, place in column.levels.items() if place < classes.cuts[last]]
            texts = ", ".join("'" + level.replace("'", "''") + "'" for level in sorted(below))
            word, rule = "safer", f"{name} IN ({texts})"
        rule += f" OR {name} IS NULL" * with_blanks
    patch = {"segments": {new_name(word, "", column.name, ()).replace("__", "_"): {"where": rule}, "others": {}}}
    return Change("segments", None, f"Build one card where {rule}, and another for the rest", patch)


def _rounded(column: Ingredient, cut: float) -> str:
    """The fewest digits that move at most 1% of the rows."""
    below = (column.values < cut).mean()
    rounded = (float(f"{cut:.{digits}g}") for digits in range(1, 18))
    return np.format_float_positional(
        next(r for r in rounded if abs((column.values < r).mean() - below) <= 0.01), trim="-"
    )
