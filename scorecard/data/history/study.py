"""Roll rates, cures and vintage curves, and the definition that they suggest."""

from dataclasses import replace

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.history import INDETERMINATE, OUTCOMES, Definition
from scorecard.config.history import severity
from scorecard.data.history.accounts import History, judge, month_name
from scorecard.data.history.evidence import StatusBands, Study, Vintages
from scorecard.values.wording import counted, number_text

CURE_MONTHS, FEWEST_ACCOUNTS = 3, 30
RARE_CURE, NEAR_RAREST = 0.5, 0.25
PACE_MONTHS, FLAT_PACE = 6, 0.25
MOST_INDETERMINATE = 0.15
_MOST_BANDS, _LONGEST_ROLL = 12, 12


def study(history: History, given: Definition) -> Study:
    follows = np.flatnonzero((np.diff(history.account) == 0) & (np.diff(history.month) == 1))
    bands = _bands(history, given, follows)
    band, size = bands.of(history.status), len(bands.starts)
    reached, cured = _cures(history, band, bands)
    bad, why_bad = _propose_bad(bands, reached, cured)
    bad_from = given.bad_from or bands.thresholds[bad]
    vintages = _vintages(history, severity(bad_from, given.order))
    window, why_window = _propose_window(vintages, bad_from)
    proposal = replace(given, bad_from=bands.thresholds[bad], indeterminate_from=None, window=window)
    if bad > bands.first_late:
        wider = replace(proposal, indeterminate_from=bands.thresholds[bad - 1])
        counts = np.bincount(judge(history, wider), minlength=len(OUTCOMES))
        proposal = wider if counts[OUTCOMES.index(INDETERMINATE)] <= MOST_INDETERMINATE * counts[:3].sum() else proposal
    middle = given.indeterminate_from or (None if given.bad_from else proposal.indeterminate_from)
    if middle and severity(middle, given.order) >= severity(bad_from, given.order):
        middle = None
    definition = replace(given, bad_from=bad_from, indeterminate_from=middle, window=given.window or window)
    span = history.last - history.first + 1
    roll = max(1, min(given.window or _LONGEST_ROLL, span // 2 if given.window else span // 3))
    before, after = history.worst(1, roll), history.worst(roll + 1, 2 * roll)
    both = history.followed & (history.opened + 2 * roll - 1 <= history.last) & np.isfinite(before + after)
    first, last = (month_name(month, history.dated) for month in (history.first, history.last))
    return Study(
        source=history.source,
        extent=f"{counted(len(history.keys), 'account')} and {counted(len(band), 'account-month')}, from "
        f"{'' if history.dated else 'month '}{first} to {last}",
        definition=definition,
        proposal=proposal,
        evidence=(why_bad, why_window),
        doubts=doubts(history, given),
        bands=bands,
        monthly=_moves(band[follows], band[follows + 1], size),
        roll_window=roll,
        by_window=_moves(bands.of(before[both]), bands.of(after[both]), size),
        reached=reached,
        cured=cured,
        vintages=vintages,
        outcomes=np.bincount(judge(history, definition), minlength=len(OUTCOMES)),
    )


def doubts(history: History, given: Definition) -> dict[str, tuple[str, str, int]]:
    gaps = history.account[1:][(np.diff(history.account) == 0) & (np.diff(history.month) > 1)]
    found = {
        "history_first_month": (
            "account",
            0 if given.opened else (history.opened == history.first).sum(),
            "Accounts already there in the history's first month may be older than they seem",
            "Name the column of opening months in history.opened.",
        ),
        "history_not_opened": (
            "account",
            np.isnan(history.opened).sum(),
            "Accounts with no opening month count as having no history",
            "Fill in history.opened.",
        ),
        "history_before_opening": (
            "account-month",
            (history.on_book < 1).sum(),
            "Statuses from before an account was opened are ignored",
            "Check history.opened.",
        ),
        "history_gaps": (
            "account",
            len(np.unique(gaps)),
            "Accounts with a gap are judged on the months that they have",
            "Check that no late month is missing.",
        ),
    }
    return {
        topic: (f"{what}: {counted(count, noun)}.", action, int(count))
        for topic, (noun, count, what, action) in found.items()
        if count
    }


def _moves(before: Integers, after: Integers, size: int) -> Integers:
    return np.bincount(before * size + after, minlength=size * size).reshape(size, size)


def _bands(history: History, given: Definition, follows: Integers) -> StatusBands:
    if given.order:
        zero = severity("0", given.order)
        usual = np.bincount(history.status.astype(int)).argmax() if np.isnan(zero) else zero
        return StatusBands(np.arange(len(given.order), dtype=float), given.order, given.order, int(usual) + 1)
    values, rises = np.unique(history.status), history.status[follows + 1] - history.status[follows]
    if values[-1] <= 0:
        values = np.append(values, 1)  # Where nobody is late, there is still a status to call bad.
    # An account falls behind by one payment a month, or by some thirty days.
    in_days = len(values) > _MOST_BANDS and (rises > 0).any() and np.median(rises[rises > 0]) > 3
    late = np.array([1.0, *range(30, 181, 30)]) if in_days else values[values > 0][:_MOST_BANDS]
    early = values[values <= 0] if (values <= 0).sum() <= 3 else values[:1]
    chosen = [severity(status, ()) for status in (given.bad_from, given.indeterminate_from) if status]
    starts = np.unique([values[0], *early, *(start for start in [*late, *chosen] if values[0] < start <= values[-1])])
    ends = values[np.searchsorted(values, [*starts[1:], np.inf]) - 1]
    thresholds = tuple(map(number_text, starts))
    names = [
        text if end <= start else f"{text}+" if np.isinf(next_) else f"{text} to {number_text(max(end, next_ - 1))}"
        for text, start, end, next_ in zip(thresholds, starts, ends, [*starts[1:], np.inf], strict=True)
    ]
    return StatusBands(starts, tuple(names), thresholds, max(1, int((starts <= 0).sum())))


def _cures(history: History, band: Integers, bands: StatusBands) -> tuple[Integers, Integers]:
    """By band: the accounts that reached it in time to be followed, and those of them soon up to date again."""
    account, month, size = history.account, history.month, len(bands.starts)
    late = np.flatnonzero((band >= bands.first_late) & (month + CURE_MONTHS <= history.last))
    first = late[np.unique(account[late] * size + band[late], return_index=True)[1]]
    later = np.minimum(first[:, None] + np.arange(1, CURE_MONTHS + 1), len(band) - 1)
    soon = (account[later] == account[first, None]) & (month[later] <= month[first, None] + CURE_MONTHS)
    cured = (soon & (band[later] < bands.first_late)).any(axis=1)
    return np.bincount(band[first], minlength=size), np.bincount(band[first[cured]], minlength=size)


def _propose_bad(bands: StatusBands, reached: Integers, cured: Integers) -> tuple[int, str]:
    rate, enough = cured / np.maximum(reached, 1), np.flatnonzero(reached >= FEWEST_ACCOUNTS)
    if not len(enough):
        bad = min(bands.first_late, len(rate) - 1)
        return bad, f"No late status has the {FEWEST_ACCOUNTS} accounts needed to tell where curing becomes rare."
    rare = enough[rate[enough] < min(RARE_CURE, rate[enough].min() + NEAR_RAREST)]
    bad = int(rare[0] if len(rare) else enough[rate[enough].argmin()])
    start = "Curing becomes the exception" if len(rare) else "Curing is never rare, but it is rarest"
    milder = "".join(f", against {rate[one]:.0%} from {bands.names[one]}" for one in enough[enough < bad][-1:])
    return bad, (
        f"{start} at status {bands.names[bad]}: {rate[bad]:.0%} of the {reached[bad]:,} accounts that reach it are up "
        f"to date again within {CURE_MONTHS} months{milder}."
    )


def _vintages(history: History, bad_from: float) -> Vintages:
    followed, span = history.followed, history.last - history.first + 1
    went_bad = np.full(len(followed), np.inf)
    bad = (history.status >= bad_from) & (history.on_book >= 1)
    np.minimum.at(went_bad, history.account[bad], history.on_book[bad])
    months, cohort = np.unique(history.opened[followed].astype(int), return_inverse=True)
    ever = np.isfinite(went_bad := went_bad[followed])
    new = np.bincount(cohort[ever] * span + went_bad[ever].astype(int) - 1, minlength=len(months) * span)
    names = tuple(month_name(month, history.dated) for month in months)
    return Vintages(names, np.bincount(cohort), history.last - months + 1, new.reshape(len(months), span))


def _propose_window(vintages: Vintages, bad_from: str) -> tuple[int, str]:
    accounts, rate = vintages.curve()
    if not rate.any():
        return max(1, min(12, len(rate))), f"No account reaches status {bad_from}, so no curve shows a window."
    # The far end of the curve rests on a few old cohorts.
    curve = np.append(0, rate[accounts >= accounts[0] / 5])
    months = max(1, min(PACE_MONTHS, len(curve) // 4))
    pace = curve[months:] - curve[:-months]
    flat = np.flatnonzero((pace < FLAT_PACE * pace.max()) & (np.arange(len(pace)) > pace.argmax()))
    if len(flat):
        window = int(flat[0])
        return window, (
            f"With bad from {bad_from}, the curves flatten after month {window}: {curve[window]:.2%} of accounts have "
            f"gone bad by then, and the next {counted(months, 'month')} add {pace[window]:.2%}, against "
            f"{pace.max():.2%} at their steepest."
        )
    window = int((accounts >= accounts[0] / 2).sum())
    return window, (
        f"With bad from {bad_from}, the curves do not flatten within this history. {counted(window, 'month')} is the "
        f"longest window for which half the accounts are old enough; {curve[window]:.2%} have gone bad by then."
    )
