import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import scorecard
from tests.books import book, fit
from tests.export.cards import random_card


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_one_applicant_gets_the_batch_result_from_any_thread(seed):
    card, rows = random_card(seed, awkward=seed < 2)
    batch = card.score(rows, accept_drift=True).iloc[:, 1:].to_dict("records")
    with ThreadPoolExecutor(8) as pool:
        single = list(pool.map(card.score_one, rows.to_dict("records")))
    for decision, expected in zip(single, batch, strict=True):
        assert decision.pop("reasons") == [expected[f"reason_{n}"] for n in (1, 2, 3, 4) if expected[f"reason_{n}"]]
        assert decision == expected


def test_values_and_names_are_read_as_in_a_file():
    card = fit(book()).card
    plain = card.score_one({"ratio": 0.5, "income": 21_000, "home": "rent"})
    assert card.score_one({"RATIO": "50%", " Income": "$21,000", "home": " RENT", "more": []}) == plain
    assert card.score_one({"ratio": None, "income": "NA", "home": ""})["flags"].count(";") == 2


def test_a_card_that_has_scored_can_be_sent_to_another_process():
    card, applicant = fit(book()).card, {"ratio": 0.5, "income": 21_000.0, "home": "rent"}
    scored = card.score_one(applicant)
    assert pickle.loads(pickle.dumps(card)).score_one(applicant) == scored


@pytest.mark.parametrize(
    ("applicant", "cause"),
    [
        ({"income": 1}, "has no 'ratio', 'home'"),
        ({"ratio": "high", "income": 1, "home": "x"}, "'high' is not a number"),
    ],
)
def test_an_applicant_that_cannot_be_read_is_an_error(applicant, cause):
    with pytest.raises(scorecard.ScorecardError, match=cause):
        fit(book()).card.score_one(applicant)


@pytest.mark.slow
def test_a_service_imports_nothing_that_only_building_needs(tmp_path):
    fit(book()).card.save(tmp_path / "scorecard.json")
    program = (
        "import sys, scorecard; scorecard.load('.').score_one(dict(ratio=1, income=1, home='own'));"
        "print(*sorted({'statsmodels', 'matplotlib', 'sklearn', 'scipy', 'openpyxl', 'pandas'} & {*sys.modules}))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).strip() == ""
