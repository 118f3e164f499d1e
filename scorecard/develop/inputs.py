"""From characteristics over columns, some of them derived, to a card that reads raw inputs alone."""

from collections.abc import Iterable
from dataclasses import replace

from scorecard.card.characteristic import Characteristic
from scorecard.card.grid import Grid
from scorecard.card.inputs import Formula, Input
from scorecard.config.root import Config
from scorecard.data.description import DataDescription
from scorecard.values.codes import number_codes


def over_inputs(characteristic: Characteristic, data: DataDescription) -> Characteristic:
    """With each derived name's expression in its place."""
    sides = [replace(side, expression=data.expression_of(side.name)) for side in characteristic.sides]
    if isinstance(grid := characteristic.bins, Grid):
        return replace(characteristic, bins=replace(grid, sides=(sides[0], sides[1])))
    return replace(characteristic, expression=sides[0].expression)


def inputs_named(names: Iterable[str], data: DataDescription, config: Config) -> tuple[Input, ...]:
    def special(name: str) -> tuple[float, ...]:
        own = data.settings[name].special if name in data.settings else None
        return number_codes(config.data.special if own is None else own)

    readings = data.input_readings
    return tuple(
        Input(name, readings[name], special=special(name) if readings[name].type == "number" else ())
        for name in dict.fromkeys(names)
    )


def formulas_of(names: Iterable[str], data: DataDescription) -> tuple[Formula, ...]:
    """Of those among the names that are derived."""
    return tuple(Formula(name, data.derived[name].formula) for name in dict.fromkeys(names) if name in data.derived)
