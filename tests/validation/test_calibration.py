from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import beta
from sklearn.metrics import brier_score_loss

from scorecard.counts.table import Counts
from scorecard.validation.calibration import Bands, calibration
from scorecard.validation.discrimination import discrimination, fall_p_value
from scorecard.validation.stability import critical_psi
from tests.books import book, fit

PD = expit(np.linspace(0.5, -3.5, 40))


def test_the_published_hosmer_lemeshow_statistic_is_reproduced(shared):
    rows = pd.read_csv(shared / "oracles/lbw_stata.csv")
    fitted = sm.Logit.from_formula("low ~ age + lwt + C(race) + smoke + ptl + ht + ui", rows).fit(disp=0).predict()
    counts = Counts.of(1 - rows.low, rows.low)
    as_stata_groups = np.percentile(fitted, range(10, 100, 10), method="averaged_inverted_cdf")
    deciles = Bands.of(counts, fitted, np.searchsorted(as_stata_groups, fitted), 10)
    result = calibration(counts, fitted, deciles, fitted_here=True)
    assert (result.hosmer_lemeshow, result.hosmer_lemeshow_degrees) == (pytest.approx(9.65, abs=0.005), 8)


def test_the_figures_match_a_calculation_on_the_rows():
    frame = book(6000).assign(part=np.resize(["development", "test"], 6000))
    result = fit(frame, samples={"column": "part"})
    rows = frame.join(result.card.score(frame)).query("part == 'test'")
    y, p = rows.bad, rows.pd
    slope = sm.Logit(y, sm.add_constant(logit(p))).fit(disp=0)
    level = sm.GLM(y, np.ones(len(y)), sm.families.Binomial(), offset=logit(p)).fit()
    expected = {
        "brier": brier_score_loss(y, p),
        "spiegelhalter_z": ((y - p) * (1 - 2 * p)).sum() / np.sqrt(((1 - 2 * p) ** 2 * p * (1 - p)).sum()),
        "slope": slope.params.iloc[1],
        "slope_std_error": slope.bse.iloc[1],
        "intercept": level.params.iloc[0],
    }
    found = asdict(result.samples["test"].calibration)
    assert {key: found[key] for key in expected} == pytest.approx(expected)

    grades = result.tables["grades"].query("sample == 'test'").set_index("grade")
    for grade, members in rows.groupby("grade"):
        bads, goods = members.bad.sum(), (1 - members.bad).sum()
        assert grades.jeffreys_p[grade] == pytest.approx(beta.cdf(members.pd.mean(), bads + 0.5, goods + 0.5))


def sample(rng, weighting, rows=4000):
    """Counts by score from a book in which PD is the truth."""
    score = rng.integers(0, len(PD), rows)
    bad, weight = rng.random(rows) < PD[score], None
    if weighting == "uneven":
        weight = rng.lognormal(0, 0.6, rows)
    if weighting == "goods sampled down":
        kept = bad | (rng.random(rows) < 0.2)
        score, bad, weight = score[kept], bad[kept], np.where(bad[kept], 1.0, 5.0)
    return Counts.tally(score, len(PD), bad, weight)


@pytest.mark.slow
@pytest.mark.parametrize("weighting", ["none", "uneven", "goods sampled down"])
def test_each_test_holds_its_nominal_size(weighting):
    rng, tenths = np.random.default_rng(0), np.arange(len(PD)) // 4
    true_auc = Counts.of(1 - PD, PD).auc
    rejected = []
    for _ in range(1000):
        counts, other = sample(rng, weighting), sample(rng, weighting)
        bands = Bands.of(counts, PD, tenths, 10)
        result, power, before = calibration(counts, PD, bands, fitted_here=False), *map(discrimination, (counts, other))
        e, a = other.merged(tenths, 10).share, bands.counts.share
        rejected.append(
            {
                "Hosmer-Lemeshow": result.hosmer_lemeshow_p < 0.05,
                "Spiegelhalter": result.spiegelhalter_p < 0.05,
                "slope": abs(result.slope - 1) > 1.96 * result.slope_std_error,
                "Jeffreys": bands.jeffreys_p()[4] < 0.05,
                "DeLong": not power.auc_interval[0] <= true_auc <= power.auc_interval[1],
                "AUC fall": fall_p_value(before.auc, before.variance, power) < 0.05,
                "PSI": (a - e) @ np.log(a / e) > critical_psi(counts.effective_rows, other.effective_rows, 10),
            }
        )
    sizes = pd.DataFrame(rejected).mean()
    print(weighting, sizes.round(3).to_dict())
    # Three standard errors of a share of 5% in 1,000 runs.
    assert sizes.between(0.029, 0.071).all(), sizes
