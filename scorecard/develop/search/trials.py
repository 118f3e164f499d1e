"""Real cards for any config, each judged on a fold of the development rows that it was not fitted on."""

from collections.abc import Collection
from dataclasses import dataclass
from math import isqrt

import numpy as np

from scorecard.arrays import Floats
from scorecard.binning.columns import Candidate, ColumnBinner
from scorecard.card.scorecard import Scorecard
from scorecard.config.root import Config
from scorecard.counts.folds import OuterFold
from scorecard.counts.memory import MemoryEngine
from scorecard.counts.table import Counts
from scorecard.counts.tallies import bounded_sample
from scorecard.data.applicants import TEST, Applicants
from scorecard.data.description import DataDescription
from scorecard.develop.bench import Bench, BenchFor, Workings
from scorecard.develop.search.ingredients import Ingredient, ingredient_of
from scorecard.errors import FitError, NoCardError

_MANY_ROWS, _LEAST_IN_FOLD = 15_000, 2
_MOST_COLUMNS, _COLUMNS_SQUARED_BY_ROWS = 80, 260_000_000


@dataclass(frozen=True, eq=False)
class Trial:
    config: Config
    log_odds: Floats
    """Of good, by the card of the folds that do not hold the row."""
    ginis: Floats
    """By fold; 0 where no card could be built."""
    used: frozenset[str]
    """The characteristics on the card of any fold."""


class Trials:
    """Holds the development rows alone, or a bounded sample of them. Rejects have no outcome to judge by."""

    def __init__(self, bench_for: BenchFor, config: Config) -> None:
        self._bench_for, self._segments = bench_for, config.segments
        self.rows = self._sample(config)[0].everyone
        outcomes = self.rows.outcomes
        folds = 3 if len(outcomes) >= _MANY_ROWS else 5
        self._splits = [(OuterFold(number, folds), Workings()) for number in range(folds)]
        self._binner = ColumnBinner()
        self.fold = np.argmax([split(self.rows).outcomes.sample == TEST for split, _ in self._splits], axis=0)
        if np.bincount(2 * self.fold + outcomes.bad, minlength=2 * folds).min() < _LEAST_IN_FOLD:
            raise FitError(
                f"Development has {int((~outcomes.bad).sum()):,} goods and {int(outcomes.bad.sum()):,} bads, "
                f"too few to judge a change on {folds} folds."
            )

    @property
    def gini_by_luck(self) -> float:
        """Two standard errors of the Gini of a card that knows nothing."""
        outcomes = self.rows.outcomes
        return float(2 * np.sqrt((1 / np.bincount(outcomes.bad, outcomes.rows)).sum() / 3))

    def description(self, config: Config) -> DataDescription:
        return self._bench_for(config).engine.description

    def candidates(self, config: Config) -> list[Candidate]:
        return self._binner.candidates(*self._sample(config))

    def ingredients(self, config: Config, *, first: Collection[str] = (), only: str | None = None) -> list[Ingredient]:
        """Of a wide file, those in `first` and then those with the highest IV."""
        engine, merged = self._sample(config)
        columns = [one for one in self._binner.candidates(engine, merged) if only in (None, one.name)]
        columns.sort(key=lambda one: (one.name not in first, -one.table.iv))
        room = min(_MOST_COLUMNS, isqrt(_COLUMNS_SQUARED_BY_ROWS // len(self.fold)))
        return [found for one in columns[:room] if (found := ingredient_of(one, engine.everyone, merged))]

    def run(self, config: Config) -> Trial:
        engine, merged = self._sample(config)
        outcomes, used = self.rows.outcomes, set[str]()
        rate = np.average(outcomes.bad, weights=outcomes.weight)
        log_odds = np.full(len(outcomes), np.log((1 - rate) / rate))
        # The odds of the rows as they are, which is what residuals need. No rank changes.
        merged = merged.model_copy(update={"model": merged.model.model_copy(update={"population_bad_rate": None})})
        for split, workings in self._splits:
            try:
                # Points by hand were set for one table, and would distort every other that is tried.
                rows = MemoryEngine(split(engine.everyone), engine.description)
                draft = Bench(rows, merged, workings, hand_points="none").draft()
            except NoCardError:
                if config.segments != self._segments:
                    raise
                continue
            held = np.flatnonzero(self.fold == split.fold)
            log_odds[held] = _log_odds(draft.bare_card, engine.everyone.take(held))
            used.update(draft.bare_card.by_plain_name)
        return Trial(config, log_odds, self.ginis(log_odds), frozenset(used))

    def ginis(self, log_odds: Floats) -> Floats:
        outcomes, found = self.rows.outcomes, []
        for held in (self.fold == split.fold for split, _ in self._splits):
            values, codes = np.unique(log_odds[held], return_inverse=True)
            found.append(2 * Counts.tally(codes, len(values), outcomes.bad[held], outcomes.weights[held]).auc - 1)
        return np.array(found)

    def builds(self, config: Config) -> bool:
        """On all the rows, with any rejects."""
        try:
            self._bench_for(config).draft()
        except NoCardError:
            return False
        return True

    def _sample(self, config: Config) -> tuple[MemoryEngine, Config]:
        bench = self._bench_for(config)
        known = bench.rejects.accepts_alone if bench.rejects else bench.engine
        return MemoryEngine(bounded_sample(known), known.description), bench.config


def _log_odds(card: Scorecard, rows: Applicants) -> Floats:
    scores = card.add_up(card.codes_of(card.evaluate(rows.columns)))
    return np.asarray((scores - card.known_scale.offset) / card.known_scale.factor)
