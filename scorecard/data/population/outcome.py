"""Which rows are bad, which good, and which neither."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from math import isnan

import numpy as np

from scorecard.arrays import Flags
from scorecard.data.description import PRINTABLE_ROWS, Meaning, OutcomeValue
from scorecard.data.typed.reading import read_levels
from scorecard.errors import ConfigError, DataError
from scorecard.io.cells import Rows, first_row
from scorecard.io.table import Table
from scorecard.values.columns import TextColumn
from scorecard.values.labels import YES_OR_NO, matching_keys, outcome_key
from scorecard.values.numbers import BLANK_TOKENS, parse_number
from scorecard.values.wording import quoted

_MOST_LISTED = 12


@dataclass(frozen=True)
class OutcomeRule:
    """The decision, as sets of `outcome_key`. Any other value is left out."""

    bad: frozenset[str]
    good: frozenset[str]
    blank: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Outcome:
    bad: Flags
    good: Flags
    blank: Flags


def read_labels(table: Table, header: str, rows: Rows = None) -> TextColumn:
    cells = table.cells_as_written(header).as_text()
    return read_levels(cells, cells.text_counts(rows), table.options.missing)


def decide_outcome(
    table: Table, header: str, labels: TextColumn, bad: Sequence[str], good: Sequence[str], rows: Rows = None
) -> OutcomeRule:
    counts = level_counts(labels, rows)
    present = set(map(outcome_key, counts))
    named = set(map(outcome_key, [*bad, *good]))
    blank = (present & BLANK_TOKENS) - named
    if not all(key in YES_OR_NO or not isnan(parse_number(key).point) for key in present - blank):
        blank = set()
    present -= blank
    bad_keys, good_keys = matching_keys(bad, present), matching_keys(good, present)
    others = present - bad_keys - good_keys

    def refuse(problem: str, way_out: str) -> DataError:
        return DataError(f"{problem} Column '{header}' of {table.source} holds {_census(counts)}. {way_out}")

    if both := bad_keys & good_keys:
        raise ConfigError(f"'{min(both)}' is under both data.bad and data.good. Remove it from one.")
    for setting, values, keys in (("bad", bad, bad_keys), ("good", good, good_keys)):
        for value in values:
            # One label of several may be absent from this file, unless it looks like a slip of the pen.
            absent = not matching_keys([value], present)
            if absent and (not keys or get_close_matches(outcome_key(value), others, 1, 0.85)):
                raise refuse(
                    f"No row has the outcome {quoted(value)} that data.{setting} names.",
                    f"A scorecard needs both goods and bads: set data.{setting} to values that occur.",
                )
    if not good and len(others) > 1:
        raise refuse(
            "More than one outcome is not bad, so it is unclear which are good.",
            f"List the good ones under data.good; the rest are then left out.{_lone_row(table, labels, counts, rows)}",
        )
    if not good and not others:
        raise refuse("Every outcome is bad.", "A scorecard needs both goods and bads: check data.bad.")
    return OutcomeRule(frozenset(bad_keys), frozenset(good_keys or others), frozenset(blank))


def apply_outcome(labels: TextColumn, rule: OutcomeRule) -> Outcome:
    keys = [outcome_key(level) for level in labels.levels]

    def rows_in(chosen: frozenset[str], blanks: bool = False) -> Flags:
        return np.array([key in chosen for key in keys] + [blanks])[labels.codes]

    return Outcome(rows_in(rule.bad), rows_in(rule.good), rows_in(rule.blank, blanks=True))


def outcome_values(labels: TextColumn, rule: OutcomeRule, rows: Rows = None) -> tuple[OutcomeValue, ...]:
    """Each value that is not blank, the commonest first."""
    found: Counter[tuple[str, Meaning]] = Counter()
    for level, count in level_counts(labels, rows).items():
        if (key := outcome_key(level)) not in rule.blank:
            meaning: Meaning = "bad" if key in rule.bad else "good" if key in rule.good else "left out"
            found["(rare values)" if meaning == "left out" and count < PRINTABLE_ROWS else level, meaning] += count
    return tuple(OutcomeValue(*value, count) for value, count in found.most_common())


def level_counts(labels: TextColumn, rows: Rows = None) -> Counter[str]:
    counts = np.bincount(np.add(labels.codes, 1, dtype=np.intp), rows, len(labels.levels) + 1)[1:]
    return +Counter(dict(zip(labels.levels, map(int, counts), strict=True)))


def _lone_row(table: Table, labels: TextColumn, counts: Counter[str], rows: Rows) -> str:
    """Points at a value that stands in one row alone."""
    level, count = counts.most_common()[-1]
    position = first_row(labels.codes == labels.levels.index(level), rows)
    if count > 1 or position is None:
        return ""
    return f" Only {table.place(position)} has {quoted(level)}: it may be a row of totals or units."


def _census(levels: Counter[str]) -> str:
    counts = levels.most_common(_MOST_LISTED)
    shown = ", ".join(f"{quoted(level)} ({count:,} row{'s' * (count != 1)})" for level, count in counts)
    more = len(levels) - len(counts)
    return (shown or "only blanks") + (f" and {more:,} other values" if more else "")
