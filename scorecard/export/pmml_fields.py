"""The PMML fields that bring an applicant's values to the form in which the points table compares them."""

import re
from xml.etree.ElementTree import Element

from scorecard.card.scorecard import Characteristic
from scorecard.export.text_rules import LEVEL, NUMBER, Rewrite, number_rules
from scorecard.values.columns import Reading
from scorecard.values.numbers import missing_numbers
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
    return tag("Apply", *map(_expression, arguments), function=function)


def define(name: str, body: Element) -> Element:
    """A function of one text, which `body` knows as the field `text`."""
    return tag("DefineFunction", tag("ParameterField", name="text", **TEXT), body, name=name, **TEXT)


def comes_as_text(reading: Reading) -> bool:
    return reading.type == "category" or reading.formatted


def data_field(characteristic: Characteristic) -> Element:
    reading = characteristic.reading
    names = {"name": characteristic.name} | ({"displayName": characteristic.label} if characteristic.label else {})
    if comes_as_text(reading):
        return tag("DataField", text=None, **names, **TEXT)
    # Not every word for blank: JPMML tries each as a number on each row, which takes milliseconds in all.
    codes = map(number_text, missing_numbers(reading.missing, reading.decimal))
    blanks = sorted({"", "NaN", *codes, *reading.missing})
    values = (tag("Value", value=blank, property="missing") for blank in blanks)
    return tag("DataField", *values, text=None, **names, **DOUBLE)


def functions(readings: list[Reading]) -> list[Element]:
    """Those that `key_field` and `number_field` call for these readings."""
    defined = []
    if any(map(comes_as_text, readings)):
        defined.append(define("level key", _rewritten(apply("lowercase", field("text")), LEVEL)))
    for mark in sorted({reading.decimal for reading in readings if reading.type == "number" and reading.formatted}):
        text = field("text")
        for step, rule in enumerate(number_rules(mark), start=1):
            if rule.only_if is None:
                text = _rewritten(text, (rule,))
                continue
            changed = _rewritten(field("text"), (rule,))
            body = apply("if", apply("matches", field("text"), rule.only_if), changed, field("text"))
            defined.append(define(f"digits {mark} step {step}", body))
            text = apply(f"digits {mark} step {step}", text)
        defined.append(define(f"digits {mark}", text))
    if len(defined) > 1:
        # Java would read 12d and 0x1p3 as numbers.
        defined.append(define("checked", apply("if", apply("matches", field("text"), NUMBER), field("text"))))
    return defined


def key_field(characteristic: Characteristic, name: str) -> Element:
    """The text's `level_key`, which is empty for a blank."""
    return tag("DerivedField", apply("level key", _text_of(characteristic)), name=name, **TEXT)


def number_field(characteristic: Characteristic, name: str) -> Element:
    """The number that a text stands for, or a missing value."""
    # The key of 1.000 is 1, so the number is read from the text with only its padding gone.
    trimmed = _rewritten(apply("lowercase", _text_of(characteristic)), LEVEL[:2])
    digits = apply(f"digits {characteristic.reading.decimal}", trimmed)
    return tag("DerivedField", apply("checked", digits), name=name, **DOUBLE)


def _text_of(characteristic: Characteristic) -> Element:
    return tag("FieldRef", field=characteristic.name, mapMissingTo="")


def _rewritten(text: Element, rules: tuple[Rewrite, ...]) -> Element:
    for pattern, replacement, _ in rules:
        if not replacement:  # PMML4S takes an empty Constant for a missing value, so an empty group stands in.
            pattern, replacement = f"(?:{pattern})()", f"${re.compile(pattern).groups + 1}"
        text = apply("replace", text, pattern, replacement)
    return text


def _expression(argument: Argument) -> Element:
    if isinstance(argument, Element):
        return argument
    if isinstance(argument, str):
        return tag("Constant", text=argument, dataType="string")
    return tag("Constant", text=number_text(argument), dataType="double")
