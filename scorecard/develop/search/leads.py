"""The screens: every ratio, difference, pair and split against the residuals, and the few that stand out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, islice
from math import log
from typing import Literal

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.data.applicants import Outcomes
from scorecard.develop.search import evidence
from scorecard.develop.search.classes import Classes, two_way_splits
from scorecard.develop.search.ingredients import COARSE_RANGES, Ingredient
from scorecard.develop.search.residuals import Residuals, best_additive

Kind = Literal["ratio", "difference", "duration", "cross", "segments"]

# For each kind, the chance that anything of it stands out where there is nothing to find.
# It is lower for the first lead, which has to show that the book is not additive.
_CHANCE, _CHANCE_OF_THE_FIRST = 0.02, 0.003
# Without any one fold, this many leads of a kind may be expected to stand out by luck.
_LUCKY_IN_A_FOLD = 2
# The variance in log-odds from which a formula is worth a trial even if finer bins could do as much.
_STRONG = 0.04
_FORMULA_RANGES = 12
_LIKE_SIZE, _LIKE_RANKS, _MOST_ZEROS = 3.0, 0.4, 0.3
_SEGMENT_SHARE, _SEGMENT_BADS, _SEGMENT_LEVELS, _SEGMENT_TERMS = 0.05, 100, 20, 10
_BATCH = 200
_SIZE = COARSE_RANGES + 1


@dataclass(frozen=True)
class Lead:
    kind: Kind
    parts: tuple[Ingredient, ...]
    split: int = field(default=0, compare=False)
    """For segments: its row of `two_way_splits`."""
    strength: float = field(default=0.0, compare=False)
    """-ln p on all the rows."""

    @property
    def values(self) -> Floats:
        if self.kind == "duration":
            return self.parts[0].values
        first, second = (part.values for part in self.parts)
        return first / np.where(second == 0, np.nan, second) if self.kind == "ratio" else first - second


def possible_leads(ingredients: Sequence[Ingredient], new: Sequence[Ingredient]) -> Iterator[Lead]:
    """Those that use any of `new`."""
    for pair in (pair for pair in combinations(ingredients, 2) if pair[0] in new or pair[1] in new):
        yield Lead("cross", pair)
        if all(one.is_amount for one in pair):
            # One way up is enough, since the bins would be the same. A share of the larger reads best.
            top, bottom = sorted(pair, key=lambda one: (one.zeros < 0.01, one.typical))
            if bottom.zeros <= _MOST_ZEROS:
                yield Lead("ratio", (top, bottom))
            if _alike(*pair):
                yield Lead("difference", (bottom, top))
    for one in new:
        if not one.is_age and len(one.levels or ()) <= _SEGMENT_LEVELS:
            yield Lead("segments", (one,))


def _alike(first: Ingredient, second: Ingredient) -> bool:
    """Whether they may be in one unit, as a balance and its limit are."""
    if max(first.typical, second.typical) > _LIKE_SIZE * min(first.typical, second.typical):
        return False
    a, b = (one.fine.codes[:: 1 + len(one.values) // 2000].astype(float) for one in (first, second))
    filled = (a < first.fine.size - 1) & (b < second.fine.size - 1)
    a, b = a[filled], b[filled]
    return len(a) > 1 and bool(np.cov(a, b)[0, 1] > _LIKE_RANKS * a.std() * b.std())


class Screen:
    """Against one card's log-odds of good, each from the folds that do not hold its row."""

    def __init__(self, log_odds: Floats, columns: Sequence[Ingredient], outcomes: Outcomes, fold: Integers) -> None:
        self._outcomes = outcomes
        self._of_card = Residuals.of(log_odds, outcomes, fold)
        additive = best_additive(log_odds, [one.fine for one in columns], outcomes)
        self._beyond_columns = Residuals.of(additive, outcomes, fold)
        strongest = sorted(columns, key=lambda one: -one.iv)[:_SEGMENT_TERMS]
        self._effects = np.column_stack([np.ones(len(fold)), *(self._effect(one.coarse) for one in strongest)])

    def standing_out(self, leads: Sequence[Lead], tried: int, *, may_be_additive: bool = True) -> list[Lead]:
        """Of leads of one kind, those that beat chance among `tried` (Bonferroni), and do so without any one fold.

        In a book that is known not to be additive, a formula need only beat the card, not its columns at their best.
        """
        chance = _CHANCE_OF_THE_FIRST if may_be_additive else _CHANCE
        formulas = partial(self._formulas, strong=_STRONG if may_be_additive else 0)
        tests: dict[Kind, Callable[[list[Lead]], tuple[list[Lead], Floats]]] = {
            "cross": self._crosses,
            "segments": self._splits,
        }
        found, waiting = [], iter(leads)
        while batch := list(islice(waiting, _BATCH)):
            for lead, strengths in zip(*tests.get(batch[0].kind, formulas)(batch), strict=True):
                if strengths[-1] >= log(tried / chance) and strengths.min() >= log(tried / _LUCKY_IN_A_FOLD):
                    found.append(replace(lead, strength=float(strengths[-1])))
        return found

    def _formulas(self, leads: list[Lead], strong: float) -> tuple[list[Lead], Floats]:
        both = (self._of_card, self._beyond_columns)
        classes = (Classes.of(lead.values, _FORMULA_RANGES) for lead in leads)
        tallies = np.array([[residuals.tally(one.codes, one.size) for residuals in both] for one in classes])
        (on_card, size), (beyond, _) = evidence.of_classes(tallies[:, 0]), evidence.of_classes(tallies[:, 1])
        # A formula gets no credit for bringing in a column that the card lacks.
        alone = {part: self._alone(part) for part in {part for lead in leads for part in lead.parts}}
        on_card -= np.array([sum(alone[part] for part in lead.parts) * (lead.kind != "duration") for lead in leads])
        return leads, np.where(size[:, None] >= strong, np.maximum(on_card, beyond), beyond)

    def _alone(self, column: Ingredient) -> Floats:
        tally = self._of_card.tally(column.coarse.codes, _SIZE)
        return np.asarray(evidence.of_classes(tally[None])[0][0].clip(0))

    def _crosses(self, leads: list[Lead]) -> tuple[list[Lead], Floats]:
        cells = (lead.parts[0].coarse.codes * np.uint8(_SIZE) + lead.parts[1].coarse.codes for lead in leads)
        return leads, evidence.of_grids(np.array([self._beyond_columns.tally(one, _SIZE**2) for one in cells]), _SIZE)

    def _splits(self, leads: list[Lead]) -> tuple[list[Lead], Floats]:
        sides, best, strengths = two_way_splits(_SIZE), [], []
        for lead in leads:
            classes = lead.parts[0].coarse
            counts = np.array(
                [np.bincount(classes.codes, side, _SIZE) for side in (~self._outcomes.bad, self._outcomes.bad)]
            )
            parts = np.array([counts @ sides.T, counts @ (1 - sides).T])
            large = (parts.min(axis=(0, 1)) >= _SEGMENT_BADS) & (parts.sum(1).min(0) >= _SEGMENT_SHARE * counts.sum())
            # Where splits are the same, as without blanks, the first has the simplest rule.
            usable = np.flatnonzero(large)[np.sort(np.unique(parts[0].sum(0)[large], return_index=True)[1])]
            if len(usable):
                found = evidence.of_splits(classes, self._effects, self._beyond_columns, sides[usable])
                best.append(replace(lead, split=int(usable[found[:, -1].argmax()])))
                strengths.append(found[found[:, -1].argmax()])
        return best, np.array(strengths)

    def _effect(self, classes: Classes) -> Floats:
        goods, bads = (np.bincount(classes.codes, side, _SIZE) for side in (~self._outcomes.bad, self._outcomes.bad))
        rate = self._outcomes.bad.mean()
        effect = np.log((goods + 20 * (1 - rate)) / (bads + 20 * rate)).take(classes.codes)
        return np.asarray((effect - effect.mean()) / (effect.std() or 1))
