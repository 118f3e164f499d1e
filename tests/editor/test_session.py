import json
import random

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import scorecard
from scorecard import ScorecardError
from scorecard.config.loading import load_config
from scorecard.editor.open_config import ConflictError
from scorecard.editor.session import Editor
from tests.books import book, write_config
from tests.editor.loans import COMMENTS, CONFIG, JOBS, write_loans

SEGMENTS = "segments:\n  low:\n    where: ratio < 0.5\n  high: {}\n"


@pytest.fixture
def path(tmp_path):
    return write_loans(tmp_path)


@pytest.fixture
def editor(path):
    with Editor(path) as opened:
        yield opened


def shown(editor, name, segment=None):
    return editor.state(name, segment)["characteristic"]


def on_card(editor, segment=None):
    return {one["name"] for one in editor.state(None, segment)["card"]}


def hash_on_disk(path):
    return scorecard.Workbench(path).fit().card.hash


def any_action(rng, state, one):
    name, rows = one["name"], range(len(one["rows"]))
    row, levels = rng.randrange(one["ordinary"]), [level for own in one["fine"] for level in own["levels"]]
    ends = [own["upper"] for own in one["fine"] if own["upper"] is not None] or [1]
    return rng.choice(
        [
            (rng.choice(["put_on", "take_off", "automatic", "merge_until_stable", "remove"]), {"name": name}),
            ("split", {"name": name, "row": row}),
            ("merge", {"name": name, "rows": [row, row + 1]}),
            ("move_cut", {"name": name, "index": 0, "to": rng.choice(ends)}),
            (
                "move_levels",
                {"name": name, "levels": rng.sample(levels, len(levels[:1])), "row": rng.choice([row, None])},
            ),
            ("set_order", {"name": name, "order": rng.sample(levels, len(levels))}),
            ("join", {"name": name, "row": rng.choice(rows[-2:]), "to": rng.choice([row, "similar", "neutral", None])}),
            ("set_shape", {"name": name, "shape": rng.choice(["u", "monotonic", None])}),
            ("set_min_gap", {"name": name, "gap": "2%"}),
            ("set_special", {"name": name, "codes": rng.choice([[], None, [0]])}),
            ("set_points", {"name": name, "row": rng.choice(rows), "points": rng.choice([None, 150])}),
            ("word_row", {"name": name, "row": rng.choice(rows), "wording": f"{name}: no"}),
            ("describe", {"name": name, "reason": rng.choice(JOBS), "label": rng.choice([f"The {name}", ""])}),
            ("derive", {"name": "mix", "expression": "ratio / income"}),
            ("cross", {"name": "pair", "sides": ["ratio", "home"]}),
            ("add_segment", {"name": "owners", "where": "home = 'own'"}),
            ("remove_segment", {"name": state["segment"] or "none"}),
            ("set_cutoff", {"score": rng.randrange(500, 600), "gain": 1, "loss": 5}),
            (rng.choice(["undo", "undo", "redo", "save"]), {}),
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "more"), [(0, ""), (1, SEGMENTS), (2, "bins: bins.yaml\n")])
def test_any_actions_leave_a_config_that_builds_the_card_on_the_screen(tmp_path, seed, more):
    path, rng, made = write_loans(tmp_path, more), random.Random(seed), 0
    (tmp_path / "bins.yaml").write_text("income: {cuts: [20000, 30000]}\nhome: {groups: [[own], [rent, free]]}\n")
    editor = Editor(path)
    for _ in range(30):
        segment = rng.choice([one["name"] for one in editor.state()["segments"]] or [None])
        name = rng.choice([one["name"] for one in editor.state(None, segment)["candidates"] if one["type"]])
        state, text = editor.state(name, segment), editor.text
        action, arguments = any_action(rng, state, state["characteristic"])
        try:
            editor.act(action, segment=segment, **arguments)
        except ScorecardError:
            assert (editor.text, editor.state(name, segment)) == (text, state)
            continue
        made, after = made + 1, editor.state(name, segment)
        json.dumps(after, allow_nan=False)
        if action not in ("undo", "redo", "remove_segment"):
            assert {c["name"] for c in after["card"]} ^ {c["name"] for c in state["card"]} <= {arguments.get("name")}
        if (one := after["characteristic"]) and one["fine"]:
            by_row = np.bincount([own["row"] for own in one["fine"]], [own["count"] for own in one["fine"]])
            assert by_row.tolist() == [row["count"] for row in one["rows"]]
    editor.act("save")
    assert made > 10
    assert hash_on_disk(path) == editor.state()["hash"]
    assert [comment for comment in COMMENTS if comment in path.read_text()] == COMMENTS


@pytest.mark.slow
def test_bins_follow_the_analysts_hand_and_go_back(editor):
    start = editor.card.hash
    editor.act("set_cuts", name="income", cuts=["30,000", 15000])
    editor.act("split", name="income", row=1, at="20000")
    editor.act("move_cut", name="income", index=2, to=35000)
    editor.act("merge", name="income", rows=[0, 1])
    editor.act("join", name="income", row=4, to=1)
    editor.act("set_points", name="income", row=2, points="222")
    income = shown(editor, "income")
    assert (income["cuts"], income["rows"][4]["joined_to"], income["rows"][2]["points"]) == ([20000, 35000], 1, 222)
    assert editor.state()["effect"]["rebinned"] == ["income"]
    editor.act("automatic", name="income")
    editor.act("select_automatically")
    assert (editor.card.hash, editor.text) == (start, CONFIG)


@pytest.mark.slow
def test_levels_stay_the_text_that_they_are(editor):
    editor.act("set_groups", name="job", groups=[JOBS[:3], JOBS[3:]])
    editor.act("move_levels", name="job", levels=[JOBS[3]], row=None)
    assert [row["levels"] for row in shown(editor, "job")["rows"][:3]] == [JOBS[:3], JOBS[4:], [JOBS[3]]]


def test_a_level_outside_the_order_keeps_its_row_when_the_others_are_regrouped(editor):
    editor.act("set_groups", name="years", groups=[["1 year", "2 years"], ["3 years", "4 years"]])
    assert shown(editor, "years")["rows"][2]["label"] == "retired"


def test_cells_of_a_cross_split_and_merge_again(editor):
    editor.act("cross", name="pair", sides=["ratio", "home"])
    before = shown(editor, "pair")
    editor.act("split", name="pair", row=0)
    cells = np.array(shown(editor, "pair")["grid"]["cells"])
    halves = np.unique(cells[np.array(before["grid"]["cells"]) == 0]).tolist()
    editor.act("merge", name="pair", rows=halves)
    assert (len(halves), shown(editor, "pair")["grid"]) == (2, before["grid"])


@pytest.mark.parametrize(
    ("action", "arguments", "message"),
    [
        ("set_cuts", {"name": "income", "cuts": ["lots"]}, "^'lots' is not a number"),
        ("set_cuts", {"name": "income", "cuts": [1e9]}, "no development row is in"),
        ("set_cuts", {"name": "home", "cuts": [1]}, "home is levels"),
        ("merge", {"name": "incom", "rows": [0, 1]}, "Did you mean 'income'"),
        ("derive", {"name": "x", "expression": "ratio / "}, "^derive.x"),
        ("derive", {"name": "Income", "expression": "ratio"}, "is taken"),
        ("set_cutoff", {"gain": 1}, "both gain and loss"),
        ("undo", {}, "nothing to undo"),
    ],
)
def test_a_bad_edit_says_why_and_changes_nothing(editor, action, arguments, message):
    with pytest.raises(ScorecardError, match=message):
        editor.act(action, **arguments)
    assert (editor.text, editor.revision) == (CONFIG, 0)


def test_an_excluded_column_can_be_put_on(editor):
    before = on_card(editor)
    editor.act("put_on", name="later")
    assert on_card(editor) == before | {"later"}


def test_one_segment_goes_back_to_automatic_and_the_other_keeps_the_common_cuts(tmp_path):
    editor = Editor(write_loans(tmp_path, SEGMENTS + "characteristics:\n  income: {cuts: [21212]}\n"))
    editor.act("automatic", name="income", segment="low")
    assert shown(editor, "income", "high")["cuts"] == [21212] != shown(editor, "income", "low")["cuts"]
    editor.act("add_segment", name="owners", where="home = 'own'")
    assert [one["name"] for one in editor.state()["segments"]] == ["low", "owners", "high"]


def test_automatic_wins_over_a_bins_file_whose_other_entries_stay(tmp_path):
    (tmp_path / "bins.yaml").write_text("income: {cuts: [21212]}\nratio: {cuts: [0.33]}\n")
    editor = Editor(write_loans(tmp_path, "bins: bins.yaml\n"))
    editor.act("automatic", name="income")
    assert "bins.yaml have moved" in editor.state()["notice"]
    assert (shown(editor, "income")["overridden"], shown(editor, "ratio")["cuts"]) == (False, [0.33])


def test_merging_until_stable_leaves_no_marked_reversal(editor):
    def reversals():
        return sum(row["reversed"] for period in shown(editor, "ratio")["periods"] for row in period["rows"])

    editor.act("set_cuts", name="ratio", cuts=[n / 12 for n in range(1, 12)])
    assert reversals()
    editor.act("merge_until_stable", name="ratio")
    assert not reversals()
    assert shown(editor, "ratio")["cuts"]


def test_held_back_outcomes_change_nothing_on_the_screen_until_they_are_shown(tmp_path):
    frame, editors = book(), []
    frame["part"] = np.where(frame.index % 3, "development", "test")
    for name, bad in {"true": frame.bad, "reversed": frame.bad.where(frame.part != "test", 1 - frame.bad)}.items():
        (tmp_path / name).mkdir()
        editors.append(Editor(write_config(tmp_path / name, frame.assign(bad=bad), samples={"column": "part"})))
    first, second = (one.state("income") | {"hash": None} for one in editors)
    assert first == second
    editors[1].act("show_held_back", show=True)
    state = editors[1].state("income")
    assert state["effect"]["gini"]["test"]["now"] < 0
    assert "gini_drop" in [finding["topic"] for finding in state["effect"]["findings"]]
    assert any(row["reversed"] for row in state["characteristic"]["samples"][0]["rows"])


def test_undo_does_not_unsee_held_back_figures(editor, path):
    editor.act("put_on", name="noise")
    editor.act("show_held_back", show=True)
    editor.act("show_held_back", show=False)
    editor.act("undo")
    editor.act("save")
    assert load_config(path).document.held_back_seen


def test_no_view_holds_a_rare_level_or_an_extreme(editor):
    editor.act("show_held_back", show=True)
    sent = json.dumps([editor.state(name) for name in ("job", "income")])
    assert "Astronaut" not in sent
    assert "7654321" not in sent.replace(",", "")
    assert min(own["count"] for own in shown(editor, "income")["fine"]) >= 10


def test_what_a_candidate_adds_is_the_score_test_of_statsmodels(tmp_path):
    frame = book()
    editor = Editor(write_config(tmp_path, frame, selection={"fixed": ["ratio", "home"]}))
    woe = pd.DataFrame({"one": np.ones(len(frame))})
    for name in ("ratio", "home", "income"):
        one = shown(editor, name)
        by_level = {level: n for n, row in enumerate(one["rows"]) for level in row["levels"]}
        rows = frame[name].map(by_level) if by_level else np.searchsorted(one["cuts"], frame[name], side="right")
        woe[name] = np.array([row["woe"] for row in one["rows"]])[rows]
    fit = sm.GLM(1 - frame.bad, woe.drop(columns="income"), sm.families.Binomial()).fit()
    adds = next(one["adds"] for one in editor.state()["candidates"] if one["name"] == "income")
    assert adds["chi2"] == pytest.approx(fit.score_test(exog_extra=woe[["income"]].to_numpy())[0][0], rel=1e-5)
    editor.act("put_on", name="income")
    gini = editor.state()["effect"]["gini"]["development"]
    assert adds["gini"] == pytest.approx(gini["now"] - gini["start"], abs=0.015)


def test_a_preview_changes_nothing(editor):
    preview = editor.preview("derive", name="mix", expression="ratio / income")
    assert preview["candidate"]["iv"] > 0.1
    assert preview["candidate"]["adds"]
    assert (editor.text, shown(editor, "mix")) == (CONFIG, None)


def test_unsaved_edits_and_their_history_outlive_a_crash(editor, path):
    editor.act("put_on", name="noise")
    again = Editor(path)
    assert (again.card.hash, again.unsaved, path.read_text()) == (editor.card.hash, True, CONFIG)
    assert again.state()["effect"]["added"] == ["noise"]
    again.act("undo")
    assert sorted(file.name for file in path.parent.iterdir()) == ["book.csv", "config.yaml"]


def test_a_damaged_draft_is_set_aside(path):
    path.with_name(".config.yaml.draft").write_text("{")
    assert "could not be brought back" in Editor(path).state()["notice"]
    assert [file.read_text() for file in path.parent.glob("*.json")] == ["{"]


def test_a_config_changed_on_disk_is_overwritten_only_on_request(editor, path):
    editor.act("put_on", name="noise")
    path.write_text(theirs := CONFIG + "name: theirs\n")
    for one, action in ((editor, "save"), (editor, "build"), (Editor(path), "save")):
        with pytest.raises(ConflictError):
            one.act(action)
    assert path.read_text() == theirs
    editor.act("reload")
    assert editor.state()["name"] == "theirs"
    editor.act("undo")
    path.write_text(CONFIG)
    editor.act("save", overwrite=True)
    assert "noise" in load_config(path).selection.fixed


def test_changed_data_is_noticed_and_read_again(editor, path):
    data = path.with_name("book.csv")
    pd.read_csv(data)[:2000].to_csv(data, index=False)
    assert editor.pulse()["changed_on_disk"]
    editor.act("reload")
    assert (editor.pulse()["changed_on_disk"], editor.card.hash) == (False, hash_on_disk(path))


@pytest.mark.slow
def test_suggestions_come_in_the_background_and_can_be_taken(tmp_path):
    frame = book()
    frame["debt"] = (frame.income * np.exp(np.random.default_rng(0).normal(0.5 * frame.bad, 0.2))).round()
    with Editor(write_config(tmp_path, frame, model={"method": "woe"})) as editor:
        editor.act("take_off", name="home")
        editor.act("suggest")
        editor.act("describe", name="ratio", label="Use of credit")
        editor.wait()
        found = next(one for one in editor.state()["suggestions"] if "debt" in one["title"])
        before = on_card(editor)
        editor.act("take_suggestion", id=found["id"])
        assert on_card(editor) == before | {editor.state()["derived"][0]["name"]}
        assert editor.state()["suggestions"][found["id"]]["status"] == "taken"
