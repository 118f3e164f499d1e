import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from scorecard.errors import ConfigError, DataError, FitError
from scorecard.model import Descent, fit_logistic
from scorecard.model.penalty import Penalty

every_solver = pytest.mark.parametrize("solver", ["newton", "batch", "mini_batch", "stochastic"])
ROWS = 150


def sample(classes=2, seed=0):
    """Two columns that matter and two of noise, with whole weights."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(ROWS, 4))
    p = softmax(x[:, :2] @ np.array([[0, 1, -0.7, 0.4], [0, -0.6, -0.5, 1]])[:, :classes], axis=1)
    return x, rng.multinomial(1, p).argmax(axis=1), rng.integers(1, 4, ROWS)


def unscaled(x):
    return x * [1, 1e4, 1e-3, 10] + [0, 5e4, 0, 40]


def estimates(fit):
    return np.column_stack([fit.intercepts, fit.coefficients])


def assert_close(ours, theirs, solver):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-7 if solver == "newton" else 1e-5)


def assert_same_table(rows, values, errors, solver):
    table = pd.DataFrame(rows)
    assert_close((table.estimate - values) / errors / 10, 0, solver)
    assert_close(table.std_error / errors, 1, solver)


@pytest.mark.slow
@every_solver
@pytest.mark.parametrize("classes", [2, 3])
def test_binary_and_one_against_rest_match_glm_on_unscaled_columns(solver, classes):
    x, y, weight = sample(classes)
    x = unscaled(x)
    fit = fit_logistic(x, y, weights=weight, multiclass="one_against_rest", solver=solver)
    assert list(fit.wald) == ([1] if classes == 2 else [0, 1, 2])
    likelihood = 0
    for (label, rows), ours in zip(fit.wald.items(), estimates(fit), strict=True):
        glm = sm.GLM(y == label, sm.add_constant(x), sm.families.Binomial(), freq_weights=weight).fit(tol=1e-13)
        assert_same_table(rows, glm.params, glm.bse, solver)
        assert ours == pytest.approx([row.estimate for row in rows])
        likelihood += glm.llf
    assert fit.loss_curve[-1] == pytest.approx(-likelihood / weight.sum(), abs=1e-10)


@every_solver
def test_softmax_matches_mnlogit_on_repeated_rows(solver):
    x, y, weight = sample(3)
    x = unscaled(x)
    fit = fit_logistic(x, y, weights=weight, solver=solver)
    theirs = sm.MNLogit(y.repeat(weight), sm.add_constant(x).repeat(weight, axis=0)).fit(disp=0, tol=1e-12)
    assert not estimates(fit)[0].any()
    for label in (1, 2):
        assert_same_table(fit.wald[label], theirs.params[:, label - 1], theirs.bse[:, label - 1], solver)
    assert_close(fit.predict_proba(x), theirs.predict(sm.add_constant(x)), solver)


@pytest.mark.slow
@every_solver
@pytest.mark.parametrize(("l1", "l2"), [(8, 0), (0, 8), (8, 5)])
@pytest.mark.parametrize(("classes", "multiclass"), [(2, "softmax"), (3, "softmax"), (3, "one_against_rest")])
def test_penalties_match_scikit_learn_with_the_same_exact_zeros(solver, l1, l2, classes, multiclass):
    x, y, weight = sample(classes)
    x = x * [1, 2, 0.5, 1] + 0.5
    fit = fit_logistic(x, y, weights=weight, l1=l1, l2=l2, multiclass=multiclass, solver=solver)
    theirs = LogisticRegression(
        C=1 / (l1 + l2), l1_ratio=l1 / (l1 + l2), solver="saga", tol=1e-11, max_iter=10_000, random_state=0
    )
    theirs = theirs if multiclass == "softmax" else OneVsRestClassifier(theirs)
    theirs.fit(x.repeat(weight, axis=0), y.repeat(weight))
    expected = np.vstack([np.c_[each.intercept_, each.coef_] for each in getattr(theirs, "estimators_", [theirs])])
    assert fit.converged
    assert fit.wald is None
    assert_close(estimates(fit), expected, solver)
    assert_close(fit.predict_proba(x), theirs.predict_proba(x), solver)
    assert np.array_equal(estimates(fit) == 0, expected == 0)
    assert (fit.coefficients == 0).any() == bool(l1)


@every_solver
def test_the_lasso_matches_statsmodels(solver):
    x, y, _ = sample()
    theirs = sm.Logit(y, sm.add_constant(x)).fit_regularized(alpha=np.array([0, 5, 5, 5, 5]), acc=1e-14, disp=0)
    assert estimates(fit_logistic(x, y, l1=5, solver=solver))[0] == pytest.approx(theirs.params, abs=1e-5)


@pytest.mark.parametrize("l1", [0, 1])
@pytest.mark.parametrize("unit", [1e3, 1e4, 1e5, 1e6, 1e9])
def test_a_penalised_softmax_converges_on_a_column_in_large_units(l1, unit):
    x, y, _ = sample(3)
    x = x * [unit, 1, 1, 1]
    # A faint lasso is slow to share a slope between the classes, so descent gets more momentum and epochs.
    slow = Descent(momentum=0.99, epochs=20_000)
    fit, other = (fit_logistic(x, y, l1=l1, l2=1, solver=solver) for solver in ("newton", slow))
    assert other.converged
    assert_close(fit.predict_proba(x), other.predict_proba(x), slow)


@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize("seed", range(4))
def test_a_weak_lasso_settles_columns_that_can_be_made_from_others(classes, seed):
    x, y, _ = sample(classes, seed)
    x = np.column_stack([x, x[:, 0] + x[:, 1], x[:, 0], np.full(ROWS, 7)])
    fit, slow = (fit_logistic(x, y, l1=0.3, solver=solver) for solver in ("newton", Descent(epochs=5000)))
    assert fit.loss_curve[-1] == pytest.approx(slow.loss_curve[-1], abs=1e-9)
    assert not fit.coefficients[:, -1].any()


@pytest.mark.parametrize("seed", range(30))
def test_the_optimum_of_a_penalised_quadratic_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 8)
    root, ridge = rng.normal(size=(size + 3, size)), rng.normal(size=(2, size)) * rng.integers(2)
    information, gradient, nonnegative = root.T @ root, 4 * rng.normal(size=size), rng.random(size) < 0.4
    penalty = Penalty(rng.choice([0, 1.0, 4.0], size), ridge.T @ ridge, nonnegative)
    origin = rng.normal(size=size) * rng.integers(2, size=size)
    origin = np.where(nonnegative, np.abs(origin), origin)

    def loss(parts):
        """Smooth in the positive and negative parts of each coefficient."""
        point = parts[:size] - parts[size:]
        step = point - origin
        value = step @ information @ step / 2 - gradient @ step + point @ penalty.ridge @ point / 2
        slope = information @ step - gradient + penalty.ridge @ point
        return value + np.tile(penalty.l1, 2) @ parts, np.r_[penalty.l1 + slope, penalty.l1 - slope]

    bounds = [(0, None)] * size + [(0, 0 if held else None) for held in nonnegative]
    parts = minimize(loss, np.zeros(2 * size), jac=True, bounds=bounds, options={"ftol": 0, "gtol": 1e-10}).x
    assert penalty.optimum(origin, gradient, information) == pytest.approx(parts[:size] - parts[size:], abs=1e-6)


def test_plain_descent_needs_a_decaying_rate_and_repeats_with_its_seed():
    x, y, _ = sample()

    def run(**settings):
        return fit_logistic(x, y, solver=Descent(1, variance_reduction=False, epochs=30, **settings))

    best, decaying = fit_logistic(x, y).loss_curve[-1], run()
    assert decaying.loss_curve[-1] - best < min(1e-3, (run(decay=0).loss_curve[-1] - best) / 10)
    assert (decaying.converged, decaying.wald, len(decaying.loss_curve)) == (False, None, 31)
    assert np.array_equal(decaying.loss_curve, run().loss_curve)
    assert not np.array_equal(decaying.loss_curve, run(seed=1).loss_curve)


def test_momentum_speeds_descent_on_correlated_columns():
    x, y, _ = sample()
    x = x + 3 * x[:, [3]]
    fast, slow = (fit_logistic(x, y, solver=Descent(momentum=momentum)) for momentum in (0.9, 0))
    assert len(fast.loss_curve) < len(slow.loss_curve) / 2
    assert np.diff(slow.loss_curve).max() < 1e-14


def test_a_frame_is_matched_by_name_and_labels_come_back():
    x, y, _ = sample(3)
    frame, labels = pd.DataFrame(x, columns=list("abcd")), np.array(["bad", "fair", "good"])
    fit = fit_logistic(frame, pd.Series(labels[y]))
    assert [row.term for row in fit.wald["good"]] == ["(intercept)", *"abcd"]
    assert list(fit.predict(frame[list("dcba")].assign(note="text"))) == list(labels[fit_logistic(x, y).predict(x)])
    with pytest.raises(DataError, match="x lacks b"):
        fit.predict(frame.drop(columns="b"))
    with pytest.raises(DataError, match="x has 3 columns"):
        fit.predict(x[:, :3])


def test_rows_without_weight_count_for_nothing():
    x, y, _ = sample(3)
    assert estimates(fit_logistic(x, y, weights=y < 2)) == pytest.approx(estimates(fit_logistic(x[y < 2], y[y < 2])))


@pytest.mark.parametrize("solver", ["newton", Descent(epochs=50), Descent(32, tolerance=1e-2)])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("complete", [True, False])
def test_separation_names_the_column_and_a_ridge_cures_it(solver, classes, complete):
    x, y, _ = sample(classes)
    x[:, 2] = (y == 1) & (complete | (x[:, 2] > 0.5))
    with pytest.raises(FitError, match="x3 can separate the classes"):
        fit_logistic(x, y, solver=solver)
    assert fit_logistic(x, y, l2=1, solver=solver).predict_proba(x).min() > 0


X, Y = [[0.0], [1], [2], [3]], [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"x": [[0], [1], [np.nan], [3]]}, DataError, "blank or infinite values in x1"),
        ({"x": [0, 1, 2, 3]}, DataError, "rows by columns"),
        ({"x": pd.DataFrame({"town": list("abab")})}, DataError, "Column town must hold only numbers"),
        ({"x": pd.DataFrame(np.eye(4, 2), columns=["a", "a"])}, DataError, "more than one column named a"),
        ({"x": np.empty((0, 1)), "y": []}, DataError, "nothing to fit"),
        ({"x": np.ones((4, 1))}, FitError, "x1 has one value only"),
        ({"x": np.c_[X, X]}, FitError, "x1, x2 can be made from other terms"),
        ({"x": np.c_[X, X], "solver": "batch"}, FitError, "x1, x2 can be made from other terms"),
        ({"y": [0, 1]}, DataError, "each of the 4 rows"),
        ({"y": ["a", "b", np.nan, "a"]}, DataError, "y has blank values"),
        ({"y": pd.array([True, False, None, True])}, DataError, "y has blank values"),
        ({"y": [0.1, 0.9, 0.3, 0.5]}, DataError, "not fractions"),
        ({"y": [1, 1, 1, 1]}, FitError, "only one class"),
        ({"weights": [1, 1, -1, 1]}, DataError, "0 or more"),
        ({"weights": [1, 1]}, DataError, "each of the 4 rows"),
        ({"l1": -1}, ConfigError, "l1 must be"),
        ({"l2": np.nan}, ConfigError, "l2 must be"),
        ({"solver": "adam"}, ConfigError, "solver must be"),
        ({"multiclass": "ovo"}, ConfigError, "multiclass must be"),
        ({"solver": Descent(rate=1e3)}, FitError, "diverges"),
        ({"solver": Descent(rate=1e308)}, FitError, "diverges"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, error, message):
    with pytest.raises(error, match=message):
        fit_logistic(**{"x": X, "y": Y, **change})


@pytest.mark.parametrize("setting", [{"batch_size": 0}, {"rate": 0}, {"momentum": 1}, {"decay": -1}, {"epochs": 2.5}])
def test_unsound_descent_settings_are_refused(setting):
    with pytest.raises(ConfigError, match=f"{next(iter(setting))} must be"):
        Descent(**setting)


@pytest.mark.slow
def test_the_library_imports_nothing_heavy():
    heavy = "{'pandas', 'matplotlib', 'statsmodels'}"
    code = f"import sys; from scorecard.model import fit_logistic; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
