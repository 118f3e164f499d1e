import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

import scorecard
from examples.make_loan_book import loan_book
from tests.books import book, fit, outcomes, status
from tests.export.cards import bin_codes


def codes_of(result, frame):
    return bin_codes(result.card, frame)


def woe_of(result, frame):
    return np.column_stack([result.trail.tables[name].woe[codes] for name, codes in codes_of(result, frame).items()])


def test_l2_matches_scikit_learn_and_the_wald_table_stays_the_plain_one():
    frame = book()
    result, plain = fit(frame, model={"l2": 25}), fit(frame)
    theirs = LogisticRegression(C=1 / 25, tol=1e-10).fit(woe_of(result, frame), 1 - frame.bad)
    assert result.coefficients.card_estimate.tolist() == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-5)
    assert result.coefficients.estimate.tolist() == pytest.approx(plain.coefficients.estimate.tolist())
    assert result.points.points.std() < plain.points.points.std()


def test_l1_matches_statsmodels_and_a_zero_leaves_the_card():
    frame = book()
    result, plain = fit(frame, model={"l1": 70}), fit(frame)
    model = sm.Logit(1 - frame.bad.to_numpy(), sm.add_constant(woe_of(plain, frame)))
    theirs = model.fit_regularized(alpha=[0, 70, 70, 70], disp=0, acc=1e-10).params
    assert result.coefficients.card_estimate.tolist() == pytest.approx(theirs[theirs != 0].tolist(), abs=1e-4)
    assert list(status(result).values()).count("significance") == (theirs == 0).sum() > 0


@pytest.mark.parametrize("setting", ["l1", "l2"])
def test_auto_takes_the_strength_that_does_best_on_held_out_folds(setting):
    result = fit(book(600), model={setting: "auto"})
    path = result.tables["penalty_path"]
    assert path.strength[path.chosen].item() == path.strength[path.held_out_log_likelihood.idxmax()]
    assert path.filter(like="coefficient_").sum(axis=1).is_monotonic_decreasing
    assert (
        result.card.characteristics
        == fit(book(600), model={setting: path.strength[path.chosen].item()}).card.characteristics
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_bin_values_match_scipy_under_the_same_constraints(seed):
    frame = book(1500, seed)
    frame.loc[:99, "income"] = np.nan
    result = fit(frame, model={"method": "bins", "ridge": 2}, binning={"max_bins": 6})
    table, estimate = result.points, result.coefficients.set_index("term").estimate
    starts = table.reset_index().groupby("characteristic")["index"].min()
    x = sum(np.eye(len(table))[starts[name] + codes] for name, codes in codes_of(result, frame).items())
    used = table.evidence.to_numpy()
    x, table = x[:, used], table[used].reset_index(drop=True)
    target, sign = (table.woe * table.characteristic.map(estimate)).to_numpy(), np.where(frame.bad, -1, 1)

    def cost(name, rows, values):
        own, ranges = values[rows.index], (rows.kind == "range").to_numpy()
        total = (own[~ranges] ** 2) @ np.where(rows.kind[~ranges] == "category", 1, 0.5)
        if ranges.any():
            share = rows.rows.to_numpy()[ranges] / rows.rows[ranges].sum()
            distances = np.diff(norm.ppf(np.cumsum(share) - share / 2))
            total += 2 * (np.diff(own[ranges]) ** 2 / distances).sum() + 100 * (share @ own[ranges]) ** 2
        return total / (estimate[name] * result.trail.tables[name].iv)

    def loss(values):
        costs = sum(cost(name, rows, values[1:]) for name, rows in table.groupby("characteristic"))
        return np.logaddexp(0, -sign * (values[0] + x @ values[1:])).sum() + costs

    ordered = table[table.kind.isin(["range", "category"])]
    pairs = [
        (a, b)
        for _, rows in ordered.groupby("characteristic")
        for a, b in zip(rows.index, rows.index[1:], strict=False)
    ]
    order = {
        "type": "ineq",
        "fun": lambda v: [np.sign(target[b] - target[a]) * (v[b + 1] - v[a + 1]) for a, b in pairs],
    }
    theirs = minimize(loss, [1, *target], method="SLSQP", constraints=order, options={"ftol": 1e-12, "maxiter": 500})
    ours = np.array([result.card.intercept, *table.log_odds])
    assert min(order["fun"](ours)) > -1e-8
    assert ours == pytest.approx(theirs.x, abs=2e-3)
    assert loss(ours) <= theirs.fun + 1e-6


def test_bin_values_keep_each_shape_and_rows_without_evidence_get_the_least():
    result = scorecard.fit(loan_book(), {"data": {"target": "outcome", "bad": "default"}, "model": {"method": "bins"}})
    for _, rows in result.points.groupby("characteristic"):
        ranges = rows[rows.kind == "range"]
        assert (ranges.points.diff() * ranges.woe.diff()).dropna().ge(0).all()
        assert set(rows.points[~rows.evidence]) <= {rows.points.min()}


def test_a_stronger_ridge_draws_the_values_together():
    spreads = [fit(book(), model={"method": "bins", "ridge": ridge}).points.log_odds.std() for ridge in (1, 30, 1000)]
    assert spreads[0] > spreads[1] > spreads[2]


def test_bin_values_keep_a_characteristic_that_only_the_wald_test_would_drop():
    frame = book()
    frame["echo"] = frame.ratio.rank(pct=True) + np.random.default_rng(0).normal(scale=0.5, size=len(frame))
    assert status(fit(frame))["echo"] == "significance"
    assert status(fit(frame, model={"method": "bins"}))["echo"] == "selected"


def test_the_population_bad_rate_undoes_sampling_down_the_goods():
    everyone = book(40_000)
    sample = everyone[(everyone.bad == 1) | (everyone.index % 5 == 0)]
    result = fit(sample, model={"population_bad_rate": everyone.bad.mean()})
    table = result.coefficients
    assert (table.card_estimate - table.estimate).tolist() == pytest.approx([np.log(5), 0, 0, 0], abs=0.02)
    assert result.card.score(everyone).pd.mean() == pytest.approx(everyone.bad.mean(), rel=0.02)
    assert result.performance.bad_rate.item() == pytest.approx(everyone.bad.mean())
    assert scorecard.monitor(result.card, everyone).tables["stability"].psi.max() < 0.003


@pytest.mark.parametrize("method", ["woe", "bins"])
def test_class_weights_leave_the_pd_calibrated(method):
    frame = book()
    result = fit(frame, model={"class_weight": "balanced", "method": method})
    assert result.card.score(frame).pd.mean() == pytest.approx(frame.bad.mean(), rel=0.02)
    if method == "woe":
        theirs = LogisticRegression(C=np.inf, class_weight="balanced", tol=1e-10).fit(
            woe_of(result, frame), 1 - frame.bad
        )
        assert result.coefficients.card_estimate[1:].tolist() == pytest.approx(theirs.coef_[0].tolist(), abs=1e-5)


@pytest.mark.slow
def test_cross_validation_is_not_flattered_by_binning_and_selection():
    frame = book(600).join(pd.DataFrame(np.random.default_rng(0).normal(size=(600, 60))).add_prefix("noise_"))
    result = fit(frame, samples={"test": 0, "cross_validate": 5}, selection={"max_p": 0.5})
    fresh = book(20_000, 1).join(pd.DataFrame(np.random.default_rng(1).normal(size=(20_000, 60))).add_prefix("noise_"))
    truth = scorecard.monitor(result.card, fresh).tables["performance"].gini.item()
    assert result.performance.gini.item() > truth + 0.2
    assert result.folds.mean == pytest.approx(truth, abs=0.12)
    assert result.tables["fold_choices"].set_index("characteristic").times_chosen["ratio"] == 5


def test_a_fold_that_gives_no_card_counts_as_no_gini():
    values = np.random.default_rng(3).normal(size=500)
    frame = pd.DataFrame({"x": values, "bad": outcomes(0.5 * values - 1)})
    p = fit(frame).selection.noise_p_value.item()
    folds = fit(frame, samples={"test": 0, "cross_validate": 4}, selection={"max_p": 1.5 * p}).tables["folds"]
    assert (folds.characteristics == 0).any()
    assert (folds.gini[folds.characteristics == 0] == 0).all()
