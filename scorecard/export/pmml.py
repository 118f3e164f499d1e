"""The card as a PMML 4.4 Scorecard with reason codes."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, indent, tostring
from xml.sax.saxutils import unescape

from scorecard.card.reasons import ReasonOrder
from scorecard.card.rules import Rule
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.errors import ConfigError
from scorecard.export import pmml_fields as fields
from scorecard.export import pmml_reasons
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
    order, read = ReasonOrder.of(card), {c.name: values[card.input_of(c).name] for c in columns}
    rules = {c.name: ([_predicate(rule, read[c.name]) for rule in c.bins.rules], read[c.name].key) for c in columns}
    baselines = pmml_reasons.baselines(order)
    table = (_characteristic(c, rules[c.name][0], baselines[c.name]) for c in columns)
    declared = (fields.data_field(name, reading, labels.get(name)) for name, reading in inputs.items())
    model = tag(
        "Scorecard",
        tag(
            "MiningSchema",
            *(tag("MiningField", name=name) for name in inputs),
            tag("MiningField", name=target, usageType="target"),
        ),
        tag("Output", *_outputs(card), *pmml_reasons.outputs(order, rules, partial(unlike, inputs))),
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
        tag("TransformationDictionary", *fields.functions([*inputs.values()])),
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


def _characteristic(c: Characteristic, predicates: list[Element], baseline: float) -> Element:
    rules = zip(c.bins.rules, predicates, strict=True)
    attributes = (tag("Attribute", predicate, partialScore=c.rows[rule.row].points) for rule, predicate in rules)
    return tag("Characteristic", *attributes, name=c.name, reasonCode=c.code or c.name, baselineScore=baseline)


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


def _grades(card: Scorecard) -> Iterator[Element]:
    starts = [min(max(start, card.score_min), card.score_max + 1) for start in card.grade_starts.tolist()]
    for grade, start, end in zip(card.grades, [card.score_min, *starts], [*starts, card.score_max + 1], strict=False):
        if start < end:
            interval = tag("Interval", closure="closedOpen", leftMargin=start, rightMargin=end)
            yield tag("DiscretizeBin", interval, binValue=grade.name)
