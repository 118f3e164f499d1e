"""The development of a card from start to end, one line a step."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from scorecard.card.segments import name_in
from scorecard.counts.memory import together
from scorecard.develop.bench import Bench, Progress, quiet
from scorecard.develop.draft import Draft
from scorecard.develop.lineage import Lineage
from scorecard.develop.overrides import Override, cost_overrides
from scorecard.develop.record import Build
from scorecard.develop.segments import naming
from scorecard.errors import FitError
from scorecard.model.card_model import CardModel
from scorecard.model.woe_model import WoeModel
from scorecard.threads import with_one_blas_thread
from scorecard.validation.blanks import if_blank
from scorecard.validation.cross_validation import CrossValidation, cross_validate
from scorecard.validation.drift import sample_drift
from scorecard.validation.findings.finding import ranked
from scorecard.validation.segmenting import Gain, gains, without_gain


@with_one_blas_thread()
def develop(bench: Bench, lineage: Lineage, progress: Progress = quiet) -> Build:
    draft = bench.draft(progress)
    progress("Fitting, and checking against statsmodels")
    checks = {segment: _checked(bench, part, segment) for segment, part in draft.by_segment.items()}
    segment_gains = _against_a_single_card(bench, draft, progress)
    folds = _cross_validation(bench, progress)
    progress("Validating")
    return _recorded(draft, checks, segment_gains, folds, lineage)


class _Checked(NamedTuple):
    models: tuple[WoeModel, CardModel]
    overrides: list[Override]


def _checked(bench: Bench, part: Draft, segment: str | None) -> _Checked:
    with naming(segment):
        models = part.fits[0].problem.fit(), part.fits[0].model
        return _Checked(models, cost_overrides(Bench(part.engine, part.config) if segment else bench, part))


def _against_a_single_card(bench: Bench, draft: Draft, progress: Progress) -> list[Gain]:
    if not draft.parts or len(draft.samples) == 1:
        return []
    progress("Comparing with a single card")
    try:
        single = replace(bench, config=bench.config.model_copy(update={"segments": {}}), hand_points="none").draft()
    except FitError:
        return []
    return gains(bench.engine.applicants, single.bare_card, draft.bare_card, draft.goods_weight)


def _cross_validation(bench: Bench, progress: Progress) -> CrossValidation | None:
    if not (folds := bench.config.samples.cross_validate):
        return None
    progress("Cross-validating")
    return cross_validate(
        bench.engine, folds, lambda fold: Bench(fold, bench.config, hand_points="where_they_fit").draft().bare_card
    )


def _recorded(
    draft: Draft,
    checks: Mapping[str | None, _Checked],
    segment_gains: list[Gain],
    folds: CrossValidation | None,
    lineage: Lineage,
) -> Build:
    card, refused = draft.card, draft.refused
    applicants = together(draft.engine.applicants, refused.rows) if refused else draft.engine.applicants
    whole = Build(
        card=card,
        config=draft.config,
        data=draft.engine.description,
        trail=draft.selection,
        models=None if draft.parts else checks[None].models,
        samples=draft.samples,
        applied=draft.applied,
        findings=ranked([*draft.findings(folds), *without_gain(segment_gains)]),
        psi=sample_drift(card, draft.samples),
        periods=draft.periods,
        segments=draft.segments,
        if_blank=if_blank(applicants, card, draft.applied, draft.config.held_cutoff, draft.goods_weight),
        overrides=[
            replace(one, characteristic=name_in(segment, one.characteristic))
            for segment, own in checks.items()
            for one in own.overrides
        ],
        folds=folds,
        inference=refused.inference if refused else None,
        lineage=lineage,
        segment_gains=segment_gains,
        fairness=draft.fairness,
        drivers=draft.drivers,
    )
    parts = {
        segment: replace(
            whole,
            card=part.bare_card,
            config=part.config,
            trail=part.selection,
            models=checks[segment].models,
            samples=part.samples,
            applied=part.applied,
            overrides=checks[segment].overrides,
        )
        for segment, part in draft.parts.items()
    }
    return replace(whole, parts=parts)
