"""The steps that read a card's inputs and work out its expressions, as PMML's derived fields."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from scorecard.card.characteristic import Characteristic
from scorecard.export.grammar import unlike
from scorecard.export.pattern_steps import PatternSteps
from scorecard.export.patterns import KEY, NUMBER, TRIM, Rewrite
from scorecard.export.pmml_tags import DOUBLE, TEXT, apply, expression, field, tag
from scorecard.export.steps import DOTTED_I, Function
from scorecard.values.columns import Reading

COMPARISONS = {"<": "lessThan", "<=": "lessOrEqual", ">": "greaterThan", ">=": "greaterOrEqual", "=": "equal"}
_FUNCTIONS = COMPARISONS | {"same text": "equal", "blank": "isMissing"}
Given = Element | float | None


class PmmlSteps(PatternSteps[Element]):
    has_infinity = True

    def __init__(self, readings: Mapping[str, Reading]) -> None:
        self.derived: list[Element] = []
        super().__init__(readings, {name: field(name) for name in readings})

    def free(self, name: str) -> str:
        """All fields share one set of names, and the inputs keep theirs."""
        return unlike(self.readings, name)

    def by_row(self, c: Characteristic, numbers: Sequence[int]) -> Element:
        """The number for an applicant's row. A Scorecard does not tell which it took, so the rules are tried again."""
        tests, last = self.branches(c)
        # Runs of rules keep the nesting shallow. That for blanks stays apart, since later ones are missing for a blank.
        runs = groupby(tests, key=lambda branch: (numbers[branch[1]], branch[0].get("function") == "isMissing"))
        cases = [(self.any_of([test for test, _ in run]), number) for (number, _), run in runs]
        return self.keep(*cases, otherwise=numbers[last])

    def lowered(self, cell: Element) -> Element:
        return self._unless_missing(cell, apply("lowercase", cell))

    def rewritten(self, text: Element, rules: Iterable[Rewrite]) -> Element:
        changed = text
        for pattern, replacement, only_if in rules:
            if not replacement:  # PMML4S takes an empty Constant for a missing value, so an empty group stands in.
                pattern, replacement = f"(?:{pattern})()", f"${re.compile(pattern).groups + 1}"
            before = self._unless_missing(text, changed) if only_if else changed
            changed = apply("replace", before, pattern, replacement)
            changed = apply("if", apply("matches", before, only_if), changed, before) if only_if else changed
        return self._unless_missing(text, changed)

    def number(self, text: Element) -> Element:
        # Java would read 12d and 0x1p3 as numbers.
        return self.keep((apply("isMissing", text), None), (apply("matches", text, NUMBER), text))

    def among(self, value: Element, listed: Sequence[float | str]) -> Element:
        """Never missing. PMML4S takes an empty Constant for a missing value, so a pattern looks for empty text."""
        tests = [apply("matches", value, r"\A\z") if one == "" else apply("equal", value, one) for one in listed]
        present = apply("isNotMissing", value)
        return apply("if", present, self.any_of(tests), present)

    def text(self, text: str) -> Element:
        return expression(text)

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
        name = self.free(f"{self.owner} (step {len(self.derived) + 1})")
        self.derived.append(tag("DerivedField", expression(otherwise), name=name, **TEXT if text else DOUBLE))
        return field(name)

    def left(self, key: Element, letters: int) -> Element:
        start = self.rewritten(key, [Rewrite(*DOTTED_I), Rewrite(f"(?s)^(.{{{letters}}}).*", "$1")])
        return self.rewritten(self.lowered(start), (*TRIM, *KEY))

    def _unless_missing(self, source: Element, text: Element) -> Element:
        return self.keep((apply("isMissing", source), None), otherwise=text, text=True)
