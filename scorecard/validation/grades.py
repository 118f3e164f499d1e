"""Rating grades: making them, and testing their PDs and their concentration."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, log, nan, sqrt
from string import ascii_uppercase

import numpy as np
from scipy.special import ndtr

from scorecard.arrays import Floats
from scorecard.card.scale import Grade, MasterGrade
from scorecard.card.scorecard import Scorecard
from scorecard.counts.table import steady
from scorecard.errors import ConfigError
from scorecard.validation.calibration import Bands
from scorecard.validation.samples import Sample

FEWEST_GRADES = 6
_END_SHARE = 0.02


def make_grades(card: Scorecard, development: Sample, master_scale: Sequence[MasterGrade]) -> tuple[Grade, ...]:
    """From the lowest scores to the highest."""
    grades = _from_master_scale(card, development, master_scale) if master_scale else _automatic(card, development)
    counts = development.by_band(np.array([grade.score_from for grade in grades[1:]])).count
    return tuple(replace(grade, count=steady(count)) for grade, count in zip(grades, counts, strict=True))


def _automatic(card: Scorecard, development: Sample) -> list[Grade]:
    """Equal steps in log-odds from odds of 10 to 1, so that a grade's bounds survive a rebuild."""
    scale, below = card.known_pd_scale, np.cumsum(development.by_score.share)
    low, high = development.scores[np.searchsorted(below, [_END_SHARE, 1 - _END_SHARE])]
    anchor = scale.offset + scale.factor * log(10)
    for step in (scale.pdo * 2, scale.pdo, scale.pdo / 2, scale.pdo / 4):
        steps = range(int((low - anchor) // step), int((high - anchor) // step) + 1)
        starts = sorted({start for n in steps if low < (start := ceil(round(anchor + n * step, 6))) <= high})
        if len(starts) + 1 >= FEWEST_GRADES:
            break
    starts = [card.score_min, *starts[-len(ascii_uppercase) + 1 :]]
    return [Grade(ascii_uppercase[len(starts) - 1 - index], start) for index, start in enumerate(starts)]


def _from_master_scale(card: Scorecard, development: Sample, master_scale: Sequence[MasterGrade]) -> list[Grade]:
    def start(grade: MasterGrade) -> int:
        if grade.max_pd is None:
            return max(card.score_min, card.score_min if grade.min_score is None else grade.min_score)
        return card.score_min + int((development.pd > grade.max_pd * (1 + 1e-12)).sum())

    # From the best grade down. One that no score can reach is left out.
    grades, end = [], card.score_max + 1
    for grade in sorted(master_scale, key=lambda grade: (-start(grade), grade.max_pd or 1)):
        if start(grade) < end:
            end = start(grade)
            grades.append(Grade(grade.name, end, grade.pd))
    if end > card.score_min:
        raise ConfigError(
            f"grades: no grade takes the scores {card.units.span(card.score_min, end - 1)}, whose PD reaches "
            f"{development.pd[0]:.3f}. Leave max_pd and {card.units.say('min', 'max')}_score off the worst grade, "
            "so that it takes the rest."
        )
    return grades[::-1]


def by_grade(card: Scorecard, sample: Sample) -> Bands:
    """A grade is held to the master scale's PD where it has one, and else to the mean PD of its rows."""
    bands = sample.bands(card.grade_starts)
    stated = np.array([nan if grade.pd is None else grade.pd for grade in card.grades])
    return Bands(bands.counts, np.where(np.isnan(stated), bands.expected, stated * bands.counts.count))


@dataclass(frozen=True)
class Concentration:
    grades: int
    """Empty ones included."""
    largest_share: float
    variation: float
    """CV = √(K·Σ(R − 1/K)²) over K grades with shares R."""
    herfindahl: float
    """1 + ln((CV² + 1)/K) / ln K: 0 when all grades are equally full, 1 when one holds everyone."""
    p_value: float
    """Small means more concentrated than in development."""


def concentration(card: Scorecard, sample: Sample) -> Concentration:
    shares, size = sample.by_band(card.grade_starts).share, len(card.grades)
    now, then = _variation(shares), _variation(np.array([grade.count for grade in card.grades]))
    if size == 1:
        return Concentration(size, 1.0, now, 1.0, nan)
    z = sqrt(size - 1) * (now - then) / sqrt(now**2 * (0.5 + now**2)) if now else -np.inf
    return Concentration(size, float(shares.max()), now, 1 + log((now**2 + 1) / size) / log(size), float(ndtr(-z)))


def _variation(counts: Floats) -> float:
    return sqrt(len(counts) * ((counts / counts.sum() - 1 / len(counts)) ** 2).sum())
