"""The page in Chromium. These share a file so that they share one editor."""

import json

import pytest

from tests.books import run

pytestmark = pytest.mark.slow


def cuts(editor):
    return editor.page.locator(".cut-box").evaluate_all("boxes => boxes.map(box => Number(box.value))")


def focused(editor):
    return editor.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.dataset.key")


def groups(editor):
    levels = "groups => groups.map(group => [...group.querySelectorAll('.level')].map(level => level.dataset.key))"
    return sorted(map(sorted, editor.page.locator("#bin-levels .group").evaluate_all(levels)))


def drag_cut(editor, cut, pixels):
    box = editor.page.locator(".cut .grip").nth(cut).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    editor.page.mouse.move(x, y)
    editor.page.mouse.down()
    editor.page.mouse.move(x + pixels, y, steps=3)
    editor.page.mouse.up()
    editor.settle()


def test_edits_survive_undo_and_a_reload_and_a_build_gives_the_card_on_the_screen(editor):
    page = editor.page
    editor.open(name="ratio")
    automatic, first_hash = cuts(editor), editor.call("state")["hash"]
    drag_cut(editor, 0, -50)
    dragged = cuts(editor)
    assert dragged[0] < automatic[0]
    assert dragged[1:] == automatic[1:]

    editor.press("ArrowRight")
    assert cuts(editor)[0] > dragged[0]
    assert focused(editor) == "Cut between bins 1 and 2"
    editor.press("Control+z")
    assert cuts(editor) == dragged

    editor.type_in("#points-0", "77")
    editor.type_in("#word-reason", "Policy: a low ratio is rewarded")
    page.reload()
    editor.settle()
    assert cuts(editor) == dragged
    assert "Policy" not in editor.config.read_text(encoding="utf-8")

    editor.click("Save")
    assert "Policy: a low ratio is rewarded" in editor.config.read_text(encoding="utf-8")
    built = run("build", editor.config.name, "--output", "built", cwd=editor.config.parent)
    assert built.returncode == 0, built.stderr
    card = json.loads((editor.config.parent / "built/scorecard.json").read_text(encoding="utf-8"))
    assert page.input_value("#points-0") == "77"
    editor.open(tab="card")
    assert card["hash"][:12] == page.inner_text("#hash") != first_hash[:12]


def test_cuts_on_the_chart_keep_ordered_levels_in_their_order(editor):
    page = editor.page
    editor.open(name="home")
    page.get_by_label("Order of the levels").select_option("shown")
    editor.settle()
    page.locator(".cut").first.focus()
    editor.press("Delete", "ArrowLeft")
    assert page.locator("#bin-table .name").all_inner_texts()[:2] == ["own", f"{editor.markup}; rent"]
    page.locator(".splitter").click()
    editor.settle()
    assert page.locator("#bin-table .name").all_inner_texts()[:3] == ["own", editor.markup, "rent"]
    page.locator(".level", has_text=editor.markup).focus()
    editor.press("3")
    assert page.locator("#bin-table .name").all_inner_texts()[:2] == ["own", f"{editor.markup}; rent"]
    assert "ordered category" in page.inner_text("#bin-heading")


def test_a_bad_cut_gets_a_message_beside_it_and_changes_nothing(editor):
    editor.open(name="ratio")
    before = cuts(editor)
    editor.type_in("#cut-0", "soon")
    assert "soon" in editor.page.inner_text("#bin-table .error")
    assert not editor.call("state")["unsaved"]
    editor.press("Escape")
    assert cuts(editor) == before
    assert editor.page.locator(".error").count() == 0


def test_the_keyboard_merges_splits_joins_and_goes_back_to_automatic(editor):
    page = editor.page
    editor.open(name="income")
    automatic = cuts(editor)
    page.locator(".cut").last.focus()
    editor.press("Delete")
    assert cuts(editor) == automatic[:-1]
    assert focused(editor).startswith("Cut between")
    page.get_by_label("Split bin 1").focus()
    editor.press("Enter")
    assert cuts(editor)[1:] == automatic[:-1]
    page.get_by_label("Join (missing)").focus()
    editor.press("End")
    host = page.get_by_label("Join (missing)").input_value()
    assert page.get_by_label("Points of (missing)").input_value() == page.input_value(f"#points-{host}")
    editor.click("Back to automatic")
    assert cuts(editor) == automatic


def test_levels_move_by_key_and_by_drag_and_stay_text(editor):
    page = editor.page
    editor.open(name="home")
    level = page.locator(".level", has_text=editor.markup)
    level.focus()
    editor.press("1" if page.get_by_role("group", name="bin 1").locator(level).count() == 0 else "2")
    assert sorted(map(len, groups(editor))) == [1, 2]
    assert focused(editor) == editor.markup
    level.drag_to(page.locator("#new-bin"))
    editor.settle()
    assert groups(editor) == [[editor.markup], ["own"], ["rent"]]
    assert editor.markup in page.inner_text("#bin-table")
    assert page.locator("img[src=x]").count() == 0


def test_reversals_are_marked_until_bins_are_merged_and_held_back_rows_stay_hidden(editor):
    editor.open(name="loans")
    assert editor.page.locator("#bin-holds .reversed").count() > 0
    assert editor.page.locator("#bin-holds .sample th").all_inner_texts() == ["Development"]
    editor.click("Merge until the order holds")
    assert editor.page.locator("#bin-holds .reversed").count() == 0


def test_a_cross_takes_typed_sides_and_merges_the_cells_that_are_picked(editor):
    page = editor.page
    action = {"type": "cross", "name": "both", "sides": ["ratio", "home"]}
    editor.call("act", {"revision": editor.call("pulse")["revision"], "action": action})
    editor.open(name="both")
    editor.type_in("#side-0", "0.5")
    editor.type_in("#side-1", f"own | rent; {editor.markup}")
    lines = page.locator("#bin-grid tbody tr")
    assert lines.locator("th").all_inner_texts() == ["under 0.5", "0.5 and over", "(missing)"]
    cells = lines.first.locator("button b")
    assert cells.all_inner_texts()[:2] == ["1", "2"]
    cells.nth(0).click()
    cells.nth(1).click()
    editor.click("Merge 2 bins")
    assert cells.all_inner_texts()[:2] == ["1", "1"]


def on_card(editor):
    return editor.page.locator("#columns [role=option]:has(:checked) .clip").all_inner_texts()


def test_the_keyboard_finds_a_column_puts_it_on_the_card_and_saves_the_reason(editor):
    page = editor.page
    editor.open()
    before = on_card(editor)
    editor.press("/", *"noi", "Enter", "Space")
    assert focused(editor) == "Columns"
    page.fill("#search", "")
    assert sorted(on_card(editor)) == sorted([*before, "noise"])
    assert "noise" in page.inner_text("#changes")
    editor.press("Escape", "6", "Tab", "Tab")
    assert focused(editor) == "Reason for noise"
    page.keyboard.type("Asked for by policy")
    editor.press("Control+s")
    assert "Asked for by policy" in editor.config.read_text(encoding="utf-8")
    assert "to explain" not in page.inner_text("#tab-record")
    page.get_by_role("button", name="Undo to here").last.click()
    editor.settle()
    assert on_card(editor) == before


def test_a_ratio_is_previewed_before_it_is_added_and_can_be_removed(editor):
    page = editor.page
    editor.open(tab="add")
    page.fill("#add-formula", "ratio / incme")
    assert "incme" in page.inner_text("#preview .error")
    page.select_option("#add-first", "ratio")
    page.select_option("#add-second", "income")
    page.wait_for_selector("#preview table")
    assert page.inner_text("#saved") == "✓ Saved"
    editor.click("Add to the card")
    assert "ratio_to_income" in on_card(editor)
    page.click("#tab-add")
    editor.click("Remove ratio_to_income")
    assert "ratio_to_income" not in page.inner_text("#columns")


def test_a_new_segment_has_its_own_points(editor):
    page = editor.page
    editor.open(tab="add")
    editor.click("Segment")
    page.fill("#add-name", "owners")
    editor.type_in("#add-formula", "home = 'own'")
    page.click("#tab-card")
    assert page.input_value("#segment") == "owners"
    owners = page.inner_text("#points")
    page.select_option("#segment", "others")
    editor.settle()
    assert page.inner_text("#points") != owners


def test_the_cut_off_moves_by_key_and_shows_held_back_figures_only_when_confirmed(editor):
    page = editor.page
    editor.open(tab="cutoff")
    page.focus("#cutoff-slider")
    first = int(page.get_attribute("#cutoff-slider", "aria-valuetext"))
    editor.press("ArrowRight", "ArrowRight", "Enter")
    assert editor.call("state")["cutoff"]["score"] == first + 2
    page.click("#held-back")
    editor.click("Cancel")
    assert "Out of time" not in page.inner_text("#panes")
    assert not editor.call("state")["held_back"]["seen"]
    page.click("#held-back")
    editor.click("Show and record it")
    assert "Test" in page.inner_text("#cutoff table")
    editor.call(
        "act", {"revision": editor.call("pulse")["revision"], "action": {"type": "show_held_back", "show": False}}
    )
    page.wait_for_selector("#cutoff table", state="detached")


def test_a_config_changed_on_disk_is_kept_until_the_analyst_chooses_and_a_lost_server_is_told(editor):
    page = editor.page
    editor.open(name="noise")
    editor.click("Put on the card")
    theirs = editor.config.read_text(encoding="utf-8") + "# checked\n"
    editor.config.write_text(theirs, encoding="utf-8")
    editor.click("Save")
    assert editor.config.read_text(encoding="utf-8") == theirs
    editor.click("Load the file")
    assert "noise" not in on_card(editor)
    editor.click("Undo")
    assert "noise" in on_card(editor)
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()) }")
    assert "has stopped" in page.inner_text("#link")


def test_a_tab_that_is_behind_is_told_so_and_catches_up(editor):
    editor.open(name="ratio")
    deaf = "(to, how) => /pulse/.test(to) ? new Promise(() => {}) : real(to, how)"
    editor.page.evaluate(f"() => {{ const real = fetch; window.fetch = {deaf} }}")
    action = {"type": "set_cuts", "name": "ratio", "cuts": [0.5]}
    editor.call("act", {"revision": editor.call("pulse")["revision"], "action": action})
    editor.type_in("#cut-0", "0.01")
    assert "Another tab" in editor.page.inner_text(".error")
    assert cuts(editor) == [0.5]


def test_labels_are_written_for_the_whole_card_and_stay_text(editor):
    editor.open(tab="card")
    editor.click("Labels and reasons")
    editor.type_in("#label-of-income", editor.markup)
    editor.click("Points")
    assert editor.markup in editor.page.inner_text("#points")
