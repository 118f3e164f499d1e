"""The card as a PMML 4.4 Scorecard with reason codes."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, indent, tostring
from xml.sax.saxutils import unescape

from scorecard.card.reasons import MOST_REASONS
from scorecard.card.rules import Rule
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.errors import ConfigError
from scorecard.export import pmml_fields as fields
from scorecard.export.grammar import unlike
from scorecard.export.options import ExportOptions
from scorecard.export.pmml_fields import DOUBLE, TEXT, InputFields, apply, compare, field, joined, tag
from scorecard.version import __version__

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONSTANT = re.compile("(<Constant [^>]*>)([^<]*)")


def export(card: Scorecard, options: ExportOptions) -> str:
    columns, inputs = card.characteristics, card.readings
    # Inputs and outputs share one set of names, and the inputs keep theirs.
    target, labels = unlike(inputs, "capped_points"), {c.name: c.label for c in columns}
    values = {name: fields.read(name, reading, inputs) for name, reading in inputs.items()}
    table = (_characteristic(c, values[card.input_of(c).name], _baseline(card, n)) for n, c in enumerate(columns))
    declared = (fields.data_field(name, reading, labels.get(name)) for name, reading in inputs.items())
    model = tag(
        "Scorecard",
        tag(
            "MiningSchema",
            *(tag("MiningField", name=name) for name in inputs),
            tag("MiningField", name=target, usageType="target"),
        ),
        tag("Output", *_outputs(card)),
        tag("Targets", tag("Target", field=target, min=card.score_min, max=card.score_max)),
        tag("LocalTransformations", *(derived for value in values.values() for derived in value.derived)),
        tag("Characteristics", *table),
        modelName=card.name,
        functionName="regression",
        initialScore=0,
        useReasonCodes="true",
        reasonCodeAlgorithm="pointsBelow",
        baselineMethod="mean" if all(c.par is None for c in columns) else "other",
    )
    root = tag(
        "PMML",
        tag(
            "Header",
            tag("Application", name="credit-scorecard", version=__version__),
            description=card.name,
            modelVersion=card.hash,
        ),
        tag("DataDictionary", *declared, tag("DataField", name=target, **DOUBLE)),
        tag("TransformationDictionary", *fields.functions([*inputs.values()]), _wording(card)),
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


def _baseline(card: Scorecard, position: int) -> float:
    """Par, less under a billionth of a point.

    Engines count a shortfall of 0 as a reason, and leave ties to rounding error. This puts par itself above the
    baseline, and an earlier characteristic before a later one.
    """
    nudge = (position + 1) / (len(card.characteristics) + 1) * 1e-9
    return round(card.characteristics[position].par_points, 9) - nudge


def _characteristic(characteristic: Characteristic, value: InputFields, baseline: float) -> Element:
    rows, rules = characteristic.rows, characteristic.bins.rules
    attributes = (tag("Attribute", _predicate(rule, value), partialScore=rows[rule.row].points) for rule in rules)
    # The code is the name, since engines add up the shortfalls of characteristics that share a code.
    name = characteristic.name
    return tag("Characteristic", *attributes, name=name, reasonCode=name, baselineScore=baseline)


def _predicate(rule: Rule, value: InputFields) -> Element:
    start = [] if rule.start is None else [compare(value.number, "greaterOrEqual", rule.start)]
    match rule.test:
        case "blank":
            return value.blank
        case "equals":
            return compare(value.number, "equal", rule.number)
        case "in":  # Not an Array, whose quoting cannot hold every level.
            return joined("or", [compare(value.key, "equal", key) for key in rule.keys])
        case "below":
            return joined("and", [*start, compare(value.number, "lessThan", rule.number)])
        case "otherwise":  # Text that is no number meets no rule.
            return joined("and", start or [compare(value.number, "isNotMissing") if value.number else tag("True")])


def _wording(card: Scorecard) -> Element:
    rows = (tag("row", tag("code", text=c.name), tag("wording", text=c.reason)) for c in card.characteristics)
    pair = tag("FieldColumnPair", field="text", column="code")
    lookup = tag("MapValues", pair, tag("InlineTable", *rows), outputColumn="wording", dataType="string")
    return fields.define("wording", lookup)


def _outputs(card: Scorecard) -> Iterator[Element]:
    free = partial(unlike, card.readings)

    def computed(name: str, expression: Element, kind: dict[str, str]) -> Element:
        return tag("OutputField", expression, text=None, name=free(name), feature="transformedValue", **kind)

    score, scale = free("score"), card.pd_scale
    yield tag("OutputField", name=score, feature="predictedValue", **DOUBLE)
    if scale:
        log_odds = apply("min", apply("/", apply("-", field(score), scale.offset), scale.factor), 700)
        yield computed("pd", apply("/", 1, apply("+", 1, apply("exp", log_odds))), DOUBLE)
    if card.grades:
        yield computed("grade", tag("Discretize", *_grades(card), field=score, dataType="string"), TEXT)
    ranked = [free(f"ranked_{place}") for place in range(1, MOST_REASONS + 1)]
    for place, name in enumerate(ranked, start=1):
        yield tag("OutputField", name=name, feature="reasonCode", rank=place, isFinalResult="false", **TEXT)
        code = field(name)
        if place > 1:  # Where the reasons run out, PMML4S repeats the last.
            unless_repeated = apply("if", apply("notEqual", code, field(ranked[place - 2])), code)
            code = apply("if", apply("isNotMissing", code), unless_repeated)
        yield computed(f"reason_code_{place}", code, TEXT)
        yield computed(f"reason_{place}", apply("wording", field(free(f"reason_code_{place}"))), TEXT)


def _grades(card: Scorecard) -> Iterator[Element]:
    starts = [min(max(start, card.score_min), card.score_max + 1) for start in card.grade_starts.tolist()]
    for grade, start, end in zip(card.grades, [card.score_min, *starts], [*starts, card.score_max + 1], strict=False):
        if start < end:
            interval = tag("Interval", closure="closedOpen", leftMargin=start, rightMargin=end)
            yield tag("DiscretizeBin", interval, binValue=grade.name)
