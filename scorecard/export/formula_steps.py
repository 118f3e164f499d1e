"""A card as spreadsheet cells: from the typed inputs, through its expressions, to each characteristic's row.

A blank is empty text, never an empty cell, which would count as 0.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from math import isfinite

from scorecard.card.grid import Side
from scorecard.card.population import rule_bounds
from scorecard.card.rules import Lookup
from scorecard.card.scorecard import Scorecard
from scorecard.export.formulas import KEY_STEPS, number_steps, replaced, shape_of
from scorecard.export.grammar import (
    ISO_SHAPE,
    MONTHS,
    QUARTERS,
    blank_keys,
    blank_numbers,
    blank_tokens,
    layouts,
    stored_numbers,
)
from scorecard.export.steps import DOTTED_I, EXCEL_1970, Function, Read, Steps
from scorecard.values.columns import Reading
from scorecard.values.dates import EXCEL_DAYS
from scorecard.values.expressions import Name
from scorecard.values.labels import outcome_key
from scorecard.values.levels import level_key
from scorecard.values.numbers import missing_keys

_NAMES = {"floor": "INT", "same text": "EXACT"}
_MARKS = {"name": "§", "quarter": "¤"}
_TIMES = (" 0:00", " 00:00", "t0:00", "t00:00", ":00:00", "_00:00", ", 0:00", ", 00:00")
_MOST_NESTED = 30
_HUGE = 9.99e307
Given = str | float | None


class FormulaSteps(Steps[str]):
    """A subclass says where the cells go."""

    def __init__(self, card: Scorecard) -> None:
        super().__init__(card.readings)
        self.card = card
        self._lines: dict[str, Mapping[str, str]] = {}
        """By input, the cells of `KEY_STEPS` and of any `number_steps`."""

    @abstractmethod
    def listed(self, title: str, values: Sequence[float | str]) -> str:
        """Store a list, and return its range."""

    @abstractmethod
    def cell(self, formula: str) -> str: ...

    @abstractmethod
    def line(self, steps: Mapping[str, str], typed: str) -> dict[str, str]:
        """Store the steps that read one cell, and return their cells, with that one as `input`."""

    def add_input(self, name: str, typed: str) -> None:
        self.owner, reading = name, self.readings[name]
        steps = KEY_STEPS | (number_steps(reading.decimal) if reading.type == "number" else {})
        cells = self._lines[name] = self.line(steps, typed)
        blank = self.among(cells["key"], blank_tokens(reading))
        if reading.type == "category":
            if stored := list(stored_numbers(blank_tokens(reading))):
                blank = f"IF({cells['is_number']},{self.among(typed, stored)},{blank})"
            self.reads[name] = Read(self.keep((blank, None), otherwise=cells["key"]))
            return
        if reading.type == "number":
            found, by_value = cells["number"], "TRUE"
        else:
            day, by_value = self._without_time(cells["trimmed"]), cells["is_number"]
            found = self._date(day, cells, reading)
            blank = f"OR({blank},{self.among(day, sorted(missing_keys(reading.missing)))})"
        if codes := _finite(blank_numbers(reading)):
            blank = f"OR({blank},AND({by_value},{self.among(found, codes)}))"
        unread = self.keep((blank, 0), (f"ISNUMBER({found})", 0), otherwise=1)
        self.reads[name] = Read(self.keep((blank, None), otherwise=found), cells["key"], unread)

    def unread(self, inputs: Iterable[str]) -> str:
        """How many of them hold text that cannot be read."""
        return "+".join(self.reads[name].unread or "0" for name in inputs) or "0"

    def _without_time(self, trimmed: str) -> str:
        text = self.cell(f"TRIM(LOWER({trimmed}))")
        shape = self.cell(shape_of(text))
        ends = ",".join(f'FIND("{time}",{shape}&"|{time}")' for time in _TIMES)
        return self.cell(f"LEFT({text},MIN({ends})-1)")

    def _date(self, text: str, cells: Mapping[str, str], reading: Reading) -> str:
        """Text is read by its shape, and not by DATEVALUE, which goes by the computer's settings."""
        months = [(name[:size], f"{_MARKS['name']}{n:02}") for size in (9, 3) for n, name in enumerate(MONTHS, start=1)]
        quarters = [(name, f"{_MARKS['quarter']}{month:02}") for name, month in QUARTERS.items()]
        form, text = reading.date_format, self.cell(replaced(text, [*months, *quarters]))
        shape, places = self.cell(shape_of(text)), dict[str, dict[str | None, tuple[int, int]]]()
        for layout in layouts(form):
            pieces = [f"{_MARKS[own]}00" if part and own in _MARKS else own for part, own in layout]
            found = zip(layout, pieces, accumulate(map(len, pieces)), strict=True)
            digits = {part: (end + 1 - own.count("0"), own.count("0")) for (part, _), own, end in found}
            places.setdefault("".join(pieces), digits)
        which = self.cell(
            f"SUMPRODUCT(--EXACT({self.listed('Shape', list(places))},{shape}),"
            f"{self.listed('Layout', range(1, len(places) + 1))})"
        )

        def number(part: str) -> tuple[str, str]:
            """With the count of its digits. One that the layout lacks is the 1 that is put after the text."""
            spans = zip(*(own.get(part, (len(whole) + 1, 1)) for whole, own in places.items()), strict=True)
            start, size = (f"INDEX({self.listed(part.title(), span)},{which})" for span in spans)
            return self.keep((f"{which}=0", 0), otherwise=f'VALUE(MID({text}&"1",{start},{size}))'), size

        (year, size), (month, _), (day, _) = map(number, ("year", "month", "day"))
        year = f"({year}+IF({size}=2,IF({year}<{reading.first_year % 100},2000,1900),0))"
        in_range = f'OR(EXACT({shape},"{ISO_SHAPE}"),AND({year}>=1900,{year}<2200))'
        cases = [(f"IF({which}>0,{in_range},FALSE)", f"{year}*10000+{month}*100+{day}")]
        if form == EXCEL_DAYS:
            cases.append((f'EXACT(LEFT(SUBSTITUTE({shape},",",".")&".",6),"00000.")', f"VALUE(LEFT({text},5))"))
        from_text, typed = self.day(self.keep(*cases), form), cells["input"]
        # A stored date is a count of days. Programs disagree before March 1900, and 202013 is a slip for a month.
        is_stored = f"IF({cells['is_number']},AND({typed}>60,{typed}<{100_000 if form == '%Y%m' else 2_958_466}),FALSE)"
        return self.keep((f"ISNUMBER({from_text})", from_text), (is_stored, f"INT({typed})-{EXCEL_1970}"))

    def row(self, side: Side, cuts: str | None) -> str:
        """Its row, from 1; 0 for text that is no number. `cuts` is the range of those that its ranges start at."""
        if isinstance(side.expression, Name):
            reading, cells = self.readings[side.expression.name], self._lines[side.expression.name]
        else:
            reading, value = Reading(side.bins.type), self.value(side.expression)
            cells = {"key": value, "number": value, "input": value, "is_number": "FALSE"}
        lookup = Lookup(side.bins.rules)
        keys = lookup.keys | dict.fromkeys(blank_keys(reading), lookup.blank)
        keys |= {key: lookup.keys.get(key, lookup.blank) for key in map(level_key, reading.codes)}
        texts, rows = self._table("Text", keys)
        by_key, rest = f"SUMPRODUCT(--EXACT({texts},{cells['key']}),{rows})", f"{lookup.rows[0] + 1}"
        if reading.type == "number":
            number = cells["number"]
            codes = lookup.codes | dict.fromkeys(filter(isfinite, blank_numbers(reading)), lookup.blank)
            named = self.cell(f"IF({by_key}>0,{by_key},IF(ISNUMBER({number}),{self._row_of(number, codes)},0))")
            rest += f"+SUMPRODUCT(--({number}>={cuts}))" * bool(lookup.limits)
            rest = f"IF(ISNUMBER({number}),{rest},0)"
        else:
            # A stored number is looked up as a number, because its spelling depends on the spreadsheet's language.
            stored = {number: keys[key] for number, key in stored_numbers(keys).items()}
            named = self.cell(f"IF({cells['is_number']},{self._row_of(cells['input'], stored)},{by_key})")
        return self.cell(f"IF({named}>0,{named},{rest})")

    def _table(self, title: str, rows: Mapping[str, int] | Mapping[float, int]) -> tuple[str, str]:
        return self.listed(title, list(rows)), self.listed("Row", [row + 1 for row in rows.values()])

    def _row_of(self, number: str, rows: Mapping[float, int]) -> str:
        return "IFERROR(INDEX({2},MATCH({0},{1},0)),0)".format(number, *self._table("Number", rows)) if rows else "0"

    def input_flags(self, name: str) -> tuple[str, str]:
        """Whether an input is far outside development's range, and whether it is outside the card's population."""
        source, value = next(one for one in self.card.inputs if one.name == name), self.reads[name].value
        far = outside = "FALSE"
        if source.extremes:
            bounds = self.listed("Far outside", [source.extremes.low, source.extremes.high])
            far = f"OR({value}<MIN({bounds}),{value}>MAX({bounds}))"
            far = f"AND({far},NOT({self.among(value, source.special)}))" if source.special else far
        # A level that is left out was never seen, so it is flagged as it is.
        if source.reading.type == "number" and (spans := _left_out(self.card, name)):
            lows, highs = (self.listed("Left out", _finite(ends)) for ends in zip(*spans, strict=True))
            outside = f"SUMPRODUCT(--({value}>={lows}),--({value}<={highs}))>0"
        return f"IF(ISNUMBER({value}),{far},FALSE)", f"IF(ISNUMBER({value}),{outside},FALSE)"

    def text(self, text: str) -> str:
        return f"INDEX({self.listed('Text', [text])},1)"

    def among(self, value: str, listed: Sequence[float | str]) -> str:
        if isinstance(listed[0], str):
            return f"(SUMPRODUCT(--EXACT({self.listed('Text', listed)},{value}))>0)"
        return f"IF(ISNUMBER({value}),ISNUMBER(MATCH({value},{self.listed('Number', listed)},0)),FALSE)"

    def apply(self, function: Function, *arguments: str | float) -> str:
        parts = list(map(_written, arguments))
        if not function[0].isalpha():
            return f"({function.join(parts)})"
        if function == "blank":
            return f"(LEN({parts[0]})=0)"
        return f"{_NAMES.get(function, function.upper())}({','.join(parts)})"

    def keep(self, *cases: tuple[str, Given], otherwise: Given = None, text: bool = False) -> str:
        if len(cases) > _MOST_NESTED:
            return self.keep(*cases[:_MOST_NESTED], otherwise=self.keep(*cases[_MOST_NESTED:], otherwise=otherwise))
        formula = _written(otherwise)
        for test, value in reversed(cases):
            formula = f"IF({test},{_written(value)},{formula})"
        # A product or quotient that overflows is blank.
        return self.cell(f'IFERROR({formula},"")' if "*" in formula or "/" in formula else formula)

    def left(self, key: str, letters: int) -> str:
        return self.line(KEY_STEPS, self.cell(f"LEFT({replaced(key, [DOTTED_I])},{letters})"))["key"]


def _finite(numbers: Iterable[float]) -> list[float]:
    return [max(-_HUGE, min(number, _HUGE)) for number in numbers]


def _left_out(card: Scorecard, name: str) -> list[tuple[float, float]]:
    own = [rule for rule in card.exclusions if level_key(rule.column) == level_key(name)]
    codes = stored_numbers(outcome_key(value) for rule in own for value in rule.values)
    return [*(rule_bounds(rule) for rule in own if not rule.values), *((code, code) for code in codes)]


def _written(value: Given) -> str:
    if value is None or isinstance(value, str):
        return value or '""'
    digits = repr(float(value)).upper().removesuffix(".0")
    return f"({digits})" if value < 0 else digits
