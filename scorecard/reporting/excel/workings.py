"""The calculator's two hidden sheets: the lists that it looks in, and the steps from an input to a printed row."""

from collections.abc import Mapping, Sequence
from functools import partial

from openpyxl import Workbook
from openpyxl.utils import get_column_letter

from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.export.formulas import KEY_STEPS, number_steps, rule_steps
from scorecard.reporting.excel.cells import BODY, HEADER, SMALL, CellWriter, Live
from scorecard.reporting.excel.grid import PrintedPoints
from scorecard.reporting.formats import Value
from scorecard.values.wording import in_words

_ANSWERS = ("named", "row", "flagged", "flags")


def with_code(text: object, code: object) -> str:
    return f"{code}: {text}" if code and code != text else str(text)


class HiddenSheets:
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

    def listed(self, owner: str, title: str, values: Sequence[Value | Live]) -> str:
        """Store a list, and return its range."""
        self._columns += 1
        self._cells.write(self._lists, 1, self._columns, owner, SMALL)
        self._cells.write(self._lists, 2, self._columns, title, HEADER)
        for row, value in enumerate(values, start=3):
            self._cells.write(self._lists, row, self._columns, value, BODY)
        letter = get_column_letter(self._columns)
        return f"{self._lists.title}!${letter}$3:${letter}${len(values) + 2}"

    def reasons(self, order: ReasonOrder, rows: Mapping[str, str]) -> list[str]:
        """A formula for each of the applicant's reasons. `rows` are the cells with each characteristic's row."""

        def of_row(cells: str, c: Characteristic) -> str:
            return f"INDEX({cells},MAX({rows[c.name]},1))"

        if not order.texts:
            return []
        ranks, wordings = [], []
        for reason in order.reasons:
            own = reason.characteristics
            points = "+".join(of_row(self.printed.cells("points", c), c) for c in own)
            each = (of_row(self.listed(c.name, "Wordings", order.wordings[c.name].tolist()), c) for c in own)
            ranks.append(Live(f"{order.step}*({points}){reason.start:+}"))
            wordings.append(Live(f"MIN({','.join(each)})"))
        said = list(map(with_code, order.texts, order.codes)) if order.coded else order.texts
        rank, wording, text = map(partial(self.listed, "Reasons"), ("Rank", "Wording", "Text"), (ranks, wordings, said))
        lowest = (f"SMALL({rank},{place + 1})" for place in range(min(MOST_REASONS, len(ranks))))
        return [f'IF({low}<0,INDEX({text},INDEX({wording},MATCH({low},{rank},0))+1),"")' for low in lowest]

    def read(self, card: Scorecard, characteristic: Characteristic, typed: str) -> dict[str, str]:
        """Add the steps for one input cell, and return the cells of their answers.

        `flags` names the flagged inputs up to this one, each after a semicolon and a space.
        """
        self._row += 1
        name, reading = characteristic.name, card.input_of(characteristic).reading
        starts = partial(self.printed.cells, "lower", characteristic)
        steps = KEY_STEPS | (number_steps(reading.decimal) if reading.type == "number" else {})
        steps |= rule_steps(card, characteristic, partial(self.listed, name), starts)
        earlier = f"{get_column_letter(self._places['flags'])}{self._row - 1}&" if self._row > 2 else ""
        steps["flags"] = earlier + 'IF({flagged}=1,"; "&{characteristic},"")'
        cells = {step: f"{get_column_letter(place)}{self._row}" for step, place in self._places.items()}
        self._cells.write(self._steps, self._row, 1, name, BODY)
        for step, formula in steps.items():
            live = Live(formula.format(input=typed, **cells))
            self._cells.write(self._steps, self._row, self._places[step], live, BODY)
        return {answer: f"{self._steps.title}!{cells[answer]}" for answer in _ANSWERS}
