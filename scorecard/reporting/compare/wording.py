"""The sentences of a comparison, which the report and the terminal share."""

from math import isnan

from scorecard.card.history import OUTCOME
from scorecard.reporting.formats import P_VALUE, PD, PERCENT, THREE_PLACES
from scorecard.validation.comparison import Comparison, Contender, PairedTest
from scorecard.validation.fairness.sides import GroupChange
from scorecard.values.wording import counted

LEVEL = 0.05
_BECAUSE = {
    "stated": "as stated",
    "outcomes": "as the outcomes show",
    "other side": "since it then agrees with the other side",
}


def description(run: Comparison) -> list[str]:
    """What was compared, and on which rows."""
    return [_side("A", run.a), _side("B", run.b), _rows(run), *run.data.notes]


def conclusions(run: Comparison, approval_rate: float, groups: list[GroupChange]) -> list[str]:
    return [verdict(run), _swap(run, approval_rate), *_lowest_ratio(groups)]


def verdict(run: Comparison) -> str:
    if run.known:
        return _test(run.known.test)
    if not run.source.target:
        return "No outcome was named with --target and --bad, so the scores’ power was not tested."
    return f"Testing the scores’ power needs goods and bads in a column {run.source.target}, which these rows lack."


def rate_text(rate: float) -> str:
    return f"{100 * rate:g}%"


def _side(letter: str, side: Contender) -> str:
    if side.card:
        return f"{letter} is the card {side.name} (hash {side.card.hash[:12]})."
    by_range = "since it does not look like a PD" if side.sign > 0 else "since it lies between 0 and 1 like a PD"
    direction = "better (less risky)" if side.sign > 0 else "worse (riskier)"
    because = _BECAUSE.get(side.basis or "", by_range)
    return f"{letter} is the column {side.name}. A higher value is taken as {direction}, {because}."


def _rows(run: Comparison) -> str:
    data, source = run.data, run.source
    text = f"They are compared on {counted(run.everyone.counts.rows.sum(), 'row')} of {data.source}"
    if run.known:
        counts = run.known.counts
        text += f", with {counted(counts.good_rows.sum(), 'good')} and {counted(counts.bad_rows.sum(), 'bad')}"
        text += "" if source.target == OUTCOME else f" in the column {source.target}"
    text += "."
    if data.unknown_outcomes:
        text += f" These outcomes are neither good nor bad, and test nothing: {data.unknown_outcomes}."
    if run.left_out:
        text += f" Both sides leave out {counted(run.left_out, 'row')} with a blank score."
    if data.outcomes_until:
        text += f" The outcomes of {counted(data.too_young, 'loan')} after {data.outcomes_until} are too young to use."
    if data.weighted:
        text += f" Rows are weighted by {source.weight}."
    elif source.weight:
        text += f" There is no column {source.weight}, so each row counts once."
    return text


def _test(test: PairedTest) -> str:
    if test.difference == 0 and test.std_error == 0:
        return "A and B rank goods against bads in just the same way (p = 1)."
    gap = f"B’s Gini is {THREE_PLACES(2 * abs(test.difference))} {'below' if test.difference < 0 else 'above'} A’s"
    if isnan(test.p_value):
        return f"{gap}, but these rows are too few or too alike to test that."
    p = f"p {'' if test.p_value < 0.0001 else '= '}{P_VALUE(test.p_value)}"
    if test.p_value >= LEVEL:
        return f"Neither is shown to rank risk better: {gap}, which chance could explain ({p})."
    return f"{'B' if test.difference > 0 else 'A'} ranks risk better: {gap} ({p})."


def _swap(run: Comparison, rate: float) -> str:
    pairs = run.known or run.everyone
    swap, start = pairs.swap(rate), f"At an approval rate of {rate_text(rate)},"
    if not swap.swapped_in:
        return f"{start} both approve the same applicants."
    text = f"{start} B swaps {PERCENT(swap.swapped_share)} of applicants in and as many out."
    if run.known:
        text += (
            f" The bad rate is {PERCENT(swap.bad_rate_in)} among those swapped in and "
            f"{PERCENT(swap.bad_rate_out)} among those swapped out, which takes that of the approved from "
            f"{PD(swap.bad_rate_a)} to {PD(swap.bad_rate_b)}."
        )
    return text


def _lowest_ratio(groups: list[GroupChange]) -> list[str]:
    """Under either side."""
    if not (others := [one for one in groups if one.margin >= 0]):
        return []
    one = min(others, key=lambda one: min(one.a.air, one.b.air))
    verdict = "that chance could explain" if abs(one.change) <= one.margin else "beyond chance"
    return [
        f"The lowest adverse impact ratio is that of {one.a.group} to {one.a.reference}, by {one.a.attribute}: "
        f"{THREE_PLACES(one.a.air)} under A and {THREE_PLACES(one.b.air)} under B"
        + (f", a difference {verdict}." if one.change else ".")
    ]
