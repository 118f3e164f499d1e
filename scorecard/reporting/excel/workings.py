"""The calculator's two hidden sheets: the lists that it looks in, and the steps from an input to a printed row."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import isfinite

from openpyxl import Workbook
from openpyxl.utils import get_column_letter

from scorecard.card.scorecard import Characteristic
from scorecard.export.formulas import KEY_STEPS, number_steps
from scorecard.reporting.excel.cells import BODY, HEADER, SMALL, CellWriter, Live
from scorecard.reporting.excel.printed import PrintedPoints
from scorecard.reporting.formats import Value
from scorecard.values.cell import number_as_level
from scorecard.values.numbers import BLANK_TOKENS, missing_keys, missing_numbers
from scorecard.values.wording import in_words

_ANSWERS = ("row", "flagged", "flags")


class Workings:
    def __init__(self, workbook: Workbook, cells: CellWriter, printed: PrintedPoints) -> None:
        self.printed, self._cells = printed, cells
        self._lists, self._steps = workbook.create_sheet("Lists"), workbook.create_sheet("Steps")
        self._lists.sheet_state = self._steps.sheet_state = "hidden"
        self._columns, self._row = 0, 1
        names = ["characteristic", *KEY_STEPS, *number_steps("."), *_ANSWERS]
        self._places = {name: place for place, name in enumerate(names, start=1)}
        for name, place in self._places.items():
            cells.write(self._steps, 1, place, in_words(name), HEADER)
        self._steps.sheet_format.defaultColWidth = self._lists.sheet_format.defaultColWidth = 18

    def listed(self, owner: str, title: str, values: Sequence[Value]) -> str:
        """Store a list, and return its range."""
        self._columns += 1
        self._cells.write(self._lists, 1, self._columns, owner, SMALL)
        self._cells.write(self._lists, 2, self._columns, title, HEADER)
        for row, value in enumerate(values, start=3):
            self._cells.write(self._lists, row, self._columns, value, BODY)
        letter = get_column_letter(self._columns)
        return f"{self._lists.title}!${letter}$3:${letter}${len(values) + 2}"

    def read(self, characteristic: Characteristic, typed: str) -> dict[str, str]:
        """Add the steps for one input cell, and return the cells of their answers.

        `row` counts from 1 within the characteristic, and is 0 for text that is no number. `flags` names the flagged
        inputs up to this one, each after a semicolon and a space.
        """
        self._row += 1
        name = characteristic.name
        steps = KEY_STEPS | (self._number if characteristic.bins.type == "number" else self._level)(characteristic)
        flagged = self.listed(name, "Flagged", [int(flag) for flag in characteristic.flagged])
        earlier = f"{get_column_letter(self._places['flags'])}{self._row - 1}&" if self._row > 2 else ""
        steps["flagged"] = f"IF({{row}}=0,0,INDEX({flagged},{{row}}))"
        if extremes := characteristic.extremes:
            bounds = self.listed(name, "Far outside", [extremes.low, extremes.high])
            in_a_range = f"{{row}}>0,{{row}}<={characteristic.bins.ordinary}"
            far = f"AND({in_a_range},OR({{number}}<MIN({bounds}),{{number}}>MAX({bounds})))"
            steps["flagged"] = f"IF({far},1,{steps['flagged']})"
        steps["flags"] = earlier + 'IF({flagged}=1,"; "&{characteristic},"")'
        cells = {step: f"{get_column_letter(place)}{self._row}" for step, place in self._places.items()}
        self._cells.write(self._steps, self._row, 1, name, BODY)
        for step, formula in steps.items():
            live = Live(formula.format(input=typed, **cells))
            self._cells.write(self._steps, self._row, self._places[step], live, BODY)
        return {answer: f"{self._steps.title}!{cells[answer]}" for answer in _ANSWERS}

    def _number(self, characteristic: Characteristic) -> dict[str, str]:
        name, bins, reading = characteristic.name, characteristic.bins, characteristic.reading
        blank = self._by_key(
            name, dict.fromkeys(sorted(BLANK_TOKENS | missing_keys(reading.missing)), bins.missing_row)
        )
        codes = {code: row for row, code in enumerate(bins.special, start=bins.ordinary)}
        codes |= dict.fromkeys(
            sorted(filter(isfinite, missing_numbers(reading.missing, reading.decimal))), len(bins) - 1
        )
        in_range = "1"
        if bins.cuts:
            cuts = self.printed.cells("lower", characteristic, range(1, bins.ordinary))
            in_range = f"1+SUMPRODUCT(--({{number}}>={cuts}))"
        row = f"IF(ISNUMBER({{number}}),{self._by_number(name, codes, '{number}', in_range)},0)"
        return number_steps(reading.decimal) | {"row": f"IF({blank}>0,{len(bins)},{row})"}

    def _level(self, characteristic: Characteristic) -> dict[str, str]:
        name, bins = characteristic.name, characteristic.bins
        rows = bins.row_of_level | dict.fromkeys(sorted(missing_keys(characteristic.reading.missing)), bins.missing_row)
        other, by_key = str(bins.ordinary + 1), self._by_key(name, rows)
        # A stored number is looked up as a number, because its spelling depends on the spreadsheet's language.
        by_number = self._by_number(name, _numbers_among(rows), "{input}", other)
        return {"row": f"IF({{is_number}},{by_number},IF({by_key}>0,{by_key},{other}))"}

    def _by_key(self, owner: str, rows: Mapping[str, int]) -> str:
        """A formula for the row of `{key}`, or 0."""
        keys = self.listed(owner, "Text", list(rows))
        return f"SUMPRODUCT(--EXACT({keys},{{key}}),{self.listed(owner, 'Row', [row + 1 for row in rows.values()])})"

    def _by_number(self, owner: str, rows: Mapping[float, int], number: str, otherwise: str) -> str:
        if not rows:
            return otherwise
        numbers = self.listed(owner, "Number", list(rows))
        places = self.listed(owner, "Row", [row + 1 for row in rows.values()])
        return f"IFERROR(INDEX({places},MATCH({number},{numbers},0)),{otherwise})"


def _numbers_among(rows: Mapping[str, int]) -> dict[float, int]:
    """The levels that a stored number is spelled as: 1, but not 01."""
    numbers = {}
    for key, row in rows.items():
        with suppress(ValueError):
            if isfinite(number := float(key)) and number_as_level(number) == key:
                numbers[number] = row
    return numbers
