"""The reasons in PMML. The engine ranks the codes, adding up those that are shared; these fields word them."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.units import Units
from scorecard.export.pmml_fields import DOUBLE, TEXT, Argument, apply, field, joined, tag

Rules = Mapping[str, Sequence[tuple[Element, int]]]
"""The predicates of each characteristic in the order that they are tried, each with its printed row."""


def baselines(order: ReasonOrder, units: Units) -> dict[str, float]:
    """Par, less under a billionth of a point for each reason.

    Engines count a shortfall of 0 as a reason, and leave ties to rounding error. This puts par itself above the
    baseline, and an earlier reason before a later one.
    """
    hair = -1e-9 if units.rises_with_risk else 1e-9
    return {
        c.name: units.printed(round(c.par_points, 9))
        - position / (len(order.reasons) + 1) * hair / len(reason.characteristics)
        for position, reason in enumerate(order.reasons, start=1)
        for c in reason.characteristics
    }


def outputs(
    order: ReasonOrder, segment: str | None, rules: Rules, text_fields: Container[str], free: Callable[[str], str]
) -> Iterator[Element]:
    """Those of one segment."""

    def computed(name: str, expression: Element, kind: dict[str, str], final: str = "true") -> Element:
        own = {"name": free(name), "feature": "transformedValue", "isFinalResult": final}
        return tag("OutputField", expression, text=None, **own, **kind)

    none, wordings = len(order.texts), list[tuple[str, str | int]]()
    for reason in (reason for reason in order.reasons if reason.segment == segment):
        for c in reason.characteristics:
            if (only := order.only_wording(c)) is None:
                name = f"wording of {c.name}"
                yield computed(
                    name, by_rule(rules[c.name], order.wordings[c.name].tolist(), text_fields), DOUBLE, "false"
                )
            wordings.append((reason.code, free(name) if only is None else only))
    ranked = [free(f"ranked_{place}") for place in range(1, MOST_REASONS + 1)]
    for place, name in enumerate(ranked, start=1):
        yield tag("OutputField", name=name, feature="reasonCode", rank=place, isFinalResult="false", **TEXT)
        code = field(name)
        if place > 1:  # Where the reasons run out, PMML4S repeats the last.
            unless_repeated = apply("if", apply("notEqual", code, field(ranked[place - 2])), code)
            code = apply("if", apply("isNotMissing", code), unless_repeated)
        yield computed(f"reason_code_{place}", code, TEXT)
        code = field(free(f"reason_code_{place}"))
        each = (
            apply("if", apply("equal", code, own), field(wording) if isinstance(wording, str) else wording, none)
            for own, wording in wordings
        )
        lowest = apply("if", apply("isNotMissing", code), apply("min", none, *each), none)
        yield computed(f"wording_{place}", lowest, DOUBLE, "false")
        texts = (
            tag("DiscretizeBin", tag("Interval", closure="closedOpen", leftMargin=n, rightMargin=n + 1), binValue=text)
            for n, text in enumerate(order.texts)
        )
        said = tag("Discretize", *texts, field=free(f"wording_{place}"), dataType="string")
        yield computed(f"reason_{place}", said, TEXT)


def by_rule(rules: Sequence[tuple[Element, int]], by_row: Sequence[int], text_fields: Container[str]) -> Element:
    """The number for an applicant's row. A Scorecard does not tell which it took, so the rules are tried again."""
    runs = groupby(rules, key=lambda rule: by_row[rule[1]])
    *tried, (last, _) = ((wording, joined("or", [test for test, _ in run])) for wording, run in runs)
    found: Argument = last
    for wording, predicate in reversed(tried):
        found = apply("if", _holds(predicate, text_fields), wording, found)
    return found if isinstance(found, Element) else apply("+", found, 0)


def _holds(predicate: Element, text_fields: Container[str]) -> Element:
    """The predicate as an expression that is never missing."""
    if predicate.tag == "True":
        return apply("lessThan", 0, 1)
    if predicate.tag == "CompoundPredicate":
        return apply(predicate.attrib["booleanOperator"], *(_holds(part, text_fields) for part in predicate))
    value, operator = field(predicate.attrib["field"]), predicate.attrib["operator"]
    if (operand := predicate.get("value")) is None:
        return apply(operator, value)
    present = apply("isNotMissing", value)
    if predicate.attrib["field"] not in text_fields:
        return apply("if", present, apply(operator, value, float(operand)), present)
    if not operand:  # PMML4S takes an empty Constant for a missing value.
        return apply("if", present, apply("matches", value, r"\A\z"), present)
    return apply("if", present, apply(operator, value, operand), present)
