"""How the targets that have regular expressions, PMML and SAS, read their inputs and try a characteristic's rules."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from math import copysign, isfinite

from scorecard.card.characteristic import Characteristic
from scorecard.card.grid import Grid, Side
from scorecard.card.rules import Rule
from scorecard.export.grammar import blank_numbers, blank_tokens
from scorecard.export.patterns import KEY, TRIM, Rewrite, date_rules, number_rules
from scorecard.export.steps import INFINITE, Read, Steps, T
from scorecard.values.columns import Reading
from scorecard.values.dates import TIME_OF_DAY
from scorecard.values.expressions import Name
from scorecard.values.numbers import missing_keys


class PatternSteps(Steps[T]):
    def __init__(self, readings: Mapping[str, Reading], cells: Mapping[str, T]) -> None:
        super().__init__(readings)
        for name, reading in readings.items():
            self.owner = name
            self.reads[name] = self._read(cells[name], reading)

    @abstractmethod
    def lowered(self, cell: T) -> T:
        """Add a step with the cell as text in lower case."""

    @abstractmethod
    def rewritten(self, text: T, rules: Iterable[Rewrite]) -> T:
        """Add a step with the text after each rule in turn. A blank stays blank."""

    @abstractmethod
    def number(self, text: T) -> T:
        """Add a step with the value of a `NUMBER`, which is blank for any other text."""

    def stored(self, cell: T, reading: Reading) -> T | None:
        """Where a cell that was text in development may come as a number or a date, add a step with that value."""
        return None

    def branches(self, c: Characteristic) -> tuple[list[tuple[T, int]], int]:
        """Tests to try in turn, each with its printed row; and the row where none holds."""
        self.owner = c.plain_name
        if not isinstance(c.bins, Grid):
            return self._branches(c.sides[0])
        down, across = (self.keep(*tests, otherwise=last) for tests, last in map(self._branches, c.sides))
        cells = [self.apply("and", *map(self.among, (down, across), rows)) for rows in c.bins.rectangles[:-1]]
        return [(test, row) for row, test in enumerate(cells)], len(cells)

    def key_of(self, side: Side) -> T:
        """That which a rule looks for among its keys."""
        key = self.reads[side.expression.name].key if isinstance(side.expression, Name) else None
        return self.value(side.expression) if key is None else key

    def _branches(self, side: Side) -> tuple[list[tuple[T, int]], int]:
        *rules, otherwise = side.bins.rules
        return [(self._holds(rule, side), rule.row) for rule in rules], otherwise.row

    def _holds(self, rule: Rule, side: Side) -> T:
        """The rule for blanks comes before any that compares the value."""
        value = self.value(side.expression)
        match rule.test:
            case "blank":
                return self.apply("blank", value)
            case "equals":
                return self.apply("=", value, rule.number)
            case "in":
                return self.among(self.key_of(side), rule.keys)
        sign, cut = rule.upper_test
        return self.apply("<" if sign == "<" else "<=", value, cut)

    def _read(self, cell: T, reading: Reading) -> Read[T]:
        if reading.type == "number" and not reading.holds_text:
            return Read(self._unless_blank(cell, reading))
        f, trimmed = self.apply, self.rewritten(self.lowered(cell), TRIM)
        key = self.rewritten(trimmed, KEY)
        blanks = (f("blank", key), None), (self.among(key, blank_tokens(reading)), None)
        if reading.type == "category":
            level = self.keep(*blanks, otherwise=key, text=True)
            return Read(level, level)
        if reading.type == "number":
            # The key of 1.000 is 1, so a number is read from the text with only its padding gone.
            text = self.keep(*blanks, otherwise=trimmed, text=True)
            found = self.number(self.rewritten(text, number_rules(reading.decimal)))
            value = self._unless_blank(found, reading)
        else:
            day = self.rewritten(trimmed, [Rewrite(TIME_OF_DAY, "")])
            timed = [(self.among(day, sorted(missing_keys(reading.missing))), None)] if reading.missing else []
            text = self.keep(*blanks, *timed, otherwise=day, text=True)
            value = found = self.day(self.number(self.rewritten(text, date_rules(reading))), reading.date_format)
        unread = f("and", f("blank", found), f("not", f("blank", text)))
        if (stored := self.stored(cell, reading)) is not None:
            value = self.keep((f("blank", stored), value), otherwise=self._unless_blank(stored, reading))
            unread = f("and", unread, f("blank", stored))
        return Read(value, key, unread)

    def _unless_blank(self, value: T, reading: Reading) -> T:
        f = self.apply
        tests = [
            f("=", value, code) if isfinite(code) else f("<=", INFINITE, f("*", value, copysign(1, code)))
            for code in blank_numbers(reading)
        ]
        return self.keep((f("blank", value), None), (self.any_of(tests), None), otherwise=value) if tests else value
