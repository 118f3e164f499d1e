from datetime import date

import numpy as np
import pandas as pd
import pytest

from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, OUT_OF_TIME, TEST
from scorecard.data.population.hashing import id_keys, uniform
from scorecard.errors import ConfigError, DataError
from scorecard.io.cells import Cells
from scorecard.io.conversion import cells_from_values

LARGE = pd.DataFrame({"y": np.arange(20_000) % 2})


def samples(population):
    return population.applicants.outcomes.sample


def test_the_test_share_is_met_and_the_spare_draw_is_independent(load):
    outcomes = load(LARGE).applicants.outcomes
    assert (outcomes.sample == TEST).mean() == pytest.approx(0.3, abs=0.01)
    assert outcomes.draw[outcomes.sample == TEST].mean() == pytest.approx(0.5, abs=0.015)


def test_another_seed_draws_an_unrelated_sample(load):
    both = (samples(load(LARGE)) == TEST) & (samples(load(LARGE, samples={"seed": 1})) == TEST)
    assert both.mean() == pytest.approx(0.09, abs=0.01)


def test_draws_never_change_between_processes_or_versions():
    keys = id_keys(cells_from_values([1, "L-1"]), np.arange(2))
    assert uniform(keys, 0, 0).tolist() == [0.91970127789074, 0.3319237964870765]


@pytest.mark.parametrize("spell", [float, str, "{:08}".format, "{}.0".format])
def test_a_whole_id_hashes_alike_however_it_is_written(load, book, spell):
    assert (samples(load(book.assign(id=book.id.map(spell)), id="id")) == samples(load(book, id="id"))).all()


def test_ids_too_long_for_a_float_hash_alike_as_numbers_and_text():
    ids, positions = np.array([5, 2**53 + 1, 2**62 + 1]), np.arange(3)
    as_text = cells_from_values([str(one) for one in ids])
    assert (id_keys(Cells(ids), positions) == id_keys(as_text, positions)).all()


@pytest.mark.parametrize("spell", [int, "L-{}".format])
def test_rows_with_one_id_stay_together_in_any_order(load, book, spell):
    book["id"] = (book.id // 3).map(spell)
    shuffled = book.sample(frac=1, random_state=0)
    sample = samples(load(book, id="id"))
    assert (samples(load(shuffled, id="id")) == sample[shuffled.index]).all()
    assert pd.Series(sample).groupby(book.id).nunique().max() == 1


@pytest.mark.parametrize("blank", [np.nan, "", "NA"])
def test_blank_ids_are_spread_over_the_samples(load, blank):
    assert (samples(load(LARGE.assign(id=blank), id="id")) == TEST).mean() == pytest.approx(0.3, abs=0.01)


def test_empty_rows_of_a_frame_do_not_move_the_others(load, book):
    gapped = book.reindex([-1, *book.index])
    assert samples(load(gapped)).tolist() == [LEFT_OUT, *samples(load(book))]


@pytest.mark.parametrize("outcome", [None, "flag", 100])
def test_a_row_of_units_or_totals_does_not_move_the_others(load, book, outcome):
    extra = pd.DataFrame([{"age": "years", "city": "Total", "y": outcome}])
    longer = pd.concat([extra, book.astype(object)], ignore_index=True)
    assert samples(load(longer, good=0)).tolist() == [LEFT_OUT, *samples(load(book))]


def test_out_of_time_is_the_latest_rows_cut_between_days(load, book):
    book["applied"] = book.applied.str[:7]
    population = load(book, date="applied")
    late = samples(population) == OUT_OF_TIME
    assert book.applied[~late].max() < book.applied[late].min()
    assert f"{book.applied[late].min()}-01" == str(population.description.out_of_time_from)
    assert late.mean() == pytest.approx(0.2, abs=0.03)


def test_a_first_day_is_itself_out_of_time(load, book):
    day = sorted(book.applied)[200]
    late = samples(load(book, date="applied", samples={"out_of_time": day})) == OUT_OF_TIME
    assert (late == (book.applied >= day)).all()


@pytest.mark.parametrize("day", ["2019-01-01", "2030-01-01"])
def test_a_first_day_that_empties_a_side_gives_the_range(load, book, day):
    with pytest.raises(DataError, match=f"from {book.applied.min()} to {book.applied.max()}"):
        load(book, date="applied", samples={"out_of_time": day})


def test_one_day_cannot_be_split_in_time(load, book):
    with pytest.raises(DataError, match=r"samples\.out_of_time to 0"):
        load(book.assign(applied="2020-01-01"), date="applied")


def test_a_first_day_needs_a_date_column(load, book):
    with pytest.raises(ConfigError, match=r"data\.date"):
        load(book, samples={"out_of_time": "2021-01-01"})


def test_a_blank_date_is_left_out_only_where_the_split_needs_it(load, book):
    book.loc[0, "applied"] = None
    assert load(book, date="applied").description.left_out[0].reason == "The date is blank"
    assert not load(book, date="applied", samples={"out_of_time": 0}).description.left_out


def test_a_column_can_give_the_samples(load, book):
    book["part"] = ["Development", "TEST", "out of time", "development"] * 75
    assert samples(load(book, samples={"column": "part"}))[:3].tolist() == [DEVELOPMENT, TEST, OUT_OF_TIME]
    book.loc[5, "part"] = "spare"
    with pytest.raises(DataError, match="'spare' is not a sample"):
        load(book, samples={"column": "part"})


def test_a_sample_keeps_its_name_where_that_word_means_blank_elsewhere(load, book):
    book["part"] = ["development", "test"] * 150
    assert samples(load(book, samples={"column": "part"}, missing="TEST"))[:2].tolist() == [DEVELOPMENT, TEST]


def test_a_frequency_is_shared_between_the_samples(load):
    counts = [5000, 1000, 3000, 2000, 0, 1]
    frame = pd.DataFrame({"x": range(6), "y": [0, 1] * 3, "n": counts})
    applicants = load(frame, weight="n", weight_kind="frequency").applicants
    outcomes = applicants.outcomes
    assert np.bincount(applicants.columns["x"].values, outcomes.rows).tolist() == counts
    assert outcomes.rows[outcomes.sample == TEST] / counts[:4] == pytest.approx([0.3] * 4, abs=0.04)
    assert (outcomes.weight == outcomes.rows).all()


def test_frequencies_of_one_give_the_unweighted_samples(load, book):
    assert (samples(load(book.assign(n=1), weight="n", weight_kind="frequency")) == samples(load(book))).all()


def test_the_out_of_time_share_counts_frequencies_as_rows(load):
    frame = pd.DataFrame({"d": [2018, 2019, 2020, 2021, 2022] * 2, "y": [0] * 5 + [1] * 5})
    frame["n"] = [400, 400, 100, 50, 50] * 2
    population = load(frame, date="d", weight="n", weight_kind="frequency")
    assert population.description.out_of_time_from == date(2020, 1, 1)
