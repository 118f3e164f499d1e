"""The card as a PMML 4.4 Scorecard with reason codes."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, indent, tostring
from xml.sax.saxutils import unescape

from scorecard.card.reasons import MOST_REASONS
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.errors import ConfigError
from scorecard.export import pmml_fields as fields
from scorecard.export.options import ExportOptions
from scorecard.export.pmml_fields import DOUBLE, TEXT, apply, field, tag
from scorecard.export.text_rules import blank_keys
from scorecard.values.numbers import missing_numbers
from scorecard.version import __version__

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONSTANT = re.compile("(<Constant [^>]*>)([^<]*)")


def export(card: Scorecard, options: ExportOptions) -> str:
    columns = card.characteristics
    target = _free(card, "capped_points")
    table = (_characteristic(card, c, _baseline(card, n)) for n, c in enumerate(columns))
    model = tag(
        "Scorecard",
        tag(
            "MiningSchema",
            *(tag("MiningField", name=c.name) for c in columns),
            tag("MiningField", name=target, usageType="target"),
        ),
        tag("Output", *_outputs(card)),
        tag("Targets", tag("Target", field=target, min=card.score_min, max=card.score_max)),
        tag("LocalTransformations", *_derived(card)),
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
        tag("DataDictionary", *map(fields.data_field, columns), tag("DataField", name=target, **DOUBLE)),
        tag("TransformationDictionary", *fields.functions([c.reading for c in columns]), _wording(card)),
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


def _free(card: Scorecard, name: str) -> str:
    """Inputs and outputs share one set of names, and the inputs keep theirs."""
    while any(c.name == name for c in card.characteristics):
        name += "_"
    return name


def _key(card: Scorecard, characteristic: Characteristic) -> str:
    return _free(card, f"{characteristic.name} (as text)")


def _value(card: Scorecard, characteristic: Characteristic) -> str:
    """The field that the rows of the table test."""
    if characteristic.reading.type == "category":
        return _key(card, characteristic)
    return _free(card, f"{characteristic.name} (as read)") if characteristic.reading.formatted else characteristic.name


def _derived(card: Scorecard) -> Iterator[Element]:
    for characteristic in card.characteristics:
        if fields.comes_as_text(characteristic.reading):
            yield fields.key_field(characteristic, _key(card, characteristic))
            if characteristic.reading.type == "number":
                yield fields.number_field(characteristic, _value(card, characteristic))


def _baseline(card: Scorecard, position: int) -> float:
    """Par, less under a billionth of a point.

    Engines count a shortfall of 0 as a reason, and leave ties to rounding error. This puts par itself above the
    baseline, and an earlier characteristic before a later one.
    """
    nudge = (position + 1) / (len(card.characteristics) + 1) * 1e-9
    return round(card.characteristics[position].par_points, 9) - nudge


def _characteristic(card: Scorecard, characteristic: Characteristic, baseline: float) -> Element:
    attributes = (
        tag("Attribute", predicate, partialScore=characteristic.rows[row].points)
        for row, predicate in _predicates(card, characteristic)
    )
    # The code is the name, since engines add up the shortfalls of characteristics that share a code.
    name = characteristic.name
    return tag("Characteristic", *attributes, name=name, reasonCode=name, baselineScore=baseline)


def _predicates(card: Scorecard, characteristic: Characteristic) -> Iterator[tuple[int, Element]]:
    """Each row of the table with its test. The first to match counts, and text that is no number matches none."""
    bins, reading, source = characteristic.bins, characteristic.reading, _value(card, characteristic)

    def test(operator: str, value: str | float, name: str = source) -> Element:
        return tag("SimplePredicate", field=name, operator=operator, value=value)

    text = _key(card, characteristic) if fields.comes_as_text(reading) else None
    blanks = [tag("SimplePredicate", field=text or source, operator="isMissing")]
    if text:
        blanks += [test("equal", key, text) for key in blank_keys(reading)]
        if bins.type == "number":
            blanks += [test("equal", code) for code in sorted(missing_numbers(reading.missing, reading.decimal))]
    yield bins.missing_row, _joined("or", blanks)
    for row, code in enumerate(bins.special, start=bins.ordinary):
        yield row, test("equal", code)
    for row, slot in enumerate(bins.slots):
        if slot.kind == "range":
            ends = {"greaterOrEqual": slot.lower, "lessThan": slot.upper}
            tests = [test(operator, end) for operator, end in ends.items() if end is not None]
            yield row, _joined("and", tests or [tag("SimplePredicate", field=source, operator="isNotMissing")])
        elif slot.kind == "category" and slot.values:
            # Not an Array, whose quoting cannot hold every level.
            yield row, _joined("or", [test("equal", key) for key in bins.keys_of(row)])
        elif slot.kind == "other":
            yield row, tag("True")


def _joined(operator: str, tests: list[Element]) -> Element:
    return tag("CompoundPredicate", *tests, booleanOperator=operator) if len(tests) > 1 else tests[0]


def _wording(card: Scorecard) -> Element:
    rows = (tag("row", tag("code", text=c.name), tag("wording", text=c.reason)) for c in card.characteristics)
    pair = tag("FieldColumnPair", field="text", column="code")
    lookup = tag("MapValues", pair, tag("InlineTable", *rows), outputColumn="wording", dataType="string")
    return fields.define("wording", lookup)


def _outputs(card: Scorecard) -> Iterator[Element]:
    def computed(name: str, expression: Element, kind: dict[str, str]) -> Element:
        return tag("OutputField", expression, text=None, name=_free(card, name), feature="transformedValue", **kind)

    score, scale = _free(card, "score"), card.pd_scale
    yield tag("OutputField", name=score, feature="predictedValue", **DOUBLE)
    log_odds = apply("min", apply("/", apply("-", field(score), scale.offset), scale.factor), 700)
    yield computed("pd", apply("/", 1, apply("+", 1, apply("exp", log_odds))), DOUBLE)
    yield computed("grade", tag("Discretize", *_grades(card), field=score, dataType="string"), TEXT)
    ranked = [_free(card, f"ranked_{place}") for place in range(1, MOST_REASONS + 1)]
    for place, name in enumerate(ranked, start=1):
        yield tag("OutputField", name=name, feature="reasonCode", rank=place, isFinalResult="false", **TEXT)
        code = field(name)
        if place > 1:  # Where the reasons run out, PMML4S repeats the last.
            unless_repeated = apply("if", apply("notEqual", code, field(ranked[place - 2])), code)
            code = apply("if", apply("isNotMissing", code), unless_repeated)
        yield computed(f"reason_code_{place}", code, TEXT)
        yield computed(f"reason_{place}", apply("wording", field(_free(card, f"reason_code_{place}"))), TEXT)


def _grades(card: Scorecard) -> Iterator[Element]:
    starts = [min(max(start, card.score_min), card.score_max + 1) for start in card.grade_starts.tolist()]
    for grade, start, end in zip(card.grades, [card.score_min, *starts], [*starts, card.score_max + 1], strict=False):
        if start < end:
            interval = tag("Interval", closure="closedOpen", leftMargin=start, rightMargin=end)
            yield tag("DiscretizeBin", interval, binValue=grade.name)
