"""Cards put together by hand, from pairs of an input and the characteristic that is just its name."""

from dataclasses import replace

from scorecard.card.characteristic import Characteristic, Row
from scorecard.card.evidence import Observed
from scorecard.card.inputs import Input
from scorecard.card.scorecard import Scorecard
from scorecard.values.columns import Reading
from scorecard.values.expressions import Name


def pair(name, bins, points, reading=None, *, counted=True, **more):
    rows = tuple(Row(earned, Observed(10, 10, 1, 0.0) if counted else None) for earned in points)
    source = Input(name, reading or Reading(bins.type), special=bins.special)
    return source, Characteristic(name, Name(name), bins, rows, **more)


def renamed(card, characteristic, name=None):
    name = name or characteristic.name
    return replace(card.input_of(characteristic), name=name), replace(characteristic, name=name, expression=Name(name))


def card_of(pairs, score_min, score_max, name="by hand", **more):
    return Scorecard(name, *zip(*pairs, strict=True), score_min, score_max, **more)


def made_of(card, pairs, **changes):
    inputs, characteristics = zip(*pairs, strict=True)
    return replace(card, inputs=inputs, characteristics=characteristics, **changes)
