"""What a column is, as far as its name and its values tell without the outcome."""

import re
from dataclasses import dataclass

import numpy as np

from scorecard.data.typed.ages import Age, age_of
from scorecard.values.columns import Column, TextColumn
from scorecard.values.names import any_of, is_about, says, vocabulary, words
from scorecard.values.wording import quoted_list

_COMMON_SHARE = 0.01
_MOST_ROWS = 2 / 3


@dataclass(frozen=True)
class Nature:
    prohibited: str = ""
    """A clause with the basis and what gave it away, such as "Its name says sex"."""
    proxy: str = ""
    """What it is that may stand in for race or national origin, such as "a postcode"."""
    hindsight: bool = False
    """Whether its name points to the time after the lending decision."""
    lenders_own: bool = False
    """Whether its name points to a result of that decision, such as a grade or a rate."""
    age: Age | None = None
    birth_date: bool = False


def nature_of(name: str, column: Column, is_age: bool | None = None, *, is_date: bool = False) -> Nature:
    return Nature(
        prohibited=_prohibited(name, column),
        proxy=next((kind for kind in vocabulary()["proxy"] if is_about(name, "proxy", kind)), ""),
        hindsight=is_about(name, "hindsight"),
        lenders_own=is_about(name, "lenders_own"),
        age=None if is_date else age_of(name, column, is_age),
        birth_date=is_date and (is_about(name, "birth") if is_age is None else is_age),
    )


def _prohibited(name: str, column: Column) -> str:
    bases = vocabulary()["prohibited"]
    if basis := next((basis for basis in bases if is_about(name, "prohibited", basis)), None):
        return f"Its name says {basis}"
    if not isinstance(column, TextColumn):
        return ""
    shares = _common_levels(column)
    for basis, known in bases.items():
        if found := _telling_levels(shares, known, of_people=not is_about(name, "not_a_person")):
            return f"Its values ({quoted_list(found, 3)}) say {basis}"
    return ""


def _common_levels(column: TextColumn) -> dict[str, float]:
    """The share of each among the rows that give an answer, from the commonest."""
    rows = np.bincount(column.codes[column.codes >= 0], minlength=len(column.levels))
    common = {column.levels[n]: int(rows[n]) for n in np.flatnonzero(rows >= max(_COMMON_SHARE * rows.sum(), 1))}
    answers = {level: count for level, count in common.items() if not is_about(level, "unknown")}
    total = rows.sum() - sum(common.values()) + sum(answers.values())
    return {level: answers[level] / total for level in sorted(answers, key=lambda level: (-answers[level], level))}


def _telling_levels(shares: dict[str, float], known: dict[str, list[str]], of_people: bool) -> list[str]:
    if alone := [level for level in shares if re.fullmatch(any_of(known.get("level", ["(?!)"])), words(level))]:
        return alone
    if not of_people:
        return []
    if " ".join(sorted(level.strip().lower() for level in shares)) in known.get("letters", ()):
        return list(shares)
    entries = known.get("levels", ["(?!)"])
    found = [level for level in shares if says(level, any_of(entries))]
    said = sum(any(says(level, any_of([entry])) for level in found) for entry in entries)
    enough = min(len(found), said) >= 2 and sum(map(shares.__getitem__, found)) >= _MOST_ROWS
    return found if enough else []
