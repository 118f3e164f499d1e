"""Applicants for a card whose bins cannot be reached by setting one column: it has formulas, crosses or segments.

No formula is solved. Applicants are drawn from a pool of values for each input, and a cut is met by halving the way
between two who lie on either side of it and differ in one input. A row that nobody can reach is left out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import islice, pairwise
from math import ceil, floor, isfinite, log10

import numpy as np

from scorecard.card.characteristic import Characteristic
from scorecard.card.grid import Grid, Side
from scorecard.card.scorecard import Scorecard
from scorecard.export.grammar import blank_numbers
from scorecard.export.pack.cells import cells_for, written
from scorecard.export.pack.pools import pool_of
from scorecard.values.cell import read_cell
from scorecard.values.expressions import Call, Expression, Name, Value, call, nodes

Applicant = dict[str, Value]
Allowed = Callable[[Applicant], bool]
_DRAWS, _PER_SEGMENT, _TRIES, _DIGITS = 2000, 400, 40, 9


class ApplicantSearch:
    def __init__(self, card: Scorecard) -> None:
        self.card, self.readings, self.random = card, card.readings, np.random.default_rng(0)
        self.pools = {source.name: pool_of(card, source) for source in card.inputs}
        self.rules = [segment.rule for segment in card.segments if segment.rule]
        self._holds = [rule.for_one() for rule in self.rules]
        drawn = self._drawn(_DRAWS)
        self.borders = [one for number in range(len(self.rules)) for one in self._border(number, drawn)]
        self.members = [self._members(number, drawn + self.borders) for number in range(len(card.by_segment))]

    def telling(self) -> list[Applicant]:
        """As cells: those at the borders of the segments, and those who try each segment's table."""
        rows = [self._cells(one) for one in self.borders]
        for number, members in enumerate(self.members):
            rows += self._through_table(number) if members else []
        return list({repr(row): row for row in rows}.values())

    def ordinary(self, count: int) -> list[Applicant]:
        """As cells, in about the shares of development."""
        sizes = np.array([segment.count for segment in self.card.segments] or [1]) + 1e-9
        wanted = zip(self.members, np.ceil(count * sizes / sizes.sum()), strict=True)
        return [self._cells(one) for own, size in wanted for one in self._some(own, int(size))]

    def _segment(self, applicant: Applicant) -> int:
        return next((number for number, holds in enumerate(self._holds) if holds(applicant) == 1), len(self._holds))

    def _cells(self, applicant: Applicant) -> Applicant:
        return {name: written(value, self.readings[name]) for name, value in applicant.items()}

    def _drawn(self, count: int) -> list[Applicant]:
        places = [self.random.choice(len(v), count, p=p) for v, p in self.pools.values()]
        columns = [[pool.values[n] for n in own] for pool, own in zip(self.pools.values(), places, strict=True)]
        return [dict(zip(self.pools, values, strict=True)) for values in zip(*columns, strict=True)]

    def _some(self, applicants: Sequence[Applicant], count: int = _TRIES) -> Iterator[Applicant]:
        return (applicants[n] for n in self.random.integers(len(applicants), size=count)) if applicants else iter(())

    def _varied(self, applicants: Iterable[Applicant], names: Iterable[str]) -> Iterator[Applicant]:
        return (one | {name: value} for one in applicants for name in names for value in self.pools[name].values)

    def _border(self, number: int, drawn: list[Applicant]) -> Iterator[Applicant]:
        """Both sides of each comparison in a segment's rule, where possible so that it decides the segment."""
        rule = self.rules[number]
        for less in _comparisons(rule):
            pairs = self._crossings(less, drawn[: 10 * _TRIES], lambda one: self._segment(one) >= number)
            first = next(pairs, ())
            deciding = (pair for pair in pairs if self._segment(pair[0]) != self._segment(pair[1]))
            yield from next(deciding, first)
        near = list(self._varied(drawn[:_TRIES], rule.inputs))
        tests = [node.for_one() for node in nodes(rule) if isinstance(node, Call) and node.operator in _MATCHES]
        for test in tests:
            yield from {(repr(test(one)), self._segment(one)): one for one in near[::-1]}.values()

    def _members(self, number: int, drawn: list[Applicant]) -> list[Applicant]:
        """Applicants of one segment, repeated so that each characteristic has about the shares of development."""
        found = [one for one in drawn if self._segment(one) == number][:_PER_SEGMENT]
        if not found:
            near = self._varied(self.borders + drawn[:_TRIES], sorted(self.card.rule_inputs))
            found = list(islice((one for one in near if self._segment(one) == number), _TRIES))
        if not found:
            return []
        for other in drawn[: _PER_SEGMENT - len(found)]:
            one = next(self._some(found, 1))
            for name, value in other.items():
                one = changed if self._segment(changed := one | {name: value}) == number else one
            found.append(one)
        counted = [c for c in self.card.by_segment[number] if c.has_counts]
        codes, weights = [np.array(list(map(c.row_for_one(), found))) for c in counted], np.ones(len(found))
        for c, rows in [*zip(counted, codes, strict=True)] * 3:
            weights *= (c.shares[rows] + 0.01) / np.bincount(rows, weights)[rows]
        return found + [found[n] for n in self.random.choice(len(found), 4 * len(found), p=weights / weights.sum())]

    def _through_table(self, number: int) -> Iterator[Applicant]:
        members, table = self.members[number], self.card.by_segment[number]

        def inside(one: Applicant) -> bool:
            return self._segment(one) == number

        best = self._extreme(table, members, inside, 1)
        yield from map(self._cells, (self._extreme(table, members, inside, -1), best))
        for c in table:
            found = [one for side in c.sides for one in self._at_cuts(side, members, inside)]
            reached = self._each_row(c, found + members[:_PER_SEGMENT], inside)
            if c.code or any(row.wording for row in c.rows):
                # With the best of all else, so that no other reason crowds out its wordings.
                found += filter(inside, (best | {name: one[name] for name in c.inputs} for one in reached))
            yield from map(self._cells, found + reached)
            for side in c.sides:
                yield from self._spelled(side, members, inside)

    def _spelled(self, side: Side, members: list[Applicant], inside: Allowed) -> Iterator[Applicant]:
        """As cells: all that try a column which is binned as it stands."""
        if isinstance(side.expression, Name):
            name = side.expression.name
            for cell in dict.fromkeys(cells_for(side.bins, self.readings[name])):
                value = {name: read_cell(cell, self.readings[name], name)}
                for one in islice((one for one in self._some(members, 10 * _TRIES) if inside(one | value)), 1):
                    yield self._cells(one) | {name: cell}

    def _at_cuts(self, side: Side, members: list[Applicant], inside: Allowed) -> Iterator[Applicant]:
        """Both sides of each cut of a formula, and of each comparison within it."""
        if not isinstance(side.expression, Name):
            for less in dict.fromkeys([*_cuts(side), *_comparisons(side.expression)]):
                yield from self._closest(less, self._some(members), inside)

    def _each_row(self, c: Characteristic, known: list[Applicant], inside: Allowed) -> list[Applicant]:
        """One for each row; in a cross, for each pair of rows of its sides, and at each cut between two cells."""
        finders = [(side.expression.for_one(), side.bins.assign_one) for side in c.sides]

        def place(one: Applicant) -> tuple[int, ...]:
            return tuple(assign(value(one)) for value, assign in finders)

        def beside(other: int, row: int, one: Applicant) -> bool:
            return inside(one) and place(one)[other] == row

        reached, found = {place(one): one for one in known[::-1]}, list[Applicant]()
        for _ in range(3):
            if len(reached) < np.prod([len(side.bins) for side in c.sides]):
                near = self._varied([*reached.values(), *self._some(known, 5)], c.inputs)
                reached = {place(one): one for one in filter(inside, near)} | reached
        if isinstance(c.bins, Grid):
            for own, other, table in ((0, 1, c.bins.table), (1, 0, c.bins.table.T)):
                for row in range(table.shape[1]):
                    starts = [one for one in (*reached.values(), *known) if place(one)[other] == row][:_TRIES]
                    for below, less in enumerate(_cuts(c.sides[own])):
                        if table[below, row] != table[below + 1, row]:
                            found += self._closest(less, starts, partial(beside, other, row))
        return [*reached.values(), *found]

    def _extreme(
        self, table: Sequence[Characteristic], members: list[Applicant], inside: Allowed, sign: int
    ) -> Applicant:
        """The highest total, or the lowest, that changing one input at a time leads to."""
        parts = [(c.inputs, (sign * c.points).tolist(), c.row_for_one()) for c in table]

        def total(name: str | None, one: Applicant) -> int:
            return sum(points[row(one)] for inputs, points, row in parts if name is None or name in inputs)

        found = max(members[:_TRIES], key=partial(total, None))
        for name in [*self.pools] * 2:
            found = max([found, *filter(inside, self._varied([found], [name]))], key=partial(total, name))
        return found

    def _closest(self, less: Call, starts: Iterable[Applicant], allowed: Allowed) -> tuple[Applicant, ...]:
        """Two on either side of a comparison; if it can be, with one exactly on it."""
        first: tuple[Applicant, ...] = ()
        for pair in islice(self._crossings(less, starts, allowed), 10):
            if any(map(_is_level(less), pair)):
                return pair
            first = first or pair
        return first

    def _crossings(self, less: Call, starts: Iterable[Applicant], allowed: Allowed) -> Iterator[tuple[Applicant, ...]]:
        holds, ladders = less.for_one(), {}
        for name in less.inputs:
            ladders[name] = sorted({v for v in self.pools[name].values if isinstance(v, float) and isfinite(v)})
        for start in starts:
            for name, ladder in ladders.items():
                truths = ((value, holds(start | {name: value})) for value in ladder)
                known = [(value, truth) for value, truth in truths if truth == truth]
                ends = [(low, high) for (low, one), (high, other) in pairwise(known) if one != other]
                # The last lies among positive amounts, and not at a division by zero.
                for low, high in ends[-1:]:
                    pair = self._narrowed(less, start, name, low, high)
                    blank = any(one[name] in blank_numbers(self.readings[name]) for one in pair)
                    if {holds(one) for one in pair} == {0, 1} and all(map(allowed, pair)) and not blank:
                        yield pair

    def _narrowed(self, less: Call, start: Applicant, name: str, low: float, high: float) -> tuple[Applicant, ...]:
        """One decimal place at a time, so that the values stay short."""
        holds, is_level, is_date = less.for_one(), _is_level(less), self.readings[name].type == "date"
        at_low, size = holds(start | {name: low}), floor(log10(max(abs(low), abs(high))))
        for power in [0] if is_date else range(size - 2, size - _DIGITS, -1):
            first, last = floor(Decimal(repr(low)).scaleb(-power)), ceil(Decimal(repr(high)).scaleb(-power))
            while last - first > 1:
                middle = (first + last) // 2
                as_low = holds(start | {name: float(f"{middle}e{power}")}) == at_low
                first, last = (middle, last) if as_low else (first, middle)
            low, high = float(f"{first}e{power}"), float(f"{last}e{power}")
            if is_level(start | {name: low}) or is_level(start | {name: high}):
                break
        return start | {name: low}, start | {name: high}


_MATCHES = ("in", "equal", "code", "blank")


def _cuts(side: Side) -> list[Call]:
    return [call("less", side.expression, rule.number) for rule in side.bins.rules if rule.test == "below"]


def _comparisons(expression: Expression) -> list[Call]:
    return [node for node in nodes(expression) if isinstance(node, Call) and node.operator == "less"]


def _is_level(less: Call) -> Allowed:
    """Whether the two sides of a comparison are equal by hand."""
    sides = [argument.for_one() for argument in less.arguments]

    def is_level(one: Applicant) -> bool:
        first, second = (float(side(one) or 0) for side in sides)
        return abs(first - second) <= max(6e-10, 6e-12 * abs(second))

    return is_level
