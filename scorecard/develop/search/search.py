"""The search from start to end: try the strongest lead, keep it if it gains, and screen the rest again."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from scorecard.config.patches import laid_over, patched
from scorecard.config.root import Config
from scorecard.develop.bench import BenchFor, Progress
from scorecard.develop.search.boosting import boosted_log_odds
from scorecard.develop.search.durations import durations
from scorecard.develop.search.ingredients import Ingredient
from scorecard.develop.search.leads import Lead, Screen, possible_leads
from scorecard.develop.search.proposals import BIN_VALUES, Proposal, freer_bins, proposal_for
from scorecard.develop.search.trials import Trial, Trials
from scorecard.errors import ScorecardError
from scorecard.threads import with_one_blas_thread
from scorecard.values.wording import counted

# The Gini that a change must gain to be worth its complexity. Segments and freer bins are large changes.
_LEAST_GAIN, _LEAST_GAIN_OF_LARGE = 0.0005, 0.002
# Work is counted, never timed, so that every machine gives the same answer.
_MOST_TRIALS, _PATIENCE = 24, 7
# Over all trials: rows, times the characteristics of every segment.
_MOST_WORK = 13_000_000
# Pairs and splits come first, since they tell whether the book is additive.
_KINDS = ("cross", "segments", "duration", "ratio", "difference")
_KEPT_OF_A_KIND, _MOST_MISSES_OF_SEGMENTS = 40, 2


@dataclass(frozen=True, kw_only=True, repr=False)
class Suggestions:
    config: Config
    """With every proposal."""
    proposals: tuple[Proposal, ...]
    gini_before: float
    gini: float
    boosting_gini: float | None
    """None without the `sklearn` extra."""
    rows: int
    folds: int
    screened: int
    """The ratios, differences, crosses and splits that were looked at."""
    builds: bool
    """False where no card can be built, with or without the proposals."""

    def __repr__(self) -> str:
        return (
            f"<Suggestions: {counted(len(self.proposals), 'change')}; Gini {self.gini_before:.3f} to {self.gini:.3f}>"
        )

    @property
    def patch(self) -> dict[str, Any]:
        """All the proposals in one."""
        return reduce(laid_over, (one.patch for one in self.proposals), dict[str, Any]())


@with_one_blas_thread()
def search(bench_for: BenchFor, config: Config, progress: Progress, *, boosting: bool) -> Suggestions:
    progress("Cross-validating the config as it is")
    trials = Trials(bench_for, config)
    run = _Search(trials, config, progress)
    columns = trials.ingredients(config, first=run.steps[0].used)
    if "method" not in config.model.model_fields_set:
        run.attempt(BIN_VALUES, 0)
    if change := freer_bins(config, trials.candidates(config)):
        run.attempt(change, _LEAST_GAIN_OF_LARGE)
    run.follow_leads(columns)

    progress("Checking that the new config builds")
    while not (builds := trials.builds(run.steps[-1].config)) and run.proposals:
        del run.steps[-1], run.proposals[-1]
    if boosting:
        progress("Fitting gradient boosting, to compare")
    boosted = boosted_log_odds(columns, trials.rows, trials.fold) if boosting else None
    return Suggestions(
        config=run.steps[-1].config,
        proposals=tuple(run.proposals),
        gini_before=float(run.steps[0].ginis.mean()),
        gini=float(run.steps[-1].ginis.mean()),
        boosting_gini=None if boosted is None else float(trials.ginis(boosted).mean()),
        rows=len(trials.fold),
        folds=len(run.steps[0].ginis),
        screened=run.screened.total(),
        builds=builds,
    )


class _Search:
    def __init__(self, trials: Trials, config: Config, progress: Progress) -> None:
        self.trials, self._progress = trials, progress
        self.steps: list[Trial] = [trials.run(config)]
        self.proposals: list[Proposal] = []
        self._may_be_additive = True
        self.screened: Counter[str] = Counter()

    def follow_leads(self, columns: list[Ingredient]) -> None:
        config, rows = self.steps[-1].config, len(self.trials.fold)
        dated = {} if config.selection.fixed else durations(self.trials, config)
        leads = self._screened([], [*dated, *possible_leads(columns, columns)], columns)
        misses: Counter[str] = Counter()
        missed_with: Counter[Ingredient] = Counter()
        work = 0

        def promise(lead: Lead) -> float:
            """Leads that fail tend to be alike, so each miss makes way for other kinds and other columns."""
            return lead.strength / 1.5 ** (misses[lead.kind] + sum(missed_with[part] for part in lead.parts))

        for _ in range(_MOST_TRIALS):
            leads = [one for one in leads if one.kind != "segments" or misses[one.kind] < _MOST_MISSES_OF_SEGMENTS]
            if not leads or misses.total() >= _PATIENCE or work >= _MOST_WORK:
                return
            leads.remove(lead := max(leads, key=promise))
            now = self.steps[-1]
            work += rows * len(now.used) * max(len(now.config.segments), 1 + (lead.kind == "segments"))
            names = [column.name for column in self.trials.description(now.config).columns]
            change = dated.get(lead) or proposal_for(lead, [*names, *now.config.crosses])
            if not self.attempt(change, _LEAST_GAIN_OF_LARGE if lead.kind == "segments" else _LEAST_GAIN):
                misses[lead.kind] += 1
                missed_with.update(lead.parts)
                continue
            misses = Counter(segments=misses["segments"])
            added = self.trials.ingredients(self.steps[-1].config, only=change.name) if change.name else []
            columns = [*columns, *added]
            with_added = [one for one in possible_leads(columns, added) if one.kind in ("cross", "segments")]
            leads = self._screened(leads, with_added, columns)

    def attempt(self, change: Proposal, least_gain: float) -> bool:
        now = self.steps[-1]
        self._progress(f"Gini {now.ginis.mean():.3f}. Trying: {change.text}")
        try:
            trial = self.trials.run(patched(now.config, change.patch))
        except ScorecardError:
            return False  # It does not go with the analyst's settings, or a segment is too thin.
        gains = trial.ginis - now.ginis
        if gains.mean() <= least_gain or (change.name and change.name not in trial.used):
            return False
        if trial.ginis.mean() < self.trials.gini_by_luck:
            return False
        # No screen stands behind freer bins, so their gain has to pass its own standard error.
        if change.kind == "bins" and gains.mean() < gains.std(ddof=1) / len(gains) ** 0.5:
            return False
        self.steps.append(trial)
        self.proposals.append(replace(change, gains=tuple(gains.tolist())))
        return True

    def _screened(self, known: list[Lead], new: list[Lead], columns: list[Ingredient]) -> list[Lead]:
        """The strongest of each kind, against the card as it is now."""
        now = self.steps[-1]
        new = [lead for lead in new if _is_open(lead, now.config)]
        self.screened.update(lead.kind for lead in new)
        screen, found = Screen(now.log_odds, columns, self.trials.rows.outcomes, self.trials.fold), []
        leads = [*(lead for lead in known if _is_open(lead, now.config)), *new]
        for kind in _KINDS:
            alike = [lead for lead in leads if lead.kind == kind]
            self._progress(f"Screening: {kind} ({len(alike):,})")
            best = screen.standing_out(alike, self.screened[kind], may_be_additive=self._may_be_additive)
            self._may_be_additive &= not best or kind == "duration"
            found += sorted(best, key=lambda one: -one.strength)[:_KEPT_OF_A_KIND]
        return found


def _is_open(lead: Lead, config: Config) -> bool:
    """Whether the analyst has left that choice to us."""
    return not config.segments if lead.kind == "segments" else not config.selection.fixed
