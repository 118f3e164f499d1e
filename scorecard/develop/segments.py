"""The one card that the fits of the segments make."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import Segment, name_in
from scorecard.config.root import Config
from scorecard.counts.engine import Engine
from scorecard.counts.segments import in_card_rows
from scorecard.data.description import DataDescription
from scorecard.data.typed.ages import ELDERLY
from scorecard.develop.assembly import inputs_named
from scorecard.develop.codes import as_population
from scorecard.develop.draft import Draft, Fit
from scorecard.develop.hand_points import HandPoints
from scorecard.develop.segment_rules import Rules
from scorecard.errors import ConfigError, ScorecardError
from scorecard.model.points import span_of
from scorecard.selection.trail import Selection
from scorecard.validation.age_segments import AgeMove, age_findings


@contextmanager
def naming(segment: str | None) -> Iterator[None]:
    """So that an error says which segment it is about."""
    try:
        yield
    except ScorecardError as error:
        if segment is None:
            raise
        raise type(error)(f"In the segment '{segment}': {error}") from None


def joined_draft(engine: Engine, config: Config, rules: Rules, fits: Sequence[Fit], hand_points: HandPoints) -> Draft:
    fits, cards, raised = _on_one_scale(fits, rules)
    parts = {}
    for segment, fit, card in zip(rules.segments, fits, cards, strict=True):
        with naming(segment.name):
            parts[segment.name] = fit.draft(card, hand_points)
    cards = [part.bare_card for part in parts.values()]
    if hand_points == "all" and (move := _forbidden(rules, cards)):
        raise _age_error(move, rules, cards, "Change the points that are set by hand.")
    card = _joined_card(rules.segments, cards, engine.description, config)
    rows = as_population(in_card_rows(engine.applicants, card), fits[0].model.goods_weight)
    findings = (*rules.findings, *age_findings(card, rules.age_moves, raised))
    return Draft(engine, config, _joined_selection(fits), rows, fits, card, parts, findings)


def _on_one_scale(fits: Sequence[Fit], rules: Rules) -> tuple[list[Fit], list[Scorecard], dict[str, float]]:
    """Each segment's fit and its table as a card, and the points by which any was raised for the age rule."""
    raised = list(fits)
    while move := _forbidden(rules, cards := _scaled(raised)):
        back = any(other.younger == move.older and other.older == move.younger for other in rules.age_moves)
        if back or not move.of_the_elderly:
            remedy = f"Give those aged {ELDERLY} or over a segment of their own, or use a cross in place of segments."
            raise _age_error(move, rules, cards, remedy)
        fit, lift = raised[move.older], move.shortfall([card.tables[0] for card in cards]) / cards[0].known_scale.factor
        raised[move.older] = replace(fit, model=replace(fit.model, intercept=fit.model.intercept + lift))
    lifts = {
        segment.name: cards[0].known_scale.factor * (now.model.intercept - was.model.intercept)
        for segment, was, now in zip(rules.segments, fits, raised, strict=True)
        if now is not was
    }
    return raised, cards, lifts


def _scaled(fits: Sequence[Fit]) -> list[Scorecard]:
    spans = [span_of(fit.model.intercept, list(fit.model.log_odds(fit.selection.tables).values())) for fit in fits]
    span, cards = (min(low for low, _ in spans), max(high for _, high in spans)), []
    for fit in fits:
        with naming(fit.segment):
            cards.append(fit.scaled(span))
    return cards


def _forbidden(rules: Rules, cards: Sequence[Scorecard]) -> AgeMove | None:
    tables = [card.tables[0] for card in cards]
    return next((move for move in rules.age_moves if move.enforced and move.shortfall(tables) > 0), None)


def _age_error(move: AgeMove, rules: Rules, cards: Sequence[Scorecard], remedy: str) -> ConfigError:
    account = move.account(rules.segments, [card.tables[0] for card in cards], cards[0].units)
    return ConfigError(f"{account}, which age_rule: true forbids. {remedy}")


def _joined_card(
    segments: Sequence[Segment], cards: Sequence[Scorecard], data: DataDescription, config: Config
) -> Scorecard:
    pairs = list(zip(segments, cards, strict=True))
    of_rules = (name for segment in segments if segment.rule is not None for name in segment.rule.inputs)
    inputs = {one.name: one for one in inputs_named(of_rules, data, config)}
    for one in (one for card in cards for one in card.inputs):
        # A code of any segment's is never flagged as out of range.
        inputs[one.name] = replace(one, special=tuple(sorted({*one.special, *inputs.get(one.name, one).special})))
    return replace(
        cards[0],
        inputs=tuple(inputs.values()),
        characteristics=tuple(
            replace(c, name=name_in(one.name, c.name), segment=one.name)
            for one, card in pairs
            for c in card.characteristics
        ),
        formulas=tuple(dict.fromkeys(formula for card in cards for formula in card.formulas)),
        segments=tuple(
            replace(segment, intercept=card.intercept, base_points=card.base_points) for segment, card in pairs
        ),
        intercept=None,
        base_points=None,
    )


def _joined_selection(fits: Sequence[Fit]) -> Selection:
    """Under the names that the card gives its characteristics."""
    own = [(fit.segment, fit.selection) for fit in fits]
    return Selection(
        {name_in(s, n): replace(c, name=name_in(s, n)) for s, one in own for n, c in one.candidates.items()},
        {name_in(s, n): replace(d, characteristic=name_in(s, n)) for s, one in own for n, d in one.decisions.items()},
        {name_in(s, n): d for s, one in own for n, d in one.overruled.items()},
        frozenset(name_in(s, n) for s, one in own for n in one.only_by_request),
        frozenset(name_in(s, n) for s, one in own for n in one.fixed),
        fits[0].selection.with_rejects,
    )
