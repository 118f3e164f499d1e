"""A card as spreadsheet cells: from the typed inputs, through its expressions, to each characteristic's row.

A blank is empty text, never an empty cell, which would count as 0.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from scorecard.card.grid import Side
from scorecard.card.scorecard import Scorecard
from scorecard.export.formulas import KEY_STEPS, left_out, number_steps, replaced, rule_steps, shape_of
from scorecard.export.grammar import blank_keys, blank_numbers, stored_numbers
from scorecard.export.steps import DOTTED_I, EXCEL_1970, Function, Read, Steps
from scorecard.export.written_dates import MONTHS, QUARTERS, layouts
from scorecard.values.columns import Reading
from scorecard.values.dates import EXCEL_DAYS
from scorecard.values.expressions import Name
from scorecard.values.levels import level_key

_SIGNS = {"less": "<", "equal": "="} | {sign: sign for sign in "+-*/"}
_NAMES = {"floor": "INT", "same text": "EXACT"}
_MARKS = {"name": "§", "quarter": "¤"}
_TIMES = (" 0:00", " 00:00", "t0:00", "t00:00", ":00:00", "_00:00", ", 0:00", ", 00:00")
_MOST_NESTED = 30
_HUGE = 9.99e307
Given = str | float | None


class Typed(NamedTuple):
    cells: Mapping[str, str]
    """Those of `KEY_STEPS`, and of `number_steps` for a number."""
    value: str
    unread: str
    """1 for text that is no number, or no date."""


class FormulaSteps(Steps[str]):
    """A subclass says where the cells go."""

    def __init__(self, card: Scorecard) -> None:
        super().__init__(card.readings)
        self.card, self.typed = card, dict[str, Typed]()
        self.owner = ""
        """What the next cells are labelled with."""

    @abstractmethod
    def listed(self, title: str, values: Sequence[float | str]) -> str:
        """Store a list, and return its range."""

    @abstractmethod
    def cell(self, formula: str) -> str: ...

    @abstractmethod
    def line(self, steps: Mapping[str, str], typed: str) -> dict[str, str]:
        """Store the steps that read one cell, and return their cells, with that one as `input`."""

    def add_input(self, name: str, typed: str) -> Typed:
        self.owner, reading = name, self.readings[name]
        cells = self.line(KEY_STEPS | (number_steps(reading.decimal) if reading.type == "number" else {}), typed)
        tokens = [*blank_keys(reading), *map(level_key, reading.codes)]
        blank = self.among(cells["key"], tokens)
        if reading.type == "category":
            if stored := list(stored_numbers(tokens)):
                blank = f"IF({cells['is_number']},{self.among(typed, stored)},{blank})"
            value, unread = self.keep((blank, None), otherwise=cells["key"]), "0"
        else:
            found = (
                cells["number"]
                if reading.type == "number"
                else self._date(cells, reading.date_format, reading.first_year)
            )
            codes = [max(-_HUGE, min(code, _HUGE)) for code in blank_numbers(reading)] or self.blank_days(reading)
            value = self.keep((blank, None), *([(self.among(found, codes), None)] if codes else []), otherwise=found)
            unread = self.keep((blank, 0), (f"ISNUMBER({found})", 0), otherwise=1)
        self.typed[name] = Typed(cells, value, unread)
        return self.typed[name]

    def _date(self, cells: Mapping[str, str], form: str | None, first_year: int) -> str:
        """Text is read by its shape, and not by DATEVALUE, which goes by the computer's settings."""
        text = self.cell(f"TRIM(LOWER({cells['trimmed']}))")
        shape = self.cell(shape_of(text))
        ends = ",".join(f'FIND("{time}",{shape}&"|{time}")' for time in _TIMES)
        months = [(name[:size], f"{_MARKS['name']}{n:02}") for size in (9, 3) for n, name in enumerate(MONTHS, start=1)]
        quarters = [(name, f"{_MARKS['quarter']}{month:02}") for name, month in QUARTERS.items()]
        text = self.cell(replaced(f"LEFT({text},MIN({ends})-1)", [*months, *quarters]))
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

        def number(part: str) -> str:
            # One that the layout lacks is the 1 that is put after the text.
            spans = zip(*(own.get(part, (len(whole) + 1, 1)) for whole, own in places.items()), strict=True)
            start, size = (f"INDEX({self.listed(part.title(), span)},{which})" for span in spans)
            return self.keep((f"{which}=0", 0), otherwise=f'VALUE(MID({text}&"1",{start},{size}))')

        year, month, day = map(number, ("year", "month", "day"))
        century = f"IF({year}<{first_year % 100},2000,IF({year}<100,1900,0))"
        cases = [(f"{which}>0", f"({year}+{century})*10000+{month}*100+{day}")]
        if form == EXCEL_DAYS:
            cases.append((f'EXACT(LEFT(SUBSTITUTE({shape},",",".")&".",6),"00000.")', f"VALUE(LEFT({text},5))"))
        from_text, typed = self.day(self.keep(*cases), form), cells["input"]
        # A stored date is a count of days. Programs disagree before March 1900, and 202013 is a slip for a month.
        is_stored = f"IF({cells['is_number']},AND({typed}>60,{typed}<{100_000 if form == '%Y%m' else 2_958_466}),FALSE)"
        return self.keep((f"ISNUMBER({from_text})", from_text), (is_stored, f"INT({typed})-{EXCEL_1970}"))

    def row(self, side: Side, cuts: str | None) -> str:
        """Its row, from 1; 0 for text that is no number. `cuts` is the range of those that its ranges start at."""
        if isinstance(side.expression, Name):
            reading, cells = self.readings[side.expression.name], self.typed[side.expression.name].cells
        else:
            reading, value = Reading(side.bins.type), self.value(side.expression)
            cells = {"key": value, "number": value, "input": value, "is_number": "FALSE"}
        named, rest = (formula.format(**cells) for formula in rule_steps(side.bins, reading, self.listed, cuts))
        named = self.cell(named)
        return self.cell(f"IF({named}>0,{named},{rest})")

    def input_flags(self, name: str) -> tuple[str, str]:
        """Whether an input is far outside development's range, and whether it is outside the card's population."""
        source, value = next(one for one in self.card.inputs if one.name == name), self.typed[name].value
        far = outside = "FALSE"
        if source.extremes:
            bounds = self.listed("Far outside", [source.extremes.low, source.extremes.high])
            far = f"OR({value}<MIN({bounds}),{value}>MAX({bounds}))"
            far = f"AND({far},NOT({self.among(value, source.special)}))" if source.special else far
        # A level that is left out was never seen, so it is flagged as it is.
        if source.reading.type == "number" and (spans := left_out(self.card, name)):
            held = ([max(-_HUGE, min(end, _HUGE)) for end in ends] for ends in zip(*spans, strict=True))
            lows, highs = map(partial(self.listed, "Left out"), held)
            outside = f"SUMPRODUCT(--({value}>={lows}),--({value}<={highs}))>0"
        return f"IF(ISNUMBER({value}),{far},FALSE)", f"IF(ISNUMBER({value}),{outside},FALSE)"

    def read(self, name: str) -> Read[str]:
        return Read(self.typed[name].value, self.typed[name].cells["key"])

    def text(self, text: str) -> str:
        return f"INDEX({self.listed('Text', [text])},1)"

    def among(self, value: str, listed: Sequence[float | str]) -> str:
        if isinstance(listed[0], str):
            return f"(SUMPRODUCT(--EXACT({self.listed('Text', listed)},{value}))>0)"
        return f"IF(ISNUMBER({value}),ISNUMBER(MATCH({value},{self.listed('Number', listed)},0)),FALSE)"

    def apply(self, function: Function, *arguments: str | float) -> str:
        parts = list(map(_written, arguments))
        if function in _SIGNS:
            return f"({_SIGNS[function].join(parts)})"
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


def _written(value: Given) -> str:
    if value is None or isinstance(value, str):
        return value or '""'
    digits = repr(float(value)).upper().removesuffix(".0")
    return f"({digits})" if value < 0 else digits
