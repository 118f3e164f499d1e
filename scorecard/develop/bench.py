"""The one way to fit a card: a set of rows and a config, and from them a draft.

A draft depends on the rows and the config alone. What a bench remembers spares it work, and never changes an answer.
Other rows, such as a fold, a segment or the accepts with their rejects, get a bench of their own.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from scorecard.binning.columns import Candidate, ColumnBinner, with_known_outcomes
from scorecard.binning.crosses import CrossBinner
from scorecard.card.segments import Segment
from scorecard.config.modelling import SelectionConfig
from scorecard.config.root import Config
from scorecard.counts.design import INTERCEPT
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.memory import MemoryEngine
from scorecard.counts.segments import SegmentEngine
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import Applicants
from scorecard.develop.codes import Codes, as_population
from scorecard.develop.draft import Draft, Fit
from scorecard.develop.hand_points import HandPoints
from scorecard.develop.rejects.loading import Rejects
from scorecard.develop.rejects.refused import Refused
from scorecard.develop.segment_rules import rules_of, split
from scorecard.develop.segments import joined_draft, naming
from scorecard.errors import FitError
from scorecard.model.card_model import CardModel, refit
from scorecard.model.woe_model import WoeProblem, clauses
from scorecard.selection.decision import Decision
from scorecard.selection.screens import screen
from scorecard.selection.trail import Selection, screen_columns
from scorecard.threads import with_one_blas_thread

Progress = Callable[[str], None]


def quiet(step: str) -> None:
    """The Python API prints nothing unless asked to."""


@dataclass
class Workings:
    """What has been worked out for one set of rows. It stays true when a column's settings or reading change."""

    binner: ColumnBinner = field(default_factory=ColumnBinner)
    crosser: CrossBinner = field(default_factory=CrossBinner)
    codes: Codes = field(default_factory=Codes)
    screened: dict[str, tuple[Candidate, SelectionConfig, Decision]] = field(default_factory=dict)
    last_fit: tuple[object, Fit] | None = None
    of_segments: dict[object, "Workings"] = field(default_factory=dict)
    """By all that decides a segment's rows."""

    def screen(self, candidate: Candidate, limits: SelectionConfig) -> Decision:
        held = self.screened.get(candidate.name)
        if not held or held[0] is not candidate or held[1] != limits:
            held = self.screened[candidate.name] = candidate, limits, screen(candidate, limits)
        return held[2]

    def for_segments(self, segments: Sequence[Segment], origins: Mapping[str, object]) -> list["Workings"]:
        rules = [(one.rule, *(origins[name] for name in (one.rule.inputs if one.rule else ()))) for one in segments]
        keys = [tuple(rules[: number + 1]) for number in range(len(rules))]
        self.of_segments = {key: self.of_segments.get(key) or Workings() for key in keys}
        return list(self.of_segments.values())


@dataclass(frozen=True)
class Bench:
    engine: Engine
    config: Config
    """With its bins file merged in. The choices for single columns are those of the engine's description."""
    workings: Workings = field(default_factory=Workings)
    rejects: Rejects | None = None
    hand_points: HandPoints = "all"
    segment: str | None = None

    @with_one_blas_thread()
    def draft(self, progress: Progress = quiet) -> Draft:
        if not self.rejects:
            return self._of_each(lambda bench: bench._binned_and_fitted(progress))
        accepts = Bench(self.rejects.accepts_alone, self.rejects.before(self.config), self.workings, hand_points="none")
        before = accepts.draft(progress)
        progress("Inferring the outcomes of rejects")
        refused = Refused(self.rejects, before.bare_card, before.samples, self.config)
        everyone = refused.with_accepts()
        draft = self._of_each(lambda bench: bench._refitted(before.by_segment[bench.segment], everyone))
        return replace(draft, refused=refused)

    @with_one_blas_thread()
    def draft_of(self, selection: Selection) -> Draft:
        """With the bins and characteristics of a given selection, on known outcomes, and with no points by hand."""
        fit = self._fit(selection, *self._in_bins(selection))
        return fit.draft(fit.scaled(), "none")

    @with_one_blas_thread()
    def chosen_freely(self, selection: Selection) -> set[str]:
        """The characteristics that would be on the card without `selection.fixed`, with the same bins."""
        limits = self.config.selection
        try:
            screened = screen_columns(
                self.engine.description,
                list(selection.candidates.values()),
                limits.model_copy(update={"fixed": ()}),
                lambda candidate, _: self.workings.screen(candidate, limits),
            )
            return set(self._selected(replace(screened, with_rejects=selection.with_rejects)).selection.remaining)
        except FitError:
            return set()

    def _of_each(self, fitted: Callable[["Bench"], Fit]) -> Draft:
        """Fit each segment, or else all the rows as one, and put the fits on the scale."""
        if not self.config.segments:
            fit = fitted(self)
            return fit.draft(fit.scaled(), self.hand_points)
        rules, fits = rules_of(self.engine, self.config, self.workings.binner), []
        parts = list(split(self.engine, self.config, rules.segments))
        workings = self.workings.for_segments(rules.segments, self.engine.description.origins)
        for segment, (engine, config), own in zip(rules.segments, parts, workings, strict=True):
            with naming(segment.name):
                fits.append(fitted(Bench(engine, config, own, segment=segment.name)))
        return joined_draft(self.engine, self.config, rules, fits, self.hand_points)

    def _candidates(self, names: Iterable[str] | None = None) -> list[Candidate]:
        columns = self.workings.binner.candidates(self.engine, self.config, names)
        return self.workings.crosser.beside(columns, self.engine, self.config)

    def _binned_and_fitted(self, progress: Progress) -> Fit:
        progress("Binning")
        candidates, config = self._candidates(), self.config

        progress("Selecting characteristics")
        selection = screen_columns(self.engine.description, candidates, config.selection, self.workings.screen)
        key, last = (selection, config.selection, config.model), self.workings.last_fit
        if not last or last[0] != key:
            last = self.workings.last_fit = key, self._selected(selection)
        return replace(last[1], engine=self.engine, config=config, segment=self.segment)

    def _selected(self, selection: Selection) -> Fit:
        rows, problem = self._in_bins(selection)
        if not selection.fixed:
            selection = selection.pruned(problem.correlations, self.config.selection)
            selection = selection.eliminated(lambda names: problem.only(names).trial(), self.config.elimination_rules)
        return self._fit(selection, rows, problem)

    def _refitted(self, before: Draft, everyone: Applicants) -> Fit:
        """Bin and fit again on accepts and rejects. Selection stands, since inferred outcomes are not evidence."""
        engine: Engine = MemoryEngine(everyone, self.engine.description)
        if isinstance(self.engine, SegmentEngine):
            engine = replace(self.engine, whole=engine)
        augmented = Bench(engine, self.config)
        candidates = augmented._candidates(dict.fromkeys(side.name for side in before.bare_card.sides))
        selection = before.selection.rebinned(with_known_outcomes(candidates, self.engine))
        return self._fit(selection, *self._in_bins(selection), augmented._in_bins(selection)[1])

    def _in_bins(self, selection: Selection) -> tuple[Partitions[Binned], WoeProblem]:
        tables, sampled = selection.tables, self.config.data.has_sampling_weights
        rows, development = self.workings.codes.in_bins(self.engine, tables)
        return rows, WoeProblem.of(development, tables, sampled, recount=selection.with_rejects)

    def _fit(
        self, selection: Selection, rows: Partitions[Binned], known: WoeProblem, augmented: WoeProblem | None = None
    ) -> Fit:
        """The Wald table is always that of the plain WoE model on known outcomes. The points may go on from it."""
        settings, fitting, model = self.config.model, (augmented or known).only(selection.remaining), None
        if augmented or settings.refits:
            model = refit(fitting, selection.tables, settings, selection.kept)
            selection = selection.without_zeros(model.coefficients)
        problem = known.only(selection.remaining)
        wald = problem.wald()
        model = model or CardModel(wald[INTERCEPT].estimate, {name: wald[name].estimate for name in problem.names})
        model = model.with_floors(fitting.only(selection.remaining), selection.tables, selection.age_floors)
        model = model.for_population(fitting, settings.population_bad_rate)
        return Fit(
            engine=self.engine,
            config=self.config,
            segment=self.segment,
            selection=selection.explained(clauses(wald)),
            rows=as_population(rows, model.goods_weight),
            problem=problem,
            wald=wald,
            model=model,
        )


BenchFor = Callable[[Config], Bench]
"""Gives the same rows as any config reads them."""
