"""The calculator's two hidden sheets: the lists that it looks in, and the steps from an input to a printed row."""

from collections.abc import Mapping, Sequence

from openpyxl import Workbook
from openpyxl.utils import get_column_letter

from scorecard.card.grid import Grid
from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.export.formula_steps import FormulaSteps
from scorecard.export.formulas import KEY_STEPS, number_steps
from scorecard.reporting.excel.cells import HEADER, Content, ListSheet, Live, write_cell
from scorecard.reporting.excel.placed import PrintedPoints
from scorecard.values.wording import in_words

_PLACES = {name: place for place, name in enumerate(["name", "step", *KEY_STEPS, *number_steps(".")], start=1)}
"""The columns of the Steps sheet."""


def with_code(text: object, code: object) -> str:
    return f"{code}: {text}" if code and code != text else str(text)


class HiddenSheets(FormulaSteps):
    def __init__(self, workbook: Workbook, printed: PrintedPoints, card: Scorecard, typed: Mapping[str, str]) -> None:
        """`typed` is the cell of each input."""
        super().__init__(card)
        self.printed, self._lists = printed, ListSheet(workbook.create_sheet("Lists"))
        self._steps, self._row = workbook.create_sheet("Steps"), 1
        self._steps.sheet_state = "hidden"
        self._steps.sheet_format.defaultColWidth = self._lists.sheet.sheet_format.defaultColWidth = 18
        for name, place in _PLACES.items():
            write_cell(self._steps, 1, place, in_words(name), HEADER)
        for name, cell in typed.items():
            self.add_input(name, cell)
        self.segment_number = self.segment(card.segments) if card.segments else ""
        self.rows = {c.name: self._printed_row(c) for c in card.characteristics}

    def listed(self, title: str, values: Sequence[Content]) -> str:
        letter = get_column_letter(self._lists.add(self.owner, title, values))
        return f"{self._lists.sheet.title}!${letter}$3:${letter}${len(values) + 2}"

    def cell(self, formula: str) -> str:
        return self._stored({"step": formula})["step"]

    def line(self, steps: Mapping[str, str], typed: str) -> dict[str, str]:
        own = {step: f"{get_column_letter(place)}{self._row + 1}" for step, place in _PLACES.items()}
        return self._stored({step: text.format(input=typed, **own) for step, text in steps.items()}) | {"input": typed}

    def _stored(self, formulas: Mapping[str, str]) -> dict[str, str]:
        self._row += 1
        write_cell(self._steps, self._row, 1, self.owner)
        for step, formula in formulas.items():
            write_cell(self._steps, self._row, _PLACES[step], Live(formula))
        return {step: f"{self._steps.title}!{get_column_letter(_PLACES[step])}{self._row}" for step in formulas}

    def _printed_row(self, c: Characteristic) -> str:
        """The cell with its row, from 1; 0 where one of its inputs cannot be read."""
        self.owner = c.name
        if isinstance(c.bins, Grid):
            limits = ([rule.number for rule in side.bins.rules if rule.test == "below"] for side in c.sides)
            down, across = map(self.row, c.sides, [self.listed("From", own) if own else None for own in limits])
            cells = self.listed("Row", [row + 1 for line in c.bins.cells for row in line])
            row = f"INDEX({cells},({down}-1)*{len(c.sides[1].bins)}+{across})"
        else:
            row = self.row(c.sides[0], self._printed_cuts(c))
        return self.cell(f"IF({self.unread(c.inputs)}>0,0,{row})")

    def _printed_cuts(self, c: Characteristic) -> str | None:
        if not c.bins.cuts:
            return None
        rows, limits = range(1, len(c.bins.cuts) + 1), (rule.number for rule in c.bins.rules if rule.test == "below")
        leeways = [cut - limit for cut, limit in zip(c.bins.cuts, limits, strict=True)]
        if not any(leeways):
            return self.printed.cells("lower", c, rows)
        cuts = (self.printed.cell("lower", c, row) for row in rows)
        return self.listed("From", [Live(f"{cut}-{leeway:.17G}") for cut, leeway in zip(cuts, leeways, strict=True)])

    def in_segment(self, formulas: Mapping[str | None, str], otherwise: str) -> str:
        """The formula for the applicant's segment."""
        if not self.card.segments:
            return formulas.get(None, otherwise)
        each = (formulas.get(one.name, otherwise) for one in self.card.segments)
        return f"CHOOSE({self.segment_number},{','.join(each)})"

    def flagged(self, name: str) -> str:
        """The cell that says whether an input or a characteristic of that name is flagged."""
        self.owner = name
        own = {
            c.segment: f"IF({row}=0,FALSE,INDEX({self.listed('Flagged', list(map(int, c.flagged)))},{row})=1)"
            for c in self.card.by_plain_name.get(name, ())
            for row in [self.rows[c.name]]
        }
        tests = [self.in_segment(own, "FALSE")]
        if name in self.readings:
            far, outside = self.input_flags(name)
            segments = enumerate(first.segment for first, *_ in self.card.by_segment)
            watched = {own: far for number, own in segments if name in self.card.inputs_of_segment(number)}
            tests += [self.in_segment(watched, "FALSE"), outside]
        return self.cell(f"OR({','.join(tests)})")

    def flags(self, flagged: Mapping[str, str]) -> str:
        """The cell that names those that are, each after a semicolon and a space."""
        named = '""'
        for name in filter(flagged.__contains__, self.card.flag_names):
            self.owner = name
            named = self.cell(f'{named}&IF({flagged[name]},"; "&A{self._row + 1},"")')
        return named

    def held(self, printed: str) -> str:
        """A formula for points as the card holds them, in which a sum of decimals is exact."""
        units = self.card.units
        return printed if units.plain else f"ROUND(({printed})*({units.per_point}),0)"

    def reasons(self, order: ReasonOrder) -> list[str]:
        """A formula for each of the applicant's reasons."""

        def of_row(cells: str, c: Characteristic) -> str:
            return f"INDEX({cells},MAX({self.rows[c.name]},1))"

        if not order.texts:
            return []
        self.owner, ranks, wordings = "Reasons", [], []
        for reason in order.reasons:
            own = reason.characteristics
            points = self.held("+".join(of_row(self.printed.cells("points", c), c) for c in own))
            each = (of_row(self.listed("Wordings", order.wordings[c.name].tolist()), c) for c in own)
            ranks.append(Live(self.in_segment({reason.segment: f"{order.step}*({points}){reason.start:+}"}, "0")))
            wordings.append(Live(f"MIN({','.join(each)})"))
        said = list(map(with_code, order.texts, order.codes)) if order.coded else order.texts
        rank, wording, text = map(self.listed, ("Rank", "Wording", "Text"), (ranks, wordings, said))
        lowest = (f"SMALL({rank},{place + 1})" for place in range(min(MOST_REASONS, len(ranks))))
        return [f'IF({low}<0,INDEX({text},INDEX({wording},MATCH({low},{rank},0))+1),"")' for low in lowest]
