"""The development of a card from start to end, one line a step."""

from dataclasses import replace

from scorecard.card.segments import name_in
from scorecard.config.root import Config
from scorecard.counts.memory import together
from scorecard.develop.bench import Bench, Progress, quiet
from scorecard.develop.draft import Draft
from scorecard.develop.lineage import Lineage
from scorecard.develop.overrides import Override, cost_overrides
from scorecard.develop.record import Build
from scorecard.develop.segments import naming
from scorecard.errors import FitError
from scorecard.model.woe_model import WoeModel
from scorecard.threads import with_one_blas_thread
from scorecard.validation.blanks import if_blank
from scorecard.validation.cross_validation import CrossValidation, cross_validate
from scorecard.validation.drift import sample_drift
from scorecard.validation.findings.finding import ranked
from scorecard.validation.segmenting import Gain, gains, without_gain


@with_one_blas_thread()
def develop(bench: Bench, config: Config, lineage: Lineage, progress: Progress = quiet) -> Build:
    draft = bench.draft(config, progress)
    data, trail = bench.engine.description, draft.fit.selection

    progress("Fitting, and checking against statsmodels")
    drafts: dict[str | None, Draft] = dict(zip(draft.parts or [None], draft.parts.values() or [draft], strict=True))
    checked = {name: _checked(Bench(part.engine) if name else bench, part, name) for name, part in drafts.items()}
    segment_gains = _against_a_single_card(bench, draft, progress)
    folds = _cross_validation(bench, config, progress)

    progress("Validating")
    card, samples = draft.card, draft.samples
    findings = ranked([*draft.findings(folds), *without_gain(segment_gains)])
    applicants = together(bench.engine.applicants, draft.refused.rows) if draft.refused else bench.engine.applicants
    whole = Build(
        card=card,
        config=config,
        data=data,
        trail=trail,
        models=None if draft.parts else (checked[None][0], draft.fits[0].model),
        samples=samples,
        applied=draft.applied,
        psi=sample_drift(card, samples),
        periods=draft.periods,
        segments=draft.segments,
        if_blank=if_blank(applicants, card, draft.applied, config.held_cutoff, draft.fits[0].model.goods_weight),
        overrides=[
            replace(one, characteristic=name_in(segment, one.characteristic))
            for segment, (_, costs) in checked.items()
            for one in costs
        ],
        folds=folds,
        inference=draft.inference,
        findings=findings,
        lineage=lineage,
        segment_gains=segment_gains,
        fairness=draft.fairness,
        drivers=draft.drivers,
    )
    return replace(whole, parts={name: _part(whole, part, *checked[name]) for name, part in draft.parts.items()})


def _checked(bench: Bench, draft: Draft, segment: str | None) -> tuple[WoeModel, list[Override]]:
    with naming(segment):
        return draft.fits[0].problem.fit(), cost_overrides(bench, draft)


def _part(whole: Build, draft: Draft, model: WoeModel, overrides: list[Override]) -> Build:
    return replace(
        whole,
        card=draft.bare_card,
        config=draft.config,
        trail=draft.fit.selection,
        models=(model, draft.fits[0].model),
        samples=draft.samples,
        applied=draft.applied,
        overrides=overrides,
    )


def _against_a_single_card(bench: Bench, draft: Draft, progress: Progress) -> list[Gain]:
    if not draft.parts or len(draft.samples) == 1:
        return []
    progress("Comparing with a single card")
    try:
        single = replace(bench, hand_points="none").draft(draft.config.model_copy(update={"segments": {}})).bare_card
    except FitError:
        return []
    return gains(bench.engine.applicants, single, draft.bare_card, draft.fits[0].model.goods_weight)


def _cross_validation(bench: Bench, config: Config, progress: Progress) -> CrossValidation | None:
    if not config.samples.cross_validate:
        return None
    progress("Cross-validating")
    return cross_validate(
        bench.engine,
        config.samples.cross_validate,
        lambda fold: Bench(fold, hand_points="where_they_fit").draft(config).bare_card,
    )
