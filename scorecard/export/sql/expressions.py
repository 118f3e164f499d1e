"""Expressions in SQL. Each value becomes a column of a step, so that a guard can name it again at no cost."""

from collections.abc import Mapping
from typing import Any

from scorecard.export.sql.dates import date_value, day_number
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.levels import without_zeros
from scorecard.export.sql.numbers import HUGE
from scorecard.export.sql.stages import SqlValue, Stage
from scorecard.export.sql.syntax import among, case, cut, listed, lowest, numbers, replaced, string, trimmed
from scorecard.values.columns import InputType
from scorecard.values.dates import day_of
from scorecard.values.expressions import Call, Constant, Expression, Name
from scorecard.values.levels import level_key

_TESTS = ("code", "less", "equal", "in", "blank", "not", "and", "or")


class WorkStage(Stage):
    """The steps between reading the inputs and giving the points."""

    def __init__(self, dialect: Dialect, reads: Mapping[str, SqlValue], types: Mapping[str, InputType]) -> None:
        super().__init__(dialect)
        self.reads, self.types = reads, types
        self._names: dict[str, str] = {}
        self._values: dict[Expression, str] = {}

    def column(self, what: str, sql: str) -> str:
        """Its name. The same SQL is worked out once."""
        if sql not in self._names:
            self._names[sql] = self.add(f"w{len(self._names) + 1}_{what}", sql)
        return self._names[sql]

    def read(self, expression: Expression) -> SqlValue:
        """For the rules of a characteristic."""
        if isinstance(expression, Name):
            return self.reads[expression.name]
        value = self.value(expression)
        is_level = expression.type(self.types) == "category"
        return SqlValue(f"{value} IS NULL", number="" if is_level else value, key=value)

    def value(self, node: Expression) -> str:
        """A double, the key of a level, or 1 or 0 for a truth."""
        if isinstance(node, Constant):
            return self._constant(node)
        if node not in self._values:
            what = "input" if isinstance(node, Name) else node.operator
            self._values[node] = self.column(what, self._input(node) if isinstance(node, Name) else self._call(node))
        return self._values[node]

    def test(self, node: Expression) -> str:
        """A truth as a condition, which SQL Server and Oracle do not take for a value."""
        if not isinstance(node, Call) or node.operator not in _TESTS:
            return f"{self.value(node)} = 1"
        first, *others = node.arguments
        match node.operator:
            case "and" | "or":
                return f"({listed(map(self.test, node.arguments), f' {node.operator.upper()}')})"
            case "not":
                return f"NOT ({self.test(first)})"
            case "blank":
                return f"{self.value(first)} IS NULL"
            case "code":
                assert isinstance(first, Name)
                key = self.reads[first.name].key
                return f"({key} IS NOT NULL AND {among(key, self._literals(others))})" if key else "1 = 0"
            case "less":
                return f"{self.value(first)} < {self.value(others[0])}"
        return among(self.value(first), self._literals(others))

    def _literals(self, nodes: list[Expression]) -> list[str]:
        """To compare a value with, which gives them their type."""
        found = []
        for node in nodes:
            if isinstance(node, Constant) and isinstance(node.value, str):
                found.append(string(self.dialect, level_key(node.value)))
            elif isinstance(node, Constant) and node.of == "number" and node.value is not None:
                found += numbers(self.dialect, float(node.value))
            else:
                found.append(self.value(node))
        return found

    def _constant(self, node: Constant) -> str:
        """With a type, so that whole numbers never divide as integers and no collation merges two levels."""
        dialect, value = self.dialect, node.value
        if node.of == "category":
            key = level_key(str(value or ""))
            return self.column("level", dialect.text.format(string(dialect, key) if key else "NULLIF('x', 'x')"))
        if value is None:
            return dialect.double.format("NULL")
        number = date_value(day_of(float(value))) if node.of == "date" else value
        return dialect.double.format(numbers(dialect, float(number))[-1])

    def _input(self, node: Name) -> str:
        read = self.reads[node.name]
        return case([(read.blank, "NULL")], read.number or read.key)

    def _call(self, node: Call) -> str:
        dialect, operator = self.dialect, node.operator
        if operator in _TESTS:
            return case([(self.test(node), 1), (f"NOT ({self.test(node)})", 0)])
        if operator == "case":
            *pairs, last = node.arguments
            branches = zip(map(self.test, pairs[::2]), map(self.value, pairs[1::2]), strict=True)
            return case(branches, self.value(last))
        if operator == "amount":
            source, *codes = node.arguments
            read = self.read(source)
            nulls = [read.blank, *([among(read.number, self._literals(codes))] if codes else [])]
            finite = f"ABS({read.number}) < {cut(dialect, HUGE)}"
            return case([*((null, "NULL") for null in nulls), (finite, read.number)])
        if operator == "left":
            length: Any = node.arguments[1]
            return self._left(self.value(node.arguments[0]), int(length.value))
        values = [self.value(argument) for argument in node.arguments]
        match operator:
            case "abs" | "coalesce":
                return f"{operator.upper()}({listed(values)})"
            case "trunc":
                return _whole_part(dialect, values[0])
            case "least" | "greatest":
                # Some databases pass over a NULL.
                sign, known = "-" * (operator == "greatest"), listed((f"{v} IS NOT NULL" for v in values), " AND")
                return case([(known, sign + lowest(dialect, [sign + value for value in values]))])
            case "months":
                return _whole_part(dialect, f"({values[1]} - {values[0]}) / 100")
            case "days":
                first, second = (self.column("day", day_number(dialect, value)) for value in values)
                return dialect.double.format(f"{second} - {first}")
        return _arithmetic(dialect, operator, *values)

    def _left(self, level: str, length: int) -> str:
        # This capital alone is two characters in lower case.
        dialect, small = self.dialect, "İ".lower()
        start = dialect.part.format(replaced(dialect, level, {small: "İ"}), 1, length)
        start = trimmed(dialect, replaced(dialect, start, {"İ": small}))
        return without_zeros(dialect, self.column("start", f"NULLIF({start}, '')"))


def _whole_part(dialect: Dialect, value: str) -> str:
    """Some databases round by way of a 64-bit integer. A double too large for one is whole already."""
    whole = dialect.double.format(f"SIGN({value}) * {dialect.floor.format(f'ABS({value})')}")
    return case([(f"ABS({value}) < 1e18", whole)], value)


def _arithmetic(dialect: Dialect, operator: str, a: str, b: str) -> str:
    """NULL for what would overflow. That is found out first, since it stops the query in some databases."""
    huge = cut(dialect, HUGE)
    if operator in ("add", "subtract"):
        sign, towards = ("+", "") if operator == "add" else ("-", "-")
        return case([(f"{towards}{a} * SIGN({b}) < {huge} - ABS({b})", f"{a} {sign} {b}")])
    large, small = (f"CASE WHEN ABS({b}) {side} 1 THEN ABS({b}) ELSE 1 END" for side in "><")
    if operator == "multiply":
        result, least, most = f"{a} * {b}", f"/ NULLIF({small}, 0)", f"/ {large}"
    else:
        result, least, most = f"{a} / NULLIF({b}, 0)", f"* {large}", f"* {small}"
    underflow = [(f"ABS({a}) < 5e-324 {least}", f"0 * {b} / NULLIF({b}, 0)")] * dialect.refuses_underflow
    return case([*underflow, (f"ABS({a}) < {huge} {most}", result)])
