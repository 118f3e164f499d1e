"""The card as a PMML 4.4 Scorecard with reason codes, or one for each segment inside a MiningModel."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import product
from xml.etree.ElementTree import Element, indent, tostring
from xml.sax.saxutils import unescape

from scorecard.card.grid import Grid
from scorecard.card.reasons import ReasonOrder
from scorecard.card.rules import Rule
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.errors import ConfigError
from scorecard.export import pmml_fields as fields
from scorecard.export import pmml_reasons
from scorecard.export.grammar import unlike
from scorecard.export.options import ExportOptions
from scorecard.export.pmml_fields import DOUBLE, TEXT, InputFields, apply, compare, field, joined, tag
from scorecard.export.pmml_steps import PmmlSteps
from scorecard.values.expressions import Name
from scorecard.version import __version__

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OPERATORS = {"<": "lessThan", "<=": "lessOrEqual", ">": "greaterThan", ">=": "greaterOrEqual"}
_CONSTANT = re.compile("(<Constant [^>]*>)([^<]*)")


def export(card: Scorecard, options: ExportOptions) -> str:
    inputs, steps = card.readings, PmmlSteps(card.readings)
    # Inputs and outputs share one set of names, and the inputs keep theirs.
    target, labels = unlike(inputs, "capped_points"), {c.plain_name: c.label for c in card.characteristics}
    declared = (fields.data_field(name, reading, labels.get(name)) for name, reading in inputs.items())
    rules = {c.name: _rules(c, steps) for c in card.characteristics}
    if card.segments or not all(isinstance(side.expression, Name) for side in card.sides):
        all_read = steps.all_read()
        for first, *_ in card.by_segment:
            rules[first.name] = [(joined("and", [*all_read, test]), row) for test, row in rules[first.name]]
    schema = tag(
        "MiningSchema",
        *(tag("MiningField", name=name) for name in inputs),
        tag("MiningField", name=target, usageType="target"),
    )
    segment = steps.segment(card.segments).attrib["field"] if card.segments else ""
    # An applicant whom the table does not cover is in no segment, for which an engine gives a missing result.
    entries = [
        [compare(segment, "equal", place)] * bool(segment) + [_is_covered(c, rules, steps) for c in own if c.gaps]
        for place, own in enumerate(card.by_segment, start=1)
    ]
    rules = {c.name: [rule for rule in rules[c.name] if rule[1] not in c.gaps] for c in card.characteristics}
    models = [_scorecard(card, own, rules, steps.text_fields, schema, target) for own in card.by_segment]
    model = models[0]
    if any(entries):
        parts = (
            tag("Segment", joined("and", tests), one, id=own[0].segment or "covered")
            for tests, one, own in zip(entries, models, card.by_segment, strict=True)
        )
        chosen = tag("Segmentation", *parts, multipleModelMethod="selectFirst")
        model = tag("MiningModel", schema, chosen, modelName=card.name, functionName="regression")
    root = tag(
        "PMML",
        tag(
            "Header",
            tag("Application", name="credit-scorecard", version=__version__),
            description=card.name,
            modelVersion=card.hash,
        ),
        tag("DataDictionary", *declared, tag("DataField", name=target, **DOUBLE)),
        tag("TransformationDictionary", *fields.functions([*inputs.values()]), *steps.derived),
        model,
        xmlns="http://www.dmg.org/PMML-4_4",
        version="4.4",
    )
    indent(root)
    # A parser would turn a bare carriage return into a line feed.
    text = tostring(root, encoding="unicode").replace("\r", "&#13;")
    # The parser may hand plain text over in pieces, of which PMML4S keeps the last. It never splits CDATA.
    text = _CONSTANT.sub(lambda found: f"{found[1]}<![CDATA[{unescape(found[2])}]]>", text)
    if found := _NOT_IN_XML.search(text):
        raise ConfigError(
            f"The card holds the character U+{ord(found[0]):04X}, which XML cannot hold. "
            "Remove it from the name, level or wording and build again, or export to another target."
        )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _scorecard(
    card: Scorecard,
    own: tuple[Characteristic, ...],
    rules: pmml_reasons.Rules,
    texts: set[str],
    schema: Element,
    target: str,
) -> Element:
    order, segment, free = ReasonOrder.of(card), own[0].segment, partial(unlike, card.readings)
    units, (lowest, highest) = card.units, card.units.ends(card.score_min, card.score_max)
    baselines, outputs = pmml_reasons.baselines(order, units), list(_outputs(card))
    if segment is not None:
        named = {"name": free("segment"), "feature": "transformedValue"}
        outputs.append(tag("OutputField", fields.expression(segment), text=None, **named, **TEXT))
    table = (
        tag(
            "Characteristic",
            *(tag("Attribute", test, partialScore=units.printed(c.rows[row].points)) for test, row in rules[c.name]),
            name=c.plain_name,
            reasonCode=c.code or c.plain_name,
            baselineScore=baselines[c.name],
        )
        for c in own
    )
    return tag(
        "Scorecard",
        schema,
        tag("Output", *outputs, *pmml_reasons.outputs(order, segment, rules, texts, free)),
        tag("Targets", tag("Target", field=target, min=lowest, max=highest)),
        tag("Characteristics", *table),
        modelName=segment or card.name,
        functionName="regression",
        initialScore=units.printed(card.bases[card.by_segment.index(own)]),
        useReasonCodes="true",
        reasonCodeAlgorithm="pointsAbove" if units.rises_with_risk else "pointsBelow",
        baselineMethod="mean" if all(c.par is None for c in own) else "other",
    )


def _rules(c: Characteristic, steps: PmmlSteps) -> list[tuple[Element, int]]:
    """For a cross, every pair of its sides' rules. The first pair that holds is the first rule of each."""
    sides = [[(_predicate(rule, steps.fields_of(side)), rule.row) for rule in side.bins.rules] for side in c.sides]
    if not isinstance(c.bins, Grid):
        return sides[0]
    return [
        (joined("and", [one, other]), c.bins.cells[down][across]) for (one, down), (other, across) in product(*sides)
    ]


def _is_covered(c: Characteristic, rules: pmml_reasons.Rules, steps: PmmlSteps) -> Element:
    covered = pmml_reasons.by_rule(rules[c.name], [int(row.covered) for row in c.rows], steps.text_fields)
    return compare(steps.keep(otherwise=covered).attrib["field"], "equal", 1)


def _predicate(rule: Rule, value: InputFields) -> Element:
    def compared(sign: str, number: float) -> Element:
        return compare(value.number, _OPERATORS[sign], number)

    start = [compared(*rule.lower_test)] if rule.lower_test else []
    match rule.test:
        case "blank":
            return value.blank
        case "equals":
            return compare(value.number, "equal", rule.number)
        case "in":  # Not an Array, whose quoting cannot hold every level.
            return joined("or", [compare(value.key, "equal", key) for key in rule.keys])
        case "below":
            return joined("and", [*start, compared(*rule.upper_test)])
        case "otherwise":  # Text that is no number meets no rule.
            return joined("and", start or [compare(value.number, "isNotMissing") if value.number else tag("True")])


def _outputs(card: Scorecard) -> Iterator[Element]:
    free = partial(unlike, card.readings)

    def computed(name: str, expression: Element, kind: dict[str, str]) -> Element:
        return tag("OutputField", expression, text=None, name=free(name), feature="transformedValue", **kind)

    score, scale = free("score"), card.pd_scale
    if card.units.plain:
        yield tag("OutputField", name=score, feature="predictedValue", **DOUBLE)
    else:
        # A sum of decimals is a hair off, so it goes by way of the whole number that the card holds.
        total, score, per_point = free("total"), free("held_score"), card.units.per_point
        inner = DOUBLE | {"isFinalResult": "false"}
        yield tag("OutputField", name=total, feature="predictedValue", isFinalResult="false", **DOUBLE)
        yield computed("held_score", apply("round", apply("*", field(total), per_point)), inner)
        yield computed("score", apply("+", apply("/", field(score), per_point), 0), DOUBLE)
    if scale:
        log_odds = apply("min", apply("/", apply("-", field(score), scale.offset), scale.factor), 700)
        yield computed("pd", apply("/", 1, apply("+", 1, apply("exp", log_odds))), DOUBLE)
    if card.grades:
        yield computed("grade", tag("Discretize", *_grades(card), field=score, dataType="string"), TEXT)


def _grades(card: Scorecard) -> Iterator[Element]:
    starts = [min(max(start, card.score_min), card.score_max + 1) for start in card.grade_starts.tolist()]
    for grade, start, end in zip(card.grades, [card.score_min, *starts], [*starts, card.score_max + 1], strict=False):
        if start < end:
            interval = tag("Interval", closure="closedOpen", leftMargin=start, rightMargin=end)
            yield tag("DiscretizeBin", interval, binValue=grade.name)
