"""SAS statements that read a card's inputs and work out its expressions."""

from collections.abc import Iterable, Mapping

from scorecard.export.pattern_steps import PatternSteps
from scorecard.export.patterns import KEY, NUMBER, TRIM, Rewrite
from scorecard.export.sas_text import comment, quoted
from scorecard.export.steps import DOTTED_I, Function
from scorecard.values.columns import Reading
from scorecard.values.wording import number_text

_SAS_1970 = 3653
Given = str | float | None


class SasSteps(PatternSteps[str]):
    def __init__(self, readings: Mapping[str, Reading], cells: Mapping[str, str]) -> None:
        self.lines: list[str] = []
        self.sizes = {"_numbers": 0, "_levels": 0}
        """Of the temporary arrays that hold the steps."""
        self._headed = ""
        for name in (name for name, own in readings.items() if own.type == "number" and not own.holds_text):
            self._refuse(f"vtype({cells[name]}) ne 'N'", f"{name} must be a numeric column.")
        super().__init__(readings, cells)
        for name, read in self.reads.items():
            what = "what is not a date" if readings[name].type == "date" else "text that is not a number"
            if read.unread:
                self._refuse(read.unread, f"{name} holds {what}.")

    def _refuse(self, condition: str, message: str) -> None:
        self.lines.append(f"if {condition} then do; _text = {quoted(message)}; put 'ERROR: ' _text _n_=; abort; end;")

    def lowered(self, cell: str) -> str:
        step = self.keep((f"missing({cell})", None), otherwise=f"klowcase(cats({cell}))", text=True)
        self.lines.append(comment("Spellings are made alike. The patterns hold no-break and ideographic spaces."))
        return step

    def rewritten(self, text: str, rules: Iterable[Rewrite]) -> str:
        step = self.keep(otherwise=text, text=True)
        for rule in rules:
            condition = f"if {_matches(step, rule.only_if)} then " if rule.only_if else ""
            change = quoted(f"s/{rule.pattern}/{rule.replacement}/".replace("@", "\\@"))
            self.lines.append(f"{condition}{step} = prxchange({change}, -1, strip({step}));")
        return step

    def number(self, text: str) -> str:
        return self.keep((f"{_matches(text, NUMBER)} and length({text}) <= 32", f"input({text}, ?? best32.)"))

    def stored(self, cell: str, reading: Reading) -> str:
        if reading.type == "number":
            return self.keep((f"vtype({cell}) = 'N'", cell))
        kind = f"fmtinfo(vformatn({cell}), 'cat')"
        self.lines.append(comment("Only its format tells a SAS date from a time or another number."))
        return self.keep(
            (f"missing({cell})", None),
            (f"{kind} = 'date'", f"floor({cell}) - {_SAS_1970}"),
            (f"{kind} = 'datetime'", f"floor({cell} / 86400) - {_SAS_1970}"),
        )

    def text(self, text: str) -> str:
        return quoted(text)

    def apply(self, function: Function, *arguments: str | float) -> str:
        parts = list(map(_written, arguments))
        if function in ("abs", "floor", "min", "max", "blank"):
            return f"{'missing' if function == 'blank' else function}({', '.join(parts)})"
        if function == "not":
            return f"(not {parts[0]})"
        space = "\n    " if function == "or" and sum(map(len, parts)) > 80 else " "
        return "(" + f"{space}{'=' if function == 'same text' else function} ".join(parts) + ")"

    def keep(self, *cases: tuple[str, Given], otherwise: Given = None, text: bool = False) -> str:
        if self.owner != self._headed:
            self._headed = self.owner
            self.lines += ["", comment(self.owner)]
        array = "_levels" if text else "_numbers"
        self.sizes[array] += 1
        step, nothing = f"{array}[{self.sizes[array]}]", "' '" if text else "."
        for place, (test, value) in enumerate([*cases, ("", otherwise)]):
            start = "else " * bool(place) + f"if {test} then " * bool(test)
            self.lines.append(f"{start}{step} = {nothing if value is None else _written(value)};")
        return step

    def left(self, key: str, letters: int) -> str:
        start = self.keep(otherwise=f"tranwrd({key}, {', '.join(map(quoted, DOTTED_I))})", text=True)
        self.lines.append(f"if klength({start}) > {letters} then {start} = ksubstr({start}, 1, {letters});")
        return self.rewritten(f"klowcase({start})", (*TRIM, *KEY))


def _matches(text: str, pattern: str) -> str:
    return f"prxmatch({quoted(f'/{pattern}/')}, strip({text}))"


def _written(value: str | float) -> str:
    return value if isinstance(value, str) else f"({number_text(value)})" if value < 0 else number_text(value)
