"""The test pack: made-up applicants who hit every row of the table and both sides of every cut."""

from functools import cache
from math import nan

import numpy as np
import pandas as pd

from scorecard.arrays import Floats
from scorecard.card.characteristic import Characteristic
from scorecard.card.inputs import Input
from scorecard.card.reasons import by_code
from scorecard.card.scorecard import Scorecard
from scorecard.errors import DriftError
from scorecard.export.grammar import unlike
from scorecard.export.pack.cells import cells_for
from scorecard.export.pack.search import ApplicantSearch
from scorecard.values.cell import read_cell
from scorecard.values.expressions import Name, Value
from scorecard.values.levels import level_key

EXPECTED = "expected_"
_MOST_DOUBLINGS = 4


def applicants(card: Scorecard) -> pd.DataFrame:
    plain = not card.segments and all(c.expression == Name(c.name) for c in card.characteristics)
    search = cache(lambda: ApplicantSearch(card))
    rows = _walk(card) if plain else search().telling()
    for _ in range(_MOST_DOUBLINGS):
        try:
            card.score(_frame(card, rows))
            break
        except DriftError:
            # So many odd applicants look like a broken feed, until ordinary ones outnumber them.
            rows += search().ordinary(len(rows))
    return _frame(card, rows)


def _frame(card: Scorecard, rows: list[dict[str, Value]]) -> pd.DataFrame:
    frame = pd.DataFrame([*rows, dict.fromkeys(card.readings)], columns=list(card.readings))
    text = pd.StringDtype(na_value=nan)  # Before pandas 3, "str" would spell a blank as None.
    frame = frame.astype({n: text if r.holds_text or r.type == "date" else float for n, r in card.readings.items()})
    frame.insert(0, id_column(card), np.arange(1, len(frame) + 1))
    return frame


def _walk(card: Scorecard) -> list[dict[str, Value]]:
    """One value at a time departs from an applicant in the middle of the range, so the cap hides no fault."""
    inputs = [(c, card.input_of(c)) for c in card.characteristics]
    values = {c.name: list(dict.fromkeys(cells_for(c.bins, source.reading))) for c, source in inputs}
    points = {c.name: _points(c, source, values[c.name]) for c, source in inputs}
    means = {name: np.nanmean(earned) for name, earned in points.items()}
    base, shortfall = {}, (card.score_min + card.score_max) / 2 - card.bases[0] - sum(means.values())
    for name, earned in points.items():
        nearest = int(np.nanargmin(np.abs(earned - means[name] - shortfall)))
        base[name], shortfall = values[name][nearest], shortfall - earned[nearest] + means[name]
    rows = [base | {name: value} for name, own in values.items() for value in own]
    worst, best = (
        {name: own[int(end(points[name]))] for name, own in values.items()} for end in (np.nanargmin, np.nanargmax)
    )
    for members in by_code(card.characteristics).values():
        if len(members) > 1 or any(row.wording for row in members[0].rows):
            # With the best of all else, so that no other reason crowds out its sum or its wordings.
            names = [c.name for c in members]
            middle = best | {name: base[name] for name in names}
            rows += [middle | {name: value} for name in names for value in values[name]]
            rows.append(best | {name: worst[name] for name in names})
    return [*rows, worst, best]


def _points(c: Characteristic, source: Input, cells: list[Value]) -> Floats:
    """NaN where the table gives none."""
    rows = (c.rows[c.bins.assign_one(read_cell(cell, source.reading, source.name))] for cell in cells)
    return np.array([row.points if row.covered else nan for row in rows], float)


def id_column(card: Scorecard) -> str:
    return card.source.id or unlike({level_key(name) for name in card.readings}, "row")


def with_expected(card: Scorecard) -> pd.DataFrame:
    """The applicants, and what they must get."""
    frame = applicants(card)
    expected = card.score(frame, points=True, accept_drift=True).iloc[:, 1:].add_prefix(EXPECTED)
    return frame.join(expected.rename(columns=lambda name: unlike(frame.columns, name)))
