"""What the card remembers of its samples: grades, the averages behind reasons, and figures to monitor against."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isnan

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.evidence import Baseline, PsiLimits, Split
from scorecard.card.scale import MasterGrade
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.segments import SEGMENT, Segment
from scorecard.config.data import SamplesConfig
from scorecard.config.review import GradeConfig, StabilityConfig
from scorecard.config.root import Config
from scorecard.counts.engine import Partitions
from scorecard.counts.table import Counts, steady
from scorecard.counts.tallies import Binned, count
from scorecard.data.applicants import DEVELOPMENT
from scorecard.data.description import DataDescription
from scorecard.data.population.hashing import sketch
from scorecard.errors import ConfigError
from scorecard.validation.grades import make_grades
from scorecard.validation.samples import Sample

# Each sum of a sketch mixes so many rows that none can be read from it.
_MOST_SUMS, _ROWS_PER_SUM = 256, 25


def with_baseline(
    card: Scorecard, samples: Mapping[str, Sample], limits: StabilityConfig, master_scale: Sequence[GradeConfig]
) -> Scorecard:
    development = samples["development"]
    held_back = [samples[name] for name in ("test", "out_of_time") if name in samples]
    reference = next((sample for sample in held_back if not isnan(sample.discrimination.variance)), development)
    power, starts = reference.discrimination, development.decile_starts
    baseline = Baseline(
        rows=steady(development.by_score.effective_rows),
        band_starts=tuple(starts.tolist()),
        band_counts=tuple(map(steady, development.by_band(starts).count)),
        auc=round(power.auc, 10),
        auc_variance=round(float(np.nan_to_num(power.variance)), 14),
        auc_sample=reference.name,
        development_auc=round(development.discrimination.auc, 10),
        limits=PsiLimits(limits.watch, limits.shift),
    )
    card = replace(card, characteristics=tuple(_as_validated(c, development) for c in card.characteristics))
    card = replace(card, segments=tuple(_counted(one, n, development) for n, one in enumerate(card.segments)))
    master = tuple(
        MasterGrade(g.name, g.max_pd, None if g.worst_score is None else card.units.held(g.worst_score), g.pd)
        for g in master_scale
    )
    grades = make_grades(card, development, master) if card.pd_scale else ()
    return replace(card, baseline=baseline, grades=grades, master_scale=master)


def split_of(
    card: Scorecard, binned: Partitions[Binned], settings: SamplesConfig, data: DataDescription, development: Sample
) -> Split:
    column = data.column_with_role("sample")
    test = 0.0 if column else settings.test
    alike = {name for one in data.readings for name in data.expression_of(one).inputs} if data.repeats and test else ()
    rows, bads = (round(float(part.sum())) for part in (development.by_score.rows, development.by_score.bad_rows))
    names, size = list(card.bins), min(_MOST_SUMS, rows // _ROWS_PER_SUM) if card.source.id else 0

    def tally(part: Binned) -> Integers:
        own = part.outcomes.sample == DEVELOPMENT
        return sketch(part.outcomes.draw[own], (part.codes_of(name)[own] for name in names), size)

    sums = tuple(binned.total(tally).tolist()) if size else ()
    seed = str(settings.seed if test or sums else 0)
    return Split(test, seed, data.out_of_time_from, column, (*sorted(alike),), rows, bads, sums)


def _counted(segment: Segment, number: int, development: Sample) -> Segment:
    own = development.by_bin[SEGMENT][number : number + 1]
    return replace(segment, count=steady(own.count[0]), rows=steady(own.effective_rows))


def _as_validated(characteristic: Characteristic, development: Sample) -> Characteristic:
    """Where the printed counts hold rejects, or goods that were sampled down, PSI needs the validated ones."""
    counts = development.by_bin[characteristic.name]
    if np.allclose(counts.count, characteristic.counts, rtol=1e-9):
        return characteristic
    rows = tuple(
        replace(row, observed=replace(seen, baseline=steady(count), baseline_bads=steady(bads)))
        for row, seen, count, bads in zip(
            characteristic.rows, characteristic.observed, counts.count.tolist(), counts.bads.tolist(), strict=True
        )
    )
    # Reasons compare with all applicants, so with the rejects too.
    with_rejects = sum(seen.rows for seen in characteristic.observed) > counts.rows.sum() + 1e-3
    return replace(characteristic, rows=rows, par=round(characteristic.par_points, 9) if with_rejects else None)


def with_reasons_near_the_cutoff(card: Scorecard, rows: Partitions[Binned], config: Config) -> Scorecard:
    """Measure shortfalls against applicants from the cut-off to half a doubling of the odds above it."""
    if config.cutoff.reasons == "average" or config.held_cutoff is None:
        return card
    points: dict[str, Integers] = {c.name: c.points for c in card.characteristics}
    low, high = config.held_cutoff, config.held_cutoff + int(card.known_scale.pdo / 2)
    score_min, score_max, bases = card.score_min, card.score_max, card.bases

    def tally(part: Binned) -> dict[str, Counts]:
        scores = np.clip(part.sum_of(points, bases), score_min, score_max)
        near = np.flatnonzero((scores >= low) & (scores <= high) & (part.outcomes.sample == DEVELOPMENT))
        outcomes = part.outcomes.take(near)
        return {name: count(part.codes_of(name)[near], len(p) + 1, outcomes)[:-1] for name, p in points.items()}

    counts = rows.total(tally)
    if unreached := [c for c in card.characteristics if not counts[c.name].count.any()]:
        whose = f" of the segment '{unreached[0].segment}'" if card.segments else ""
        raise ConfigError(
            f"cutoff.reasons is cutoff, but no development row{whose} scores {card.units.span(low, high)}. "
            "Check cutoff.score" + (", or set cutoff.reasons: average." if card.segments else ".")
        )
    averages = {name: round(float(counts[name].share @ points[name]), 9) for name in points}
    return replace(card, characteristics=tuple(replace(c, par=averages[c.name]) for c in card.characteristics))
