"""The development of a card from start to end, one line a step."""

from scorecard.config.root import Config
from scorecard.develop.bench import Bench, Progress, quiet
from scorecard.develop.lineage import Lineage
from scorecard.develop.overrides import cost_overrides
from scorecard.develop.record import Build
from scorecard.threads import with_one_blas_thread
from scorecard.validation.blanks import if_blank
from scorecard.validation.cross_validation import CrossValidation, cross_validate
from scorecard.validation.drift import sample_drift
from scorecard.validation.findings import find
from scorecard.validation.groups import count_periods, count_segments


@with_one_blas_thread()
def develop(bench: Bench, config: Config, lineage: Lineage, progress: Progress = quiet) -> Build:
    draft = bench.draft(config, progress)
    data, trail, rows = bench.engine.description, draft.fit.selection, draft.fit.rows

    progress("Fitting, and checking against statsmodels")
    model = draft.fit.problem.fit()
    overrides = cost_overrides(bench, draft)
    folds = _cross_validation(bench, config, progress)

    progress("Validating")
    card, samples = draft.card, draft.samples
    stability = sample_drift(card, samples)
    periods = count_periods(rows, card) if config.data.date else []
    segments = count_segments(rows, card) if config.data.segment else []
    findings = find(card, data, trail, model, samples, stability, periods, segments, folds, draft.fit.model.floors)
    return Build(
        card=card,
        config=config,
        data=data,
        trail=trail,
        models=(model, draft.fit.model),
        samples=samples,
        psi=stability,
        periods=periods,
        segments=segments,
        if_blank=if_blank(bench.engine.applicants, card, samples, config.cutoff.score, draft.fit.model.goods_weight),
        overrides=overrides,
        folds=folds,
        inference=draft.inference,
        findings=findings,
        lineage=lineage,
    )


def _cross_validation(bench: Bench, config: Config, progress: Progress) -> CrossValidation | None:
    if not config.samples.cross_validate:
        return None
    progress("Cross-validating")
    return cross_validate(bench.engine, config.samples.cross_validate, lambda fold: Bench(fold).draft(config).bare_card)
