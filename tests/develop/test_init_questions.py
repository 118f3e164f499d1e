import numpy as np
import pytest

import scorecard
from scorecard.api.init import write_first_config
from scorecard.config.data import FileOptions
from scorecard.config.loading import load_config
from tests.books import book


def init(folder, frame, target, bad=()):
    frame.to_csv(folder / "book.csv", index=False)
    text = write_first_config(folder / "book.csv", target, folder / "config.yaml", FileOptions(), bad)
    return load_config(folder / "config.yaml").data, text


def mostly_ones(header):
    return book().assign(bad=lambda rows: 1 - rows.bad).rename(columns={"bad": header})


@pytest.mark.parametrize(
    ("header", "bad"),
    [
        *((name, "1") for name in ("MORA60", "ever90dpd", "inadimplente", "Zahlungsausfall", "ISBAD", "是否不良")),
        *((name, "1") for name in ("not.fully.paid", "non_performing")),
        *((name, "0") for name in ("sin_mora", "no_default", "bom_pagador")),
    ],
)
def test_the_direction_comes_from_the_name_without_a_question(tmp_path, header, bad):
    data, text = init(tmp_path, mostly_ones(header), header)
    assert (data.bad, "QUESTION" in text) == ((bad,), False)


@pytest.mark.parametrize("header", ["y", "good_bad"])
def test_init_asks_where_the_name_does_not_say(tmp_path, header):
    assert "# QUESTION: Is 0 the bad outcome?" in init(tmp_path, mostly_ones(header), header)[1].replace("'", "")


def test_the_analyst_can_answer_beforehand(tmp_path):
    with pytest.raises(scorecard.ScorecardError, match="--bad names '7'"):
        init(tmp_path, mostly_ones("y"), "y", ["7"])
    data, text = init(tmp_path, mostly_ones("y"), "y", ["1"])
    assert (data.bad, "QUESTION" in text) == (("1",), False)


def test_the_lenders_own_outputs_are_left_out_with_a_question(tmp_path):
    frame = book().assign(grade=np.resize(list("ABC"), 3000), tasa_interes=np.resize([0.1, 0.2], 3000))
    data, text = init(tmp_path, frame, "bad")
    assert data.exclude == ("grade", "tasa_interes")
    assert "QUESTION: Does the lender set these" in text
