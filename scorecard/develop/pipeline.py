"""The development of a card from start to end, one line a step."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from scorecard.binning.columns import bin_columns
from scorecard.card.scorecard import Scorecard
from scorecard.config.root import Config
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.memory import MemoryEngine
from scorecard.counts.tallies import Binned, encode
from scorecard.data.applicants import Applicants
from scorecard.develop.assembly import assemble
from scorecard.develop.lineage import Lineage
from scorecard.develop.overrides import cost_overrides
from scorecard.develop.record import Build
from scorecard.develop.rejects.augmented import Inference, augment
from scorecard.develop.rejects.loading import Rejects
from scorecard.model.card_model import CardModel, refit
from scorecard.model.woe_model import WoeModel, WoeProblem
from scorecard.selection.trail import Selection, screen_columns
from scorecard.threads import with_one_blas_thread
from scorecard.validation.baseline import with_baseline, with_reasons_near_the_cutoff
from scorecard.validation.cross_validation import cross_validate
from scorecard.validation.drift import sample_drift
from scorecard.validation.extremes import with_extremes
from scorecard.validation.findings import find
from scorecard.validation.groups import count_periods, count_segments
from scorecard.validation.samples import count_samples

Progress = Callable[[str], None]


def quiet(step: str) -> None:
    """The Python API prints nothing unless asked to."""


@dataclass(frozen=True)
class Draft:
    """A card that has not been validated yet."""

    selection: Selection
    model: WoeModel
    fitted: CardModel
    card: Scorecard
    rows: Partitions[Binned]
    """Those with a known outcome, in the card's bins and weighted as the population is."""
    inference: Inference | None = None


@with_one_blas_thread()
def develop(engine: Engine, rejects: Rejects | None, config: Config, lineage: Lineage, progress: Progress) -> Build:
    draft = _draft(rejects.accepts_alone if rejects else engine, config, progress)
    if rejects:
        progress("Inferring the outcomes of rejects")
        rejects.check_scales(with_extremes(draft.card, engine.applicants))
        draft = _with_rejects(draft, engine, rejects.applicants, config)
    overrides = cost_overrides(engine, config, draft.selection)
    folds = None
    if config.samples.cross_validate:
        progress("Cross-validating")
        folds = cross_validate(engine, config.samples.cross_validate, lambda fold: _draft(fold, config, quiet).card)

    progress("Validating")
    data, selection, rows = engine.description, draft.selection, draft.rows
    samples = count_samples(rows, draft.card)
    card = with_baseline(with_extremes(draft.card, engine.applicants), samples, config.stability, config.grades)
    card = with_reasons_near_the_cutoff(card, rows, config)
    stability = sample_drift(card, samples)
    periods = count_periods(rows, card) if config.data.date else []
    segments = count_segments(rows, card) if config.data.segment else []
    findings = find(card, data, selection, draft.model, samples, stability, periods, segments, folds)
    return Build(
        card=card,
        config=config,
        data=data,
        trail=selection,
        model=draft.model,
        fitted=draft.fitted,
        samples=samples,
        psi=stability,
        periods=periods,
        segments=segments,
        overrides=overrides,
        folds=folds,
        inference=draft.inference,
        findings=findings,
        lineage=lineage,
    )


def _draft(engine: Engine, config: Config, progress: Progress) -> Draft:
    progress("Binning")
    candidates = bin_columns(engine, config)

    progress("Selecting characteristics")
    selection = screen_columns(engine.description, candidates, config.selection)
    rows, problem = _in_bins(engine, selection, config)
    selection = selection.pruned(problem.correlations(), config.selection)
    selection = selection.eliminated(problem.only(selection.remaining).trial(), config.elimination_rules)

    progress("Fitting, and checking against statsmodels")
    return _fit(engine, config, selection, rows, problem)


def _with_rejects(before: Draft, engine: Engine, rejects: Applicants, config: Config) -> Draft:
    """Bin and fit again on accepts and rejects. Selection stands, since inferred outcomes are not evidence."""
    assert config.rejects and isinstance(engine, MemoryEngine)
    samples = count_samples(before.rows, before.card)
    card = with_baseline(before.card, samples, config.stability, config.grades)
    everyone, inference = augment(engine.everyone, rejects, card, samples, config.rejects, config.samples.seed)
    augmented = MemoryEngine(everyone, engine.description)
    selection = before.selection.rebinned(bin_columns(augmented, config))
    draft = _fit(
        engine, config, selection, *_in_bins(engine, selection, config), _in_bins(augmented, selection, config)[1]
    )
    return replace(draft, inference=inference)


def _in_bins(engine: Engine, selection: Selection, config: Config) -> tuple[Partitions[Binned], WoeProblem]:
    rows = encode(engine.applicants, {name: table.bins for name, table in selection.tables.items()})
    return rows, WoeProblem.of(rows.map(Binned.development), selection.tables, config.data.has_sampling_weights)


def _fit(
    engine: Engine,
    config: Config,
    selection: Selection,
    rows: Partitions[Binned],
    known: WoeProblem,
    augmented: WoeProblem | None = None,
) -> Draft:
    """The Wald table is always that of the plain WoE model on known outcomes. The points may go on from it."""
    fitting, fitted = (augmented or known).only(selection.remaining), None
    if augmented or config.model.refits:
        fitted = refit(fitting, selection.tables, config.model, selection.kept)
        selection = selection.without_zeros(fitted.coefficients)
    model = known.only(selection.remaining).fit()
    selection = selection.explained(model.clauses())
    fitted = fitted or CardModel(model.intercept, {name: model.wald[name].estimate for name in selection.remaining})
    fitted = fitted.for_population(fitting, config.model.population_bad_rate)
    card = assemble(config, engine.description, selection.tables, fitted)
    if (goods_weight := fitted.goods_weight) != 1:
        rows = rows.map(lambda part: part.with_goods_weighted(goods_weight))
    return Draft(selection, model, fitted, card, rows)
