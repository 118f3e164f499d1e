"""The steps of a card's expressions as PMML's derived fields."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from scorecard.card.grid import Side
from scorecard.export import pmml_fields as fields
from scorecard.export.grammar import LEVEL, blank_keys, blank_numbers, unlike
from scorecard.export.pmml_fields import DOUBLE, TEXT, InputFields, apply, compare, field, rewritten, tag
from scorecard.export.steps import DOTTED_I, Function, Read, Steps
from scorecard.export.written_dates import DAY, date_rules
from scorecard.values.columns import Reading
from scorecard.values.expressions import Name
from scorecard.values.levels import level_key

_FUNCTIONS = {"less": "lessThan", "same text": "equal", "blank": "isMissing"}
Given = Element | float | None


class PmmlSteps(Steps[Element]):
    has_infinity = True

    def __init__(self, readings: Mapping[str, Reading]) -> None:
        super().__init__(readings)
        self._inputs = {name: fields.read(name, reading, readings) for name, reading in readings.items()}
        self.derived = [derived for one in self._inputs.values() for derived in one.derived]

    @property
    def text_fields(self) -> set[str]:
        return {one.attrib["name"] for one in self.derived if one.get("dataType") == "string"}

    def fields_of(self, side: Side) -> InputFields:
        if isinstance(side.expression, Name):
            return self._inputs[side.expression.name]
        name = self.value(side.expression).attrib["field"]
        return InputFields([], compare(name, "isMissing"), *((name, "") if side.bins.type == "number" else ("", name)))

    def all_read(self) -> list[Element]:
        """A predicate, if one is needed, that no text was left unread. An expression would take that for a blank."""
        unread = []
        for name, reading in self.readings.items():
            if reading.type != "category" and (key := self._inputs[name].key):
                value = field(self._inputs[name].number) if reading.type == "number" else self.value(Name(name))
                listed = self._is_one_of(key, [*blank_keys(reading), *map(level_key, reading.codes)])
                unread.append(apply("and", apply("isMissing", value), apply("not", listed)))
        return [compare(self.keep((self.any_of(unread), 1), otherwise=0).attrib["field"], "equal", 0)] if unread else []

    def read(self, name: str) -> Read[Element]:
        reading, own = self.readings[name], self._inputs[name]
        if not own.key:
            return Read(field(name))
        blank, key = self._is_one_of(own.key, blank_keys(reading)), field(own.key)
        if reading.type == "category":
            return Read(self.keep((blank, None), otherwise=key, text=True), key)
        if reading.type == "number":
            number = field(own.number)
            codes = [(self.among(number, blank_numbers(reading)), None)] if blank_numbers(reading) else []
            return Read(self.keep((apply("isMissing", number), None), *codes, otherwise=number), key)
        trimmed = rewritten(apply("lowercase", field(name)), LEVEL[:2])
        text = self.keep(
            (blank, None),
            otherwise=rewritten(trimmed, (*date_rules(reading.date_format, reading.first_year),)),
            text=True,
        )
        digits = apply("replace", text, "^@(.*)", "$1")
        written = self.keep((apply("isMissing", text), None), (apply("matches", text, DAY), digits))
        return Read(self.day(written, reading.date_format), key)

    def _is_one_of(self, key: str, keys: list[str]) -> Element:
        """Or missing. PMML4S takes an empty Constant for a missing value, so a pattern looks for empty text."""
        tests = [apply("equal", field(key), one) if one else apply("matches", field(key), r"\A\z") for one in keys]
        missing = apply("isMissing", field(key))
        return apply("if", missing, missing, self.any_of(tests))

    def text(self, text: str) -> Element:
        return tag("Constant", text=text, dataType="string")

    def apply(self, function: Function, *arguments: Element | float) -> Element:
        return apply(_FUNCTIONS.get(function, function), *arguments)

    def keep(self, *cases: tuple[Element, Given], otherwise: Given = None, text: bool = False) -> Element:
        # An `if` without its last argument is missing where it does not hold.
        for test, value in reversed(cases):
            if value is not None:
                otherwise = apply("if", test, value, *[] if otherwise is None else [otherwise])
            elif otherwise is not None:
                otherwise = apply("if", apply("not", test), otherwise)
        if otherwise is None:
            otherwise = apply("if", apply("lessThan", 1, 0), "never" if text else 0)
        name = unlike(self.readings, f"(step {len(self.derived) + 1})")
        self.derived.append(tag("DerivedField", fields.expression(otherwise), name=name, **TEXT if text else DOUBLE))
        return field(name)

    def left(self, key: Element, letters: int) -> Element:
        cut = apply("replace", apply("replace", key, *DOTTED_I), f"(?s)^(.{{{letters}}}).*", "$1")
        return self.keep((apply("isMissing", key), None), otherwise=apply("level key", cut), text=True)
