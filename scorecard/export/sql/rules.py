"""A characteristic's rules as the branches of a CASE, on a value that earlier steps have read."""

from collections.abc import Iterator, Sequence

from scorecard.card.characteristic import Characteristic
from scorecard.card.grid import Grid, Side
from scorecard.card.rules import Rule
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.expressions import WorkStage
from scorecard.export.sql.stages import SqlValue
from scorecard.export.sql.syntax import among, among_texts, case, comment, cut, numbers


def branches(working: WorkStage, c: Characteristic, results: Sequence[object]) -> Iterator[tuple[str, str]]:
    """With the result for each printed row."""
    if not isinstance(c.bins, Grid):
        yield from _by_rule(working, c.sides[0], results)
        return
    rows = [working.column("row", case(_by_rule(working, side, range(len(side.bins))))) for side in c.sides]
    for rectangle, slot, result in zip(c.bins.rectangles, c.bins.slots, results, strict=True):
        tests = (among(column, list(map(str, own))) for column, own in zip(rows, rectangle, strict=True))
        yield " AND ".join(tests), f"{result} {comment(slot.label)}"


def _by_rule(working: WorkStage, side: Side, results: Sequence[object]) -> Iterator[tuple[str, str]]:
    dialect, value = working.dialect, working.read(side.expression)
    for rule in side.bins.rules:
        unreadable = dialect.ascii_literals and not "".join(rule.keys).isascii()
        shown = f" {comment(', '.join(rule.keys))}" if unreadable else ""
        yield _condition(dialect, rule, value), f"{results[rule.row]}{shown}"


def _condition(dialect: Dialect, rule: Rule, value: SqlValue) -> str:
    def compared(sign: str, number: float) -> str:
        return f"{value.number} {sign} {cut(dialect, number, joins_lower=sign in ('<=', '>'))}"

    match rule.test:
        case "blank":
            return value.blank
        case "equals":
            return among(value.number, numbers(dialect, rule.number))
        case "in":
            return among_texts(dialect, value.key, rule.keys)
        case "below":
            return compared(*rule.upper_test)
        case "otherwise":
            # Text that is no number is not blank either, so it meets no rule and the score is NULL.
            if rule.lower_test is None:
                return value.number and f"{value.number} IS NOT NULL"
            return compared(*rule.lower_test)
