import numpy as np
import pytest

from scorecard.card.bins import Bins
from scorecard.values.columns import NumberColumn


def by_hand(bins, value):
    """The row whose printed label takes the value."""
    slots = list(enumerate(bins.slots))
    named = [row for row, slot in slots if value in slot.values or (slot.kind == "missing" and np.isnan(value))]
    ranges = [(row, slot) for row, slot in slots if slot.kind == "range"]
    return (named or [row for row, slot in ranges if slot.upper is None or value < slot.upper])[0]


@pytest.mark.parametrize("seed", range(20))
def test_the_first_rule_that_holds_gives_the_printed_row(seed):
    rng, values = np.random.default_rng(seed), [*np.arange(-5, 5, 0.5).tolist(), np.nan, np.inf, -np.inf]
    cuts, special = (np.unique(rng.choice(values[:-3], rng.integers(5))).tolist() for _ in range(2))
    bins = Bins("number", tuple(cuts), tuple(special))

    def holds(rule, value):
        return {"blank": np.isnan(value), "equals": value == rule.number, "below": value < rule.number}.get(
            rule.test, True
        )

    wanted = [by_hand(bins, value) for value in values]
    assert [next(rule.row for rule in bins.rules if holds(rule, value)) for value in values] == wanted
    assert bins.assign(NumberColumn(np.array(values))).tolist() == wanted == list(map(bins.assign_one, values))


def test_a_digit_joins_its_truth_value_unless_it_is_listed():
    rules = Bins("category", groups=(("True", "Own "), (), ("False",), ("0",))).rules
    assert [(rule.test, rule.row, rule.keys) for rule in rules] == [
        ("blank", 5, ()),
        ("in", 0, ("true", "own", "1")),
        ("in", 2, ("false",)),
        ("in", 3, ("0",)),
        ("otherwise", 4, ()),
    ]
