"""The query, as steps that run from top to bottom: read the cells, give the points, add them up."""

from sqlglot import exp

from scorecard.card.reasons import ReasonOrder
from scorecard.card.scale import Scale
from scorecard.card.scorecard import Scorecard
from scorecard.errors import ConfigError
from scorecard.export.options import ExportOptions
from scorecard.export.sql import names
from scorecard.export.sql.dialects import Dialect, find_dialect
from scorecard.export.sql.levels import read_level
from scorecard.export.sql.numbers import read_number
from scorecard.export.sql.reasons import rank_reasons
from scorecard.export.sql.rules import Read, by_row
from scorecard.export.sql.syntax import Step, case, comment, cut, listed, string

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
    steps, values = _read(dialect, card)
    points, wordings = {}, {}
    for c in card.characteristics:
        value = values[card.input_of(c).name]
        points[f"{stems[c.name]}_points"] = by_row(dialect, c, value, c.points)
        if options.reasons and order.only_wording(c) is None:
            wordings[f"{stems[c.name]}_wording"] = by_row(dialect, c, value, order.wordings[c.name])
    steps["points"] = _kept("id") | points | wordings
    shown = points if options.points else {}
    ranking, reasons = rank_reasons(dialect, order, stems) if options.reasons else ([{}], {})
    steps["total"] = _kept("id", *shown) | {"total": listed(points, " +")} | ranking[0]
    cap = [(f"total < {card.score_min}", card.score_min), (f"total > {card.score_max}", card.score_max)]
    steps["score"] = _kept("id", *shown, *ranking[0]) | {"score": case(cap, "total")}
    for place, added in enumerate(ranking[1:], start=1):
        steps[f"reason_{place}"] = _kept(*list(steps.values())[-1]) | added

    results = {"score": "score"}
    if options.pd and card.pd_scale:
        results["pd"] = _pd(dialect, card, card.pd_scale)
    results |= reasons
    if options.grade:
        results["grade"] = _grade(dialect, card)
    if options.points:
        for position, (c, own) in enumerate(zip(card.characteristics, points, strict=True), start=1):
            results[names.output(dialect, f"points_{c.name}", position)] = own
    label = card.source.id or "row"
    results = {f"{label} (id)" if label.lower() in map(str.lower, results) else label: "id"} | results

    query = _chain(dialect, table, steps, {names.column(dialect, name): value for name, value in results.items()})
    heading = comment(f"Scorecard: {card.name} (for {dialect.name})")
    return f"{heading}\n-- Hash: {card.hash}\n{query.sql(dialect.sqlglot, pretty=True)}\n"


def _read(dialect: Dialect, card: Scorecard) -> tuple[dict[str, Step], dict[str, Read]]:
    """The steps that read all inputs side by side, and the value of each."""

    def cell(name: str) -> str:
        # SQLite would take an unknown name for a string, were it not qualified.
        return f"t.{names.column(dialect, name)}"

    reads, chains = {}, []
    for position, (name, reading) in enumerate(card.readings.items(), start=1):
        keys = [key for c in card.characteristics if card.input_of(c).name == name for key in c.bins.row_of_level]
        source = dialect, reading, cell(name), names.stem(name, position)
        reads[name] = read_number(*source) if reading.type == "number" else read_level(*source, keys)
        chains.append(reads[name].steps)
        if reading.codes:
            as_level = read_level(*source, keys)
            reads[name] = reads[name]._replace(key=as_level.key)
            chains.append(as_level.steps)
    steps = {}
    for depth in range(max(map(len, chains))):
        step = _kept("id") if depth else {"id": cell(card.source.id) if card.source.id else dialect.row_number}
        for chain in chains:
            step |= chain[depth] if depth < len(chain) else _kept(*chain[-1])
        steps[f"read_{depth + 1}"] = step
    return steps, reads


def _kept(*columns: str) -> Step:
    return {name: name for name in columns}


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
