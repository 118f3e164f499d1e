"""The columns that a suggestion may use, as the screens see them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorecard.arrays import Floats
from scorecard.binning.columns import Candidate
from scorecard.config.root import Config
from scorecard.data.applicants import Applicants, Outcomes
from scorecard.data.typed.nature import Nature
from scorecard.develop.search.classes import Classes
from scorecard.develop.search.residuals import FINE_RANGES
from scorecard.selection.screens import screen
from scorecard.values.codes import number_codes
from scorecard.values.columns import Column, TextColumn

COARSE_RANGES = 7
_COMMON_ROWS = 30
_AMOUNT_VALUES, _MOST_NEGATIVE = 8, 0.05


@dataclass(frozen=True, eq=False)
class Ingredient:
    name: str
    values: Floats
    """NaN for blanks and special codes. A level is its place in the order of bad rates."""
    levels: Mapping[str, float] | None
    """The value of each common level; None for numbers."""
    is_age: bool
    iv: float

    @cached_property
    def coarse(self) -> Classes:
        return Classes.of(self.values, COARSE_RANGES)

    @cached_property
    def fine(self) -> Classes:
        return Classes.of(self.values, FINE_RANGES)

    @cached_property
    def is_amount(self) -> bool:
        """Whether a ratio of it could mean something: a sum or a count, and no flag, rating or age."""
        if self.levels is not None or self.is_age or len(self.fine.cuts) + 1 < _AMOUNT_VALUES:
            return False
        return bool((self.values < 0).mean() <= _MOST_NEGATIVE)

    @cached_property
    def zeros(self) -> float:
        return float((self.values == 0).mean())

    @cached_property
    def typical(self) -> float:
        sizes = np.abs(self.values[np.abs(self.values) > 0])
        return float(np.median(sizes)) if len(sizes) else 0.0


def may_be_used(nature: Nature) -> bool:
    """Stricter than a build, which only warns of most of these: inside a formula they would be harder to see."""
    return not (nature.prohibited or nature.proxy or nature.hindsight or nature.lenders_own)


def ingredient_of(candidate: Candidate, rows: Applicants, config: Config) -> Ingredient | None:
    """None for a column that must not be used, even where the analyst keeps it on the card."""
    if config.why_left_out(candidate.name):
        return None
    if not may_be_used(candidate.nature) or screen(candidate, config.selection).status == "leak":
        return None
    values, levels = _values(rows.columns[candidate.name], rows.outcomes)
    codes = () if levels else number_codes(config.special_of(candidate.name))
    values[np.isinf(values) | np.isin(values, codes)] = np.nan
    return Ingredient(candidate.name, values, levels, candidate.nature.age is not None, candidate.table.iv)


def _values(column: Column, outcomes: Outcomes) -> tuple[Floats, dict[str, float] | None]:
    if not isinstance(column, TextColumn):
        return np.array(column.values, dtype=float), None
    codes, weight, size = column.codes.astype(np.intp) + 1, outcomes.weights, len(column.levels) + 1
    rows, total, bads = (np.bincount(codes, line, size) for line in (None, weight, weight * outcomes.bad))
    common = rows >= _COMMON_ROWS
    rates = np.where(common, bads / np.maximum(total, 1e-300), bads.sum() / total.sum())
    places = np.where(common, rates.argsort(kind="stable").argsort(), (rates < bads.sum() / total.sum()).sum() - 0.5)
    places[0] = np.nan
    return places.take(codes), {level: float(places[n]) for n, level in enumerate(column.levels, 1) if common[n]}
