"""From terms as they were written to the few operators that scorers render, checking types on the way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from scorecard.values.cell import number_as_level
from scorecard.values.codes import Code, number_codes, text_codes
from scorecard.values.expressions import Call, Constant, Expression, Name, Operator, Type, call
from scorecard.values.levels import level_key
from scorecard.values.parsing import DURATIONS, MAX_DEPTH, Misplaced, Term, date_constant
from scorecard.values.tolerance import DIGITS, above, lowest_as

MAX_NODES = 1_000
_IN_WORDS = {"number": "a number", "category": "text", "date": "a date", "truth": "a condition"}
_ARITHMETIC: dict[str, Operator] = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
_LOGIC: dict[str, Operator] = {"NOT": "not", "AND": "and", "OR": "or"}
_FALSE, _UNKNOWN = Constant(0.0, "truth"), Constant(None, "truth")


@dataclass(frozen=True)
class Operand:
    expression: Expression
    type: Type
    inexact: bool = False
    """Whether it may be off by rounding."""
    input: Name | None = None
    codes: tuple[Code, ...] = ()
    """Where it is an input: that, and the special codes that `expression` turns to NULL."""

    @classmethod
    def of_input(cls, name: str, type: Type, codes: Sequence[Code] = ()) -> "Operand":
        read, codes = Name(name), tuple(codes)
        if type == "number":
            return cls(call("amount", read, *number_codes(codes)), type, False, read, codes)
        if type == "category" and (codes := text_codes(codes)):
            return cls(call("case", call("in", read, *codes), Constant(None, type), read), type, False, read, codes)
        return cls(read, type)

    @property
    def is_null(self) -> bool:
        return isinstance(self.expression, Constant) and self.expression.value is None


Resolver = Callable[[Term], Operand]
"""Gives what a name stands for, or raises `Misplaced`."""


def lower(term: Term, resolve: Resolver) -> Operand:
    """Raises `Misplaced`."""
    if term.what == "name":
        return resolve(term)
    if term.constant:
        return Operand(term.constant, term.constant.of)
    found = _applied(term, [lower(part, resolve) for part in term.parts])
    size, depth = _extent(found.expression)
    if size > MAX_NODES or depth > MAX_DEPTH + 5:
        limits = f"{MAX_NODES:,} names, constants and operations, or {MAX_DEPTH} one within another"
        raise Misplaced(term.at, f"with its derived names written out, it is over the limit of {limits}.")
    return found


def as_characteristic(value: Operand, codes: Sequence[float] = ()) -> Operand:
    """A condition becomes the level true or false. A result that by hand is one of `codes` becomes exactly that."""
    own = value.expression
    if value.type == "truth":
        return Operand(call("case", own, "true", call("not", own), "false", Constant(None, "category")), "category")
    if value.inexact and codes:
        near = [part for code in map(Constant, codes) for part in (_equal(value, Operand(code, "number")), code)]
        return replace(value, expression=call("case", *near, own))
    return value


def _applied(term: Term, given: list[Operand]) -> Operand:
    what, pairs = term.what, list(zip(term.parts, given, strict=True))

    def all_of(wanted: Type) -> list[Expression]:
        return [_as(wanted, part, value, what).expression for part, value in pairs]

    if what in _ARITHMETIC:
        return Operand(call(_ARITHMETIC[what], *all_of("number")), "number", inexact=True)
    if what in _LOGIC:
        return Operand(call(_LOGIC[what], *all_of("truth")), "truth")
    if what in DURATIONS:
        span = call("days" if what == "days_between" else "months", *all_of("date"))
        return Operand(call("trunc", call("divide", span, 12)) if what == "years_between" else span, "number")
    match what:
        case "abs":
            return Operand(call("abs", *all_of("number")), "number", given[0].inexact)
        case "IS NULL":
            return Operand(call("blank", given[0].expression), "truth")
        case "left":
            length = term.parts[1].constant
            if not length or length.of != "number" or length.value not in range(1, 1001):
                raise Misplaced(term.parts[1].at, "left needs a whole number of characters, from 1 to 1,000.")
            return Operand(call("left", _as("category", *pairs[0], what).expression, length), "category")
        case "CASE":
            tests = [_as("truth", *pair, "WHEN").expression for pair in pairs[:-1:2]]
            *values, last = alike = _alike([*pairs[1::2], pairs[-1]], what)
            branches = [part for test, value in zip(tests, values, strict=True) for part in (test, value.expression)]
            return Operand(call("case", *branches, last.expression), last.type, any(v.inexact for v in alike))
        case "coalesce" | "least" | "greatest":
            values = _alike(pairs, what, ordered=what != "coalesce")
            chosen = call(what, *(value.expression for value in values))
            return Operand(chosen, values[0].type, any(value.inexact for value in values))
        case "IN":
            return Operand(_among(pairs, what), "truth")
        case "=" | "<>":
            same = _among(pairs[::-1] if term.parts[0].constant else pairs, what)
            return Operand(same if what == "=" else call("not", same), "truth")
    first, second = _alike(pairs, what, ordered=True)
    less = _less(first, second) if what in ("<", ">=") else _less(second, first)
    return Operand(less if what in ("<", ">") else call("not", less), "truth")


def _as(wanted: Type, term: Term, value: Operand, needer: str) -> Operand:
    """NULL is of any type. A constant text may be a date, and a constant number or truth may be a level."""
    if value.type == wanted:
        return value
    if value.is_null:
        return Operand(Constant(None, wanted), wanted)
    if term.constant and (value.type, wanted) == ("category", "date"):
        return Operand(date_constant(str(term.constant.value), term.at), wanted)
    if term.constant and wanted == "category" and value.type != "date" and needer in ("=", "<>", "IN"):
        number = float(term.constant.value or 0)
        level = str(bool(number)).lower() if value.type == "truth" else number_as_level(number)
        return Operand(Constant(level, wanted), wanted)
    hint = ""
    if (value.type, wanted) == ("date", "number"):
        hint = " Use days_between, months_between or years_between."
    elif (value.type, wanted) == ("truth", "number"):
        hint = " Write CASE WHEN ... THEN 1 ELSE 0 END."
    elif term.name and wanted == "truth":
        hint = " Compare it with a value."
    elif term.name and {value.type, wanted} == {"number", "category"}:
        hint = f" To read a column otherwise, set type: {wanted} for it under characteristics."
    subject = f"'{term.name}'" if term.name else "this"
    raise Misplaced(
        term.at, f"{needer} needs {_IN_WORDS[wanted]} here, but {subject} is {_IN_WORDS[value.type]}.{hint}"
    )


def _alike(pairs: Sequence[tuple[Term, Operand]], needer: str, ordered: bool = False) -> list[Operand]:
    """As the first that is no constant, or else as the first that is not NULL."""
    _, model = min(pairs, key=lambda pair: (pair[1].is_null, pair[0].constant is not None, pair[1].type != "date"))
    wanted = "number" if ordered and model.type != "date" else model.type
    return [_as(wanted, term, value, needer) for term, value in pairs]


def _among(pairs: Sequence[tuple[Term, Operand]], needer: str) -> Expression:
    """A special code is matched where it is named, and is otherwise NULL."""
    (term, subject), *others = pairs
    if any(value.is_null for _, value in others):
        raise Misplaced(term.at, "this can never equal NULL. Write IS NULL or IS NOT NULL.")
    tests: list[Expression] = []
    if subject.input:
        named = {_key(other.constant.value) for other, _ in others if other.constant}
        met = [code for code in subject.codes if _key(code) in named]
        if subject.type == "number" and (words := text_codes(met)):
            others = [
                pair for pair in others if not (pair[0].constant and _key(pair[0].constant.value) in map(_key, words))
            ]
            no_other = call("case", call("blank", subject.expression), _UNKNOWN, _FALSE)
            tests += [call("code", subject.input, *words), no_other]
        unnamed = [code for code in subject.codes if code not in met]
        subject = Operand.of_input(subject.input.name, subject.type, unnamed)
    subject, *values = _alike([(term, subject), *others], needer)
    if subject.type in ("number", "category") and not subject.inexact:
        if listed := [value.expression for value in values if isinstance(value.expression, Constant)]:
            tests.append(call("in", subject.expression, *_with_twins(listed)))
        values = [value for value in values if not isinstance(value.expression, Constant)]
    tests += [_equal(subject, value) for value in values]
    return tests[0] if len(tests) == 1 else call("or", *tests)


def _key(value: Code | None) -> Code | None:
    return level_key(value) if isinstance(value, str) else value


def _with_twins(listed: Sequence[Constant]) -> list[Constant]:
    """Many databases and files store true and false as digits."""
    twins = (digit for one in listed if (digit := {"true": "1", "false": "0"}.get(str(_key(one.value)))))
    return [*listed, *(Constant(digit, "category") for digit in twins)]


def _equal(first: Operand, second: Operand) -> Expression:
    a, b = first.expression, second.expression
    if first.type == "truth":
        return call("or", call("and", a, b), call("not", call("or", a, b)))
    if first.inexact or second.inexact:
        return call("not", call("or", _less(first, second), _less(second, first)))
    return call("equal", a, b)


def _less(first: Operand, second: Operand) -> Expression:
    a, b = first.expression, second.expression
    if not (first.inexact or second.inexact):
        return call("less", a, b)
    if isinstance(b, Constant) and isinstance(b.value, float):
        return call("less", a, lowest_as(b.value))
    if isinstance(a, Constant) and isinstance(a.value, float):
        return call("less", above(a.value), b)
    size = call("abs", min(a, b, key=_extent))
    return call(
        "less", call("greatest", above(0.0), call("multiply", size, 0.5 * 10.0**-DIGITS)), call("subtract", b, a)
    )


def _extent(expression: Expression) -> tuple[int, int]:
    """Its nodes and its depth."""
    if not isinstance(expression, Call):
        return 1, 0
    sizes, depths = zip(*map(_extent, expression.arguments), strict=True)
    return 1 + sum(sizes), 1 + max(depths)
