"""The order of a column's levels, and the special codes that stand apart from it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from math import ceil

import numpy as np
from scipy.special import chdtrc, rel_entr

from scorecard.binning.limits import MIN_ROWS
from scorecard.card.bins import Bins
from scorecard.counts.table import Counts
from scorecard.counts.tallies import count
from scorecard.data.applicants import Outcomes
from scorecard.values.cell import number_as_level
from scorecard.values.codes import Code, text_codes
from scorecard.values.columns import Column, TextColumn
from scorecard.values.levels import level_key, level_text
from scorecard.values.order import MOST_ORDERED, grade_order, plain_order

# More common levels than this beside an order, and it was no order.
_MOST_APART = 4
_NAMED_AS_A_GRADE = re.compile("grade|rating|score|risk|riesgo|risco|risque|calific|bonit|评级|等级", re.IGNORECASE)
_BREAKS_THE_ORDER = 0.01


@dataclass(frozen=True)
class Told:
    """What the analyst or the data's own type says of a column's values."""

    special: tuple[Code, ...] = ()
    order: tuple[str, ...] = ()


def arranged(name: str, fine: Bins, column: Column, outcomes: Outcomes, told: Told) -> Bins:
    """The fine bins with a row for each text code, and with every level in its place if they have an order."""
    if not isinstance(column, TextColumn):
        return replace(fine, text_codes=text_codes(told.special))
    counts = count(column.codes.astype(np.intp) + 1, len(column.levels) + 1, outcomes)[1:]
    rows = counts.distinct
    seen = {level_key(column.levels[n]): int(n) for n in np.flatnonzero(rows)}
    codes = [column.levels[seen.pop(key)] for key in _keys(told.special) if key in seen]
    places = {column.levels[n]: n for n in seen.values()}
    if told.order:
        keys = {level_key(level): level_text(level) for level in told.order}
        order = tuple(
            column.levels[seen[key]] if key in seen else level
            for key, level in keys.items()
            if key and key not in _keys(told.special)
        )
    else:
        order = plain_order(list(places)) or _as_grades(name, places, counts)
    beside = sorted(places.keys() - order, key=lambda level: (-rows[places[level]], level))
    beside = [level for level in beside if rows[places[level]] >= MIN_ROWS]
    if not order or (len(beside) > _MOST_APART and not told.order):
        groups = tuple(group for group in fine.groups if level_key(group[0]) not in map(level_key, codes))
        return replace(fine, groups=groups, text_codes=_sorted(codes))
    size = ceil(len(order) / MOST_ORDERED)
    runs = tuple(order[start : start + size] for start in range(0, len(order), size))
    return Bins("category", groups=runs, text_codes=_sorted(codes + beside[:_MOST_APART]), ordered=True)


def arranged_by_hand(manual: Bins, fine: Bins, told: Told) -> Bins:
    """The analyst's groups win. They keep the order if they are runs of it, and take any code that they list."""
    if manual.type == "number":
        return replace(manual, text_codes=fine.text_codes)
    named = _keys(told.special).keys() - manual.row_of_level.keys()
    manual = replace(manual, text_codes=tuple(code for code in fine.text_codes if level_key(code) in named))
    rank = {level_key(level): n for n, level in enumerate(chain(*fine.groups))} if fine.ordered else {}
    ranks = {group: [rank[key] for key in map(level_key, group) if key in rank] for group in manual.groups}
    if not ranks or not all(ranks.values()):
        return manual
    runs = sorted(ranks, key=lambda group: min(ranks[group]))
    if any(max(ranks[before]) > min(ranks[after]) for before, after in pairwise(runs)):
        return manual
    groups = (sorted(run, key=lambda level: rank.get(level_key(level), len(rank))) for run in runs)
    return replace(manual, groups=tuple(map(tuple, groups)), ordered=True)


def _keys(codes: tuple[Code, ...]) -> dict[str, None]:
    return dict.fromkeys(level_key(code) if isinstance(code, str) else number_as_level(code) for code in codes)


def _sorted(codes: list[str]) -> tuple[str, ...]:
    return tuple(sorted(codes, key=level_key))


def _as_grades(name: str, places: Mapping[str, int], counts: Counts) -> tuple[str, ...]:
    """Bare letters need a name that says so. A1 to G5 under any other name need bad rates that do not deny it."""
    order = grade_order(list(places))
    if not order or _NAMED_AS_A_GRADE.search(name):
        return order
    if all(len(level) == 1 for level in order):
        return ()
    goods, bads = counts[np.array([places[level] for level in order])].effective()
    rising, falling = (_fit_of_a_trend(goods[::step], bads[::step]) for step in (1, -1))
    return order if max(rising, falling) >= _BREAKS_THE_ORDER else ()


def _fit_of_a_trend(goods: np.ndarray, bads: np.ndarray) -> float:
    """The p of the deviance that the best rising bad rates leave."""
    from scipy.optimize import isotonic_regression

    rows = np.maximum(goods + bads, 1e-12)
    rate = isotonic_regression(bads / rows, weights=rows).x
    deviance = 2 * (rel_entr(bads, rows * rate) + rel_entr(goods, rows * (1 - rate))).sum()
    return float(chdtrc(max(len(rate) - len(np.unique(rate)), 1), max(deviance, 0.0)))
