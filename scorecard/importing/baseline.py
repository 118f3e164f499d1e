"""What an imported card learns from rows: its counts, and with outcomes its PD and AUC. No point changes."""

from dataclasses import replace

import numpy as np

from scorecard.arrays import Flags, Integers
from scorecard.card.evidence import Observed
from scorecard.card.scale import Scale
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.segments import SEGMENT
from scorecard.config.review import StabilityConfig
from scorecard.counts.memory import partitioned
from scorecard.counts.segments import in_card_rows
from scorecard.counts.table import Counts, steady
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, WITH_OUTCOME, Applicants
from scorecard.data.scoring.feed import read_inputs
from scorecard.data.scoring.new_rows import read_outcomes
from scorecard.data.scoring.opening import real_rows
from scorecard.errors import DataError
from scorecard.io.table import Table
from scorecard.validation.baseline import with_baseline
from scorecard.validation.calibration import fit_on_scores
from scorecard.validation.extremes import extremes_in
from scorecard.validation.samples import Sample, count_samples
from scorecard.values.wording import counted

FEWEST = 20
"""Of bads, and of goods, to fit a PD."""


def with_rows(card: Scorecard, table: Table) -> tuple[Scorecard, list[str]]:
    """The card, and what there is to say about the rows."""
    outcomes, found = read_outcomes(table, card.source, real_rows(card, table))
    rows = outcomes.sample != LEFT_OUT
    inputs = read_inputs(table, card.readings, rows)
    columns = inputs | card.evaluate(inputs)
    codes = card.codes_of(columns)
    covered = rows & ~card.uncovered(codes)
    tallies = {c.name: np.bincount(codes[c.name][rows], minlength=c.outside + 1)[:-1] for c in card.characteristics}
    gaps = {c.name: int(tallies[c.name][list(c.gaps)].sum()) for c in card.characteristics}
    where = ", ".join(f"{name} {number:,}" for name, number in gaps.items() if number)
    if not covered.any():
        raise DataError(f"The table covers no row of {table.source}. Rows with a value that it lacks: {where}.")
    for number, segment in enumerate(card.segments):
        if not (covered & (codes[SEGMENT] == number)).any():
            raise DataError(f"No row of {table.source} is in the segment '{segment.name}'. Use a baseline with some.")
    notes = [*found.notes, f"The baseline is {counted(int(covered.sum()), 'row')} of {table.source}."]
    if where:
        notes.append(f"Left out as not covered by the table: {counted(int((rows & ~covered).sum()), 'row')} ({where}).")

    def applicants(kept: Flags) -> Applicants:
        return Applicants(columns, replace(outcomes, sample=np.where(kept, DEVELOPMENT, LEFT_OUT).astype(np.int8)))

    def sample(kept: Flags) -> Sample:
        return count_samples(in_card_rows(partitioned(applicants(kept)), card), card)["development"]

    known = None
    if card.source.target:
        with_outcome = covered & (outcomes.sample == WITH_OUTCOME)
        bads, goods = int((with_outcome & outcomes.bad).sum()), int((with_outcome & ~outcomes.bad).sum())
        if min(bads, goods) < FEWEST:
            raise DataError(
                f"The rows of {table.source} that the table covers hold {counted(bads, 'bad')} and "
                f"{counted(goods, 'good')}, and a PD needs {FEWEST} of each. Use more rows, or leave out --target."
            )
        known = sample(with_outcome)
        _check_direction(card, known, table.source)
        origin = "The stated scale gives" if card.scale else "The PD is fitted to these rows, and gives"
        card = replace(card, scale=card.scale or _fitted(known, table.source))
        mean = known.by_score.share @ card.pd(known.scores)
        notes.append(f"On {counted(bads + goods, 'row')} with an outcome, the AUC is {known.discrimination.auc:.3f}.")
        notes.append(f"{origin} a mean of {mean:.2%}, against a bad rate of {bads / (bads + goods):.2%}.")
    everyone = sample(covered)
    card = replace(
        card, characteristics=tuple(_counted(c, everyone.by_bin[c.name], tallies[c.name]) for c in card.characteristics)
    )
    card = with_baseline(card, {"development": everyone}, StabilityConfig(), ())
    card = extremes_in(card, partitioned(applicants(covered)), applicants(covered).take(np.flatnonzero(covered)))
    auc, variance = (
        (round(known.discrimination.auc, 10), round(known.discrimination.variance, 14)) if known else (0.5, 0.0)
    )
    baseline = replace(
        card.known_baseline, auc=auc, development_auc=auc, auc_variance=variance, auc_sample="baseline" if known else ""
    )
    return replace(card, baseline=baseline), notes


def _check_direction(card: Scorecard, known: Sample, source: str) -> None:
    if (auc := known.discrimination.auc) <= 0.5:
        safer, change = ("lower", "leave out") if card.units.rises_with_risk else ("higher", "pass")
        raise DataError(
            f"In {source} a {safer} score does not mean a lower risk: the AUC is {auc:.3f}. "
            f"Check --bad, or {change} --higher-is-worse."
        )


def _fitted(known: Sample, source: str) -> Scale:
    counts, scores = known.by_score, known.scores
    if scores[counts.goods > 0].min() >= scores[counts.bads > 0].max():
        raise DataError(f"The score parts the goods of {source} from its bads entirely, so no PD can be fitted.")
    centre = float(counts.share @ scores)
    spread = float(np.sqrt(counts.share @ (scores - centre) ** 2))
    intercept, slope = map(float, fit_on_scores(counts, (centre - scores) / spread, with_slope=True).coefficients)
    if slope <= 0:
        raise DataError(f"In {source} risk does not follow the score, so no PD can be fitted. Check --bad.")
    return Scale(round(spread / slope, 8), round(centre + intercept * spread / slope, 8))


def _counted(characteristic: Characteristic, counts: Counts, tally: Integers) -> Characteristic:
    """The points did not come of these rows, so they have no WoE, and a thin row is no cause for a flag.

    `tally` includes the applicants who get no score, so that monitoring knows how many to expect.
    """
    figures = zip(characteristic.rows, tally.tolist(), counts.count.tolist(), counts.bads.tolist(), strict=True)
    rows = (
        replace(row, observed=Observed(float(n), steady(count), steady(bads), 0.0)) for row, n, count, bads in figures
    )
    return replace(characteristic, rows=tuple(rows))
