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
    editor.open(name="ratio")
    for cut in ("0.41", "0.43", "0.45"):
        editor.type_in("#new-cut", cut)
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
