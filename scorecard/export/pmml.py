"""The card as a PMML 4.4 Scorecard with reason codes, or one for each segment inside a MiningModel."""

import re
from collections.abc import Callable, Iterator
from itertools import product
from xml.etree.ElementTree import Element, indent, tostring
from xml.sax.saxutils import unescape

from scorecard.card.grid import Grid, Side
from scorecard.card.reasons import ReasonOrder
from scorecard.card.rules import Rule
from scorecard.card.scorecard import Characteristic, Row, Scorecard
from scorecard.errors import ConfigError
from scorecard.export.options import ExportOptions
from scorecard.export.pmml_reasons import baselines, reason_outputs
from scorecard.export.pmml_steps import COMPARISONS, PmmlSteps
from scorecard.export.pmml_tags import DOUBLE, TEXT, WORKING, apply, compare, field, joined, output, tag, text_by_range
from scorecard.values.columns import Reading
from scorecard.version import __version__

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONSTANT = re.compile("(<Constant [^>]*>)([^<]*)")
_TARGET = "capped_points"


def export(card: Scorecard, options: ExportOptions) -> str:
    steps, labels = PmmlSteps(card.readings), {c.plain_name: c.label for c in card.characteristics}
    declared = (_data_field(name, reading, labels.get(name)) for name, reading in card.readings.items())
    model = _model(card, steps)
    application = tag("Application", name="credit-scorecard", version=__version__)
    root = tag(
        "PMML",
        tag("Header", application, description=card.name, modelVersion=card.hash),
        tag("DataDictionary", *declared, tag("DataField", name=steps.free(_TARGET), **DOUBLE)),
        tag("TransformationDictionary", *steps.derived),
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


def _data_field(name: str, reading: Reading, label: str | None) -> Element:
    names = {"name": name} | ({"displayName": label} if label else {})
    if reading.holds_text or reading.type == "date":
        return tag("DataField", **names, **TEXT)
    # Not every word for blank: JPMML tries each as a number on each row, which takes milliseconds in all.
    blanks = (tag("Value", value=blank, property="missing") for blank in sorted({"", "NaN", *reading.missing}))
    return tag("DataField", *blanks, **names, **DOUBLE)


def _model(card: Scorecard, steps: PmmlSteps) -> Element:
    inputs = (tag("MiningField", name=name) for name in card.readings)
    schema = tag("MiningSchema", *inputs, tag("MiningField", name=steps.free(_TARGET), usageType="target"))
    steps.owner, unread = "Unread text", [read.unread for read in steps.reads.values() if read.unread is not None]
    all_read = [compare(steps.keep((steps.any_of(unread), 1), otherwise=0), "equal", 0)] if unread else []
    segment = [steps.segment(card.segments)] if card.segments else []
    parts = []
    for place, (base, own) in enumerate(card.tables, start=1):
        scorecard = _scorecard(card, base, own, steps, schema, all_read)
        # An applicant whom the table does not cover is in no segment, for which an engine gives a missing result.
        covered = (steps.by_row(c, [int(row.covered) for row in c.rows]) for c in own if c.gaps)
        tests = [*(compare(one, "equal", place) for one in segment), *(compare(one, "equal", 1) for one in covered)]
        if not tests:
            return scorecard
        parts.append(tag("Segment", joined("and", tests), scorecard, id=own[0].segment or "covered"))
    chosen = tag("Segmentation", *parts, multipleModelMethod="selectFirst")
    return tag("MiningModel", schema, chosen, modelName=card.name, functionName="regression")


def _scorecard(
    card: Scorecard,
    base: int,
    own: tuple[Characteristic, ...],
    steps: PmmlSteps,
    schema: Element,
    all_read: list[Element],
) -> Element:
    """Unless `all_read` holds, its first characteristic has no attribute that does, and so there is no score."""
    order, segment = ReasonOrder.of(card), own[0].segment
    units, (lowest, highest) = card.units, card.units.ends(card.score_min, card.score_max)
    pars, outputs = baselines(order, units), list(_outputs(card, steps.free))
    if segment is not None:
        outputs.append(output(steps.free("segment"), segment, TEXT))
    table = []
    for c in own:
        attributes = (
            tag("Attribute", joined("and", [*all_read * (c is own[0]), test]), partialScore=units.printed(row.points))
            for test, row in _rules(c, steps)
            if row.covered
        )
        names = {"name": c.plain_name, "reasonCode": c.code or c.plain_name}
        table.append(tag("Characteristic", *attributes, **names, baselineScore=pars[c.name]))
    return tag(
        "Scorecard",
        schema,
        tag("Output", *outputs, *reason_outputs(order, segment, steps)),
        tag("Targets", tag("Target", field=steps.free(_TARGET), min=lowest, max=highest)),
        tag("Characteristics", *table),
        modelName=segment or card.name,
        functionName="regression",
        initialScore=units.printed(base),
        useReasonCodes="true",
        reasonCodeAlgorithm="pointsAbove" if units.rises_with_risk else "pointsBelow",
        baselineMethod="mean" if all(c.par is None for c in own) else "other",
    )


def _rules(c: Characteristic, steps: PmmlSteps) -> list[tuple[Element, Row]]:
    """For a cross, every pair of its sides' rules. The first pair that holds is the first rule of each."""
    steps.owner = c.plain_name
    sides = [[(_predicate(rule, side, steps), rule.row) for rule in side.bins.rules] for side in c.sides]
    if not isinstance(c.bins, Grid):
        return [(test, c.rows[row]) for test, row in sides[0]]
    pairs, cells = product(*sides), c.bins.cells
    return [(joined("and", [one, other]), c.rows[cells[down][across]]) for (one, down), (other, across) in pairs]


def _predicate(rule: Rule, side: Side, steps: PmmlSteps) -> Element:
    value = steps.value(side.expression)
    match rule.test:
        case "blank":
            return compare(value, "isMissing")
        case "equals":
            return compare(value, "equal", rule.number)
        case "in":  # Not an Array, whose quoting cannot hold every level.
            return joined("or", [compare(steps.key_of(side), "equal", key) for key in rule.keys])
    ends = filter(None, [rule.lower_test, rule.upper_test if rule.test == "below" else None])
    return joined("and", [compare(value, COMPARISONS[sign], cut) for sign, cut in ends] or [tag("True")])


def _outputs(card: Scorecard, free: Callable[[str], str]) -> Iterator[Element]:
    score, scale = free("score"), card.pd_scale
    if card.units.plain:
        yield tag("OutputField", name=score, feature="predictedValue", **DOUBLE)
    else:
        # A sum of decimals is a hair off, so it goes by way of the whole number that the card holds.
        total, score, per_point = free("total"), free("held_score"), card.units.per_point
        yield tag("OutputField", name=total, feature="predictedValue", **DOUBLE, **WORKING)
        yield output(score, apply("round", apply("*", field(total), per_point)), DOUBLE | WORKING)
        yield output(free("score"), apply("+", apply("/", field(score), per_point), 0), DOUBLE)
    if scale:
        log_odds = apply("min", apply("/", apply("-", field(score), scale.offset), scale.factor), 700)
        yield output(free("pd"), apply("/", 1, apply("+", 1, apply("exp", log_odds))), DOUBLE)
    if card.grades:
        low, end = card.score_min, card.score_max + 1
        starts = card.grade_starts.clip(low, end).tolist()
        grades = zip(card.grade_names, [low, *starts], [*starts, end], strict=True)
        yield output(free("grade"), text_by_range(score, grades), TEXT)
