import json
import re

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score

import scorecard
from tests.books import EXAMPLES, book, printed_row, read_rows, run, run_fresh, score_by_hand, write_config

REFAAT = {
    "(intercept)": (None, 0.70239, 0.064001),
    "CustAge": ([33, 37, 40, 46, 48, 58], 0.60833, 0.24932),
    "ResStatus": (None, 1.377, 0.65272),
    "EmpStatus": (None, 0.88565, 0.293),
    "CustIncome": ([29000, 33000, 35000, 40000, 42000, 47000], 0.70164, 0.21844),
    "TmWBank": ([12, 23, 45, 71], 1.1074, 0.23271),
    "OtherCC": ([1], 1.08835, 0.529123),
    "AMBalance": ([558.88, 1254.28, 1597.44], 1.04499, 0.322145),
}


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_derived(loan):
    """The loan book's formulas, worked out by hand."""
    ratio, months = loan["income"] and int(loan["amount"]) / int(loan["income"]), ""
    if loan["first_credit_on"]:
        start, end = ([int(part) for part in loan[name].split("-")] for name in ("first_credit_on", "applied_on"))
        months = 12 * (end[0] - start[0]) + end[1] - start[1] - (end[2] < start[2])
    return loan | {"loan_to_income": str(ratio), "months_on_file": str(months)}


@pytest.mark.slow
@pytest.mark.parametrize(("example", "data"), [("german", "german.csv"), ("loan_book", "loan_book.csv.gz")])
def test_adding_up_the_printed_points_gives_the_products_score(example, data, tmp_path):
    built = run("build", EXAMPLES / f"{example}.yaml", "-o", tmp_path)
    assert (built.returncode, built.stderr) == (0, "")
    assert re.search(r"(?s)Gini.*report\.html", built.stdout)
    assert run("score", tmp_path / "scorecard.json", EXAMPLES / data, "-o", tmp_path / "scores.csv").returncode == 0

    applicants = pd.read_csv(EXAMPLES / data, dtype=str, keep_default_na=False).to_dict("records")
    applicants = list(map(with_derived, applicants)) if example == "loan_book" else applicants
    by_hand = score_by_hand(tmp_path / "tables/points.csv", applicants)
    assert pd.read_csv(tmp_path / "scores.csv").score.tolist() == by_hand
    assert scorecard.load(tmp_path).score(pd.read_csv(EXAMPLES / data)).score.tolist() == by_hand


@pytest.mark.slow
def test_the_refaat_scorecard_is_reproduced(shared, tmp_path):
    source = shared / "oracles/refaat_creditcard.csv"
    rows, names = pd.read_csv(source), list(REFAAT)[1:]
    characteristics = {
        name: {"keep": True, **({"cuts": cuts} if cuts else {"groups": sorted(set(rows[name]))})}
        for name, (cuts, _, _) in list(REFAAT.items())[1:]
    }
    data = {"path": str(source), "target": "status", "bad": 1, "id": "CustID", "include": names}
    config = {"data": data, "samples": {"test": 0}, "characteristics": characteristics}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    assert run("build", tmp_path / "config.yaml", "-o", tmp_path).returncode == 0

    wald = pd.read_csv(tmp_path / "tables/coefficients.csv", index_col="term")
    for term, (_, estimate, error) in REFAAT.items():
        assert (wald.estimate[term], wald.std_error[term]) == pytest.approx((estimate, error), rel=5e-5)
    points, log_odds = read_rows(tmp_path / "tables/points.csv"), wald.estimate["(intercept)"]
    for name in names:
        table = [row for row in points if row["characteristic"] == name]
        log_odds += wald.estimate[name] * np.array([float(printed_row(table, str(v))["woe"]) for v in rows[name]])
    bad = rows.status == 1
    assert 2 * np.logaddexp(0, np.where(bad, log_odds, -log_odds)).sum() == pytest.approx(1433.707, abs=1e-3)
    assert roc_auc_score(~bad, log_odds) == pytest.approx(0.66129, abs=1e-5)
    assert ks_2samp(log_odds[bad], log_odds[~bad]).statistic == pytest.approx(0.2246, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["german", "hmeq", "heloc", "taiwan", "gmsc", "lending_club"])
def test_each_public_set_builds_as_it_is(shared, name, tmp_path):
    config = json.loads((shared / "data/datasets.json").read_text())[name]
    config["data"]["path"] = str(shared / "data" / config["data"]["path"])
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    result = scorecard.build(tmp_path / "config.yaml")
    assert result.performance.gini.min() > 0.3
    assert (tmp_path / "reports" / name / "scorecard.xlsx").exists()


@pytest.mark.slow
def test_a_fresh_process_writes_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    config = write_config(tmp_path, book(), samples={"test": 0.3})
    for folder in ("a", "b"):
        assert run_fresh("build", config, "-o", tmp_path / folder).returncode == 0
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b") != {}


@pytest.mark.slow
def test_bad_input_is_one_error_and_leaves_earlier_output_intact(tmp_path):
    scorecard.build(write_config(tmp_path, book(), output="out"))
    before = files_in(tmp_path / "out")
    failed = run_fresh("build", write_config(tmp_path, book(), {"bad": "default"}, output="out"))
    assert (failed.returncode, failed.stdout) == (2, "")
    assert re.fullmatch(r"Error: .*default.*\n", failed.stderr)
    assert files_in(tmp_path / "out") == before


@pytest.mark.slow
def test_an_input_is_never_overwritten(tmp_path):
    config = write_config(tmp_path, book())
    scorecard.build(config, tmp_path / "out")
    before = files_in(tmp_path)
    for arguments in (["build", config, "-o", config], ["score", "out", "book.csv", "-o", "./book.csv"]):
        assert run(*arguments, cwd=tmp_path).returncode == 2
    assert files_in(tmp_path) == before


@pytest.mark.slow
def test_a_cards_name_cannot_lead_out_of_the_reports_folder(tmp_path):
    scorecard.build(write_config(tmp_path, book(), name="../../up"))
    assert len(list(tmp_path.glob("reports/*/scorecard.json"))) == 1


@pytest.mark.slow
def test_no_name_or_id_reaches_a_report(tmp_path):
    frame = book().assign(id=lambda rows: "A" + rows.index.astype(str)).astype({"bad": object})
    frame.loc[7, "bad"] = "deceased: Zed Person"
    data = {"id": "id", "good": 0, "exclude_rows": [{"column": "id", "values": ["A1234"], "reason": "Fraud"}]}
    result = scorecard.build(write_config(tmp_path, frame, data), tmp_path / "out")
    scorecard.monitor(result.card, frame).save(tmp_path / "out/later")
    written = b"".join(files_in(tmp_path / "out").values())
    assert (b"Fraud" in written, b"A1234" in written, b"Zed" in written) == (True, False, False)


@pytest.mark.slow
def test_one_folder_never_holds_the_files_of_two_runs(tmp_path):
    result = scorecard.build(write_config(tmp_path, book()), tmp_path / "out")
    scorecard.monitor(result.card, book()).save(tmp_path / "watch")
    with pytest.raises(scorecard.ScorecardError, match=r"holds monitor\.html"):
        result.save(tmp_path / "watch")
    with pytest.raises(scorecard.ScorecardError, match="belongs to the reports beside it"):
        scorecard.recalibrate(result.card, book(seed=1)).save(tmp_path / "out")


@pytest.mark.slow
def test_a_path_that_the_system_refuses_is_bad_input_and_no_alarm(tmp_path):
    failed = run("build", write_config(tmp_path, book()), "-o", tmp_path / ("x" * 300))
    assert (failed.returncode, failed.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize("name", ["(intercept)", "(score)"])
def test_a_column_named_like_a_row_of_the_reports_is_refused(name):
    with pytest.raises(scorecard.ScorecardError, match="Rename it"):
        scorecard.fit(book().rename(columns={"ratio": name}), {"data": {"target": "bad", "bad": 1}})
