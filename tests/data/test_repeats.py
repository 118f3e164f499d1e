import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import scorecard
from scorecard.card.bins import Bins
from scorecard.config.root import Config
from scorecard.counts.design import WoeDesign
from scorecard.counts.memory import partitioned
from scorecard.counts.tallies import Binned, count
from scorecard.data.population.loading import RowsRead
from scorecard.model.crosscheck import cross_check
from scorecard.model.newton import newton
from scorecard.model.wald import Estimate


def applicants(rows=1500, seed=0, noise=12):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 2 + noise)), columns=["a", "b", *(f"noise{n}" for n in range(noise))])
    return frame.assign(bad=(rng.logistic(size=rows) < frame.a + 0.7 * frame.b - 1.5).astype(int))


def copied(frame, times=4):
    return frame.loc[frame.index.repeat(times)].assign(person=lambda rows: rows.index).reset_index(drop=True)


def settings(data=(), **rest):
    return {"data": {"target": "bad", "bad": [1], "exclude": ["person"], **dict(data)}, **rest}


def population(frame, data=(), **rest):
    config = Config.model_validate(settings(data, **rest))
    return RowsRead.of(config, frame.assign(person=frame.get("person", 0))).population(config)


def uneven(seed=0):
    """One to six copies of each applicant, whose outcomes sometimes differ."""
    rng = np.random.default_rng(seed)
    frame = copied(applicants(seed=seed), rng.integers(1, 7, 1500))
    return frame.assign(bad=frame.bad ^ (rng.random(len(frame)) < 0.05), id=range(len(frame)))


def test_equal_rows_and_rows_with_one_id_share_a_sample_and_a_draw():
    frame = copied(applicants(), 2)
    frame["id"] = np.where(frame.index % 8 == 2, frame.index - 1, frame.index)
    outcomes = population(frame, {"id": "id"}).applicants.outcomes
    frame = frame.assign(sample=outcomes.sample, draw=outcomes.draw)
    for key in ("id", "person"):
        assert (frame.groupby(key)[["sample", "draw"]].nunique() == 1).all(axis=None)
    assert frame.draw.mean() == pytest.approx(0.5, abs=0.04)
    assert frame["sample"].mean() == pytest.approx(0.3, abs=0.05)


def test_a_sample_column_and_dates_are_obeyed_and_the_parted_groups_counted():
    frame = copied(applicants(), 2)
    named = population(frame.assign(part=["train", "test"] * 1500), samples={"column": "part"})
    days = ["2020-01-01", "2021-01-01"] * 1500
    dated = population(frame.assign(day=days), {"date": "day"}, samples={"test": 0})
    for found, later in ((named, 1), (dated, 2)):
        assert found.applicants.outcomes.sample.tolist() == [0, later] * 1500
        assert found.description.repeats.split == 1500
        assert (found.applicants.outcomes.clusters.distinct == 1).all()


def test_a_cluster_is_one_row_in_size_rules_and_all_its_rows_are_counted():
    frame = uneven()
    counts = count(np.zeros(len(frame), np.intp), 1, population(frame, {"id": "id"}).applicants.outcomes)
    assert (counts.rows[0], counts.bads[0], counts.distinct[0]) == (len(frame), frame.bad.sum(), 1500)
    assert counts.distinct_bads[0] == pytest.approx(frame.groupby("person").bad.mean().sum(), abs=0.2)
    assert counts.bad_squares[0] == (frame.groupby("person").bad.sum() ** 2).sum()


@pytest.mark.parametrize(("columns", "levels", "likeness"), [(2, 60, 0), (6, 10, 0.95), (30, 2, 0.9), (12, 5, 0.97)])
def test_rows_that_repeat_by_chance_are_left_alone(columns, levels, likeness):
    rng = np.random.default_rng(1)
    hidden = likeness**0.5 * rng.normal(size=(8000, 1)) + (1 - likeness) ** 0.5 * rng.normal(size=(8000, columns))
    frame = pd.DataFrame(hidden).add_prefix("x").apply(pd.qcut, q=levels, labels=False)
    frame = frame.join(frame.astype(str).radd("level ").add_suffix("_in_words"), how="left") if columns == 2 else frame
    assert frame.duplicated().mean() > 0.2
    assert population(frame.assign(bad=rng.integers(0, 2, 8000))).description.repeats is None


@pytest.mark.parametrize("nothing", [np.nan, -9])
def test_applicants_of_whom_nothing_is_known_are_not_repeats(nothing):
    frame = applicants()
    frame.iloc[:300, :-1] = nothing
    assert population(frame).description.repeats is None
    assert population(copied(frame, 2)).description.repeats.rows == 2400


def test_frequency_weights_are_left_alone():
    frame = copied(applicants()).assign(n=2)
    assert population(frame, {"weight": "n", "weight_kind": "frequency"}).description.repeats is None


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
@pytest.mark.parametrize("weighted", [False, True])
def test_standard_errors_are_those_of_statsmodels_clustered_on_the_applicant(weighted):
    frame = uneven()
    weight = np.random.default_rng(0).lognormal(0, 0.5 * weighted, len(frame))
    data = {"id": "id", "weight": "w"} if weighted else {"id": "id"}
    everyone = population(frame.assign(w=weight), data).applicants
    bins = Bins("number", (-1.0, 0.0, 1.0))
    rows = partitioned(everyone).map(lambda part: Binned({"a": 0}, bins.codes(part.columns, "a")[None], part.outcomes))
    woe = np.array([1.0, 0.5, -0.2, -1.0, 0.0])
    design = WoeDesign(rows, {"a": woe}, weight_scales=(0.5, 2.0))
    ours = Estimate.of(design, newton(design), sandwich=True)
    x = sm.add_constant(woe[np.digitize(frame.a, [-1, 0, 1])])
    model = sm.GLM(1 - frame.bad, x, sm.families.Binomial(), var_weights=weight * np.where(frame.bad, 2, 0.5))
    theirs = model.fit(cov_type="cluster", cov_kwds={"groups": frame.person, "use_correction": False}, tol=1e-12)
    np.testing.assert_allclose(ours.std_errors, theirs.bse, rtol=1e-6)
    np.testing.assert_allclose(cross_check(design, ours, None).std_errors, theirs.bse, rtol=1e-6)


def test_the_card_does_not_depend_on_the_order_of_the_rows():
    frame, config = uneven(), settings({"id": "id"})
    one, other = (scorecard.fit(rows, config) for rows in (frame, frame.sample(frac=1, random_state=0)))
    assert one.card.characteristics == other.card.characteristics
    assert "repeated_rows" in one.table("findings").topic.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("model", [{}, {"method": "bins"}])
def test_four_copies_give_the_bins_errors_and_intervals_of_one(model):
    frame = applicants().assign(part=np.resize(["train", "train", "test"], 1500))
    config = settings(samples={"column": "part"}, model=model | ({"ridge": 1.0} if model else {}))
    once, repeated = (scorecard.fit(copied(frame, times), config) for times in (1, 4))
    assert list(repeated.model.wald) == list(once.model.wald)
    for name, row in once.model.wald.items():
        assert repeated.model.wald[name].std_error == pytest.approx(row.std_error, rel=0.15)
    ginis = [result.table("performance").filter(like="gini") for result in (once, repeated)]
    pd.testing.assert_frame_equal(*ginis, atol=0.005)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["woe", "bins"])
def test_repeats_add_no_noise_to_the_card_and_nothing_to_the_test_gini(method):
    def noise_and_gini(frame):
        result = scorecard.fit(frame, settings(model={"method": method}))
        return sum("noise" in name for name in result.model.wald), result.table("performance").gini.iloc[1]

    once, repeated = (
        np.mean([noise_and_gini(copied(applicants(seed=seed), times)) for seed in range(8)], axis=0) for times in (1, 4)
    )
    assert repeated[0] <= once[0] + 0.5
    assert repeated[1] == pytest.approx(once[1], abs=0.04)


def test_a_workbench_looks_for_repeats_again_when_a_column_becomes_a_candidate():
    frame = copied(applicants(600, noise=1), 2).assign(row_id=range(1200))
    edit = {"characteristics": {"row_id": {"type": "number"}}}
    with scorecard.Workbench(settings(), frame) as bench:
        assert bench.build().data.repeats
        refit, fresh = bench.build(**edit), scorecard.fit(frame, settings(**edit))
    assert refit.data.repeats is fresh.data.repeats is None
    assert refit.card.hash == fresh.card.hash
