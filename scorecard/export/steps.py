"""Expressions as a run of small steps, for the targets that lack SQL's NULL: PMML, SAS and spreadsheets.

Each has its own idea of a blank, so none is ever asked to compute with one: a step first asks whether its arguments are
known. A truth is 1, 0 or, for NULL, 0.5, which makes AND the least and OR the greatest. A level is its `level_key`. A
date is its days since 1970, and the calendar is plain arithmetic, so that it is the same everywhere.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

from scorecard.card.segments import Segment
from scorecard.values.columns import Reading
from scorecard.values.dates import EXCEL_DAYS
from scorecard.values.expressions import Call, Constant, Expression, Name
from scorecard.values.levels import level_key

T = TypeVar("T")
Function = Literal[
    "+", "-", "*", "/", "<", "<=", "=", "abs", "floor", "min", "max", "same text", "blank", "not", "and", "or"
]  # fmt: skip
EXCEL_1970 = 25_569
DOTTED_I = ("İ".lower(), "İ")
"""The one letter whose lower case is two. It is put back before letters are counted."""
_UNKNOWN = 0.5
INFINITE = 9.9e307
"""The readers of text give this or more for infinity."""
_ARITHMETIC: dict[str, Function] = {
    "add": "+", "subtract": "-", "multiply": "*", "divide": "/", "abs": "abs", "least": "min", "greatest": "max",
}  # fmt: skip


class Read(NamedTuple, Generic[T]):
    value: T
    """Blank for a text code too."""
    key: T | None = None
    """The `level_key` of the cell, where it may hold text."""
    unread: T | None = None
    """Holds for text that is no number, or no date. An expression would take it for a blank."""


class Steps(ABC, Generic[T]):
    """`T` is a piece of the target's own language. Steps are kept in the order in which they are needed."""

    has_infinity = False
    """Whether arithmetic that overflows gives something other than a blank."""

    def __init__(self, readings: Mapping[str, Reading]) -> None:
        self.readings, self._types = readings, {name: reading.type for name, reading in readings.items()}
        self.reads: dict[str, Read[T]] = {}
        """A target fills these in before it asks for any value."""
        self.owner = ""
        """What the next steps are labelled with."""
        self._values: dict[Expression, T] = {}
        self._calendars: dict[Expression, tuple[T, T]] = {}

    @abstractmethod
    def text(self, text: str) -> T: ...

    @abstractmethod
    def apply(self, function: Function, *arguments: T | float) -> T: ...

    @abstractmethod
    def keep(self, *cases: tuple[T, T | float | None], otherwise: T | float | None = None, text: bool = False) -> T:
        """Add a step with the value of the first case that holds, where None is blank. Later ones are not tried."""

    @abstractmethod
    def left(self, key: T, letters: int) -> T:
        """Add a step with the key of a level's first letters, which is blank if the level is."""

    def among(self, value: T, listed: Sequence[float | str]) -> T:
        tests = [
            self.apply("same text", value, self.text(one)) if isinstance(one, str) else self.apply("=", value, one)
            for one in listed
        ]
        return self.any_of(tests)

    def any_of(self, tests: Sequence[T]) -> T:
        return self.apply("or", *tests) if len(tests) > 1 else tests[0]

    def value(self, node: Expression) -> T:
        if node not in self._values:
            self._values[node] = self._worked_out(node)
        return self._values[node]

    def segment(self, segments: Sequence[Segment]) -> T:
        """The applicant's, counting from 1."""
        self.owner = "Segment"
        rules = [self.apply("=", self.value(one.rule), 1) for one in segments if one.rule is not None]
        return self.keep(*((rule, place) for place, rule in enumerate(rules, start=1)), otherwise=len(segments))

    def day(self, written: T, form: str | None) -> T:
        """The date of a number such as 20240630, or of Excel's number in that format. Blank if there is no such day."""
        f = self.apply
        known = self.keep((f("blank", written), 0), otherwise=written)
        year, months = self._whole(known, 10_000), self._whole(known, 100)
        month, day = f("-", months, f("*", year, 100)), f("-", known, f("*", months, 100))
        count = self.keep(otherwise=f("-", f("+", f("*", year, 12), month), 3))
        days = self.keep(otherwise=f("+", self._first_day(count), f("-", day, 1)))
        in_month = f("and", f("<", 0, day), f("<", days, self._first_day(f("+", count, 1))))
        # Some of Excel's numbers look like days of the first years.
        in_era = self._within(year, 1000 if form == EXCEL_DAYS else 1, 10_000)
        cases = [(f("and", in_era, self._within(month, 1, 13), in_month), days)]
        if form == EXCEL_DAYS:
            cases.append((self._within(known, EXCEL_1970, 73_051), f("-", known, EXCEL_1970)))
        return self.keep(*cases)

    def _worked_out(self, node: Expression) -> T:
        if isinstance(node, Name):
            return self.reads[node.name].value
        if isinstance(node, Call):
            return self._called(node)
        return self.keep(otherwise=self._argument(node), text=node.of == "category")

    def _argument(self, node: Expression) -> T | float | None:
        """A constant needs no step."""
        if not isinstance(node, Constant):
            return self.value(node)
        if isinstance(node.value, str):
            return self.text(level_key(node.value))
        return _UNKNOWN if node.value is None and node.of == "truth" else node.value

    def _operand(self, node: Expression) -> T | float:
        return self.value(node) if (given := self._argument(node)) is None else given

    def _is_null(self, node: Expression) -> T:
        value = self.value(node)
        return self.apply("=", value, _UNKNOWN) if node.type(self._types) == "truth" else self.apply("blank", value)

    def _called(self, node: Call) -> T:
        f, (first, *others), text = self.apply, node.arguments, node.type(self._types) == "category"
        constants = [one.value for one in others if isinstance(one, Constant) and one.value is not None]
        listed = [level_key(one) if isinstance(one, str) else one for one in constants]
        match node.operator:
            case "amount":
                value = self.value(first)
                codes = [(self.among(value, listed), None)] if listed else []
                return self._strict(node, *codes, (f("<", f("abs", value), INFINITE), value))
            case "code":
                assert isinstance(first, Name)
                if (key := self.reads[first.name].key) is None:
                    return self.keep(otherwise=0)
                return self.keep((f("blank", key), 0), (self.among(key, listed), 1), otherwise=0)
            case "in":
                return self._strict(node, (self.among(self.value(first), listed), 1), otherwise=0)
            case "left":
                return self.left(self.value(first), int(listed[0]))
            case "blank":
                return self.keep((self._is_null(first), 1), otherwise=0)
            case "case":
                tests, values = node.arguments[:-1:2], map(self._argument, node.arguments[1::2])
                cases = [(f("=", self.value(test), 1), value) for test, value in zip(tests, values, strict=True)]
                return self.keep(*cases, otherwise=self._argument(others[-1]), text=text)
            case "coalesce":
                known = [(f("not", self._is_null(one)), self.value(one)) for one in node.arguments[:-1]]
                return self.keep(*known, otherwise=self._argument(others[-1]), text=text)
            case "months":
                return self._months(node)
        return self._of_operands(node, *map(self._operand, node.arguments))

    def _of_operands(self, node: Call, first: T | float, *others: T | float) -> T:
        f = self.apply
        match node.operator:
            case "not":
                return self.keep(otherwise=f("-", 1, first))
            case "and" | "or":
                return self.keep(otherwise=f("min" if node.operator == "and" else "max", first, *others))
            case "less":
                return self._strict(node, (f("<", first, *others), 1), otherwise=0)
            case "equal":
                of_levels = node.arguments[0].type(self._types) == "category"
                return self._strict(node, (f("same text" if of_levels else "=", first, *others), 1), otherwise=0)
            case "days":
                return self._strict(node, otherwise=f("-", *others, first))
            case "trunc":  # Only of years. JPMML's floor refuses a number past two billion.
                size = f("floor", f("abs", first))
                return self._strict(node, (f("<", first, 0), f("-", 0, size)), otherwise=size)
        result = f(_ARITHMETIC[node.operator], first, *others)
        undefined = [f("=", *others, 0)] if node.operator == "divide" else []
        if self.has_infinity and node.operator in ("add", "subtract", "multiply", "divide"):
            undefined.append(f("<", 1.7976931348623157e308, f("abs", result)))
        return self._strict(node, *((test, None) for test in undefined), otherwise=result)

    def _strict(self, node: Call, *cases: tuple[T, T | float | None], otherwise: T | float | None = None) -> T:
        """NULL if any argument is."""
        unsure = (one for one in node.arguments if not isinstance(one, Constant) or one.value is None)
        if nulls := [self._is_null(one) for one in unsure]:
            cases = ((self.any_of(nulls), _UNKNOWN if node.type(self._types) == "truth" else None), *cases)
        return self.keep(*cases, otherwise=otherwise)

    def _months(self, node: Call) -> T:
        f, ((start, start_day), (end, end_day)) = self.apply, map(self._calendar, node.arguments)
        months = f("-", end, start)
        return self._strict(
            node,
            (f("and", f("<", start, end), f("<", end_day, start_day)), f("-", months, 1)),
            (f("and", f("<", end, start), f("<", start_day, end_day)), f("+", months, 1)),
            otherwise=months,
        )

    def _calendar(self, date: Expression) -> tuple[T, T]:
        """Its month, as `_first_day` counts, and the days since that began. A blank is taken as 1970."""
        if date not in self._calendars:
            f, days = self.apply, self.keep((self._is_null(date), 0), otherwise=self.value(date))
            # By the mean length of a month, and half of one late: so it is this month or the next.
            guess = self._whole(f("+", days, 719_483), 30.436875)
            month = self.keep((f("<", days, self._first_day(guess)), f("-", guess, 1)), otherwise=guess)
            self._calendars[date] = month, self.keep(otherwise=f("-", days, self._first_day(month)))
        return self._calendars[date]

    def _first_day(self, month: T) -> T:
        """Of a month counted from March of the year 0, so that a leap day ends its year."""
        f, year = self.apply, self._whole(month, 12)
        fourth, hundredth, four_hundredth = (f("floor", f("/", year, years)) for years in (4, 100, 400))
        in_year = f("floor", f("/", f("+", f("*", f("-", month, f("*", year, 12)), 153), 2), 5))
        leap_days = f("+", f("-", fourth, hundredth), four_hundredth)
        return self.keep(otherwise=f("-", f("+", f("+", f("*", year, 365), leap_days), in_year), 719_468))

    def _whole(self, number: T, divisor: float) -> T:
        return self.keep(otherwise=self.apply("floor", self.apply("/", number, divisor)))

    def _within(self, number: T, start: float, end: float) -> T:
        return self.apply("and", self.apply("<", start - 1, number), self.apply("<", number, end))
