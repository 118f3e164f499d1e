"""A launched card against new rows: has the population moved, and does the card still work?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, sqrt

from scipy.special import ndtr

from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.counts.table import ratio
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import WITH_OUTCOME
from scorecard.data.scoring.feed import Symptom
from scorecard.data.scoring.new_rows import NewData
from scorecard.validation.discrimination import fall_p_value
from scorecard.validation.drift import development_rows, drift
from scorecard.validation.fairness.watch import Watched, group_findings, watch_groups
from scorecard.validation.findings.finding import Evidence, Finding, Severity, ranked
from scorecard.validation.findings.performance import drift_finding, failing_grades, pd_level
from scorecard.validation.groups import count_periods
from scorecard.validation.samples import Group, Sample, count_all
from scorecard.validation.stability import Stability
from scorecard.values.wording import quoted_list

AUC_WATCH_P, AUC_SHIFT_P = 0.01, 0.001
FLAGGED_RISE = 0.05
_SURELY_SOME_BADS = 10
# Only these can fail a scheduled job: medium is the level "watch", and high is "shift".
_ALARMS = ("broken_feed", "drift", "auc_fall", "pd_too_low", "no_bads", "air_fall", "unscored")


@dataclass(frozen=True)
class AucTest:
    reference_sample: str
    reference_auc: float
    auc: float
    p_value: float
    """Allows for chance in both samples. Small means that the AUC has fallen."""
    ecb_p_value: float
    """Takes the card's AUC as a constant, so it raises false alarms. For information only."""


@dataclass(frozen=True)
class Monitoring:
    card: Scorecard
    data: NewData
    new: Sample
    """All rows. Use its shares only: rows without an outcome are counted among its goods."""
    known: Sample | None
    """The rows with an outcome."""
    periods: Sequence[Group]
    symptoms: Sequence[Symptom]
    groups: Sequence[Watched]

    @property
    def under_target(self) -> str:
        """To follow "an outcome". An imported card may name no column for it."""
        return f" under {self.card.source.target}" if self.card.source.target else ""

    @cached_property
    def psi(self) -> list[Stability]:
        return drift(self.card, self.new)

    @cached_property
    def psi_by_period(self) -> list[Stability]:
        return [row for period in self.periods for row in drift(self.card, period.whole)]

    @cached_property
    def auc_test(self) -> AucTest | None:
        if self.known is None or isnan(self.known.discrimination.variance) or not self.card.known_baseline.auc_sample:
            return None
        then, now = self.card.known_baseline, self.known.discrimination
        ecb = ndtr(ratio(now.auc - then.development_auc, sqrt(now.variance)))
        return AucTest(then.auc_sample, then.auc, now.auc, fall_p_value(then.auc, then.auc_variance, now), float(ecb))

    @cached_property
    def findings(self) -> list[Finding]:
        found = [
            *self._broken_feed(),
            *self._unscored(),
            *self._drift(),
            *self._auc_fall(),
            *group_findings(self.card, self.groups),
            *self._flagged_rows(),
            *self._unread_outcomes(),
        ]
        if self.known is not None and self.card.grades and not self._bads_have_another_name:
            where = "in the new rows"
            found += [*pd_level(self.known, where), *failing_grades(self.card, self.known, where)]
        return ranked(found)

    @cached_property
    def level(self) -> str:
        """The worst alarm: "stable", "watch" or "shift"."""
        severities = {finding.severity for finding in self.findings if finding.topic in _ALARMS}
        return "shift" if "high" in severities else "watch" if "medium" in severities else "stable"

    def _broken_feed(self) -> Iterator[Finding]:
        for symptom in self.symptoms:
            message, action = f"{symptom.column} {symptom.text}.", "Check the data feed: scoring refuses these rows."
            yield Finding("high", "broken_feed", message, action, Evidence("rows", symptom.rows), symptom.column)

    def _unscored(self) -> Iterator[Finding]:
        if rows := sum(self.data.unscored.values()):
            share = rows / (rows + self.new.rows)
            message = f"{share:.1%} of the new rows get no score, and are in no figure: {self.data.unscored_words}."
            action = "Check the data feed, or add rows for these values to the table and import it again."
            # A baseline's `rows` include those that got no score, and its `count` does not.
            before = self.card.characteristics[0].observed
            usual = max(1 - sum(row.count for row in before) / sum(row.rows for row in before), 0)
            severity: Severity = "medium" if share > usual + FLAGGED_RISE else "low"
            yield Finding(severity, "unscored", message, action, Evidence("share", share, usual + FLAGGED_RISE))

    def _drift(self) -> Iterator[Finding]:
        by_period = self.psi_by_period
        # Among so many tests some would pass by chance, so an alarm has to stand out from all of them.
        clear = [row for row in by_period if row.verdict in ("watch", "shift") and row.p_value < 0.01 / len(by_period)]
        for overall in self.psi:
            moved = [row for row in clear if row.characteristic == overall.characteristic]
            worst = max(moved, key=lambda row: row.psi, default=None)
            verdict = overall.verdict if overall.p_value < 0.05 / len(self.psi) else None
            if verdict == "shift" or (verdict == "watch" and not (worst and worst.verdict == "shift")):
                yield drift_finding(self.card, overall, "in the new rows")
            elif worst:
                since = "" if moved[0] is worst else f"from {moved[0].sample}, and most "
                yield drift_finding(self.card, worst, f"{since}in {worst.sample}")
            elif overall.verdict in ("watch", "shift"):
                doubtful = drift_finding(self.card, overall, "in the new rows, or chance has moved it")
                yield replace(doubtful, severity="low", action="Look again when there are more rows.")

    def _auc_fall(self) -> Iterator[Finding]:
        if (test := self.auc_test) and test.p_value < AUC_WATCH_P:
            optimistic = test.reference_sample == "development"
            severity: Severity = "low" if optimistic else "high" if test.p_value < AUC_SHIFT_P else "medium"
            message = f"The AUC has fallen from {test.reference_auc:.3f} to {test.auc:.3f}."
            message += " The card had no test sample, so its own figure was optimistic." * optimistic
            action = "See which characteristics have weakened, and consider a rebuild."
            yield Finding(severity, "auc_fall", message, action, Evidence("p", test.p_value, AUC_WATCH_P))

    def _flagged_rows(self) -> Iterator[Finding]:
        for characteristic in self.card.characteristics:
            name, before = characteristic.name, characteristic.shares
            if not (counts := self.new.by_bin[name]).count.any():
                continue
            sizes = 1 / counts.effective_rows + 1 / development_rows(self.card, characteristic)
            for whose, slot, rows in characteristic.bins.odd_rows(name):
                then, now, what = before[rows].sum(), counts.share[rows].sum(), slot.instead_of_a_value
                if now - then > FLAGGED_RISE + 3 * sqrt(max(then * (1 - then), 0) * sizes):
                    subject = name if whose == name else f"In {name}, {whose}"
                    message = f"{subject} is {what} in {now:.1%} of the new rows, against {then:.1%} in development."
                    evidence = Evidence("rise in share", float(now - then), FLAGGED_RISE)
                    yield Finding("medium", f"more_{slot.kind}", message, "Check the data feed.", evidence, name)

    @property
    def _bads_have_another_name(self) -> bool:
        """No bads where the PDs expect many, beside outcomes that the card has not met."""
        if self.known is None or not self.data.unknown_outcomes or self.known.by_score.bad_rows.sum():
            return False
        return bool(self.known.by_score.rows @ self.card.pd(self.known.scores) >= _SURELY_SOME_BADS)

    def _unread_outcomes(self) -> Iterator[Finding]:
        if not (values := self.data.unknown_outcomes):
            return
        evidence = Evidence("rows", sum(v.rows for v in self.data.outcome_values if v.meaning == "left out"))
        if self._bads_have_another_name:
            message = (
                f"No outcome is {quoted_list(self.card.source.bad)}, so performance was not tested. There are {values}."
            )
            yield Finding("medium", "no_bads", message, "Write the outcomes as they were in development.", evidence)
        else:
            message = (
                f"These outcomes are neither good nor bad to the card, so their rows count for PSI only: {values}."
            )
            yield Finding("low", "open_outcomes", message, "Check that none of them means bad.", evidence)


def monitor_rows(card: Scorecard, rows: Partitions[Binned], data: NewData, symptoms: Sequence[Symptom]) -> Monitoring:
    new = count_all(rows, card, "new", with_bins=True)
    periods = count_periods(rows, card) if data.dated else []
    return Monitoring(card, data, new.whole, new.parts.get(WITH_OUTCOME), periods, symptoms, watch_groups(rows, card))
