from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

import scorecard
from scorecard.counts.design import ArrayDesign, DesignBlock
from scorecard.errors import FitError
from scorecard.model.crosscheck import cross_check, refit_from_scratch
from scorecard.model.newton import newton
from scorecard.model.wald import Estimate, fit_statistics, wald_table
from tests.books import book, fit, outcomes, rows_of, topics


def design_of(x, y, weight=None, kind="frequency"):
    x = np.column_stack([np.ones(len(y)), np.asarray(x, dtype=float)])
    weight = np.ones(len(y)) if weight is None else weight
    block = DesignBlock(x, np.asarray(y, dtype=float), weight, weight**2 if kind == "sampling" else weight)
    return ArrayDesign(["(intercept)", *(f"x{n}" for n in range(1, x.shape[1]))], block)


def simulated(seed, kind):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(500, 3))
    weight = {"none": None, "frequency": rng.integers(1, 9, 500) * 1.0, "sampling": rng.lognormal(size=500)}[kind]
    design = design_of(x * [1, 100, 0.01], outcomes(x @ rng.normal(size=3) - 1, seed), weight, kind)
    solution = newton(design)
    return design, solution, Estimate.of(design, solution, sandwich=kind == "sampling")


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
@pytest.mark.parametrize("kind", ["none", "frequency", "sampling"])
@settings(max_examples=15)
@given(seed=st.integers(0, 10_000))
def test_the_wald_table_matches_statsmodels(kind, seed):
    design, solution, estimate = simulated(seed, kind)
    block, robust = design.block, kind == "sampling"
    weights = {"var_weights" if robust else "freq_weights": block.weight}
    glm = sm.GLM(block.y, block.x, family=sm.families.Binomial(), **weights)
    theirs = glm.fit(tol=1e-12, cov_type="HC0" if robust else "nonrobust")
    ours = pd.DataFrame(wald_table(estimate))
    assert np.allclose(ours.estimate, theirs.params, rtol=1e-6, atol=0)
    assert np.allclose(ours.std_error, theirs.bse, rtol=1e-6, atol=0)
    assert np.allclose(ours.p_value, theirs.pvalues, atol=1e-6)
    assert np.allclose(ours[["ci_low", "ci_high"]], theirs.conf_int(), rtol=1e-5)
    assert -2 * solution.at_optimum.log_likelihood == pytest.approx(theirs.deviance)


def test_fit_statistics_match_statsmodels():
    design, solution, estimate = simulated(0, "none")
    y = design.block.y
    ours = fit_statistics(estimate, solution.at_optimum.log_likelihood, (y.sum(), (1 - y).sum()))
    theirs = sm.Logit(y, design.block.x).fit(disp=0)
    assert (ours.aic, ours.bic, ours.lr_statistic) == pytest.approx((theirs.aic, theirs.bic, theirs.llr))
    assert ours.lr_p_value == pytest.approx(theirs.llr_pvalue, rel=1e-4, abs=0)


@pytest.mark.parametrize("refit", [True, False])
@pytest.mark.parametrize("kind", ["none", "frequency", "sampling"])
def test_the_cross_check_passes_the_right_fit_and_stops_a_wrong_one(kind, refit):
    design, _, estimate = simulated(1, kind)
    theirs = refit_from_scratch(design, sandwich=kind == "sampling") if refit else None
    check = cross_check(design, estimate, theirs)
    assert check.estimate_gap < 1e-8 and (check.method == "refit") == refit
    with pytest.raises(FitError, match="cross-check failed on x1"):
        cross_check(design, replace(estimate, coefficients=estimate.coefficients * [1, 1 + 1e-5, 1, 1]), theirs)
    with pytest.raises(FitError, match="cross-check failed"):
        cross_check(design, replace(estimate, information=estimate.information * (1 + 1e-5)), theirs)


def test_step_halving_recovers_from_a_wild_start():
    design, solution, _ = simulated(2, "none")
    wild = newton(design, np.array([6.0, 0, 0, 0]))
    assert wild.coefficients == pytest.approx(solution.coefficients)
    assert any(iteration.halvings for iteration in wild.trace)
    assert np.diff([iteration.log_likelihood for iteration in wild.trace]).min() > -1e-9


@pytest.mark.parametrize("complete", [True, False])
def test_separation_is_an_error_that_names_the_term(complete):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 400)
    separating = y + rng.random(400) / 2 if complete else y * (rng.random(400) < 0.2)
    with pytest.raises(FitError, match="x2 can separate"):
        newton(design_of(np.column_stack([rng.normal(size=400), separating]), y))


def test_a_flag_with_no_bads_enters_with_its_coefficient_fixed_at_one():
    frame = book().assign(staff=0)
    frame.loc[frame.index[frame.bad == 0][:150], "staff"] = 1
    result = fit(frame, characteristics={"staff": {"cuts": [1]}})
    row = result.coefficients.set_index("term").loc["staff"]
    assert row.estimate == 1
    assert row[["std_error", "z", "p_value"]].isna().all()
    assert "fixed_coefficient" in topics(result)
    assert rows_of(result, "staff").points[1] > rows_of(result, "staff").points[0]


def test_a_kept_copy_of_the_outcome_is_an_error():
    with pytest.raises(scorecard.ScorecardError, match="copy separates goods from bads"):
        fit(book().assign(copy=lambda rows: rows.bad), characteristics={"copy": {"cuts": [1], "keep": True}})


def test_the_ucla_admissions_fit_is_reproduced(shared):
    rows = pd.read_csv(shared / "oracles/ucla_admissions.csv")
    design = design_of(rows[["gre", "gpa"]].join(pd.get_dummies(rows["rank"], drop_first=True)), rows.admit)
    solution = newton(design)
    estimates = [-3.989979, 0.002264, 0.804038, -0.675443, -1.340204, -1.551464]
    errors = [1.139951, 0.001094, 0.331819, 0.316490, 0.345306, 0.417832]
    assert solution.coefficients == pytest.approx(estimates, abs=1e-6)
    assert Estimate.of(design, solution).std_errors == pytest.approx(errors, abs=1e-6)
    assert -2 * solution.at_optimum.log_likelihood == pytest.approx(458.52, abs=0.005)


def test_the_low_birth_weight_fit_is_reproduced(shared):
    rows = pd.read_csv(shared / "oracles/lbw_stata.csv")
    x = rows[["age", "lwt", "smoke", "ptl", "ht", "ui"]].join(pd.get_dummies(rows.race, drop_first=True))
    assert newton(design_of(x, rows.low)).at_optimum.log_likelihood == pytest.approx(-100.724, abs=0.0005)
