"""The PMML fields that bring an applicant's values to the form in which the points table compares them."""

import re
from collections.abc import Container
from typing import NamedTuple
from xml.etree.ElementTree import Element

from scorecard.export.grammar import LEVEL, NUMBER, Rewrite, blank_keys, blank_numbers, number_rules, unlike
from scorecard.values.columns import Reading
from scorecard.values.wording import number_text

TEXT = {"optype": "categorical", "dataType": "string"}
DOUBLE = {"optype": "continuous", "dataType": "double"}
Argument = Element | str | float


def tag(element: str, /, *children: Element, text: str | None = None, **attributes: str | float) -> Element:
    made = Element(element, {key: v if isinstance(v, str) else number_text(v) for key, v in attributes.items()})
    made.extend(children)
    made.text = text
    return made


def field(name: str) -> Element:
    return tag("FieldRef", field=name)


def apply(function: str, *arguments: Argument) -> Element:
    return tag("Apply", *map(expression, arguments), function=function)


def define(name: str, body: Element) -> Element:
    """A function of one text, which `body` knows as the field `text`."""
    return tag("DefineFunction", tag("ParameterField", name="text", **TEXT), body, name=name, **TEXT)


def compare(name: str, operator: str, value: str | float | None = None) -> Element:
    return tag("SimplePredicate", text=None, field=name, operator=operator, **{} if value is None else {"value": value})


def joined(operator: str, tests: list[Element]) -> Element:
    return tag("CompoundPredicate", *tests, booleanOperator=operator) if len(tests) > 1 else tests[0]


class InputFields(NamedTuple):
    derived: list[Element]
    blank: Element
    number: str = ""
    key: str = ""
    """The fields that hold the input's number, and its `level_key`."""


def read(name: str, reading: Reading, taken: Container[str]) -> InputFields:
    if reading.type == "number" and not reading.holds_text:
        return InputFields([], compare(name, "isMissing"), name)
    key, number = unlike(taken, f"{name} (as text)"), ""
    text = tag("FieldRef", field=name, mapMissingTo="")
    derived = [tag("DerivedField", apply("level key", text), name=key, **TEXT)]
    if reading.type == "number":
        # The key of 1.000 is 1, so the number is read from the text with only its padding gone.
        digits = apply(f"digits {reading.decimal}", rewritten(apply("lowercase", text), LEVEL[:2]))
        number = unlike(taken, f"{name} (as read)")
        derived.append(tag("DerivedField", apply("checked", digits), name=number, **DOUBLE))
    blanks = [compare(key, "isMissing"), *(compare(key, "equal", token) for token in blank_keys(reading))]
    blanks += [compare(number, "equal", code) for code in blank_numbers(reading)]
    return InputFields(derived, joined("or", blanks), number, key)


def data_field(name: str, reading: Reading, label: str | None) -> Element:
    names = {"name": name} | ({"displayName": label} if label else {})
    if reading.holds_text or reading.type == "date":
        return tag("DataField", text=None, **names, **TEXT)
    # Not every word for blank: JPMML tries each as a number on each row, which takes milliseconds in all.
    blanks = sorted({"", "NaN", *map(number_text, blank_numbers(reading)), *reading.missing})
    values = (tag("Value", value=blank, property="missing") for blank in blanks)
    return tag("DataField", *values, text=None, **names, **DOUBLE)


def functions(readings: list[Reading]) -> list[Element]:
    """Those that `read` calls for these readings."""
    defined = [define("level key", rewritten(apply("lowercase", field("text")), LEVEL))]
    for mark in sorted({reading.decimal for reading in readings if reading.type == "number" and reading.holds_text}):
        text = field("text")
        for step, rule in enumerate(number_rules(mark), start=1):
            if rule.only_if is None:
                text = rewritten(text, (rule,))
                continue
            changed = rewritten(field("text"), (rule,))
            body = apply("if", apply("matches", field("text"), rule.only_if), changed, field("text"))
            defined.append(define(f"digits {mark} step {step}", body))
            text = apply(f"digits {mark} step {step}", text)
        defined.append(define(f"digits {mark}", text))
    if len(defined) > 1:
        # Java would read 12d and 0x1p3 as numbers.
        defined.append(define("checked", apply("if", apply("matches", field("text"), NUMBER), field("text"))))
    return defined


def rewritten(text: Element, rules: tuple[Rewrite, ...]) -> Element:
    for pattern, replacement, _ in rules:
        if not replacement:  # PMML4S takes an empty Constant for a missing value, so an empty group stands in.
            pattern, replacement = f"(?:{pattern})()", f"${re.compile(pattern).groups + 1}"
        text = apply("replace", text, pattern, replacement)
    return text


def expression(argument: Argument) -> Element:
    if isinstance(argument, Element):
        return argument
    if isinstance(argument, str):
        return tag("Constant", text=argument, dataType="string")
    return tag("Constant", text=number_text(argument), dataType="double")
