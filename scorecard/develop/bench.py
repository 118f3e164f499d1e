"""The one way to fit a card: a set of rows, and a draft for any config.

A draft depends on the rows and the config alone. What a bench remembers spares it work, and never changes an answer.
Other rows, such as a fold, a segment or the accepts with their rejects, get a bench of their own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from scorecard.binning.columns import Candidate, ColumnBinner, with_known_outcomes
from scorecard.binning.crosses import CrossBinner
from scorecard.card.segments import Segment
from scorecard.config.modelling import SelectionConfig
from scorecard.config.root import Config
from scorecard.counts.design import INTERCEPT
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.memory import MemoryEngine
from scorecard.counts.segments import OneSegment, SegmentEngine
from scorecard.counts.tallies import Binned
from scorecard.develop.assembly import assemble
from scorecard.develop.codes import Codes
from scorecard.develop.draft import Draft, Fit
from scorecard.develop.hand_points import HandPoints, with_hand_points
from scorecard.develop.rejects.augmented import Inference, augment
from scorecard.develop.rejects.loading import Rejects
from scorecard.develop.rejects.refused import Refused
from scorecard.develop.segment_rules import rules_of
from scorecard.develop.segments import joined_draft, naming, split
from scorecard.errors import FitError
from scorecard.model.card_model import CardModel, refit
from scorecard.model.woe_model import WoeProblem, clauses
from scorecard.selection.decision import Decision
from scorecard.selection.screens import screen
from scorecard.selection.trail import Selection, screen_columns
from scorecard.threads import with_one_blas_thread
from scorecard.validation.baseline import with_baseline
from scorecard.validation.extremes import with_extremes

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


@dataclass(frozen=True)
class Bench:
    engine: Engine
    rejects: Rejects | None = None
    workings: Workings = field(default_factory=Workings)
    hand_points: HandPoints = "all"

    @with_one_blas_thread()
    def draft(self, config: Config, progress: Progress = quiet) -> Draft:
        """The choices for single columns are those of the engine's description."""
        if self.rejects:
            before = Bench(self.rejects.accepts_alone, None, self.workings, "none").draft(
                self.rejects.before(config), progress
            )
            progress("Inferring the outcomes of rejects")
            return self._with_rejects(before, self.rejects, config)

        return self._of_each(config, lambda _, bench, own: bench._fitted(own, progress))

    def _of_each(
        self, config: Config, fitted: Callable[[int, "Bench", Config], Fit], inference: Inference | None = None
    ) -> Draft:
        """Fit each segment, or else all the rows as one, and put the fits on the scale."""
        if not config.segments:
            return self._scaled(fitted(0, self, config), config, self.hand_points, inference)
        rules, fits = rules_of(self.engine, config, self.workings.binner), []
        parts = list(split(self.engine, config, rules.segments))
        for number, (part, workings) in enumerate(zip(parts, self._workings_of(rules.segments), strict=True)):
            with naming(part.segment.name):
                fits.append(fitted(number, Bench(part.engine, None, workings), part.config))
        return joined_draft(self.engine, config, rules, parts, fits, inference, self.hand_points)

    def _workings_of(self, segments: Sequence[Segment]) -> list[Workings]:
        origins, held = self.engine.description.origins, self.workings.of_segments
        rules = [(one.rule, *(origins[name] for name in (one.rule.inputs if one.rule else ()))) for one in segments]
        keys = [tuple(rules[: number + 1]) for number in range(len(rules))]
        self.workings.of_segments = {key: held.get(key) or Workings() for key in keys}
        return list(self.workings.of_segments.values())

    def _fitted(self, config: Config, progress: Progress) -> Fit:
        progress("Binning")
        candidates = self.workings.binner.candidates(self.engine, config)
        candidates = self.workings.crosser.beside(candidates, self.engine, config)

        progress("Selecting characteristics")
        selection = screen_columns(self.engine.description, candidates, config.selection, self.workings.screen)
        key, last = (selection, config.selection, config.model), self.workings.last_fit
        if not last or last[0] != key:
            last = self.workings.last_fit = key, self._selected(selection, config)
        return last[1]

    @with_one_blas_thread()
    def draft_of(self, selection: Selection, config: Config) -> Draft:
        """With the bins and characteristics of a given selection, on known outcomes, and with no points by hand."""
        return self._scaled(_fit(config, selection, *self._in_bins(selection, config)), config, "none")

    @with_one_blas_thread()
    def chosen_freely(self, selection: Selection, config: Config) -> set[str]:
        """The characteristics that would be on the card without `selection.fixed`, with the same bins."""
        free = config.model_copy(update={"selection": config.selection.model_copy(update={"fixed": ()})})
        try:
            screened = screen_columns(
                self.engine.description,
                list(selection.candidates.values()),
                free.selection,
                lambda candidate, _: self.workings.screen(candidate, config.selection),
            )
            return set(self._selected(replace(screened, with_rejects=selection.with_rejects), free).selection.remaining)
        except FitError:
            return set()

    def _selected(self, selection: Selection, config: Config) -> Fit:
        rows, problem = self._in_bins(selection, config)
        if not selection.fixed:
            selection = selection.pruned(problem.correlations, config.selection)
            selection = selection.eliminated(lambda names: problem.only(names).trial(), config.elimination_rules)
        return _fit(config, selection, rows, problem)

    def _with_rejects(self, before: Draft, rejects: Rejects, config: Config) -> Draft:
        """Bin and fit again on accepts and rejects. Selection stands, since inferred outcomes are not evidence."""
        accepts = self.engine
        assert config.rejects and isinstance(accepts, MemoryEngine)
        rejects.check_rules(before.bare_card)
        rejects.check_scales(with_extremes(before.bare_card, accepts))
        card = with_baseline(before.bare_card, before.samples, config.stability, config.grades)
        sides, derived = dict.fromkeys(side.name for side in card.sides), accepts.description.derived
        needed = {
            *sides,
            *card.rule_inputs,
            *(used for name in sides if name in derived for used in derived[name].uses),
        }
        everyone, inference = augment(
            accepts.everyone, rejects.applicants, card, before.samples, config.rejects, config.samples.seed, needed
        )
        earlier = list(before.parts.values()) or [before]

        def refitted(number: int, known: Bench, own: Config) -> Fit:
            engine: Engine = MemoryEngine(everyone, known.engine.description)
            if card.segments:
                engine = SegmentEngine(engine, OneSegment(card.segments, number), engine.description)
            names = dict.fromkeys(side.name for side in earlier[number].bare_card.sides)
            candidates = CrossBinner().beside(ColumnBinner().candidates(engine, own, names), engine, own)
            selection = earlier[number].fit.selection.rebinned(with_known_outcomes(candidates, known.engine))
            return _fit(own, selection, *known._in_bins(selection, own), Bench(engine)._in_bins(selection, own)[1])

        refused = Refused(rejects, inference, config.rejects, config.samples.seed)
        return replace(self._of_each(config, refitted, inference), refused=refused)

    def _in_bins(self, selection: Selection, config: Config) -> tuple[Partitions[Binned], WoeProblem]:
        tables = selection.tables
        rows, development = self.workings.codes.in_bins(self.engine, tables)
        sampled = config.data.has_sampling_weights
        return rows, WoeProblem.of(development, tables, sampled, recount=selection.with_rejects)

    def _scaled(self, fit: Fit, config: Config, hand_points: HandPoints, inference: Inference | None = None) -> Draft:
        card = assemble(config, self.engine.description, fit.selection.tables, fit.model)
        return Draft(self.engine, config, fit, with_hand_points(card, fit.selection, hand_points), inference)


def _fit(
    config: Config,
    selection: Selection,
    rows: Partitions[Binned],
    known: WoeProblem,
    augmented: WoeProblem | None = None,
) -> Fit:
    """The Wald table is always that of the plain WoE model on known outcomes. The points may go on from it."""
    fitting, model = (augmented or known).only(selection.remaining), None
    if augmented or config.model.refits:
        model = refit(fitting, selection.tables, config.model, selection.kept)
        selection = selection.without_zeros(model.coefficients)
    problem = known.only(selection.remaining)
    wald = problem.wald()
    model = model or CardModel(wald[INTERCEPT].estimate, {name: wald[name].estimate for name in problem.names})
    model = model.with_floors(fitting.only(selection.remaining), selection.tables, selection.age_floors)
    model = model.for_population(fitting, config.model.population_bad_rate)
    if (goods_weight := model.goods_weight) != 1:
        rows = rows.map(lambda part: part.with_goods_weighted(goods_weight))
    return Fit(selection=selection.explained(clauses(wald)), problem=problem, wald=wald, model=model, rows=rows)
