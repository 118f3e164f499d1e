from math import inf

import pytest

from scorecard.importing.labels import Span, parts_of, span_of

RANGES = {
    Span(-inf, 25, False, True): ["<= 25", "≤25", "25 or less", "up to 25", "age <= 25", "(-inf, 25]"],
    Span(-inf, 25): ["<25", "under 25", "Less than 25", "[-inf,25.0)", "[-inf ~ 25)", "low -< 25"],
    Span(26, 35, True, True): ["26-35", "26 – 35", "26 to 35", "between 26 and 35", "[26, 35]", "26..35", "26-35 yrs"],
    Span(36, inf, True): ["36+", ">=36", "≥ 36", "36 and over", "at least 36", "36+ years", "36 - high"],
    Span(36): ["over 36", "> 36", "more than 36", "(36, inf)"],
    Span(25, 35, True): ["[25, 35)", "25 to under 35", "25 <= x < 35", "25 - <35", ">=25 and <35", "[25;35["],
    Span(25, 35, False, True): ["25 < x <= 35", "(25,35]", "over 25 to 35", "x > 25 and x <= 35", "over 25 up to 35"],
    Span(10000, 19999, True, True): ["10,000-19,999", "$10,000 - $19,999", "£10,000 to £19,999", "[10,000, 19,999]"],
    Span(10000, 20000, True, True): ["10k-20k", "10-20k"],
    Span(0.1, 0.25, True, True): ["10%-25%", "10-25%", "0.1 to 0.25"],
    Span(-3, inf, True): ["from -3 and over", "-3 or more"],
    Span(-5, -1, True, True): ["-5 to -1", "-5--1", "from -5 to -1"],
}  # fmt: skip


@pytest.mark.parametrize(("label", "span"), [(label, span) for span, labels in RANGES.items() for label in labels])
def test_a_range_is_read_however_it_is_written(label, span):
    assert span_of(label, ".") == span


@pytest.mark.parametrize("label", ["Owner", "A-1", "1-2-3", "self-employed", "max", "25 bis 35"])
def test_other_text_is_no_range(label):
    assert span_of(label, ".") is None


@pytest.mark.parametrize("label", ["a, b", "a; b", "['a' 'b']", "a or b", "a / b", "{a, b}"])
def test_a_list_of_levels_is_split(label):
    assert parts_of(label, ".") == ["a", "b"]


def test_a_level_that_the_data_holds_is_not_split():
    assert parts_of("Retired, early", ".", {"retired, early"}) == ["Retired, early"]
