"""The query, as steps that run from top to bottom: read the cells, work out formulas, give the points, add them up."""

from scorecard.card.reasons import ReasonOrder
from scorecard.card.scale import Scale
from scorecard.card.scorecard import Scorecard
from scorecard.card.units import Units
from scorecard.errors import ConfigError
from scorecard.export.options import ExportOptions
from scorecard.export.sql import names
from scorecard.export.sql.dialects import Dialect, find_dialect
from scorecard.export.sql.expressions import WorkStage
from scorecard.export.sql.inputs import read_inputs
from scorecard.export.sql.reasons import rank_reasons
from scorecard.export.sql.rules import branches
from scorecard.export.sql.stages import Stage, chained
from scorecard.export.sql.syntax import case, comment, cut, listed, string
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
    reading, scoring = Stage(dialect), Stage(dialect)
    working = WorkStage(dialect, read_inputs(reading, card), {name: own.type for name, own in card.readings.items()})
    segment = _segment(working, card)
    outside = {own.name: f"{segment} <> {number}" for number, own in enumerate(card.segments, start=1)}
    unread, points, wordings = _unread(working, card), {}, {}
    if card.has_base_points:
        by_number = ((str(number), base) for number, base in enumerate(card.bases, start=1))
        points["base_points"] = case(by_number, of=segment) if segment else str(card.bases[0])
    for c in card.characteristics:
        given = [row.points if row.covered else "NULL" for row in c.rows]
        first = [*unread, *([(outside[c.segment], "0")] if c.segment else [])]
        points[f"{stems[c.name]}_points"] = case([*first, *branches(working, c, given)])
        if options.reasons and order.only_wording(c) is None:
            wordings[f"{stems[c.name]}_wording"] = case(branches(working, c, order.wordings[c.name].tolist()))
    scoring.add("total", listed(points, " +"))
    cap = [(f"total < {card.score_min}", card.score_min), (f"total > {card.score_max}", card.score_max)]
    scoring.add("score", case(cap, "total"))

    results = {"score": _printed(dialect, card.units, "score")}
    if options.pd and card.pd_scale:
        results["pd"] = _pd(dialect, card, card.pd_scale)
    if options.reasons:
        results |= rank_reasons(scoring, order, stems, outside)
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

    steps = reading.numbered("read") | working.numbered("work") | {"points": points | wordings}
    named_results = {names.column(dialect, name): value for name, value in results.items()}
    query = chained(dialect, table, steps | scoring.numbered("score"), named_results)
    heading = comment(f"Scorecard: {card.name} (for {dialect.name})")
    note = "" if card.units.plain else f"-- {card.units.held_note}\n"
    return f"{heading}\n-- Hash: {card.hash}\n{note}{query}\n"


def _segment(working: WorkStage, card: Scorecard) -> str:
    """The column that holds its number, from 1."""
    rules = [(working.test(own.rule), number) for number, own in enumerate(card.segments, start=1) if own.rule]
    return working.column("segment", case(rules, len(card.segments))) if rules else ""


def _unread(working: WorkStage, card: Scorecard) -> list[tuple[str, str]]:
    """A branch that gives no points for text that was not read, which an expression would take for a blank."""
    tests = [(read.unread, 1) for read in working.reads.values() if read.unread]
    if not tests or not (card.segments or any(not isinstance(side.expression, Name) for side in card.sides)):
        return []
    return [(f"{working.column('unread', case(tests, 0))} = 1", "NULL")]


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
