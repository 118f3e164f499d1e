"""`scorecard recalibrate`: a card and new outcomes in, the same points with new PDs out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import pandas as pd

from scorecard.api.options import AnyOptions, file_options
from scorecard.api.outcomes import GivenHistory, Values, find_outcomes, last_day
from scorecard.card.scale import MasterGrade, Scale
from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import name_in
from scorecard.card.storage import card_path
from scorecard.counts.memory import partitioned
from scorecard.counts.segments import in_card_rows
from scorecard.data.applicants import WITH_OUTCOME
from scorecard.data.scoring.feed import refuse, symptoms
from scorecard.data.scoring.new_rows import NewData, take_in
from scorecard.data.scoring.opening import open_card, open_data, real_rows
from scorecard.errors import ConfigError, DataError, FitError
from scorecard.io.output import refuse_to_overwrite
from scorecard.reporting.own_files import refuse_unless_card
from scorecard.validation.calibration import fit_on_scores
from scorecard.validation.discrimination import Z_95
from scorecard.validation.grades import make_grades
from scorecard.validation.rescaling import Move, rescaled
from scorecard.validation.samples import Sample, count_all
from scorecard.values.wording import counted

FEWEST_PER_TERM = 10
"""Of bads, and of goods, for each fitted term."""


@dataclass(frozen=True, repr=False)
class Recalibration:
    """The new log-odds of bad are `intercept` + `slope` × the parent's."""

    card: Scorecard
    parent: Scorecard
    intercept: float
    slope: float
    slope_std_error: float | None
    """None where the slope was kept."""
    sample: Sample
    new_sample: Sample
    """The rows with an outcome, by the parent's scores and PDs, and by the new ones."""
    data: NewData
    inputs: Sequence[Path]
    move: Move | None
    """How the points were moved, if they were."""

    def __repr__(self) -> str:
        return f"<Recalibration {self.card.name!r}: intercept {self.intercept:.3f}, slope {self.slope:.3f}>"

    @property
    def bad_rate(self) -> float:
        return float(self.sample.overall.counts.bad_rate[0])

    def mean_pd(self, card: Scorecard) -> float:
        sample = self.new_sample if card is self.card else self.sample
        return float(sample.by_score.share @ card.pd(sample.scores))

    @property
    def points(self) -> pd.DataFrame:
        """The new points table, beside the parent's points."""
        old, new = self.parent, self.card
        names = [name_in(one.name, "Base points") for one in new.segments] or ["Base points"]
        rows = [
            (name, "", *both) for name, *both in zip(names, old.bases, new.bases, strict=True)
        ] * new.has_base_points
        for before, after in zip(old.characteristics, new.characteristics, strict=True):
            lines = zip(after.bins.slots, before.rows, after.rows, strict=True)
            rows += [(after.name, slot.label, was.points, now.points) for slot, was, now in lines if now.covered]
        frame = pd.DataFrame(rows, columns=["characteristic", "bin", "old_points", "points"])
        return frame.assign(old_points=new.units.printed(frame.old_points), points=new.units.printed(frame.points))

    def _on_the_move(self, move: Move) -> list[str]:
        units, old = self.card.units, self.sample.decile_starts.tolist()
        same = [
            (start, new) for start in old if self.card.score_min < (new := move.start(start)) <= self.card.score_max
        ]
        low, high = sorted((self.card.score_min, self.card.score_max), key=units.printed)
        capped = self.new_sample.raised_to_min + self.new_sample.lowered_to_max
        return [
            f"New score = {units.printed(move.shift):z.2f} + {move.ratio:.4f} * old, but for rounding and the cap.",
            f"Scores run from {units.text(low)} to {units.text(high)}; the cap touches {counted(capped, 'row')}.",
            "A cut-off chosen for its odds holds again. To approve about the same applicants instead, move it: "
            + ", ".join(f"{units.text(start)} to {units.text(new)}" for start, new in same)
            + ".",
        ]

    @property
    def notes(self) -> list[str]:
        notes = [f"New log-odds of bad = {self.intercept:z.3f} + {self.slope:.3f} * old."]
        if self.slope_std_error is not None:
            low, high = (self.slope + sign * Z_95 * self.slope_std_error for sign in (-1, 1))
            notes.append(f"The slope's 95% interval is {low:.3f} to {high:.3f}.")
            if low <= 0:
                notes.append("It includes 0: these rows do not show that the card still ranks risk.")
            elif low <= 1 <= high:
                notes.append("It includes 1, so --intercept-only may be enough.")
        if (weight := self.card.source.weight) and not self.data.weighted:
            notes.append(f"The rows have no column {weight}, so each counts once.")
        if unknown := self.data.unknown_outcomes:
            notes.append(f"These outcomes are neither good nor bad, and were left out: {unknown}.")
        notes += self.data.notes
        notes.append("The PDs are those of these rows: no population_bad_rate or rejects apply.")
        if until := self.data.outcomes_until:
            notes.append(f"The outcomes of {counted(self.data.too_young, 'loan')} after {until} were set aside.")
        if self.move:
            notes += self._on_the_move(self.move)
        if _graded_by_pd(self.card):
            starts = ", ".join(
                f"{grade.name} {self.card.units.say('from', 'up to')} {self.card.units.text(grade.score_from)}"
                for grade in reversed(self.card.grades)
            )
            return [*notes, f"The grades follow the new PDs: {starts}."]
        return [*notes, "The grades keep their score ranges."]

    def save(self, path: str | Path) -> Path:
        given, path = Path(path), card_path(Path(path))
        if path != given:
            refuse_unless_card(path)
        refuse_to_overwrite(self.inputs, [path])
        self.card.save(path)
        return path


def recalibrate(
    card: Scorecard | str | Path,
    data: pd.DataFrame | str | Path,
    *,
    intercept_only: bool = False,
    rescale: bool = False,
    target: str | None = None,
    bad: Values = None,
    good: Values = None,
    outcomes_until: date | str | None = None,
    history: GivenHistory = None,
    accept_drift: bool = False,
    table: str | None = None,
    query: str | None = None,
    options: AnyOptions = None,
) -> Recalibration:
    """Refit the mapping from score to PD on new outcomes. Every bin stays as it is.

    So does every point and score, unless `rescale` moves them to where the card's scale holds again.
    """
    options = file_options(options, table, query)
    parent, card_files = open_card(card)
    old, until = parent.known_pd_scale, last_day(outcomes_until)
    cells, data_files = open_data([parent], data, options)
    if parent.source.history and history is None and not target:
        raise ConfigError("The card's outcome comes from monthly statuses. Give them with --history.")
    cells, source, history_files = find_outcomes(cells, [parent], target, bad, good, history)
    if not source.target:
        raise ConfigError("The card names no outcome. Name its column with --target, and the bad values with --bad.")
    cells.require([source.target])
    intake = take_in(parent, cells, source, real_rows(parent, cells), until)
    found = intake.found
    if not accept_drift:
        refuse(symptoms(parent, intake.tallies), cells.source)
    if found.unknown_outcomes and not source.other_outcomes_left_out:
        # Were one of them bad, every new PD would be too low.
        raise DataError(
            f"{cells.source} has outcomes that the card has not met: {found.unknown_outcomes}. "
            "Name all the bad ones with --bad and the good ones with --good; the rest are then left out."
        )
    rows = in_card_rows(partitioned(intake.applicants), parent)
    known = count_all(rows, parent, with_bins=rescale).parts.get(WITH_OUTCOME)
    known = _enough(known, source.target, found, intercept_only)
    intercept, slope, std_error = _fit(known, old, intercept_only)
    scale = Scale(round(old.factor / slope, 10), round(old.offset + intercept * old.factor / slope, 10))
    new = replace(parent, recalibrated=scale, parent_hash=parent.hash)
    move, new = (Move.of(new), rescaled(new, known, intake.applicants)) if rescale else (None, new)
    after = count_all(rows, new)
    if rescale or _graded_by_pd(new):
        new = _regraded(new, after.whole)
    inputs = (*card_files, *data_files, *history_files)
    return Recalibration(
        new, parent, intercept, slope, std_error, known, after.parts[WITH_OUTCOME], found, inputs, move
    )


def _regraded(card: Scorecard, rows: Sample) -> Scorecard:
    """Grades are set on the scale, so automatic ones keep their bounds and mean the same odds as at first."""
    starts = (card.score_min, *card.grade_starts.tolist())
    kept = [MasterGrade(grade.name, None, start, grade.pd) for grade, start in zip(card.grades, starts, strict=False)]
    return replace(card, grades=make_grades(card, rows, card.master_scale or kept)) if kept else card


def _graded_by_pd(card: Scorecard) -> bool:
    return any(grade.max_pd is not None for grade in card.master_scale)


def _enough(known: Sample | None, target: str, data: NewData, intercept_only: bool) -> Sample:
    bads, goods = (known.by_score.bad_rows.sum(), known.by_score.good_rows.sum()) if known else (0, 0)
    fewest = FEWEST_PER_TERM * (1 if intercept_only else 2)
    if known and min(bads, goods) >= fewest:
        return known
    until = f" up to {data.outcomes_until}" if data.outcomes_until else ""
    raise DataError(
        f"{data.source} has {counted(bads, 'bad')} and {counted(goods, 'good')} under '{target}'{until}, "
        f"and recalibrating needs at least {fewest} of each. Use more rows"
        + (", or --intercept-only." if min(bads, goods) >= FEWEST_PER_TERM else ".")
    )


def _fit(known: Sample, old: Scale, intercept_only: bool) -> tuple[float, float, float | None]:
    counts, log_odds = known.by_score, (old.offset - known.scores) / old.factor
    if intercept_only:
        return float(fit_on_scores(counts, log_odds, with_slope=False).coefficients[0]), 1.0, None
    of_goods, of_bads = known.scores[counts.goods > 0], known.scores[counts.bads > 0]
    if of_goods.min() >= of_bads.max():
        raise FitError(
            "No bad scores on the safer side of any good in these rows, so no slope can be fitted. "
            "Check the outcome, or use --intercept-only."
        )
    # The fitted slope has the sign of this gap, which is known even where the fit would not converge.
    if counts.goods @ known.scores / counts.goods.sum() <= counts.bads @ known.scores / counts.bads.sum() + 1e-9:
        raise FitError(
            "The slope is not positive: in these rows a better score does not mean a lower risk. "
            "Check that the outcome is coded as in development; if it is, build a new card."
        )
    estimate = fit_on_scores(counts, log_odds, with_slope=True)
    return float(estimate.coefficients[0]), float(estimate.coefficients[1]), float(estimate.std_errors[1])
