"""The whole pipeline, binning and selection included, repeated on folds of the development rows."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Engine
from scorecard.counts.folds import FoldEngine, OuterFold
from scorecard.counts.segments import in_card_rows
from scorecard.data.applicants import DEVELOPMENT, TEST
from scorecard.errors import FitError
from scorecard.validation.samples import count_samples


@dataclass(frozen=True)
class CrossValidation:
    ginis: tuple[float, ...]
    """On each held-out fold; 0 where no card could be built without it."""
    characteristics: tuple[tuple[str, ...], ...]
    """Of each fold's card."""

    @property
    def mean(self) -> float:
        return float(np.mean(self.ginis))

    @property
    def spread(self) -> float:
        """The standard deviation over the folds."""
        return float(np.std(self.ginis, ddof=1))

    @property
    def times_chosen(self) -> Counter[str]:
        return Counter(name for names in self.characteristics for name in names)


def cross_validate(engine: Engine, folds: int, build_card: Callable[[Engine], Scorecard]) -> CrossValidation:
    ginis: list[float] = []
    chosen: list[tuple[str, ...]] = []
    for number in range(folds):
        fold = FoldEngine(engine, OuterFold(number, folds))
        cells = fold.applicants.total(lambda p: np.bincount(2 * p.outcomes.sample + p.outcomes.bad, minlength=8))
        if not cells[[2 * DEVELOPMENT, 2 * DEVELOPMENT + 1, 2 * TEST, 2 * TEST + 1]].all():
            raise FitError(f"samples.cross_validate is {folds}, which leaves a fold without goods or bads. Lower it.")
        try:
            card = build_card(fold)
        except FitError:
            # Leaving the fold out would flatter the method.
            ginis.append(0.0)
            chosen.append(())
            continue
        ginis.append(count_samples(in_card_rows(fold.applicants, card), card)["test"].discrimination.gini)
        chosen.append(tuple(card.bins))
    return CrossValidation(tuple(ginis), tuple(chosen))
