"""SAS statements that read a card's inputs and work out its expressions."""

from collections.abc import Iterable, Iterator, Mapping
from math import isfinite

from scorecard.export.grammar import LEVEL, NUMBER, Rewrite, blank_keys, blank_numbers, number_rules
from scorecard.export.sas_text import comment, indented, quoted
from scorecard.export.steps import DOTTED_I, Function, Read, Steps
from scorecard.export.written_dates import DAY, date_rules
from scorecard.values.columns import Reading
from scorecard.values.levels import level_key
from scorecard.values.wording import number_text

_BETWEEN = {"less": "<", "equal": "=", "same text": "=", "and": "and", "or": "or"} | {sign: sign for sign in "+-*/"}
_SAS_1970 = 3653
Given = str | float | None


def _rewrites(variable: str, rules: Iterable[Rewrite]) -> Iterator[str]:
    for rule in rules:
        condition = f"if prxmatch({quoted(f'/{rule.only_if}/')}, strip({variable})) then " if rule.only_if else ""
        change = quoted(f"s/{rule.pattern}/{rule.replacement}/".replace("@", "\\@"))
        yield f"{condition}{variable} = prxchange({change}, -1, strip({variable}));"


def _refuse(condition: str, message: str) -> str:
    return f"if {condition} then do; _text = {quoted(message)}; put 'ERROR: ' _text _n_=; abort; end;"


def read(name: str, reading: Reading, source: str) -> Iterator[str]:
    """Leave a level in _key, or a number in _value. A date's text is left in _text."""
    if reading.type == "number" and not reading.holds_text:
        yield _refuse(f"vtype({source}) ne 'N'", f"{name} must be a numeric column.")
        yield f"_value = {source};"
        return
    yield comment("Spellings of one value are made alike. The patterns hold no-break and ideographic spaces.")
    yield f"if missing({source}) then _key = ' '; else _key = klowcase(cats({source}));"
    yield from _rewrites("_key", LEVEL[:2])
    if reading.type != "category":
        # The key of 1.000 is 1, so the number is read from the text as it stands here.
        yield "_text = _key;"
    yield from _rewrites("_key", LEVEL[2:])
    if reading.type == "number":
        yield f"if vtype({source}) = 'N' then _value = {source};"
        yield f"else if {among([*blank_keys(reading), *map(level_key, reading.codes)])} then _value = .;"
        yield "else do;"
        yield from indented(_rewrites("_text", number_rules(reading.decimal)))
        yield "  _value = input(_text, ?? best32.);"
        unread = f"not prxmatch({quoted(f'/{NUMBER}/')}, strip(_text)) or length(_text) > 32 or missing(_value)"
        yield "  " + _refuse(unread, f"{name} holds text that is not a number.")
        yield "end;"


def among(keys: Iterable[str]) -> str:
    return "\n    or ".join(f"_key = {quoted(key)}" for key in keys)


def blank(reading: Reading) -> str:
    """Whether what `read` left is blank."""
    codes = "".join(f" or _value = {number_text(code)}" for code in blank_numbers(reading) if isfinite(code))
    return f"missing(_value){codes}" if reading.type == "number" else among(blank_keys(reading))


class SasSteps(Steps[str]):
    def __init__(self, readings: Mapping[str, Reading], sources: Mapping[str, str]) -> None:
        super().__init__(readings)
        self.sources, self._read = sources, dict[str, Read[str]]()
        self.lines: list[str] = []
        self.sizes = {"_numbers": 0, "_levels": 0}
        """Of the temporary arrays that hold the steps."""

    def read(self, name: str) -> Read[str]:
        if name not in self._read:
            reading = self.readings[name]
            self.lines += ["", comment(name), *read(name, reading, self.sources[name])]
            key = self.keep(otherwise="_key", text=True) if reading.codes else None
            if reading.type == "date":
                value = self._date(name, reading)
            else:
                text = reading.type == "category"
                value = self.keep((blank(reading), None), otherwise="_key" if text else "_value", text=text)
            self._read[name] = Read(value, key)
        return self._read[name]

    def _date(self, name: str, reading: Reading) -> str:
        source, is_day = self.sources[name], quoted(f"/{DAY}/".replace("@", "\\@"))
        self.lines += _rewrites("_text", date_rules(reading.date_format, reading.first_year))
        written = self.keep((f"prxmatch({is_day}, strip(_text))", "input(substr(_text, 2), ?? best32.)"))
        from_text, kind = self.day(written, reading.date_format), f"fmtinfo(vformatn({source}), 'cat')"
        self.lines.append(comment("Only its format tells a SAS date from a time or another number."))
        value = self.keep(
            (f"missing({source})", None),
            (f"{kind} = 'date'", f"floor({source}) - {_SAS_1970}"),
            (f"{kind} = 'datetime'", f"floor({source} / 86400) - {_SAS_1970}"),
            (blank(reading), None),
            otherwise=from_text,
        )
        self.lines.append(_refuse(f"missing({value}) and not ({blank(reading)})", f"{name} holds what is not a date."))
        days = self.blank_days(reading)
        return self.keep((self.among(value, days), None), otherwise=value) if days else value

    def text(self, text: str) -> str:
        return quoted(text)

    def apply(self, function: Function, *arguments: str | float) -> str:
        parts = list(map(_written, arguments))
        if function in _BETWEEN:
            return "(" + ("\n    or " if function == "or" else f" {_BETWEEN[function]} ").join(parts) + ")"
        if function == "not":
            return f"(not {parts[0]})"
        return f"{'missing' if function == 'blank' else function}({', '.join(parts)})"

    def keep(self, *cases: tuple[str, Given], otherwise: Given = None, text: bool = False) -> str:
        array = "_levels" if text else "_numbers"
        self.sizes[array] += 1
        step, nothing = f"{array}[{self.sizes[array]}]", "' '" if text else "."
        for place, (test, value) in enumerate([*cases, ("", otherwise)]):
            start = "else " * bool(place) + f"if {test} then " * bool(test)
            self.lines.append(f"{start}{step} = {nothing if value is None else _written(value)};")
        return step

    def left(self, key: str, letters: int) -> str:
        self.lines.append(f"_key = tranwrd({key}, {', '.join(map(quoted, DOTTED_I))});")
        self.lines.append(f"if klength(_key) > {letters} then _key = ksubstr(_key, 1, {letters});")
        self.lines += ["_key = klowcase(_key);", *_rewrites("_key", LEVEL)]
        return self.keep(otherwise="_key", text=True)


def _written(value: str | float) -> str:
    return value if isinstance(value, str) else f"({number_text(value)})" if value < 0 else number_text(value)
