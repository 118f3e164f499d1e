"""Guess which column is the outcome, and which of its values are bad."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scorecard.data.population.loading import MIN_DEVELOPMENT_BADS
from scorecard.data.population.outcome import level_counts, read_labels
from scorecard.errors import DataError
from scorecard.io.table import Table
from scorecard.selection.names import says
from scorecard.values.labels import outcome_key
from scorecard.values.numbers import BLANK_TOKENS
from scorecard.values.wording import quoted_list

MOST_OUTCOMES = 12
_BAD = (
    r"bads?|default(s|ed|er)?|charged? ?off|writ(e|ten) ?off|delinquent|dlq\w*|npl|loss|unpaid|arrears|"
    r"non ?performing|schlecht|ausfall|malo|mauvais|\w*(违约|逾期|坏)\w*"
)
_GOOD = r"goods?|paid|repaid|settled|performing|ok|gut|bueno|bon|\w*(正常|好|结清)\w*"
_NOT = r"no|not|non|never|without|[未不无没]\w*"
_TARGET = "target|label|outcome|response|class|y|gb|creditability|performance|status|risk|result"
_YES, _NO = {"1", "true", "t", "yes", "y", "是"}, {"0", "false", "f", "no", "n", "否"}


@dataclass(frozen=True)
class OutcomeGuess:
    counts: Mapping[str, int]
    bad: tuple[str, ...]
    good: tuple[str, ...]
    why: str

    @property
    def neither(self) -> list[str]:
        return [value for value in self.counts if value not in self.bad + self.good]


def guess_outcome(table: Table, header: str) -> OutcomeGuess:
    counts = _values(table, header)
    if not 2 <= len(counts) <= 4 * MOST_OUTCOMES:
        raise DataError(
            f"Column '{header}' of {table.source} has {len(counts):,} different values "
            f"({quoted_list(list(counts), 5)}), "
            "but an outcome needs a few: goods and bads. Run init without --target to list the likely columns."
        )
    meanings = {value: _meaning(value, header) for value in counts}
    bad = tuple(value for value in counts if meanings[value] == "bad")
    good = tuple(value for value in counts if meanings[value] == "good")
    unknown = [value for value in counts if meanings[value] is None]
    why = "from the column's name" if bad and outcome_key(bad[0]) in _YES | _NO else "from the wording"
    if not bad and not good:
        # Values are in order of their counts, and goods are usually the commonest.
        good, bad, why = (unknown[0],), (unknown[1],), "the rarer outcome"
    elif not bad or not good:
        other = (unknown[0],) if unknown else ((bad or good)[0 if bad else -1],)
        bad, good = (tuple(value for value in side if value not in other) or other for side in (bad, good))
    return OutcomeGuess(counts, bad, good, why)


def likely_targets(table: Table) -> dict[str, Mapping[str, int]]:
    """The counts of each column that could be an outcome, the likeliest first."""
    ranked = []
    for position, header in enumerate(table.names):
        cells = table.cells(header)
        start = (part[:1000] for part in (cells.numbers, cells.codes) if part is not None)
        if any(len(np.unique(part)) > MOST_OUTCOMES + 1 for part in start):
            continue
        counts = _values(table, header)
        filled = sum(counts.values())
        # In a short table, each row may stand for many.
        enough = filled - max(counts.values(), default=0) >= min(MIN_DEVELOPMENT_BADS, filled / 100)
        if 2 <= len(counts) <= MOST_OUTCOMES and filled > len(table) / 4 and enough:
            meanings = {_meaning(value, "") for value in counts}
            signs = 3 * says(header, _BAD) + 2 * says(header, _TARGET) + 3 * (meanings >= {"good", "bad"})
            signs += 2 * (len(counts) == 2) + (position in (0, 1, len(table.names) - 1))
            ranked.append((signs, header, counts))
    return {header: counts for signs, header, counts in sorted(ranked, key=lambda one: -one[0])[:5] if signs >= 2}


def _values(table: Table, header: str) -> dict[str, int]:
    """Rows by value, the commonest first, with 1 and 01 as one value."""
    spelling: dict[str, str] = {}
    counts: dict[str, int] = {}
    for value, rows in level_counts(read_labels(table, header)).most_common():
        if outcome_key(value) not in BLANK_TOKENS:
            value = spelling.setdefault(outcome_key(value), value)
            counts[value] = counts.get(value, 0) + rows
    return counts


def _meaning(value: str, header: str) -> str | None:
    if (key := outcome_key(value)) in _YES | _NO:
        asked = _meaning(header, "") if says(header, _BAD) != says(header, _GOOD) else None
        return asked if key in _YES else _opposite(asked)
    # In "Does not meet the policy. Status:Charged Off" the "not" is about something else.
    value = value.rpartition(":")[2]
    meaning = "bad" if says(value, _BAD) else "good" if says(value, _GOOD) else None
    return _opposite(meaning) if says(value, _NOT) and not says(value, "non performing") else meaning


def _opposite(meaning: str | None) -> str | None:
    return {"bad": "good", "good": "bad"}.get(meaning or "")
