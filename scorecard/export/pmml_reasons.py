"""The reasons in PMML. The engine ranks the codes, adding up those that are shared; these fields word them."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.units import Units
from scorecard.export.pmml_steps import PmmlSteps
from scorecard.export.pmml_tags import DOUBLE, TEXT, WORKING, Argument, apply, field, output, tag, text_by_range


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


def reason_outputs(order: ReasonOrder, segment: str | None, steps: PmmlSteps) -> Iterator[Element]:
    none, wordings = len(order.texts), list[tuple[str, Argument]]()
    for reason in (reason for reason in order.reasons if reason.segment == segment):
        for c in reason.characteristics:
            only = order.only_wording(c)
            wordings.append((reason.code, steps.by_row(c, order.wordings[c.name].tolist()) if only is None else only))
    for place in range(1, MOST_REASONS + 1):
        ranked, code, wording = (steps.free(f"{name}_{place}") for name in ("ranked", "reason_code", "wording"))
        yield tag("OutputField", name=ranked, feature="reasonCode", rank=place, **TEXT, **WORKING)
        found = field(ranked)
        if place > 1:  # Where the reasons run out, PMML4S repeats the last.
            unless_repeated = apply("if", apply("notEqual", found, field(steps.free(f"ranked_{place - 1}"))), found)
            found = apply("if", apply("isNotMissing", found), unless_repeated)
        yield output(code, found, TEXT)
        each = (apply("if", apply("equal", field(code), own), number, none) for own, number in wordings)
        lowest = apply("if", apply("isNotMissing", field(code)), apply("min", none, *each), none)
        yield output(wording, lowest, DOUBLE | WORKING)
        texts = ((text, number, number + 1) for number, text in enumerate(order.texts))
        yield output(steps.free(f"reason_{place}"), text_by_range(wording, texts), TEXT)
