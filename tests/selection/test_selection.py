import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor

import scorecard
from scorecard.values.columns import NumberColumn
from tests.books import EXAMPLES, book, fit, outcomes, reason, status, topics


def with_noise(frame, columns, seed):
    noise = np.random.default_rng(seed).normal(size=(len(frame), columns))
    return frame.join(pd.DataFrame(noise).add_prefix("noise_"))


def woe_frame(result, frame):
    tables = {name: candidate.table for name, candidate in result.trail.candidates.items()}
    return pd.DataFrame({n: t.woe[t.bins.assign(NumberColumn(frame[n].to_numpy()))] for n, t in tables.items()})


def correlated(seed, rows=2500, columns=12):
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(rows, 3))
    values = factors @ rng.normal(size=(3, columns)) + rng.normal(size=(rows, columns))
    return pd.DataFrame(values).add_prefix("x").assign(bad=outcomes(factors @ [0.9, 0.6, 0.3] - 1.3, seed))


@pytest.mark.slow
def test_few_of_fifty_noise_columns_reach_the_german_card():
    german = pd.read_csv(EXAMPLES / "german.csv")

    def reaching(seed):
        result = scorecard.fit(with_noise(german, 50, seed), {"data": {"target": "creditability", "bad": "bad"}})
        return sum(c.name.startswith("noise_") for c in result.card.characteristics)

    assert np.mean([reaching(seed) for seed in range(20)]) <= 3


@pytest.mark.slow
def test_uneven_sampling_weights_do_not_let_noise_through():
    frame = with_noise(book(), 200, 1)
    frame["w"] = np.where(frame.bad, 1, 20) * np.random.default_rng(2).lognormal(size=len(frame))
    statuses = [value for name, value in status(fit(frame, {"weight": "w"})).items() if name.startswith("noise_")]
    assert statuses.count("noise") >= 180


def test_every_column_has_a_status_and_a_reason():
    frame = with_noise(book(), 1, 1).assign(same=1, gone=2, SEX=lambda rows: rows.home, twin=lambda rows: rows.ratio)
    result = fit(frame, {"exclude": ["gone"]})
    assert status(result) == {
        **dict.fromkeys(["ratio", "income", "home"], "selected"),
        **{"twin": "correlation", "noise_0": "noise", "SEX": "prohibited", "same": "unusable", "gone": "excluded"},
    }
    assert "1.000 with ratio" in reason(result, "twin")
    assert result.selection.reason.str.endswith(".").all()


def test_identical_columns_never_make_a_singular_fit():
    frame = book().assign(twin=lambda rows: rows.ratio)
    result = fit(frame, selection={"max_correlation": 1})
    assert status(result)["twin"] == "vif"
    assert "ratio" in reason(result, "twin")
    with pytest.raises(scorecard.ScorecardError, match="ratio and twin"):
        fit(frame, characteristics={"ratio": {"keep": True}, "twin": {"keep": True}})


def test_a_sum_of_two_columns_is_pruned_by_vif():
    a, b = np.random.default_rng(0).normal(size=(2, 20_000))
    frame = pd.DataFrame({"a": a, "b": b, "total": a + b, "bad": outcomes(0.6 * (a + b) - 1)})
    found = status(fit(frame))
    assert found["total"] == "selected"
    assert "vif" in (found["a"], found["b"])


def test_vif_matches_statsmodels():
    frame = correlated(0)
    result = fit(frame)
    vif = result.coefficients.set_index("term").vif.dropna()
    x = sm.add_constant(woe_frame(result, frame)[vif.index]).to_numpy()
    assert vif.tolist() == pytest.approx([variance_inflation_factor(x, n + 1) for n in range(len(vif))])


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "most"), [(0, 20), (1, 20), (2, 20), (3, 3), (4, 4), (5, 2)])
def test_elimination_ends_where_a_refit_after_every_drop_would(seed, most):
    frame = correlated(seed)
    result = fit(frame, selection={"max_characteristics": most})
    woe = woe_frame(result, frame)
    names = [name for name, end in status(result).items() if end in ("selected", "sign", "significance", "limit")]
    while True:
        z = sm.Logit(1 - frame.bad, sm.add_constant(woe[names])).fit(disp=0).tvalues.drop("const")
        if z.min() >= 1.959964 and len(names) <= most:
            break
        names.remove(z.idxmin())
    assert sorted(c.name for c in result.card.characteristics) == sorted(names)


def suppressor():
    rng = np.random.default_rng(0)
    strong = rng.normal(size=8000)
    weak = 0.7 * strong + 0.7 * rng.normal(size=8000)
    return pd.DataFrame({"strong": strong, "weak": weak, "bad": outcomes(1.3 * strong - 0.5 * weak - 1.5)})


def test_a_wrong_sign_is_eliminated():
    assert status(fit(suppressor())) == {"strong": "selected", "weak": "sign"}


def test_a_kept_wrong_sign_is_the_first_finding():
    first = fit(suppressor(), characteristics={"weak": {"keep": True}}).findings[0]
    assert (first.topic, first.characteristic) == ("wrong_sign", "weak")


@pytest.mark.parametrize("seed", range(4))
def test_keep_puts_even_noise_on_the_card(seed):
    frame = book().assign(coin=np.random.default_rng(seed + 10).integers(0, 2, 3000))
    result = fit(frame, characteristics={"coin": {"keep": True}}, selection={"max_characteristics": 2})
    assert status(result)["coin"] == "selected"
    assert len(result.card.characteristics) == 2
    assert result.trail.tables["coin"].bins.cuts == (1,)


def leaky(kind):
    frame, rng = book(), np.random.default_rng(4)
    some_bads = (frame.bad == 1) & (rng.random(3000) < 0.4)
    return frame.assign(
        after={
            "auc": frame.bad * 4 + rng.normal(size=3000),
            "run": np.where(some_bads, rng.lognormal(size=3000), 0),
            "level": np.where(some_bads, "collections", rng.choice(["a", "b"], 3000)),
            "blank": np.where(some_bads, np.nan, rng.normal(size=3000)),
        }[kind]
    )


@pytest.mark.parametrize("kind", ["auc", "run", "level", "blank"])
def test_a_column_that_gives_the_outcome_away_is_left_out_and_listed(kind):
    result = fit(leaky(kind))
    assert status(result)["after"] == "leak"
    assert "leak" in topics(result)


def test_a_kept_leak_is_on_the_card_and_heads_the_findings():
    result = fit(leaky("auc"), characteristics={"after": {"keep": True}})
    assert (status(result)["after"], topics(result)[0]) == ("selected", "kept_leak")


def test_a_name_from_after_the_decision_is_kept_and_questioned():
    result = fit(book().rename(columns={"ratio": "total_rec_late_fee", "home": "zip_code"}))
    assert status(result)["total_rec_late_fee"] == "selected"
    assert "known at application?" in result.findings[0].message
    assert "proxy" in topics(result)


def test_no_survivor_is_an_error_with_the_nearest_misses():
    with pytest.raises(scorecard.ScorecardError, match=r"(?s)No characteristic survives.*ratio: Its IV is 0\.\d+"):
        fit(book(), selection={"min_iv": 5})


def test_a_majority_of_bads_is_listed_first():
    assert topics(fit(book(), {"bad": 0}))[0] == "bad_majority"


def test_hmeq_debt_to_income_is_no_leak(shared):
    result = scorecard.fit(pd.read_csv(shared / "data/hmeq.csv"), {"data": {"target": "BAD", "bad": 1}})
    assert status(result)["DEBTINC"] == "selected"
    assert "suspect_iv" in topics(result)
