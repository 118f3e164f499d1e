"""The card as one Python module that needs only the standard library."""

import re
from collections.abc import Iterator
from importlib.resources import files
from inspect import getsource
from string import Template

from scorecard.card.grid import Grid, Side
from scorecard.card.population import rule_bounds
from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.export.options import ExportOptions
from scorecard.values import dates, levels, numbers
from scorecard.values.cell import EXACT_INTEGERS, number_as_level, plain_value
from scorecard.values.dates import day_of
from scorecard.values.expressions import Call, Expression, Name
from scorecard.values.labels import YES_OR_NO, matching_keys, outcome_key
from scorecard.values.levels import level_key
from scorecard.version import __version__


def export(card: Scorecard, options: ExportOptions) -> str:
    reasons = ReasonOrder.of(card)
    # The toolkit's own source, so that the two cannot drift apart.
    sources = [*map(getsource, (levels, numbers, dates)), getsource(number_as_level), getsource(plain_value)]
    grammar = "\n\n".join([*sources, getsource(outcome_key)])
    template = files("scorecard.templates").joinpath("export/python.txt").read_text(encoding="utf-8")
    return Template(template).substitute(
        version=__version__,
        name=repr(card.name),
        hash=repr(card.hash),
        score_min=card.score_min,
        score_max=card.score_max,
        scale=(float(card.pd_scale.offset), float(card.pd_scale.factor)) if card.pd_scale else (None, None),
        per_point=card.units.per_point,
        most_reasons=MOST_REASONS,
        step=reasons.step,
        point_names=list(card.by_plain_name),
        flag_names=card.flag_names,
        wordings="\n".join(f"    {number}: {text!r}," for number, text in enumerate(reasons.texts)),
        grades="\n".join(f"    ({grade.score_from}, {grade.name!r})," for grade in card.grades),
        inputs="\n".join(
            f"    {n!r}: Reading{r.type, r.missing, r.decimal, r.codes, r.date_format, r.first_year},"
            for n, r in card.readings.items()
        ),
        segments="\n".join(f"    {line}" for line in _segments(card, reasons)),
        exclusions="\n".join(_exclusions(card)),
        exact_integers=EXACT_INTEGERS,
        grammar=re.sub("(?m)^from scorecard.*\n", "", grammar),
    )


def _segments(card: Scorecard, reasons: ReasonOrder) -> Iterator[str]:
    for number, own in enumerate(card.by_segment):
        rule = card.segments[number].rule if card.segments else None
        base = f", base_points={card.bases[number]}" * card.has_base_points
        yield f"Segment({own[0].segment!r}, where={_formula(card, rule) if rule else None}{base}, table=["
        yield from (f"    {line}" for c in own for line in _characteristic(card, c, reasons))
        yield "], reasons=["
        for reason in (reason for reason in reasons.reasons if reason.segment == own[0].segment):
            yield f"    {reason.code, reason.start, [c.plain_name for c in reason.characteristics]},"
        yield "], usual={"
        for one in card.inputs:
            if one.extremes and one.name in card.inputs_of_segment(number):
                usual = float(one.extremes.low), float(one.extremes.high), tuple(map(float, one.special))
                yield f"    {one.name!r}: {usual},"
        yield "}),"


def _characteristic(card: Scorecard, c: Characteristic, reasons: ReasonOrder) -> Iterator[str]:
    printed = [row.points if row.covered else None for row in c.rows]
    gives = [
        f"points={points}" + f", wording={wording}" * (wording < len(reasons.texts)) + ", flag=True" * flagged
        for points, wording, flagged in zip(printed, reasons.wordings[c.name].tolist(), c.flagged, strict=True)
    ]
    if not isinstance(c.bins, Grid):
        yield from _side(card, c.sides[0], gives)
        return
    yield f"Cross({c.plain_name!r}, sides=["
    for side in c.sides:
        yield from (f"    {line}" for line in _side(card, side, list(map(str, range(len(side.bins))))))
    yield f"], cells={c.bins.cells}, rules=["
    yield from (f"    Rule('cell', {slot.label!r}, {own})," for slot, own in zip(c.bins.slots, gives, strict=True))
    yield "]),"


def _side(card: Scorecard, side: Side, gives: list[str]) -> Iterator[str]:
    yield f"Characteristic({side.name!r}, {_formula(card, side.expression)}, rules=["
    codes = card.readings[side.expression.name].codes if isinstance(side.expression, Name) else ()
    without_a_row = [key for key in map(level_key, codes) if key not in side.bins.row_of_level]
    for rule in side.bins.rules:
        test, number = ("at most", rule.upper_test[1]) if rule.upper_test[0] == "<=" else (rule.test, rule.number)
        operand = float(number) if rule.test in ("equals", "below") else None
        keys = without_a_row if rule.test == "blank" else rule.keys
        shown = f"{{{', '.join(map(repr, keys))}}}" if keys else operand
        yield f"    Rule({test!r}, {shown}, {gives[rule.row]}),"
    yield "]),"


def _formula(card: Scorecard, node: Expression, within: str = "code") -> str:
    if isinstance(node, Name):
        # To all but these operators, a text code is blank.
        blanked = card.readings[node.name].codes and within not in ("code", "amount")
        return repr(("number", ("input", node.name)) if blanked else ("input", node.name))
    if isinstance(node, Call):
        return f"({node.operator!r}, {', '.join(_formula(card, one, node.operator) for one in node.arguments)})"
    if node.value is None or isinstance(node.value, str):
        return repr(node.value)
    return f"date{day_of(node.value).timetuple()[:3]}" if node.of == "date" else repr(float(node.value))


def _exclusions(card: Scorecard) -> Iterator[str]:
    for rule in card.exclusions:
        keys = [key for key in {*map(outcome_key, rule.values), *YES_OR_NO} if matching_keys(rule.values, {key})]
        kind, operand = ("category", sorted(keys)) if rule.values else ("number", rule_bounds(rule))
        yield f"    ({rule.column!r}, Reading{kind, card.source.file.missing + rule.codes, '.'}, {operand}),"
