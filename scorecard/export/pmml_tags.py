"""The few kinds of element that PMML's expressions, predicates and outputs are made of."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from scorecard.values.wording import number_text

TEXT = {"optype": "categorical", "dataType": "string"}
DOUBLE = {"optype": "continuous", "dataType": "double"}
WORKING = {"isFinalResult": "false"}
Argument = Element | str | float


def tag(element: str, /, *children: Element, **attributes: str | float) -> Element:
    made = Element(element, {key: v if isinstance(v, str) else number_text(v) for key, v in attributes.items()})
    made.extend(children)
    return made


def field(name: str) -> Element:
    return tag("FieldRef", field=name)


def expression(argument: Argument) -> Element:
    if isinstance(argument, Element):
        return argument
    constant = tag("Constant", dataType="string" if isinstance(argument, str) else "double")
    constant.text = argument if isinstance(argument, str) else number_text(argument)
    return constant


def apply(function: str, *arguments: Argument) -> Element:
    return tag("Apply", *map(expression, arguments), function=function)


def compare(reference: Element, operator: str, value: str | float | None = None) -> Element:
    return tag("SimplePredicate", **reference.attrib, operator=operator, **{} if value is None else {"value": value})


def joined(operator: str, tests: list[Element]) -> Element:
    return tag("CompoundPredicate", *tests, booleanOperator=operator) if len(tests) > 1 else tests[0]


def output(name: str, value: Argument, kind: dict[str, str]) -> Element:
    return tag("OutputField", expression(value), name=name, feature="transformedValue", **kind)


def text_by_range(name: str, ranges: Iterable[tuple[str, int, int]]) -> Element:
    """The text of the range that the field is in. Each includes its start and not its end."""
    bins = (
        tag("DiscretizeBin", tag("Interval", closure="closedOpen", leftMargin=start, rightMargin=end), binValue=text)
        for text, start, end in ranges
        if start < end
    )
    return tag("Discretize", *bins, field=name, dataType="string")
