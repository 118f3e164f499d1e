"""Each segment's rows and config, and the one card that their fits make."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import Segment, name_in, segment_of
from scorecard.config.characteristics import KEYS_OF_A_COLUMN, KEYS_OF_A_GRID, CharacteristicConfig
from scorecard.config.root import Config
from scorecard.config.segments import laid_over
from scorecard.counts.engine import Engine
from scorecard.counts.segments import OneSegment, SegmentEngine, in_card_rows
from scorecard.counts.table import Counts
from scorecard.counts.tallies import count
from scorecard.data.applicants import DEVELOPMENT, Applicants
from scorecard.data.description import ColumnProfile, DataDescription
from scorecard.data.population.steps import MIN_DEVELOPMENT_BADS
from scorecard.data.typed.ages import ELDERLY
from scorecard.develop.assembly import assemble
from scorecard.develop.draft import Chosen, Draft, Fit
from scorecard.develop.hand_points import HandPoints, with_hand_points
from scorecard.develop.inputs import inputs_named
from scorecard.develop.rejects.augmented import Inference
from scorecard.develop.segment_rules import Rules
from scorecard.errors import ConfigError, NoCardError, ScorecardError, nearest
from scorecard.model.points import span_of
from scorecard.selection.trail import Selection
from scorecard.validation.age_segments import AgeMove, age_findings
from scorecard.values.codes import text_codes
from scorecard.values.levels import level_key
from scorecard.values.wording import counted


@dataclass(frozen=True)
class Part:
    segment: Segment
    engine: Engine
    config: Config


@contextmanager
def naming(segment: str | None) -> Iterator[None]:
    """So that an error says which segment it is about."""
    try:
        yield
    except ScorecardError as error:
        if segment is None:
            raise
        raise type(error)(f"In the segment '{segment}': {error}") from None


def split(engine: Engine, config: Config, segments: tuple[Segment, ...]) -> Iterator[Part]:
    sizes = _sizes(engine, segments)
    rate = config.model.population_bad_rate
    for number, segment in enumerate(segments):
        _check_size(segment, sizes[number : number + 1])
        own = config.of_segment(segment.name)
        if rate:
            # Goods were sampled down alike in all segments, so each good stands for as many in all.
            goods = sizes.goods[number] * (1 - rate) / rate * sizes.bads.sum() / sizes.goods.sum()
            own_rate = float(sizes.bads[number] / (sizes.bads[number] + goods))
            own = own.model_copy(update={"model": own.model.model_copy(update={"population_bad_rate": own_rate})})
        data = replace(engine.description, settings=_settings(engine.description, config, segment.name))
        yield Part(segment, SegmentEngine(engine, OneSegment(segments, number), data), own)


def _sizes(engine: Engine, segments: Sequence[Segment]) -> Counts:
    def tally(part: Applicants) -> Counts:
        development = np.flatnonzero(part.outcomes.sample == DEVELOPMENT)
        numbers = segment_of(segments, part.columns)[development].astype(np.intp)
        return count(numbers, len(segments), part.outcomes.take(development))

    return engine.applicants.total(tally)


def _check_size(segment: Segment, size: Counts) -> None:
    bads, goods = float(size.bad_rows[0]), float(size.good_rows[0])
    if not bads + goods:
        why = f"Its rule, {segment.where}, holds for none that an earlier segment leaves"
        raise NoCardError(
            f"No development row reaches the segment '{segment.name}'. "
            f"{why if segment.where else 'The segments before it take them all'}. Check the rules and their order."
        )
    if bads < MIN_DEVELOPMENT_BADS or not goods:
        raise NoCardError(
            f"The segment '{segment.name}' has {counted(bads, 'bad')} and {counted(goods, 'good')} in development, and "
            f"needs at least {MIN_DEVELOPMENT_BADS} bads and some goods. Widen it, or join it to another segment."
        )


def _settings(data: DataDescription, config: Config, segment: str) -> dict[str, CharacteristicConfig]:
    """The segment's choices over the common ones."""
    settings, place = dict(data.settings), f"segments.{segment}.characteristics"
    columns = {level_key(column.name): column for column in data.columns}
    crosses = {level_key(name): name for name in config.crosses}
    for given, own in config.segments[segment].characteristics.items():
        cross, column = crosses.get(level_key(given)), columns.get(level_key(given))
        if not (name := cross or (column and column.name)):
            hint = nearest(given, [*data.readings, *config.crosses])
            raise ConfigError(f"{place} names '{given}', but {data.source} has no such column.{hint}")
        if stray := sorted(
            own.model_dump(include=KEYS_OF_A_COLUMN if cross else KEYS_OF_A_GRID, exclude_defaults=True)
        ):
            raise ConfigError(f"{place}.{given}.{stray[0]} is no setting of a {'cross' if cross else 'column'}.")
        if column:
            _check_reading(place, column, own)
        common = settings.get(name, CharacteristicConfig())
        # Where two settings cannot stand together, the segment's does.
        common = common.without_joined_blanks() if own.blanks else common
        gives_way = {"blanks": own.joins_blanks, "cells": bool(own.sides)}
        settings[name] = laid_over(common.model_copy(update={key: None for key in gives_way if gives_way[key]}), own)
    return settings


def _check_reading(place: str, column: ColumnProfile, own: CharacteristicConfig) -> None:
    """A column is read in one way, whatever the segment."""
    if column.role != "candidate" and (own.keep or column.role not in ("excluded", "unusable")):
        why = column.reason or f"It is the {column.role} column."
        raise ConfigError(f"{place} names '{column.name}', which cannot be a characteristic. {why}")
    if column.role == "candidate" and (reading := column.reading):
        words = set(map(level_key, text_codes(own.special or ()))) - set(map(level_key, reading.codes))
        if own.implied_type not in (None, reading.type) or (words and reading.type == "number"):
            raise ConfigError(
                f"{place}.{column.name} would read the column in another way than the other segments do. "
                f"Set its type, or its special words, under characteristics.{column.name} for all of them."
            )


def joined_draft(
    engine: Engine,
    config: Config,
    rules: Rules,
    parts: Sequence[Part],
    fits: Sequence[Fit],
    inference: Inference | None,
    hand_points: HandPoints,
) -> Draft:
    fits, cards, raised = _on_one_scale(parts, fits, rules.age_moves)
    for number, (part, fit) in enumerate(zip(parts, fits, strict=True)):
        with naming(part.segment.name):
            cards[number] = with_hand_points(cards[number], fit.selection, hand_points)
    tables = [card.tables[0] for card in cards]
    for move in rules.age_moves if hand_points == "all" else ():
        if move.enforced and move.shortfall(tables) > 0:
            account = move.account(rules.segments, tables, config.scaling.units)
            raise ConfigError(f"{account}, which age_rule: true forbids. Change the points that are set by hand.")
    drafts = {
        part.segment.name: Draft(part.engine, part.config, fit, card, inference)
        for part, fit, card in zip(parts, fits, cards, strict=True)
    }
    card = _joined_card(rules.segments, cards, engine.description, config)
    rows, goods_weight = in_card_rows(engine.applicants, card), fits[0].model.goods_weight
    if goods_weight != 1:
        rows = rows.map(lambda part: part.with_goods_weighted(goods_weight))
    selection = _joined_selection({name: draft.fit.selection for name, draft in drafts.items()})
    findings = (*rules.findings, *age_findings(card, rules.age_moves, raised))
    return Draft(engine, config, Chosen(selection=selection, rows=rows), card, inference, drafts, findings)


def _on_one_scale(
    parts: Sequence[Part], fits: Sequence[Fit], moves: Sequence[AgeMove]
) -> tuple[list[Fit], list[Scorecard], dict[str, float]]:
    """Each segment's fit and its table as a card, and the points by which any was raised for the age rule."""
    raised, segments = list(fits), [part.segment for part in parts]
    while True:
        spans = [
            span_of(fit.model.intercept, list(fit.model.log_odds(fit.selection.tables).values())) for fit in raised
        ]
        span, cards = (min(low for low, _ in spans), max(high for _, high in spans)), []
        for part, fit in zip(parts, raised, strict=True):
            with naming(part.segment.name):
                cards.append(assemble(part.config, part.engine.description, fit.selection.tables, fit.model, span))
        tables = [card.tables[0] for card in cards]
        move = next((move for move in moves if move.enforced and move.shortfall(tables) > 0), None)
        factor = cards[0].known_scale.factor
        if move is None:
            lifts = (
                factor * (now.model.intercept - was.model.intercept) for was, now in zip(fits, raised, strict=True)
            )
            return raised, cards, {one.name: lift for one, lift in zip(segments, lifts, strict=True) if lift}
        if not move.of_the_elderly or any(o.younger == move.older and o.older == move.younger for o in moves):
            raise ConfigError(
                f"{move.account(segments, tables, cards[0].units)}, which age_rule: true forbids. "
                f"Give those aged {ELDERLY} or over a segment of their own, or use a cross in place of segments."
            )
        fit = raised[move.older]
        intercept = fit.model.intercept + move.shortfall(tables) / factor
        raised[move.older] = replace(fit, model=replace(fit.model, intercept=intercept))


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


def _joined_selection(selections: Mapping[str, Selection]) -> Selection:
    """Under the names that the card gives its characteristics."""
    own = selections.items()
    return Selection(
        {name_in(s, n): replace(c, name=name_in(s, n)) for s, one in own for n, c in one.candidates.items()},
        {name_in(s, n): replace(d, characteristic=name_in(s, n)) for s, one in own for n, d in one.decisions.items()},
        {name_in(s, n): d for s, one in own for n, d in one.overruled.items()},
        frozenset(name_in(s, n) for s, one in own for n in one.only_by_request),
        frozenset(name_in(s, n) for s, one in own for n in one.fixed),
        any(one.with_rejects for one in selections.values()),
    )
