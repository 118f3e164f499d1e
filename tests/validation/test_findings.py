import numpy as np
import pytest

import scorecard
from examples.make_loan_book import loan_book
from tests.books import book, fit, outcomes, rows_of, topics


def finding(result, topic):
    (found,) = [finding for finding in result.findings if finding.topic == topic]
    return found


def with_later_rows(change):
    frame = book(12_000).assign(part=np.resize(["development", "out_of_time"], 12_000))
    later = frame.part == "out_of_time"
    frame.loc[later] = change(frame[later])
    return fit(frame, samples={"column": "part"})


def test_a_sound_card_has_no_serious_finding():
    assert [f.topic for f in with_later_rows(lambda rows: rows).findings if f.severity != "low"] == []


def test_a_reversed_characteristic_is_found_with_the_drop_that_it_causes():
    result = with_later_rows(lambda rows: rows.assign(ratio=0.99 - rows.ratio))
    assert finding(result, "woe_reversal").characteristic == "ratio"
    drop, gini = finding(result, "gini_drop"), result.performance.gini
    assert (drop.severity, drop.evidence.figure) == ("high", pytest.approx(gini[0] - gini[1]))
    assert "calibration_slope" in topics(result)


def test_more_bads_than_the_pds_say_is_found():
    result = with_later_rows(lambda rows: rows.assign(bad=rows.bad | outcomes(np.full(len(rows), -1.0), 7)))
    assert finding(result, "pd_too_low").severity == "high"
    assert "grade_pd_too_low" in topics(result)


def test_findings_are_ranked_and_each_has_a_figure_and_an_action():
    frame = book().rename(columns={"home": "gender"})
    result = fit(frame, characteristics={"gender": {"keep": True}, "ratio": {"expect": "decreasing"}})
    table = result.tables["findings"]
    assert table.severity.map({"high": 0, "medium": 1, "low": 2}).is_monotonic_increasing
    assert table.topic[0] == "kept_prohibited"
    assert finding(result, "unexpected_shape").characteristic == "ratio"
    assert table[["figure", "action"]].notna().all().all()


def test_a_thin_bin_is_raised_and_said_to_be_lowered():
    frame = book()
    frame.loc[[*frame.index[frame.bad == 0][:25], frame.bad.idxmax()], "income"] = np.nan
    found = finding(fit(frame), "thin_bin")
    assert found.severity == "low"
    assert "lowered" in found.message


@pytest.mark.slow
def test_a_u_shaped_age_breaks_the_us_age_rule_unless_told_to_obey():
    config = {"data": {"target": "outcome", "bad": "default"}}
    assert finding(scorecard.fit(loan_book(), config), "age_rule").characteristic == "age"
    obeying = scorecard.fit(loan_book(), config | {"characteristics": {"age": {"age_rule": True}}})
    ranges = rows_of(obeying, "age").query("kind == 'range'")
    assert "age_rule" not in topics(obeying)
    assert ranges.points[~(ranges.upper <= 62)].min() >= ranges.points[ranges.upper <= 62].max()


def test_the_age_of_an_account_is_not_held_to_the_age_rule():
    frame = loan_book().rename(columns={"age": "age_oldest_account"})
    assert "age_rule" not in topics(scorecard.fit(frame, {"data": {"target": "outcome", "bad": "default"}}))


def test_a_level_or_an_outcome_that_no_row_has_is_listed():
    result = fit(book(), {"bad": [1, "written off"]}, characteristics={"home": {"groups": [["own", "rnet"], ["FREE"]]}})
    assert finding(result, "absent_level").message.endswith(
        "name 'rnet', which no development row has. Did you mean 'rent'?"
    )
    assert "'written off'" in finding(result, "absent_outcome").message
    assert "absent_level" not in topics(fit(book(), characteristics={"home": {"groups": [["own"], ["FREE"]]}}))


@pytest.mark.parametrize(("form", "listed"), [("{:03.0f}", True), ("R {:.2f}", True), ("Branch {:.0f}", False)])
def test_numbers_that_were_read_as_text_are_listed(form, listed):
    frame = book().assign(ratio=(book().ratio * 40).round().map(form.format))
    assert ("numbers_as_text" in topics(fit(frame))) == listed


def test_numbers_with_a_unit_are_binned_in_their_order():
    result = fit(book().assign(ratio=(book().ratio * 40).round().map("{:.0f} years".format)))
    assert result.card.bins["ratio"].ordered and "numbers_as_text" not in topics(result)
