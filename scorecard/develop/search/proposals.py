"""A lead as a patch to the config, and in plain words."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

import numpy as np

from scorecard.binning.columns import Candidate
from scorecard.config.patches import Patch
from scorecard.config.root import Config
from scorecard.develop.search.classes import two_way_splits
from scorecard.develop.search.ingredients import Ingredient
from scorecard.develop.search.leads import Kind, Lead
from scorecard.values.levels import level_key
from scorecard.values.parsing import written_name

_LONGEST_WORD = 30
_FREER = {"shape": "free", "max_bins": 20, "min_share": 0.005, "penalty": 1}


@dataclass(frozen=True)
class Proposal:
    """One change. Its gain is over the config with the proposals before it, whose names its patch may use."""

    kind: Kind | Literal["method", "bins"]
    text: str
    patch: Patch
    """Sections to lay over the config, as `Workbench.fit` takes them."""
    name: str | None = None
    """Of the characteristic that it adds."""
    gains: tuple[float, ...] = ()
    """In Gini, on each held-out fold, once it has been tried."""

    @property
    def gain(self) -> float:
        return float(np.mean(self.gains))


BIN_VALUES = Proposal(
    "method",
    "Fit the points of each bin, in place of one coefficient each (method: bins)",
    {"model": {"method": "bins"}},
)


def freer_bins(config: Config, columns: Sequence[Candidate]) -> Proposal | None:
    """None where the analyst has set the shape. An age, and a column with an expected shape, stay as they were."""
    if "shape" in config.binning.model_fields_set:
        return None
    patch: dict[str, Any] = {"binning": {k: v for k, v in _FREER.items() if k not in config.binning.model_fields_set}}
    if held := [one.name for one in columns if (one.nature.age or one.settings.expect) and not one.settings.shape]:
        patch["characteristics"] = {name: {"shape": "auto"} for name in held}
    return Proposal("bins", "Allow finer bins, whose points may rise and fall more than once (shape: free)", patch)


def proposal_for(lead: Lead, taken: Collection[str]) -> Proposal:
    """`taken` has the names that are in use."""
    if lead.kind == "segments":
        return _segments(lead.parts[0], lead.split)
    first, second = (part.name for part in lead.parts)
    if lead.kind == "cross":
        name = _new_name(first, "by", second, taken)
        return Proposal("cross", f"Cross {first} with {second}", {"crosses": {name: [first, second]}}, name)
    link, sign, text = {
        "ratio": ("to", "/", f"Add the ratio of {first} to {second}"),
        "difference": ("less", "-", f"Add {first} less {second}"),
    }[lead.kind]
    name = _new_name(first, link, second, taken)
    return Proposal(lead.kind, text, {"derive": {name: f"{written_name(first)} {sign} {written_name(second)}"}}, name)


def duration(unit: str, start: str, end: str, taken: Collection[str]) -> Proposal:
    name = _new_name(f"{unit} {start}", "to", end, taken)
    formula = f"{unit}_between({written_name(start)}, {written_name(end)})"
    return Proposal("duration", f"Add the {unit} from {start} to {end}", {"derive": {name: formula}}, name)


def _new_name(first: str, link: str, second: str, taken: Collection[str]) -> str:
    keys, name = set(map(level_key, taken)), f"{_as_word(first)}_{link}_{_as_word(second)}"
    return next(one for n in count(1) if level_key(one := name + f"_{n}" * (n > 1)) not in keys)


def _as_word(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name)[:_LONGEST_WORD].strip("_")


def _segments(column: Ingredient, split: int) -> Proposal:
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
    patch = {"segments": {f"{word}_{_as_word(column.name)}": {"where": rule}, "others": {}}}
    return Proposal("segments", f"Build one card where {rule}, and another for the rest", patch)


def _rounded(column: Ingredient, cut: float) -> str:
    """The fewest digits that move at most 1% of the rows."""
    below = (column.values < cut).mean()
    rounded = (float(f"{cut:.{digits}g}") for digits in range(1, 18))
    return np.format_float_positional(
        next(r for r in rounded if abs((column.values < r).mean() - below) <= 0.01), trim="-"
    )
