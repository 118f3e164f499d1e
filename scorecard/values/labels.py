"""Values that an analyst names, such as the bad outcomes: 1, 01, yes and true may all mean one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import isnan

from scorecard.values.cell import number_as_level
from scorecard.values.levels import level_key
from scorecard.values.numbers import BLANK_TOKENS, parse_number

YES_OR_NO = dict.fromkeys(("1", "true", "t", "yes", "y"), True) | dict.fromkeys(("0", "false", "f", "no", "n"), False)


def outcome_key(label: str) -> str:
    """As `level_key`, and 1, 01 and 1,0 are one outcome."""
    written = parse_number(label)
    number = written.value(".")
    return level_key(label) if isnan(number) or written.sign else number_as_level(number)


def holds_outcome(values: Sequence[str], bad: Sequence[str]) -> bool:
    """Whether these cells are a few distinct values that repeat, with a bad one among them if any is named."""
    counts = Counter(value for value in values if level_key(value))
    if len(counts) > min(50, counts.total() / 2):
        return False
    if not bad:
        return len(counts) > 1
    return bool(matching_keys(bad, set(map(outcome_key, counts)) - (BLANK_TOKENS - set(map(level_key, bad)))))


def matching_keys(values: Sequence[str], present: set[str]) -> set[str]:
    """The keys that the analyst means. In a yes-or-no column, yes, true and 1 say the same."""
    two_valued = present <= YES_OR_NO.keys()
    found: set[str] = set()
    for key in map(outcome_key, values):
        if key in present:
            found.add(key)
        elif two_valued and key in YES_OR_NO:
            found.update(other for other in present if YES_OR_NO[other] == YES_OR_NO[key])
    return found


def repeated(texts: Iterable[str]) -> list[str]:
    """The `level_key`s that several of them share."""
    return [key for key, times in Counter(map(level_key, texts)).items() if times > 1]
