"""The card as one SAS DATA step."""

from collections.abc import Iterable, Iterator, Mapping

from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.export.grammar import constants_around
from scorecard.export.options import ExportOptions
from scorecard.export.sas_steps import SasSteps
from scorecard.export.sas_text import Names, comment, data_set, indented, literal, quoted
from scorecard.values.wording import number_text
from scorecard.version import __version__

_WORKING = ("_text", "_rank", "_wording", "_place", "_best", "_n")
_ARRAYS = ("_ranks", "_rows", "_wordings", "_reasons", "_codes", "_numbers", "_levels")
_OUTPUTS = ("card_score", "card_pd", "card_grade", *(f"card_reason_{n + 1}" for n in range(MOST_REASONS)))
_CODES = tuple(f"card_reason_code_{n + 1}" for n in range(MOST_REASONS))


def export(card: Scorecard, options: ExportOptions) -> str:
    table, names, reasons = data_set(options.table), Names(), ReasonOrder.of(card)
    base = ["card_base_points"] * card.has_base_points
    for name in (*_OUTPUTS, *_CODES, *_WORKING, *_ARRAYS, *["card_segment"] * bool(card.segments), *base):
        names.take(name)
    inputs = names.take_all(card.readings)
    points = {name: literal(names.take(f"points_{name}")) for name in card.by_plain_name}
    steps = SasSteps(card.readings, {name: literal(own) for name, own in inputs.items()})
    segment = steps.segment(card.segments) if card.segments else ""
    rows = {c.name: f"_rows[{position}]" for position, c in enumerate(card.characteristics, start=1)}
    tables = {c.name: list(_table(c, steps, points[c.plain_name], rows[c.name], reasons)) for c in card.characteristics}
    body = [
        comment("Stops here if a column is absent, which SAS would otherwise take for blank."),
        f"if 0 then set {table}(keep=",
        *indented(literal(inputs[name]) for name in card.readings),
        ");",
        f"set {table};",
        *_declarations(card, reasons, steps.sizes),
        *steps.lines,
    ]
    if card.segments:
        body += ["", comment("A characteristic gives no points outside its segment.")]
        body += [f"{name} = 0;" for name in points.values()]
    for place, own in enumerate(card.by_segment, start=1):
        block = [f"{name} = {card.bases[place - 1]};" for name in base]
        block += [line for c in own for line in tables[c.name]]
        if title := own[0].segment:
            block = ["", *_only_if(f"{segment} = {place}", [f"card_segment = {quoted(title)};", *block])]
        body += block
    results = [*_results(card, [*base, *points.values()]), "", *_reasons(card, reasons, points, rows, segment)]
    if gaps := dict.fromkeys(points[c.plain_name] for c in card.characteristics if c.gaps):
        results = [
            comment("An applicant whom the table does not cover has missing points there, and gets no score."),
            f"call missing({', '.join((*_OUTPUTS, *_CODES * reasons.coded))});",
            *_only_if("\n    and ".join(f"not missing({name})" for name in gaps), results),
        ]
    lines = [
        comment(f"Scorecard: {card.name}"),
        comment(f"Hash: {card.hash}"),
        comment(f"Exported by credit-scorecard {__version__}. Run it in a session with ENCODING=UTF-8."),
        *(comment(f"The column {old} must be named {new}") for old, new in inputs.items() if old != new),
        "options validvarname=any noquotelenmax;",
        "",
        "data scored;",
        *indented([*body, "", *results]),
        *indented(_as_printed(card, [*base, *points.values()])),
        "run;",
    ]
    return "\n".join(lines) + "\n"


def _only_if(condition: str, lines: Iterable[str]) -> list[str]:
    return [f"if {condition} then do;", *indented(lines), "end;"]


def _longest(texts: Iterable[str]) -> int:
    return max([1, *(len(text.encode()) for text in texts)])


def _declarations(card: Scorecard, order: ReasonOrder, steps: Mapping[str, int]) -> Iterator[str]:
    constants = (str(value) for name in card.readings for value in constants_around(card, name))
    levels = (level for side in card.sides for level in side.bins.row_of_level)
    # Room to spare, so that a long text is not cut down to a level that the card lists.
    room = min(1000 + _longest([*constants, *levels]), 32767)
    reasons = " ".join(_OUTPUTS[3:])
    yield f"length card_score card_pd 8 card_grade ${_longest(grade.name for grade in card.grades)};"
    yield f"length {reasons} ${_longest(order.texts)};"
    yield f"length _text ${room};"
    if card.segments:
        yield f"length card_segment ${_longest(segment.name for segment in card.segments)};"
    for array, size in steps.items():
        if size:
            yield f"array {array}[{size}] {f'${room} ' * (array == '_levels')}_temporary_;"
    yield f"array _reasons[{MOST_REASONS}] $ {reasons};"
    if order.coded:
        yield f"length {' '.join(_CODES)} ${_longest(order.codes)};"
        yield f"array _codes[{MOST_REASONS}] $ {' '.join(_CODES)};"
    yield f"array _rows[{len(card.characteristics)}] _temporary_;"
    yield from (f"array {name}[{len(order.reasons)}] _temporary_;" for name in ("_ranks", "_wordings"))
    yield f"drop {' '.join(_WORKING)};"
    yield "call missing(card_pd, card_grade, _text);"


def _table(c: Characteristic, steps: SasSteps, points: str, worded: str, reasons: ReasonOrder) -> Iterator[str]:
    earned = [
        f"do; {points} = {row.points if row.covered else '.'}; {worded} = {wording}; end;"
        for row, wording in zip(c.rows, reasons.wordings[c.name], strict=True)
    ]
    tests, last = steps.branches(c)
    yield from ("", comment(c.name), "select;")
    for test, row in tests:
        yield f"  when {test if test.startswith('(') else f'({test})'} {earned[row]}"
    yield from (f"  otherwise {earned[last]}", "end;")


def _results(card: Scorecard, points: Iterable[str]) -> Iterator[str]:
    yield "card_score = " + "\n    + ".join(points) + ";"
    yield f"card_score = min(max(card_score, {card.score_min}), {card.score_max});"
    if scale := card.pd_scale:
        log_odds = f"(card_score - ({number_text(scale.offset)})) / {number_text(scale.factor)}"
        yield f"card_pd = 1 / (1 + exp(min({log_odds}, 700)));"
    for position, grade in enumerate(card.grades):
        condition = f"if card_score >= {grade.score_from} then " if position else ""
        yield f"{condition}card_grade = {quoted(grade.name)};"


def _as_printed(card: Scorecard, points: Iterable[str]) -> Iterator[str]:
    if not card.units.plain:
        yield from ("", comment(card.units.held_note))
        yield from (f"{name} = {name} / ({card.units.per_point}) + 0;" for name in ("card_score", *points))


def _reasons(
    card: Scorecard, order: ReasonOrder, points: Mapping[str, str], rows: Mapping[str, str], segment: str
) -> Iterator[str]:
    def given(text: str, code: str) -> str:
        return f"do; _reasons[_place] = {text};" + f" _codes[_place] = {code};" * order.coded + " end;"

    yield comment("The lowest rank is the largest shortfall from par. A rank of 0 or more is no reason.")
    for position, reason in enumerate(order.reasons, start=1):
        members = reason.characteristics
        total, own = "\n    + ".join(points[c.plain_name] for c in members), ", ".join(rows[c.name] for c in members)
        rank = f"_ranks[{position}] = {reason.start} + {order.step} * ({total});"
        worded = f"_wordings[{position}] = {f'min({own})' if len(members) > 1 else own};"
        if reason.segment is None:
            yield from (rank, worded)
        else:
            yield f"if {segment} = {card.segment_number(members[0]) + 1} then do; {rank} {worded} end;"
            yield f"else _ranks[{position}] = 0;"
    yield f"do _place = 1 to {MOST_REASONS};"
    yield "  _best = 1; _rank = 0; _wording = -1;"
    yield f"  do _n = 1 to {len(order.reasons)};"
    yield "    if _ranks[_n] < _rank then do; _best = _n; _rank = _ranks[_n]; _wording = _wordings[_n]; end;"
    yield "  end;"
    yield "  _ranks[_best] = 0;"
    yield "  select (_wording);"
    for wording, (text, code) in enumerate([("", ""), *zip(order.texts, order.codes, strict=True)], start=-1):
        yield f"    when ({wording}) {given(quoted(text or ' '), quoted(code or ' '))}"
    yield "    otherwise abort;"
    yield "  end;"
    yield "end;"
