import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import scorecard
from scorecard.model.glm import fit_glm

ROWS = 260_000


@pytest.mark.parametrize("seen_by_a_few_rows", [True, False])
def test_a_start_from_a_few_rows_ends_at_the_optimum_of_all(seen_by_a_few_rows):
    rng = np.random.default_rng(0)
    rare = rng.random(20_000) < 0.05 if seen_by_a_few_rows else np.isin(np.arange(20_000), range(1, 21))
    x = np.column_stack([np.ones(len(rare)), rng.normal(size=len(rare)), rare])
    y = (rng.random(len(x)) < 1 / (1 + np.exp(-x @ [1, 1, -1]))).astype(float)
    ours, plain = fit_glm(x, y, np.ones(len(y)), np.zeros(len(y)), sandwich=False), sm.Logit(y, x).fit(disp=0)
    assert ours.coefficients == pytest.approx(plain.params, abs=1e-9)
    assert ours.std_errors == pytest.approx(plain.bse, rel=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("fixed", [[], ["a", "b"], ["a"]])
def test_a_trace_from_a_first_estimate_ends_at_the_fit_of_statsmodels(fixed):
    rng = np.random.default_rng(0)
    a, other = rng.integers(0, 5, (2, ROWS))
    frame = pd.DataFrame({"a": a, "b": np.where(rng.random(ROWS) < 0.3, a, other)})
    frame["bad"] = (rng.random(ROWS) < 1 / (1 + np.exp(3 - 0.4 * frame.a - 0.2 * frame.b))).astype(int)
    config = {"data": {"target": "bad", "bad": 1}, "samples": {"test": 0}, "selection": {"fixed": fixed}}
    result = scorecard.fit(frame, config)

    names, trace = result.coefficients.term[1:], result.table("convergence")
    woe = {name: result.points.query("characteristic == @name").woe.to_numpy()[frame[name]] for name in names}
    theirs = sm.Logit(1 - frame.bad, sm.add_constant(pd.DataFrame(woe))).fit(disp=0)
    assert result.coefficients.estimate.to_numpy() == pytest.approx(theirs.params.to_numpy(), rel=1e-7)
    assert trace.log_likelihood.iloc[-1] == pytest.approx(theirs.llf, rel=1e-10)
    # Alone, a WoE needs no step from its first estimate, which would leave no trace to print.
    assert len(trace) > 1 and (trace.log_likelihood[0] == pytest.approx(theirs.llnull)) == (fixed == ["a"])
