"""The card as one SAS DATA step."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite

from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.rules import Rule
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.export.grammar import LEVEL, NUMBER, Rewrite, blank_keys, blank_numbers, number_rules
from scorecard.export.options import ExportOptions
from scorecard.export.sas_text import Names, comment, data_set, literal, quoted
from scorecard.values.columns import Reading
from scorecard.values.levels import level_key
from scorecard.values.wording import number_text
from scorecard.version import __version__

_WORKING = ("_key", "_text", "_value", "_rank", "_wording", "_place", "_best", "_n")
_OUTPUTS = ("card_score", "card_pd", "card_grade", *(f"card_reason_{n + 1}" for n in range(MOST_REASONS)))
_CODES = tuple(f"card_reason_code_{n + 1}" for n in range(MOST_REASONS))


def export(card: Scorecard, options: ExportOptions) -> str:
    table, names, reasons = data_set(options.table), Names(), ReasonOrder.of(card)
    for name in (*_OUTPUTS, *_CODES, *_WORKING, "_ranks", "_rows", "_wordings", "_reasons", "_codes"):
        names.take(name)
    inputs = names.take_all(card.readings)
    points = {c.name: literal(names.take(f"points_{c.name}")) for c in card.characteristics}
    body = [
        comment("Stops here if a column is absent, which SAS would otherwise take for blank."),
        f"if 0 then set {table}(keep=",
        *_indented(literal(inputs[name]) for name in card.readings),
        ");",
        f"set {table};",
        *_declarations(card, reasons),
    ]
    for position, c in enumerate(card.characteristics, start=1):
        source = card.input_of(c)
        body += ["", comment(c.name), *_read(source.name, source.reading, literal(inputs[source.name]))]
        body += _select(c, _blank(source.reading), points[c.name], reasons)
        body += [f"_rows[{position}] = _wording;"]
    lines = [
        comment(f"Scorecard: {card.name}"),
        comment(f"Hash: {card.hash}"),
        comment(f"Exported by credit-scorecard {__version__}. Run it in a session with ENCODING=UTF-8."),
        *(comment(f"The column {old} must be named {new}") for old, new in inputs.items() if old != new),
        "options validvarname=any noquotelenmax;",
        "",
        "data scored;",
        *_indented([*body, "", *_results(card, points.values()), "", *_reasons(reasons, points)]),
        "run;",
    ]
    return "\n".join(lines) + "\n"


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (line and f"  {line}" for line in lines)


def _longest(texts: Iterable[str]) -> int:
    return max([1, *(len(text.encode()) for text in texts)])


def _declarations(card: Scorecard, order: ReasonOrder) -> Iterator[str]:
    # Room to spare, so that a long text is not cut down to a level that the card lists.
    room = 1000 + _longest(level for c in card.characteristics for level in c.bins.row_of_level)
    reasons = " ".join(_OUTPUTS[3:])
    yield f"length card_score card_pd 8 card_grade ${_longest(grade.name for grade in card.grades)};"
    yield f"length {reasons} ${_longest(order.texts)};"
    yield f"length _key _text ${min(room, 32767)};"
    yield f"array _reasons[{MOST_REASONS}] $ {reasons};"
    if order.coded:
        yield f"length {' '.join(_CODES)} ${_longest(order.codes)};"
        yield f"array _codes[{MOST_REASONS}] $ {' '.join(_CODES)};"
    yield f"array _rows[{len(card.characteristics)}] _temporary_;"
    yield from (f"array {name}[{len(order.reasons)}] _temporary_;" for name in ("_ranks", "_wordings"))
    yield f"drop {' '.join(_WORKING)};"
    yield "call missing(card_pd, card_grade, _key, _text, _value);"


def _rewrites(variable: str, rules: Sequence[Rewrite]) -> Iterator[str]:
    for rule in rules:
        condition = f"if prxmatch({quoted(f'/{rule.only_if}/')}, strip({variable})) then " if rule.only_if else ""
        change = quoted(f"s/{rule.pattern}/{rule.replacement}/")
        yield f"{condition}{variable} = prxchange({change}, -1, strip({variable}));"


def _refuse(condition: str, message: str) -> str:
    return f"if {condition} then do; _text = {quoted(message)}; put 'ERROR: ' _text _n_=; abort; end;"


def _read(name: str, reading: Reading, source: str) -> Iterator[str]:
    """Leave a level in _key, or a number in _value."""
    if not reading.holds_text:
        yield _refuse(f"vtype({source}) ne 'N'", f"{name} must be a numeric column.")
        yield f"_value = {source};"
        return
    yield comment("Spellings of one value are made alike. The patterns hold no-break and ideographic spaces.")
    yield f"if missing({source}) then _key = ' '; else _key = klowcase(cats({source}));"
    yield from _rewrites("_key", LEVEL[:2])
    if reading.type == "number":
        # The key of 1.000 is 1, so the number is read from the text as it stands here.
        yield "_text = _key;"
    yield from _rewrites("_key", LEVEL[2:])
    if reading.type == "number":
        yield f"if vtype({source}) = 'N' then _value = {source};"
        yield f"else if {_among([*blank_keys(reading), *map(level_key, reading.codes)])} then _value = .;"
        yield "else do;"
        yield from _indented(_rewrites("_text", number_rules(reading.decimal)))
        yield "  _value = input(_text, ?? best32.);"
        unread = f"not prxmatch({quoted(f'/{NUMBER}/')}, strip(_text)) or length(_text) > 32 or missing(_value)"
        yield "  " + _refuse(unread, f"{name} holds text that is not a number.")
        yield "end;"


def _among(keys: Iterable[str]) -> str:
    return "\n    or ".join(f"_key = {quoted(key)}" for key in keys)


def _blank(reading: Reading) -> str:
    codes = "".join(f" or _value = {number_text(code)}" for code in blank_numbers(reading) if isfinite(code))
    return f"missing(_value){codes}" if reading.type == "number" else _among(blank_keys(reading))


def _condition(rule: Rule, blank: str) -> str:
    match rule.test:
        case "blank":
            return blank
        case "equals":
            return f"_value = {number_text(rule.number)}"
        case "in":
            return _among(rule.keys)
        case "below":  # So is a missing value, to SAS, but the rule for blanks comes first.
            return f"_value < {number_text(rule.number)}"
        case "otherwise":
            return ""


def _select(characteristic: Characteristic, blank: str, points: str, reasons: ReasonOrder) -> Iterator[str]:
    yield "select;"
    for rule in characteristic.bins.rules:
        wording = reasons.wordings[characteristic.name][rule.row]
        when = f"when ({condition})" if (condition := _condition(rule, blank)) else "otherwise"
        yield f"  {when} do; {points} = {characteristic.points[rule.row]}; _wording = {wording}; end;"
    yield "end;"


def _results(card: Scorecard, points: Iterable[str]) -> Iterator[str]:
    yield "card_score = " + "\n    + ".join(points) + ";"
    yield f"card_score = min(max(card_score, {card.score_min}), {card.score_max});"
    if scale := card.pd_scale:
        log_odds = f"(card_score - ({number_text(scale.offset)})) / {number_text(scale.factor)}"
        yield f"card_pd = 1 / (1 + exp(min({log_odds}, 700)));"
    for position, grade in enumerate(card.grades):
        condition = f"if card_score >= {grade.score_from} then " if position else ""
        yield f"{condition}card_grade = {quoted(grade.name)};"


def _reasons(order: ReasonOrder, points: Mapping[str, str]) -> Iterator[str]:
    def given(text: str, code: str) -> str:
        return f"do; _reasons[_place] = {text};" + f" _codes[_place] = {code};" * order.coded + " end;"

    rows = {name: f"_rows[{position}]" for position, name in enumerate(points, start=1)}
    yield comment("The lowest rank is the largest shortfall from par. A rank of 0 or more is no reason.")
    for position, reason in enumerate(order.reasons, start=1):
        names = [c.name for c in reason.characteristics]
        total, own = "\n    + ".join(points[name] for name in names), ", ".join(rows[name] for name in names)
        yield f"_ranks[{position}] = {reason.start} + {order.step} * ({total});"
        yield f"_wordings[{position}] = {f'min({own})' if len(names) > 1 else own};"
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
