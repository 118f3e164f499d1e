"""The query, as steps that run from top to bottom: read the cells, work out formulas, give the points, add them up."""

import re
from collections.abc import Iterator, Sequence

from sqlglot import exp

from scorecard.card.grid import Grid, Side
from scorecard.card.reasons import ReasonOrder
from scorecard.card.scale import Scale
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.units import Units
from scorecard.errors import ConfigError
from scorecard.export.options import ExportOptions
from scorecard.export.sql import names
from scorecard.export.sql.dialects import Dialect, find_dialect
from scorecard.export.sql.expressions import Working
from scorecard.export.sql.inputs import read_inputs
from scorecard.export.sql.reasons import rank_reasons
from scorecard.export.sql.rules import by_cell, by_row
from scorecard.export.sql.syntax import Step, case, comment, cut, kept, listed, string
from scorecard.values.expressions import Name

# Past this EXP overflows, or underflows, which is an error in PostgreSQL.
_MOST_LOG_ODDS = 700


def export(card: Scorecard, options: ExportOptions) -> str:
    order = ReasonOrder.of(card)
    for asked, held in (("pd", card.pd_scale), ("grade", card.grades), ("reasons", order.texts)):
        if getattr(options, asked) and not held:
            raise ConfigError(f"The card '{card.name}' gives no {asked}. Export it without --{asked}.")
    dialect = find_dialect(options.dialect)
    table = names.table(dialect, options.table)
    names.check_inputs(dialect, [*filter(None, [card.source.id]), *card.readings])
    stems = {c.name: names.stem(c.name, position) for position, c in enumerate(card.characteristics, start=1)}
    reading, reads = read_inputs(dialect, card)
    working = Working(dialect, reads, {name: own.type for name, own in card.readings.items()})
    segment = _segment(working, card)
    outside = {own.name: f"{segment} <> {number}" for number, own in enumerate(card.segments, start=1)}
    unread, points, wordings = _unread(working, card), {}, {}
    if card.has_base_points:
        by_number = ((str(number), base) for number, base in enumerate(card.bases, start=1))
        points["base_points"] = case(by_number, of=segment) if segment else str(card.bases[0])
    for c in card.characteristics:
        given = [row.points if row.covered else "NULL" for row in c.rows]
        first = [*unread, *([(outside[c.segment], "0")] if c.segment else [])]
        points[f"{stems[c.name]}_points"] = case([*first, *_branches(working, c, given)])
        if options.reasons and order.only_wording(c) is None:
            wordings[f"{stems[c.name]}_wording"] = case(_branches(working, c, order.wordings[c.name].tolist()))
    steps = {f"read_{number}": step for number, step in enumerate(reading, start=1)}
    always = ["id", *filter(None, [segment])]
    table_step = kept(*always) | points | wordings
    for number, step in enumerate(_carried(reading[-1], working.steps, table_step), start=1):
        steps[f"work_{number}"] = step
    steps["points"] = table_step
    shown = points if options.points else {}
    ranking, reasons = rank_reasons(dialect, order, stems, outside) if options.reasons else ([{}], {})
    steps["total"] = kept(*always, *shown) | {"total": listed(points, " +")} | ranking[0]
    cap = [(f"total < {card.score_min}", card.score_min), (f"total > {card.score_max}", card.score_max)]
    steps["score"] = kept(*always, *shown, *ranking[0]) | {"score": case(cap, "total")}
    for place, added in enumerate(ranking[1:], start=1):
        steps[f"reason_{place}"] = kept(*list(steps.values())[-1]) | added

    results = {"score": _printed(dialect, card.units, "score")}
    if options.pd and card.pd_scale:
        results["pd"] = _pd(dialect, card, card.pd_scale)
    results |= reasons
    if options.grade:
        results["grade"] = _grade(dialect, card)
    if segment:
        named = ((str(number), string(dialect, own.name)) for number, own in enumerate(card.segments, start=1))
        results["segment"] = case([("score IS NOT NULL", case(named, of=segment))])
    if options.points and card.has_base_points:
        results["base_points"] = _printed(dialect, card.units, "base_points")
    if options.points:
        for position, (name, own) in enumerate(card.by_plain_name.items(), start=1):
            earned = listed((f"{stems[c.name]}_points" for c in own), " +")
            results[names.output(dialect, f"points_{name}", position)] = _printed(dialect, card.units, earned)
    label = card.source.id or "row"
    results = {f"{label} (id)" if label.lower() in map(str.lower, results) else label: "id"} | results

    query = _chain(dialect, table, steps, {names.column(dialect, name): value for name, value in results.items()})
    heading = comment(f"Scorecard: {card.name} (for {dialect.name})")
    note = "" if card.units.plain else f"-- {card.units.held_note}\n"
    return f"{heading}\n-- Hash: {card.hash}\n{note}{query.sql(dialect.sqlglot, pretty=True)}\n"


def _segment(working: Working, card: Scorecard) -> str:
    """The column that holds its number, from 1."""
    rules = [(working.test(own.rule), number) for number, own in enumerate(card.segments, start=1) if own.rule]
    return working.column("segment", case(rules, len(card.segments))) if rules else ""


def _unread(working: Working, card: Scorecard) -> list[tuple[str, str]]:
    """A branch that gives no points for text that was not read, which an expression would take for a blank."""
    tests = [(read.unread, 1) for read in working.reads.values() if read.unread]
    if not tests or not (card.segments or any(not isinstance(side.expression, Name) for side in card.sides)):
        return []
    return [(f"{working.column('unread', case(tests, 0))} = 1", "NULL")]


def _branches(working: Working, c: Characteristic, results: Sequence[object]) -> Iterator[tuple[str, str]]:
    def rules(side: Side, given: Sequence[object]) -> Iterator[tuple[str, str]]:
        return by_row(working.dialect, side.bins, working.read(side.expression), given)

    if not isinstance(c.bins, Grid):
        return rules(c.sides[0], results)
    rows = [working.column("row", case(rules(side, range(len(side.bins))))) for side in c.sides]
    return by_cell(c.bins, rows, results)


def _carried(before: Step, steps: list[Step], after: Step) -> list[Step]:
    """Each step, with those earlier columns that a later one uses."""
    whole: list[Step] = []
    for depth in reversed(range(len(steps))):
        used = set(re.findall(r"\w+", " ".join((whole[0] if whole else after).values())))
        whole.insert(
            0, kept(*(name for step in (before, *steps[:depth]) for name in step if name in used)) | steps[depth]
        )
    return whole


def _printed(dialect: Dialect, units: Units, held: str) -> str:
    signed = f"(0 - ({held}))" if units.rises_with_risk else held
    return f"({dialect.double.format(f'({signed})')}) / {10**units.decimals}" if units.decimals else signed


def _pd(dialect: Dialect, card: Scorecard, scale: Scale) -> str:
    log_odds = f"({dialect.double.format('score')} - {cut(dialect, scale.offset)}) / ({cut(dialect, scale.factor)})"
    if max(abs(end - scale.offset) for end in (card.score_min, card.score_max)) > _MOST_LOG_ODDS * scale.factor:
        most = dialect.double.format(_MOST_LOG_ODDS)
        log_odds = case([(f"{log_odds} > {most}", most), (f"{log_odds} < -{most}", f"-{most}")], log_odds)
    return f"1 / (1 + EXP({log_odds}))"


def _grade(dialect: Dialect, card: Scorecard) -> str:
    tests = ["score IS NOT NULL", *(f"score >= {start}" for start in card.grade_starts)]
    return case([(test, string(dialect, grade.name)) for test, grade in zip(tests, card.grades, strict=False)][::-1])


def _chain(dialect: Dialect, table: str, steps: dict[str, Step], results: Step) -> exp.Select:
    """Each step as a common table expression on the one before."""
    prefix = "card_"
    while prefix in table.lower():  # No step may hide the table.
        prefix += "_"
    query, source = _select(results, prefix + list(steps)[-1]), f"{table} t"
    for name, step in steps.items():
        select = _select(step, source)
        if dialect.fence:
            limit, offset = dialect.fence
            select = (select if limit is None else select.limit(limit)).offset(offset)
        source = prefix + name
        query = query.with_(source, as_=select, copy=False)
    return query


def _select(step: Step, source: str) -> exp.Select:
    # As a Var, an expression is indented but otherwise left as it was written.
    columns = [
        exp.column(name) if value == name else exp.Alias(this=exp.Var(this=value), alias=exp.Var(this=name))
        for name, value in step.items()
    ]
    return exp.Select(expressions=columns).from_(exp.Table(this=exp.Var(this=source)), copy=False)
