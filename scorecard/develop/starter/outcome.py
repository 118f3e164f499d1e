"""Guess which column is the outcome, and which of its values are bad."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scorecard.data.population.outcome import level_counts, read_labels
from scorecard.data.population.steps import MIN_DEVELOPMENT_BADS
from scorecard.errors import DataError
from scorecard.io.table import Table
from scorecard.values.labels import matching_keys, outcome_key
from scorecard.values.names import is_about, says, topic_pattern, vocabulary, words
from scorecard.values.numbers import BLANK_TOKENS
from scorecard.values.wording import quoted_list

MOST_OUTCOMES = 12
_TARGET = "target|label|outcome|response|class|y|gb|creditability|performance|status|risk|result"


@dataclass(frozen=True)
class OutcomeGuess:
    counts: Mapping[str, int]
    bad: tuple[str, ...]
    good: tuple[str, ...]
    why: str
    """Empty where nothing says which values are bad, so that the analyst has to be asked."""
    told: bool = False

    @property
    def neither(self) -> list[str]:
        return [value for value in self.counts if value not in self.bad + self.good]


def guess_outcome(table: Table, header: str, told_bad: Sequence[str] = ()) -> OutcomeGuess:
    counts = _values(table, header)
    if not 2 <= len(counts) <= 4 * MOST_OUTCOMES:
        raise DataError(
            f"Column '{header}' of {table.source} has {len(counts):,} different values "
            f"({quoted_list(list(counts), 5)}), "
            "but an outcome needs a few: goods and bads. Run init without --target to list the likely columns."
        )
    meanings = {value: _meaning(value, header) for value in counts}
    if told_bad:
        return _as_told(table.source, header, counts, meanings, told_bad)
    bad = tuple(value for value in counts if meanings[value] == "bad")
    good = tuple(value for value in counts if meanings[value] == "good")
    unknown = [value for value in counts if meanings[value] is None]
    why = "from the column's name" if bad and _answer(bad[0]) is not None else "from the wording"
    if not bad and not good:
        # Values are in order of their counts, and goods are usually the commonest.
        good, bad, why = (unknown[0],), (unknown[1],), ""
    elif not bad or not good:
        other = (unknown[0],) if unknown else ((bad or good)[0 if bad else -1],)
        bad, good = (tuple(value for value in side if value not in other) or other for side in (bad, good))
    return OutcomeGuess(counts, bad, good, why)


def _as_told(
    source: str, header: str, counts: Mapping[str, int], meanings: Mapping[str, str | None], told: Sequence[str]
) -> OutcomeGuess:
    present = set(map(outcome_key, counts))
    if absent := [value for value in told if not matching_keys([value], present)]:
        raise DataError(
            f"--bad names {quoted_list(absent)}, but column '{header}' of {source} holds {quoted_list(list(counts))}."
        )
    keys = matching_keys(told, present)
    bad = tuple(value for value in counts if outcome_key(value) in keys)
    rest = tuple(value for value in counts if value not in bad)
    if not rest:
        raise DataError(f"--bad names every value of column '{header}' of {source}, so no row is good.")
    # Beside "Fully Paid", "Current" is no outcome yet.
    good = tuple(value for value in rest if meanings[value] == "good" and _answer(value) is None)
    return OutcomeGuess(counts, bad, good or rest, "as given", told=True)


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
            signs = 3 * is_about(header, "outcome", "bad") + 2 * says(header, _TARGET)
            signs += 3 * (meanings >= {"good", "bad"})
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


def _answer(value: str) -> bool | None:
    answers, key = vocabulary()["outcome"]["answers"], outcome_key(value)
    return key in answers["yes"] if key in answers["yes"] + answers["no"] else None


def _meaning(value: str, header: str) -> str | None:
    if (answer := _answer(value)) is None:
        # In "Does not meet the policy. Status:Charged Off" the "not" is about something else.
        return next(iter(_senses(value.rpartition(":")[2], ("bad", "good"))), None)
    senses = set(_senses(header, ("bad", "bad_flag", "good")))
    asked = senses.pop() if len(senses) == 1 else None
    return asked if answer else _opposite(asked)


def _senses(text: str, topics: Sequence[str]) -> list[str | None]:
    """Each topic's words are taken out in turn, so that "non performing" is neither good nor denied."""
    rest, found = words(text), list[str | None]()
    for topic in topics:
        rest, hits = topic_pattern("outcome", topic).subn(" ", rest)
        found += ["good" if topic == "good" else "bad"] * bool(hits)
    return list(map(_opposite, found)) if is_about(rest, "outcome", "not") else found


def _opposite(meaning: str | None) -> str | None:
    return {"bad": "good", "good": "bad"}.get(meaning or "")
