"""One card with a points table for each segment."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import yaml

import scorecard
from scorecard.errors import ConfigError, DriftError, ScorecardError
from tests.books import EXAMPLES, book, fit, outcomes, printed_row, read_rows, run, settings, topics

SEGMENTS = {"thin": {"where": "months < 24 OR months IS NULL"}, "thick": {}}


def two_books(rows=6000, seed=0):
    """`ratio` works one way in thin files, and the other way in the rest."""
    frame, rng = book(rows, seed), np.random.default_rng([seed, 1])
    frame["months"] = np.where(rng.random(rows) < 0.1, np.nan, rng.integers(0, 90, rows))
    thin = ~(frame.months >= 24)
    by_home = frame.home.map({"own": 0, "rent": 0.9, "free": 0.4})
    risk = np.where(thin, 0.4 - 2.5 * frame.ratio + by_home, -3 + 2.5 * frame.ratio - 1.2 * (np.log(frame.income) - 10))
    return frame.assign(bad=outcomes(risk, seed))


def segment_by_hand(frame):
    return np.where(frame.months >= 24, "thick", "thin")


@cache
def built():
    return fit(two_books(), segments=SEGMENTS, samples={"test": 0.3})


@pytest.mark.slow
def test_each_segment_has_the_fit_of_its_rows_alone():
    frame = two_books()
    result = fit(frame, segments=SEGMENTS)
    for name, rows in frame.groupby(segment_by_hand(frame)):
        alone = fit(rows)
        for table in ("points", "coefficients"):
            own = result.table(table).query(f"segment == {name!r}").reset_index(drop=True)
            columns = alone.table(table).dropna(axis=1, how="all").columns.difference(["card_hash"])
            pd.testing.assert_frame_equal(own[columns], alone.table(table)[columns], check_dtype=False, atol=1e-7)


@pytest.mark.slow
def test_printed_tables_give_the_score_and_audit_file_gives_the_wald_tables(tmp_path):
    frame = two_books()
    frame.to_csv(tmp_path / "book.csv", index=False)
    config = settings({"path": "book.csv"}, segments=SEGMENTS)
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    done = run("build", "c.yaml", "-o", "out", "--audit-data", "audit.csv", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    card, tables = scorecard.load(tmp_path / "out"), {}
    for row in read_rows(tmp_path / "out/tables/points.csv"):
        tables.setdefault(row["segment"], {}).setdefault(row["characteristic"], []).append(row)
    by_hand = [
        sum(int(printed_row(table, person[name])["points"]) for name, table in tables[segment].items())
        for person, segment in zip(read_rows(tmp_path / "book.csv")[:500], segment_by_hand(frame), strict=False)
    ]
    assert card.score(frame).score.head(500).tolist() == np.clip(by_hand, 300, 850).tolist()
    assert "months &lt; 24 OR months IS NULL" in (tmp_path / "out/report.html").read_text()

    wald = pd.read_csv(tmp_path / "out/tables/coefficients.csv")
    for name, rows in pd.read_csv(tmp_path / "audit.csv").groupby("segment"):
        own = wald[wald.segment == name]
        woe = rows[[f"woe_{term}" for term in own.term[1:]]]
        assert sm.Logit(rows.good, sm.add_constant(woe)).fit(disp=0).params.tolist() == pytest.approx(
            list(own.estimate)
        )

    again = scorecard.fit(frame, settings(segments=SEGMENTS, bins=tmp_path / "out/bins.yaml")).card
    assert again.characteristics == card.characteristics


def test_an_edit_of_the_bins_file_changes_one_segment(tmp_path):
    (tmp_path / "bins.yaml").write_text("ratio in thin: {cuts: [0.5]}")
    bins = fit(two_books(), segments=SEGMENTS, bins=tmp_path / "bins.yaml").card.bins
    assert bins["ratio in thin"].cuts == (0.5,) and len(bins["ratio in thick"].cuts) > 1


def test_one_applicant_scores_as_in_a_batch_with_reasons_from_the_own_segment():
    card, frame = built().card, two_books(400, seed=1).drop(columns="bad")
    frame.loc[::40, "income"], frame.loc[::30, "home"] = 1e9, "boat"
    scored = card.score(frame, points=True, accept_drift=True)
    assert scored.segment.tolist() == segment_by_hand(frame).tolist()
    assert scored.filter(like="points_").sum(axis=1).clip(300, 850).tolist() == scored.score.tolist()
    for person, row in zip(frame.to_dict("records"), scored.to_dict("records"), strict=True):
        one = card.score_one(person)
        own = [c for c in card.characteristics if c.segment == row["segment"]]
        short = sorted((row[f"points_{c.plain_name}"] - c.par_points, c.plain_name) for c in own)
        assert one.pop("reasons") == [name for gap, name in short if gap < 0]
        assert one == {key: row[key] for key in one}


def test_a_blank_that_leaves_a_rule_undecided_goes_on_to_the_next():
    frame = two_books()
    rules = {"new": {"where": "months < 24"}, "mid": {"where": "months < 60"}, "rest": {}}
    found = fit(frame, segments=rules).card.score(frame).segment
    assert found.tolist() == np.select([frame.months < 24, frame.months < 60], ["new", "mid"], "rest").tolist()


@pytest.mark.parametrize("scaling", [{}, {"method": "stretch", "range": [0, 1000]}])
def test_a_score_means_the_same_odds_in_every_segment(scaling):
    result = fit(two_books(), segments=SEGMENTS, scaling=scaling)
    own = result.table("segment_performance")
    assert own.mean_pd.tolist() == pytest.approx(own.bad_rate.tolist(), abs=0.005)
    assert not scaling or result.card.total_range == (0, 1000)


def test_sampled_goods_are_weighed_up_alike_in_all_segments():
    frame = two_books()
    result = fit(frame, segments=SEGMENTS, model={"population_bad_rate": 0.05})
    weights = [part.fitted.goods_weight for part in result.parts.values()]
    assert weights == pytest.approx([19 * frame.bad.sum() / (1 - frame.bad).sum()] * 2)
    assert result.performance.mean_pd[0] == pytest.approx(0.05, abs=0.002)


def test_a_segments_settings_lie_over_the_common_ones():
    own = {"characteristics": {"ratio": {"cuts": [0.4]}}, "selection": {"fixed": ["ratio"]}}
    rules = {"thin": SEGMENTS["thin"] | own, "thick": {"model": {"method": "bins"}}}
    result = fit(two_books(), segments=rules, characteristics={"ratio": {"label": "Debt"}}, binning={"max_bins": 3})
    (thin,), thick = result.card.by_segment
    assert (thin.bins.cuts, thin.label) == ((0.4,), "Debt")
    assert max(c.bins.ordinary for c in thick) == 3
    assert [bool(part.fitted.bin_values) for part in result.parts.values()] == [False, True]
    overrides = result.table("overrides")[["characteristic", "segment", "on_card"]]
    assert overrides.to_numpy().tolist() == [["ratio", "thin", True], ["home", "thin", False]]


def test_the_gain_is_that_of_comparing_with_a_single_card_on_held_back_rows():
    frame = two_books().assign(part=np.resize(["development", "development", "test"], 6000))
    single, split = (fit(frame, samples={"column": "part"}, segments=rules) for rules in ({}, SEGMENTS))
    test = scorecard.compare(single.card, split.card, frame[frame.part == "test"]).run.known.test
    (gain,) = split.segment_gains
    assert (gain.gain, gain.p_value) == pytest.approx((2 * test.difference, test.p_value))
    assert (
        scorecard.compare(single.card, split.card, frame)
        .tables["characteristics"]
        .changes[0]
        .startswith("from (none) to (thin: months < 24")
    )
    assert gain.pays and "segments_do_not_pay" not in topics(split)


def test_a_needless_split_is_said_not_to_pay():
    result = fit(book(4000), segments={"a": {"where": "ratio < 0.5"}, "b": {}}, samples={"test": 0.3})
    assert "segments_do_not_pay" in topics(result)


def test_drift_is_judged_within_a_segment_and_in_the_shares():
    card, frame = built().card, two_books(seed=2)
    fewer_thin = frame[(frame.months >= 24) | (frame.index % 5 == 0)]
    psi = scorecard.monitor(card, fewer_thin).tables["stability"]
    assert psi.set_index("characteristic").verdict["(segment)"] == "shift"
    assert set(psi.dropna(subset="segment").verdict) == {"stable"}
    assert psi.points_shift[1:].sum() == pytest.approx(psi.points_shift[0])


def test_a_segment_without_new_rows_is_monitored(tmp_path):
    report = scorecard.monitor(built().card, two_books(seed=2).query("months >= 24"))
    report.save(tmp_path)
    assert set(report.tables["stability"].query("segment == 'thin'").verdict) == {"inconclusive"}


def test_a_broken_feed_is_refused_in_a_rule_and_within_a_segment():
    card, frame = built().card, two_books(seed=2)
    with pytest.raises(DriftError, match="months"):
        card.score(frame.assign(months=np.nan))
    with pytest.raises(DriftError, match="'ratio in thin' is blank"):
        card.score(frame.assign(ratio=frame.ratio.where(frame.months >= 24)))


def test_recalibration_keeps_the_segments():
    card, frame = built().card, two_books(seed=2)
    new = scorecard.recalibrate(card, frame)
    assert new.card.segments == card.segments and new.slope == pytest.approx(1, abs=0.15)


def test_rejects_are_counted_in_their_own_segment():
    rejects = two_books(900, seed=3).drop(columns="bad")
    result = scorecard.fit(two_books(), settings(segments=SEGMENTS), rejects=rejects)
    rows = result.points.query("characteristic == 'ratio'").groupby("segment").rows.sum()
    everyone = pd.Series(segment_by_hand(pd.concat([two_books(), rejects]))).value_counts()
    assert rows.to_dict() == pytest.approx(everyone.to_dict())
    with pytest.raises(ScorecardError, match="months"):
        scorecard.fit(two_books(), settings(segments=SEGMENTS), rejects=rejects.drop(columns="months"))


def test_the_workbench_refits_a_changed_rule_as_a_fresh_build_would():
    bench = scorecard.Workbench(settings(segments=SEGMENTS), two_books())
    before = bench.fit().card.hash
    refit = bench.fit(segments={"thin": {"where": "months < 30"}})
    assert refit.card.hash == scorecard.fit(two_books(), refit.config).card.hash != before
    assert set(refit.coefficients.segment) == set(refit.selection.segment) == {"thin", "thick"}
    assert bench.fit().card.hash == before


def test_cross_validation_repeats_the_segments():
    result = fit(two_books(), segments=SEGMENTS, samples={"test": 0, "cross_validate": 2})
    assert result.folds.mean == pytest.approx(result.performance.gini[0], abs=0.05)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"few": {"where": "months = 3 AND ratio < 0.2"}, "rest": {}}, r"segment 'few' has \d+ bads"),
        ({"a": {"where": "months < 50"}, "b": {"where": "months < 9"}, "c": {}}, "reaches the segment 'b'"),
        ({"a": {"where": "months < 50"}, "b": {"where": "months >= 50"}}, "add one without where"),
        ({"a": {}, "b": {}}, "needs a where for 'a'"),
        ({"a": {"where": "month < 50"}, "b": {}}, r"segments.a.where .* 'months'\?"),
        ({"a": {"where": "months + 1"}, "b": {}}, "has to be a condition"),
        ({"a": {"where": "bad = 1"}, "b": {}}, "the outcome"),
        ({"a": {"where": "sex = 'f'"}, "b": {}}, "segments.a.where.*sex.*prohibited"),
        ({"a": {"where": "lost > 0 OR months < 24"}, "b": {}}, "segments.a.where.*lost.*outcome away"),
        ({"a": {"where": "months < 24", "selection": {"min_iv": 9}}, "b": {}}, "segment 'a': No characteristic"),
        ({"a": {"where": "months < 24", "characteristics": {"rato": {}}}, "b": {}}, r"segments.a.*'ratio'\?"),
        ({"a": {"where": "months < 24", "characteristics": {"home": {"cuts": [1]}}}, "b": {}}, "another way"),
    ],
)
def test_a_segment_that_cannot_be_built_is_named(rules, message):
    frame = two_books(3000)
    frame = frame.assign(sex=np.resize(["f", "m"], 3000), lost=frame.bad * frame.income)
    with pytest.raises(ScorecardError, match=message):
        fit(frame, {"exclude": ["sex", "lost"]}, segments=rules)


def aged():
    frame = book(6000).assign(age=np.random.default_rng(5).integers(20, 85, 6000))
    return frame.assign(bad=outcomes(-2.8 + 2 * frame.ratio + (frame.age >= 62) + (frame.home == "rent")))


def most_lost_by_age(card):
    scores = [card.score(aged().assign(age=age), accept_drift=True).score for age in (30, 61, 62, 80)]
    return (np.maximum(*scores[:2]) - np.minimum(*scores[2:])).max()


def test_the_age_rule_holds_across_segments_by_age():
    rules = {"senior": {"where": "age >= 62"}, "others": {}}
    free = fit(aged(), segments=rules)
    (finding,) = (one for one in free.findings if one.topic == "age_rule")
    assert finding.evidence.figure >= most_lost_by_age(free.card) > 0
    held = fit(aged(), segments=rules, characteristics={"age": {"age_rule": True}})
    assert most_lost_by_age(held.card) <= 0
    assert "age_points_raised" in topics(held) and "age_rule" not in topics(held)


def test_a_saved_card_whose_last_segment_has_a_rule_is_refused(tmp_path):
    saved = json.loads(json.dumps(built().card.saved_form))
    saved["segments"].reverse()
    (tmp_path / "scorecard.json").write_text(json.dumps(saved))
    with pytest.raises(ScorecardError, match="the last has none"):
        scorecard.load(tmp_path)


def test_the_age_rule_is_not_met_by_raising_a_segment_of_mostly_younger_people():
    with pytest.raises(ConfigError, match="62 or over a segment of their own"):
        fit(aged(), segments={"young": {"where": "age < 35"}, "rest": {}}, characteristics={"age": {"age_rule": True}})


@pytest.mark.slow
def test_the_tutorials_card_with_all_three_is_reproduced_by_its_audit_and_bins_files(tmp_path):
    config, loans = EXAMPLES / "loan_book_segments.yaml", pd.read_csv(EXAMPLES / "loan_book.csv.gz")
    card = scorecard.build(config, tmp_path / "out", audit_data=tmp_path / "audit.csv").card
    assert card.segments and card.formulas and any(len(c.sides) == 2 for c in card.characteristics)
    columns = ["application_id", "score", "segment"]
    assert pd.read_csv(tmp_path / "audit.csv")[columns].to_dict("list") == card.score(loans)[columns].to_dict("list")
    again = scorecard.Workbench(config).fit(bins=tmp_path / "out/bins.yaml")
    assert again.card.characteristics == card.characteristics
