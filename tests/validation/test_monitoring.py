import numpy as np
import openpyxl
import pandas as pd
import pytest

import scorecard
from examples.make_loan_book import loan_book
from tests.books import EXAMPLES, book, fit, run


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The loan book's columns as they stand, so that the card needs no date."""
    folder, bench = tmp_path_factory.mktemp("card"), scorecard.Workbench(EXAMPLES / "loan_book.yaml")
    bench.build(bench.config.model_copy(update={"derive": {}, "crosses": {}, "segments": {}})).save(folder)
    return folder


@pytest.fixture(scope="module")
def card(built):
    return scorecard.load(built)


def alarms(report, topic):
    return {finding.characteristic for finding in report.findings if finding.topic == topic}


@pytest.mark.slow
@pytest.mark.parametrize("since", ["2021", "2024"])
def test_the_planted_drift_is_found_also_when_older_rows_dilute_it(card, since):
    report = scorecard.monitor(card, loan_book(seed=1).query(f"applied_on >= '{since}'").drop(columns="outcome"))
    assert alarms(report, "drift") - {None} == {"utilisation", "channel"}
    assert report.level == "shift"
    shifts = report.tables["stability"].set_index("characteristic").points_shift
    assert shifts.drop("(score)").nsmallest(2).index.tolist() == ["utilisation", "channel"]


@pytest.mark.slow
@pytest.mark.parametrize("rows", [200, 1000, 20_000])
def test_undrifted_rows_raise_no_alarm(card, rows):
    levels = [scorecard.monitor(card, loan_book(rows, seed, drift=False)).level for seed in range(1, 41)]
    assert levels.count("stable") >= 36


def test_the_development_rows_have_not_moved():
    frame = book().assign(w=np.random.default_rng(0).lognormal(size=3000))
    table = scorecard.monitor(fit(frame, {"weight": "w"}).card, frame).tables["stability"]
    assert table[["psi", "points_shift"]].abs().max().max() < 1e-9


@pytest.mark.slow
def test_monitoring_the_out_of_time_rows_gives_the_builds_figures(card, built):
    tables = scorecard.monitor(card, pd.read_csv(EXAMPLES / "loan_book.csv.gz").query("applied_on >= '2024'")).tables
    for name, figure in (("stability", "psi"), ("performance", "auc"), ("grades", "jeffreys_p")):
        of_build = pd.read_csv(built / f"tables/{name}.csv").query("sample == 'out_of_time'")
        assert tables[name][figure].tolist() == pytest.approx(of_build[figure].tolist())


def test_the_points_shifts_add_up_to_the_change_in_the_mean_total():
    old, new = book(), book(seed=1).assign(ratio=lambda rows: rows.ratio + 0.2)
    card = fit(old).card
    before, after = (card.score(rows, points=True).filter(like="points_").sum(axis=1).mean() for rows in (old, new))
    assert scorecard.monitor(card, new).tables["stability"].points_shift[0] == pytest.approx(after - before)


@pytest.mark.slow
def test_blanks_and_unseen_levels_are_counted(card):
    new = loan_book(2000, 2, drift=False)
    new.loc[:399, "age"], new.loc[:499, "channel"] = np.nan, "app"
    report = scorecard.monitor(card, new)
    blanks = report.tables["blanks"].set_index("characteristic")
    assert (blanks.blank_share["age"], blanks.unseen_share["channel"]) == (0.2, 0.25)
    assert (alarms(report, "more_missing"), alarms(report, "more_other")) == ({"age"}, {"channel"})


def test_a_fall_in_auc_fails_a_job_only_if_the_card_had_a_test_sample():
    new = book(seed=1).assign(bad=lambda rows: rows.bad.sample(frac=1, random_state=0).to_numpy())
    tested, untested = (scorecard.monitor(fit(book(), samples={"test": t}).card, new) for t in (0.3, 0))
    assert alarms(tested, "auc_fall") == alarms(untested, "auc_fall") == {None}
    assert (tested.level, untested.level) == ("shift", "stable")


@pytest.mark.slow
def test_young_loans_and_open_outcomes_count_for_stability_only(card):
    new = loan_book(4000, 3)
    new.loc[:99, "outcome"] = "current"
    tables = scorecard.monitor(card, new, outcomes_until="2023-06-30").tables
    assert tables["performance"].rows.item() == (new.applied_on <= "2023-06-30").sum() - 100
    assert tables["score_bands"].rows.sum() == 4000


@pytest.mark.slow
@pytest.mark.parametrize(("drift", "status"), [(True, 1), (False, 0)])
def test_the_command_writes_its_reports_and_fails_on_request(built, tmp_path, drift, status):
    loan_book(6000, 4, drift).query("applied_on >= '2024'").to_csv(tmp_path / "new.csv", index=False)
    done = run("monitor", built / "scorecard.json", "new.csv", "-o", "out", "--fail-on", "watch", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (status, "")
    psi = pd.read_csv(tmp_path / "out/tables/stability.csv", index_col="characteristic").psi["utilisation"]
    assert f"{psi:.4f}" in (tmp_path / "out/monitor.html").read_text(encoding="utf-8")
    sheet = openpyxl.load_workbook(tmp_path / "out/monitor.xlsx")["Stability"]
    assert next(row[1] for row in sheet.values if row[0] == "utilisation") == pytest.approx(psi)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [1, 40])
@pytest.mark.parametrize("dropped", [[], ["outcome"], ["outcome", "applied_on"]])
def test_a_few_rows_with_or_without_outcomes_and_dates_give_a_report(card, tmp_path, rows, dropped):
    paths = scorecard.monitor(card, loan_book(rows, 5).drop(columns=dropped)).save(tmp_path)
    assert all(path.exists() for path in paths)
    assert (tmp_path / "tables/grades.csv").exists() == (not dropped)


@pytest.mark.slow
def test_a_builds_folder_is_not_overwritten(card, built):
    with pytest.raises(scorecard.ScorecardError, match=r"holds report\.html"):
        scorecard.monitor(card, loan_book(100)).save(built)


@pytest.mark.slow
def test_bads_under_a_new_label_raise_an_alarm_and_test_nothing(card):
    report = scorecard.monitor(card, loan_book(4000, 5, drift=False).replace({"default": "charged off"}))
    assert (report.level, [finding.topic for finding in report.findings]) == ("watch", ["no_bads"])


@pytest.mark.slow
def test_a_loan_without_a_date_is_not_called_too_young(card):
    with pytest.raises(scorecard.ScorecardError, match="column 'applied_on': a blank is no date"):
        scorecard.monitor(card, loan_book(100).assign(applied_on=None), outcomes_until="2030-01-01")


def test_no_period_points_to_a_person():
    frame = book().assign(day=["2019-03-04"] + ["2021-05-01"] * 2000 + ["2021-06-01"] * 999)
    result = fit(frame, {"date": "day"}, samples={"test": 0, "out_of_time": 0})
    assert result.table("periods").rows.tolist() == [2000, 999]
    periods = scorecard.monitor(result.card, frame.assign(bad=frame.bad.where(frame.index <= 2001))).tables["periods"]
    assert (periods.rows.tolist(), periods.bad_rate.isna().tolist()) == ([2000, 999], [False, True])


def test_the_development_bad_rates_are_the_populations():
    result = fit(book(), model={"population_bad_rate": 0.02})
    bins = scorecard.monitor(result.card, book()).tables["bins"].query("characteristic == 'home'")
    assert (bins.development_bad_rate * bins.development_share).sum() == pytest.approx(0.02)
