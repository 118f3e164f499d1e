import numpy as np
import pytest

from scorecard.editor.session import Editor
from tests.books import book, write_config


def test_ratios_follow_an_edit_and_held_back_ones_wait_to_be_asked_for(tmp_path):
    frame = book()
    frame["sex"] = np.where(np.random.default_rng(5).random(len(frame)) < frame.ratio, "female", "male")
    with Editor(write_config(tmp_path, frame, samples={"test": 0.3}, fairness={"groups": ["sex"]})) as editor:
        (first,) = editor.state()["effect"]["ratios"]["groups"]
        editor.act("take_off", name="ratio")
        state = editor.state()
        ratios, (along,) = state["effect"]["ratios"], state["cutoff"]["groups"]
        air = ratios["groups"][0]["air"]
        assert list(air) == list(along["curves"]) == ["development"]
        began = first["air"]["development"]["now"]
        same_reference = ratios["groups"][0]["reference"] == first["reference"]
        assert air["development"]["start"] == pytest.approx(began if same_reference else 1 / began)
        assert air["development"]["now"] > began + 0.05
        place = state["cutoff"]["scores"].index(ratios["cutoff"])
        assert along["curves"]["development"]["air"][place] == pytest.approx(air["development"]["now"], abs=1e-4)
        editor.act("show_held_back", show=True)
        assert list(editor.state()["effect"]["ratios"]["groups"][0]["air"]) == ["development", "test"]
