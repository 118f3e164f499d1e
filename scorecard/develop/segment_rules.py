"""A config's segments bound to the data: their rules with what those inherit, and each one's rows and config."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from math import inf

import numpy as np

from scorecard.binning.columns import Candidate, ColumnBinner, nature_from
from scorecard.card.segments import SEGMENT, Segment, segment_of
from scorecard.config.characteristics import KEYS_OF_A_COLUMN, KEYS_OF_A_GRID, CharacteristicConfig
from scorecard.config.root import Config
from scorecard.counts.engine import Engine
from scorecard.counts.segments import OneSegment, SegmentEngine
from scorecard.counts.table import Counts
from scorecard.counts.tallies import bounded_sample, count
from scorecard.data.applicants import DEVELOPMENT, Applicants
from scorecard.data.derived import Meanings
from scorecard.data.description import ColumnProfile, DataDescription
from scorecard.data.population.steps import MIN_DEVELOPMENT_BADS
from scorecard.data.typed.nature import Nature
from scorecard.errors import ConfigError, NoCardError, nearest
from scorecard.selection.screens import barred_by
from scorecard.validation.age_segments import AgeMove
from scorecard.validation.findings.finding import Evidence, Finding
from scorecard.values.codes import text_codes
from scorecard.values.expressions import call
from scorecard.values.levels import level_key
from scorecard.values.wording import counted

# A segment that starts this near to the age of the elderly, at 55, may be raised as a whole.
_NEARLY = 0.88


@dataclass(frozen=True)
class Rules:
    segments: tuple[Segment, ...]
    age_moves: tuple[AgeMove, ...]
    findings: tuple[Finding, ...]


def rules_of(engine: Engine, config: Config, binner: ColumnBinner) -> Rules:
    scope, sample = Meanings(engine.description, config), bounded_sample(engine)
    segments, read, findings = [], dict[str, Candidate](), list[Finding]()
    for name, own in config.segments.items():
        if own.where is None:
            segments.append(Segment(name))
            continue
        setting = f"segments.{name}.where"
        rule = scope.condition(setting, own.where)
        sources = binner.candidates(engine, config, scope.uses(own.where))
        unapproved = [one for one in sources if not one.settings.keep]
        nature = nature_from(name, Nature(), rule, sample, sources)
        barred = barred_by(nature, sources)
        if barred and any(barred_by(one.nature, [one]) for one in unapproved):
            raise ConfigError(f"{setting} cannot be used. {barred[1]} If a column is misjudged, set keep: true on it.")
        findings += _doubts(name, nature, barred)
        segments.append(Segment(name, rule, scope.formula(own.where)))
        read |= {one.name: one for one in sources}
    return Rules(tuple(segments), tuple(_age_moves(segments, list(read.values()), sample, config)), tuple(findings))


def _doubts(segment: str, nature: Nature, barred: tuple[str, str] | None) -> Iterator[Finding]:
    rule, one = f"The rule of the segment '{segment}'", Evidence("rules", 1)
    if barred:
        message = f"{rule} stands only by request. {barred[1]}"
        yield Finding("high", f"kept_{barred[0]}", message, "Have it approved and record why, or change the rule.", one)
    if nature.hindsight or nature.lenders_own:
        what = "a later time" if nature.hindsight else "a result of the lender's own decision"
        message, action = (
            f"{rule} reads a column whose name suggests {what}.",
            "Check that it was known at application.",
        )
        topic = "hindsight" if nature.hindsight else "lenders_own"
        yield Finding("high" if nature.hindsight else "medium", topic, message, action, one)
    if nature.proxy:
        message = f"{rule} reads {nature.proxy}, a possible proxy for race or national origin."
        yield Finding("medium", "proxy", message, "Have it reviewed for fair lending, or change the rule.", one)


def _age_moves(
    segments: Sequence[Segment], sources: Sequence[Candidate], sample: Applicants, config: Config
) -> Iterator[AgeMove]:
    ages = [one for one in sources if one.nature.age or one.nature.birth_date]
    rules = [segment.rule for segment in segments if segment.rule is not None]
    numbered = call("case", *(part for n, rule in enumerate(rules) for part in (rule, str(n))), str(len(rules)))
    if not ages or not (age := nature_from(SEGMENT, Nature(), numbered, sample, sources).age):
        return
    names, (least, most) = frozenset(one.name for one in ages), age.elderly_from
    told = (one for own in config.segments.values() for one in own.characteristics.items())
    enforced = any(one.settings.age_rule for one in ages)
    enforced |= any(own.age_rule and level_key(name) in map(level_key, names) for name, own in told)
    spans = {int(number): span for number, span in age.bands.items()}
    # Where development has nobody so old, they will come to the segment of its oldest.
    least = min(least, max(end for _, end in spans.values()) - 1e-9)
    for younger, older in permutations(sorted(spans), 2):
        # To get from one to the other, the rule of whichever comes first has to change its answer.
        by_age = names.intersection(rules[min(younger, older)].inputs)
        if by_age and spans[younger][0] < min(most, spans[older][1]) and spans[older][1] > least:
            elderly = spans[older][0] >= most * (_NEARLY if 0 < most < inf else 1)
            yield AgeMove(ages[0].name, names, younger, older, enforced, elderly)


def split(engine: Engine, config: Config, segments: tuple[Segment, ...]) -> Iterator[tuple[Engine, Config]]:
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
        yield SegmentEngine(engine, OneSegment(segments, number), data), own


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
        settings[name] = own.over(common.model_copy(update={key: None for key in gives_way if gives_way[key]}))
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
