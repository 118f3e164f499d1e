import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import scorecard
from scorecard.reporting.compare.points import characteristic_changes, points_side_by_side
from tests.books import book, fit, read_rows, run
from tests.card.made import made_of, renamed


@pytest.fixture(scope="module")
def old():
    rules = {"ratio": {"cuts": [0.3, 0.6]}, "home": {"groups": [["own"], ["rent", "free"]]}}
    return fit(book().drop(columns="income"), characteristics=rules).card


@pytest.fixture(scope="module")
def new():
    rules = {"ratio": {"cuts": [0.5, 0.6], "special": [0.3]}, "home": {"groups": [["own", "free"], ["rent"]]}}
    return fit(book(), characteristics=rules).card


@pytest.fixture(scope="module")
def rows(new):
    frame = book(seed=1)
    scored = new.score(frame)
    return frame.assign(pd=scored.pd, bureau=(3 * scored.score).where(frame.index >= 100))


def test_the_command_writes_the_report(old, new, rows, tmp_path):
    old.save(tmp_path / "a.json")
    new.save(tmp_path / "b/scorecard.json")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    done = run("compare", "a.json", "b", "rows.csv", "-o", "out", "--approval-rate", "0.65", cwd=tmp_path)
    assert "B ranks risk better" in done.stdout and "rate of 65%" in done.stdout, done.stderr
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        ".scorecard-files",
        "compare.html",
        "compare.xlsx",
        "tables",
    }
    aucs = [float(row["auc"]) for row in read_rows(tmp_path / "out/tables/performance.csv")]
    assert aucs == pytest.approx([roc_auc_score(rows.bad, -card.score(rows).score) for card in (old, new)])
    failed = run("compare", "a.json", "bureu", "rows.csv", "-o", "none", cwd=tmp_path)
    assert failed.returncode == 2 and failed.stderr.count("\n") == 1 and "Did you mean 'bureau'" in failed.stderr


def test_a_card_against_itself(new, rows, tmp_path):
    report = scorecard.compare(new, new, rows)
    assert report.test.p_value == 1 and not report.tables["swap_sets"].swapped_in.any()
    assert set(report.tables["characteristics"].status) == {"same"}
    report.save(tmp_path)


@pytest.mark.parametrize("dropped", [[], ["bad"]])
def test_a_pd_is_turned_round(new, rows, dropped):
    report = scorecard.compare(new, "PD", rows.drop(columns=dropped))
    assert "higher value is taken as worse" in report.description[1]
    assert not report.tables["swap_sets"].swapped_in.any() and (report.tables["swap_sets"].cutoff_b > 0).all()


def test_a_stated_direction_wins(new, rows):
    aucs = scorecard.compare(new, "pd", rows, higher_is_better="pd").tables["performance"].auc
    assert aucs.sum() == pytest.approx(1)


def test_blank_scores_are_left_out_of_both_sides(new, rows):
    report = scorecard.compare("bureau", new, rows)
    assert report.run.left_out == 100 and report.test.p_value == 1
    assert report.tables["performance"].rows.tolist() == [2900, 2900]


def test_two_columns_with_a_named_outcome_and_weight(rows):
    frame = rows.assign(state=rows.bad.map({1: "lost", 0: "paid"}), w=1 + rows.ratio)
    auc = scorecard.compare("income", "pd", frame, target="state", bad="lost", weight="w").tables["performance"].auc
    assert auc[1] == pytest.approx(roc_auc_score(frame.bad, frame.pd, sample_weight=frame.w))


def test_a_cards_outcome_can_be_overridden(new, rows):
    auc = scorecard.compare(new, new, rows.assign(paid=1 - rows.bad), target="paid", bad=0).tables["performance"].auc
    assert auc[0] == pytest.approx(roc_auc_score(rows.bad, rows.pd))


def test_without_outcomes_the_rest_is_reported(rows, tmp_path):
    report = scorecard.compare("bureau", "pd", rows)
    report.save(tmp_path)
    assert report.test is None and report.tables["swap_sets"].bad_rate_in.isna().all()
    assert {path.stem for path in (tmp_path / "tables").iterdir()} == {"scores", "swap_sets", "migration"}


@pytest.mark.parametrize(
    ("b", "settings", "message"),
    [
        ("gone.json", {}, "neither a card's file or folder nor a column"),
        ("home", {}, "is not a number"),
        ("blank", {}, "has both scores"),
        ("endless", {}, "is not a score"),
        ("pd", {"approval_rate": 80}, "between 0 and 1"),
        ("pd", {"target": "bad"}, "with --bad"),
        ("pd", {"bad": 1}, "with --target"),
        ("pd", {"target": "bad", "bad": 7}, "that --bad names"),
        ("pd", {"target": "home", "bad": "rent"}, "under --good"),
        ("pd", {"higher_is_worse": "ratio"}, "is not one"),
        ("pd", {"higher_is_worse": "pd", "higher_is_better": "pd"}, "under both"),
    ],
)
def test_bad_input_is_one_clear_error(rows, b, settings, message):
    with pytest.raises(scorecard.ScorecardError, match=message):
        scorecard.compare("bureau", b, rows.assign(blank=np.nan, endless=np.inf), **settings)


def test_the_points_are_set_side_by_side_on_the_common_refinement(old, new):
    frame = points_side_by_side(old, new).set_index(["characteristic", "bin"])
    values = {
        "ratio": {"under 0.3": 0.1, "0.3 to under 0.5": 0.4, "0.5 to under 0.6": 0.5, "0.6 and over": 0.9}
        | {"(special 0.3)": 0.3, "(missing)": None},
        "home": {"own": "own", "rent": "rent", "free": "free", "(other)": "boat", "(missing)": None},
    }
    for name, examples in values.items():
        assert set(frame.loc[name].index) == set(examples)
        people = book(len(examples)).assign(**{name: list(examples.values())})
        for card, column in ((old, "points_a"), (new, "points_b")):
            earned = card.score(people, points=True)[f"points_{name}"]
            assert frame.loc[name][column][list(examples)].tolist() == earned.tolist()
    assert frame.loc["income"].points_a.isna().all()


def test_the_changes_are_named(old, new):
    changes = characteristic_changes(old, new).set_index("characteristic")
    assert changes.status.to_dict() == {"ratio": "changed", "home": "changed", "income": "added"}
    assert changes.changes["ratio"].startswith("cuts added: 0.5; cuts removed: 0.3; special codes added: 0.3")
    assert changes.changes["home"].startswith("levels regrouped")
    assert characteristic_changes(new, old).status.tolist().count("removed") == 1


def test_a_change_of_type_lists_both_sets_of_bins(old):
    by_name = {c.name: c for c in old.characteristics}
    retyped = made_of(old, [renamed(old, by_name["home"], "ratio")])
    ratio = points_side_by_side(old, retyped).query("characteristic == 'ratio'")
    assert len(ratio) == len(by_name["ratio"].rows) + len(by_name["home"].rows) and ratio.change.isna().all()


def test_file_options_may_be_a_mapping(new, rows, tmp_path):
    marked = rows.assign(income=rows.income.astype(object).mask(rows.index < 30, "withheld"))
    marked.to_csv(tmp_path / "rows.csv", index=False)
    blank = rows.assign(income=rows.income.mask(rows.index < 30))
    calls = [
        lambda data, **more: scorecard.compare(new, "bureau", data, **more).test,
        lambda data, **more: scorecard.monitor(new, data, **more).run.known.discrimination.auc,
        lambda data, **more: scorecard.recalibrate(new, data, **more).slope,
    ]
    for call in calls:
        assert call(tmp_path / "rows.csv", options={"missing": ["withheld"]}) == call(blank)
        with pytest.raises(scorecard.ScorecardError, match="unknown key 'seperator'"):
            call(rows, options={"seperator": ";"})
