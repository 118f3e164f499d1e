"""Put the bins, the model and the scaling together into a Scorecard."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.binning.woe import BinTable
from scorecard.card.evidence import Observed
from scorecard.card.grid import Grid
from scorecard.card.inputs import Formula, Input
from scorecard.card.population import PopulationRule
from scorecard.card.scale import Scale
from scorecard.card.scorecard import Characteristic, Row, Scorecard
from scorecard.card.source import FileHabits, Source
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.root import Config
from scorecard.counts.table import steady
from scorecard.data.description import DataDescription
from scorecard.develop.wordings import worded
from scorecard.model.card_model import CardModel
from scorecard.model.points import Span, to_points
from scorecard.values.codes import number_codes

# Later digits depend on the order of the rows, and would change the card's hash.
_STEADY_DIGITS = 9


def assemble(
    config: Config, data: DataDescription, tables: Mapping[str, BinTable], model: CardModel, span: Span | None = None
) -> Scorecard:
    model = replace(
        model,
        intercept=round(model.intercept, _STEADY_DIGITS),
        coefficients={name: round(value, _STEADY_DIGITS) for name, value in model.coefficients.items()},
        bin_values={name: np.round(values, _STEADY_DIGITS) + 0.0 for name, values in model.bin_values.items()},
    )
    log_odds = model.log_odds(tables)
    scale, points = to_points(model.intercept, list(log_odds.values()), config.scaling, span)
    base_points = int(points.pop()[0]) if config.scaling.base_points else None
    if config.scaling.method == "stretch":
        scale = Scale(round(float(scale.factor), _STEADY_DIGITS), round(float(scale.offset), _STEADY_DIGITS - 1))
    characteristics = []
    for (name, table), whole in zip(tables.items(), points, strict=True):
        apart = name in model.bin_values or name in model.floors or model.coefficients[name] < 0
        own = data.settings.get(name, CharacteristicConfig())
        rows = _rows(table, whole, np.round(log_odds[name], _STEADY_DIGITS + 1) if apart else None)
        # The card reads raw inputs alone, so each derived name gives way to its expression.
        bins, expression = table.bins, None
        if isinstance(bins, Grid):
            first, second = (replace(side, expression=data.expression_of(side.name)) for side in bins.sides)
            bins = replace(bins, sides=(first, second))
        else:
            expression = data.expression_of(name)
        characteristics.append(Characteristic(name, expression, bins, rows, model.coefficients[name], own.label))
    binned = dict.fromkeys(side.name for c in characteristics for side in c.sides)
    return Scorecard(
        name=config.card_name,
        inputs=inputs_named((name for c in characteristics for name in c.inputs), data, config),
        formulas=tuple(Formula(name, data.derived[name].formula) for name in binned if name in data.derived),
        characteristics=worded(characteristics, data.settings),
        intercept=model.intercept,
        scale=scale,
        base_points=base_points,
        score_min=config.scaling.held_range[0],
        score_max=config.scaling.held_range[1],
        units=config.scaling.units,
        source=source_of(config, data),
        exclusions=tuple(PopulationRule(**dict(rule), codes=config.codes_outside(rule)) for rule in data.exclusions),
    )


def _rows(table: BinTable, points: Integers, log_odds: Floats | None) -> tuple[Row, ...]:
    counts = table.counts
    woe = np.round(table.woe, 11) + 0.0 if (counts.cells % 1).any() else table.woe
    observed = (
        Observed(
            rows=round(float(counts.rows[row]), 6),
            count=steady(counts.count[row]),
            bads=steady(counts.bads[row]),
            woe=float(woe[row]),
            evidence=bool(table.evidence[row]),
            joined_to=table.joins.get(row),
            neutral=table.neutral_blanks and bool(table.hosts[row] == table.bins.missing_row),
            log_odds=None if log_odds is None else float(log_odds[row]),
        )
        for row in range(len(points))
    )
    return tuple(map(Row, map(int, points), observed))


def inputs_named(names: Iterable[str], data: DataDescription, config: Config) -> tuple[Input, ...]:
    def special(name: str) -> tuple[float, ...]:
        own = data.settings[name].special if name in data.settings else None
        return number_codes(config.data.special if own is None else own)

    readings = data.input_readings
    return tuple(
        Input(name, readings[name], special=special(name) if readings[name].type == "number" else ())
        for name in dict.fromkeys(names)
    )


def source_of(config: Config, data: DataDescription) -> Source:
    given = config.data
    file = {habit.name: getattr(given, habit.name) for habit in fields(FileHabits)}
    outcomes = sorted(data.outcome_values, key=lambda outcome: outcome.value)
    return Source(
        target=data.column_with_role("target") or given.target,
        bad=given.bad,
        good=given.good or tuple(outcome.value for outcome in outcomes if outcome.meaning == "good"),
        file=replace(FileHabits(**file), date_format=given.date_format or data.date_format),
        id=data.column_with_role("id"),
        date=data.column_with_role("date"),
        weight=data.column_with_role("weight"),
        frequency_weights=given.weight is not None and given.weight_kind == "frequency",
        other_outcomes_left_out=bool(given.good),
        history=data.history.definition if data.history else None,
    )
