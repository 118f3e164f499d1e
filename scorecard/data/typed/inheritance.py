"""What a derived value takes over from the columns behind it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf, nan

import numpy as np

from scorecard.arrays import Floats
from scorecard.data.typed.ages import ELDERLY, PER_YEAR, Age, age_of
from scorecard.data.typed.nature import Nature
from scorecard.values.columns import Column, NumberColumn, TextColumn
from scorecard.values.expressions import Call, Constant, Expression, Name, nodes
from scorecard.values.levels import level_key
from scorecard.values.names import is_about
from scorecard.values.tolerance import as_by_hand

_ASSISTANCE = "public assistance"
_AGE = "\0age"


@dataclass(frozen=True)
class Ancestor:
    """A column behind an expression, whether read or derived."""

    nature: Nature
    column: Column


def inherited(name: str, own: Nature, expression: Expression, sources: Mapping[str, Ancestor]) -> Nature:
    """`own` is what its own name and values say. An input's age counts for more, since that places ELDERLY exactly."""
    natures = [source.nature for source in sources.values()]
    return Nature(
        prohibited=_prohibited(name, own, expression, sources),
        proxy=next(filter(None, (one.proxy for one in (own, *natures))), ""),
        hindsight=any(one.hindsight for one in (own, *natures)),
        lenders_own=any(one.lenders_own for one in (own, *natures)),
        age=_age(expression, sources) or own.age,
        birth_date=own.birth_date,
    )


def _prohibited(name: str, own: Nature, expression: Expression, sources: Mapping[str, Ancestor]) -> str:
    assistance = {used for used in expression.inputs if sources[used].nature.prohibited.endswith(_ASSISTANCE)}
    # Regulation B, §1002.6(b)(5): income may not be left out because it comes from public assistance.
    called_income = any(is_about(used, "income") for used in (name, *sources.keys() - set(expression.inputs)))
    amounts = all(isinstance(c := sources[used].column, NumberColumn) and (c.values > 1).any() for used in assistance)
    totalled = bool(assistance) and amounts and _only_in_totals(expression, assistance, called_income)
    for used in (*expression.inputs, *sources):
        if (basis := sources[used].nature.prohibited) and not (totalled and basis.endswith(_ASSISTANCE)):
            return f"It is made from {used}, whose {basis[4:]}" if basis.startswith("Its ") else basis
    return "" if totalled and own.prohibited.endswith(_ASSISTANCE) else own.prohibited


def _only_in_totals(expression: Expression, assistance: set[str], called_income: bool) -> bool:
    """Whether assistance is only ever added, in full, to other income, which is not then taken out again."""
    if not assistance & set(expression.inputs):
        return True
    if not isinstance(expression, Call):
        return False
    terms = [_income(term) for term in _terms(expression)]
    others = [term for term in terms if term and term not in assistance]
    if all(terms) and others and (called_income or any(is_about(other, "income") for other in others)):
        return True
    if expression.operator in ("subtract", "divide", "less", "equal"):
        first, second = (set(argument.inputs) for argument in expression.arguments)
        with_it, without = (first, second) if first & assistance else (second, first)
        if not without & assistance and with_it - assistance <= without:
            return False
    return all(_only_in_totals(argument, assistance, called_income) for argument in expression.arguments)


def _terms(expression: Expression) -> list[Expression]:
    if isinstance(expression, Call) and expression.operator == "add":
        return [term for argument in expression.arguments for term in _terms(argument)]
    return [expression]


def _income(term: Expression) -> str:
    """The input that a term counts in full: as it is, with 0 for a blank, or by the year. Empty for any other term."""
    if not isinstance(term, Call):
        return term.name if isinstance(term, Name) else ""
    numbers = [one.value for one in term.arguments if isinstance(one, Constant)]
    rest = [one for one in term.arguments if not isinstance(one, Constant)]
    in_full = (term.operator, *numbers) in (("coalesce", 0), *(("multiply", times) for times in (4, 12, 13, 26, 52)))
    return _income(rest[0]) if len(rest) == 1 and (in_full or term.operator == "amount") else ""


def _age(expression: Expression, sources: Mapping[str, Ancestor]) -> Age | None:
    columns = {used: sources[used].column for used in expression.inputs}
    found = next(_ages(expression, sources), None)
    if found is None:
        return None
    node, age = found
    held, column = node.evaluate(columns), expression.evaluate(columns)
    if isinstance(held, TextColumn):
        bands = [age.bands.get(level_key(level), (nan, nan)) for level in held.levels]
        starts, ends = np.array([*bands, (nan, nan)])[held.codes].T
        return _placed(column, starts, ends, age)
    sign = -1.0 if age.falling else 1.0
    older, of_age_alone = sign * held.values, _replaced(expression, node)
    if np.isfinite(age.elderly_from).all() and of_age_alone.inputs == (_AGE,):
        # Every age from 18 to 110, in the input's unit, and then the least and the most at which one turns ELDERLY.
        year = age.elderly_from[0] / ELDERLY
        older = np.append(np.arange(18 * year, 110 * year), age.elderly_from)
        column = of_age_alone.evaluate({_AGE: NumberColumn(sign * older)})
        if isinstance(column, NumberColumn) and (exact := _along(as_by_hand(column.values), age.whole)):
            return exact
    is_year_of_birth = age.elderly_from[0] == -inf and age.elderly_from[1] < inf
    if is_year_of_birth and (plain := age_of("age", column, None)):
        return plain
    return _placed(column, older, older + 1e-6, age)


def _ages(expression: Expression, sources: Mapping[str, Ancestor]) -> Iterator[tuple[Expression, Age]]:
    """The parts of the expression that are someone's age."""
    births = {name for name, source in sources.items() if source.nature.birth_date}
    for node in nodes(expression):
        if isinstance(node, Name) and (age := sources[node.name].nature.age):
            yield node, age
        elif isinstance(node, Name) and node.name in births:
            yield node, Age((-inf, inf), falling=True)
        elif isinstance(node, Call) and node.operator in PER_YEAR and births & set(node.inputs):
            least, most = PER_YEAR[node.operator]
            yield node, Age((ELDERLY * least, ELDERLY * most), falling=not births & set(node.arguments[0].inputs))


def _replaced(expression: Expression, age: Expression) -> Expression:
    if expression == age:
        return Name(_AGE)
    if isinstance(expression, Call):
        return replace(expression, arguments=tuple(_replaced(argument, age) for argument in expression.arguments))
    return expression


def _along(values: Floats, whole: bool) -> Age | None:
    """From its values at every age and then at ELDERLY, if they never turn back."""
    steps = np.diff(values[:-2][~np.isnan(values[:-2])])
    if np.isnan(values[-2:]).any() or ((steps < 0).any() and (steps > 0).any()):
        return None
    falling = bool((steps < 0).any())
    least, most = (-values[-2:] if falling else values[-2:]).tolist()
    return Age((least, most), falling, whole and not (np.nan_to_num(values) % 1).any())


def _anywhere(column: NumberColumn, older: Floats) -> Age:
    """ELDERLY may lie at any value, so only the direction is known."""
    known = np.isfinite(older) & np.isfinite(column.values)
    ranks = column.values[known].argsort(kind="stable")
    values, ages = column.values[known][ranks], older[known][ranks]
    falling = len(ages) > 1 and np.searchsorted(values, values) @ (ages - ages.mean()) < 0
    return Age((-inf, inf), bool(falling), whole=False)


def _placed(column: Column, starts: Floats, ends: Floats, age: Age) -> Age | None:
    """From the span of ages that each row stands for."""
    if isinstance(column, NumberColumn):
        return _anywhere(column, starts)
    known = (column.codes >= 0) & ~np.isnan(starts)
    first, last = np.full(len(column.levels), inf), np.full(len(column.levels), -inf)
    np.minimum.at(first, column.codes[known], starts[known])
    np.maximum.at(last, column.codes[known], ends[known])
    spans = zip(column.levels, first.tolist(), last.tolist(), strict=True)
    bands = {level_key(level): (start, end) for level, start, end in spans if start < inf}
    return Age(age.elderly_from, bands=bands) if bands else None
