import pandas as pd
import pytest

from scorecard.api.score import score_file
from scorecard.config.data import FileOptions
from scorecard.data.typed.reading import read_column
from scorecard.export.pack import applicants
from scorecard.io.table import Table
from scorecard.values.columns import NumberColumn
from tests.books import run
from tests.export.cards import bin_codes, full_card, random_card
from tests.export.sql_cards import level_card, number_card


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_the_pack_hits_every_row_and_both_sides_of_every_cut(seed):
    card, _ = random_card(seed, awkward=seed == 0)
    pack = applicants(card)
    codes = bin_codes(card, pack)
    for characteristic in card.characteristics:
        assert set(codes[characteristic.name]) == set(range(len(characteristic.rows)))
        for cut in characteristic.bins.cuts:
            values = pd.to_numeric(pack[characteristic.name], errors="coerce")
            assert cut in set(values)
            assert 0 < cut - values[values < cut].max() <= 0.1000001


@pytest.mark.parametrize("card", [level_card("own"), number_card(1, formatted=True)])
def test_a_blank_in_a_text_column_is_written_as_a_blank(card):
    pack = applicants(card)
    assert pd.isna(pack.x.iloc[-1])
    assert pack.to_csv(index=False).splitlines()[-1] == f"{len(pack)},"


@pytest.mark.slow
def test_the_written_pack_scores_as_it_says(tmp_path):
    card, _ = random_card(0, awkward=True)
    card.save(tmp_path / "scorecard.json")
    assert run("export", "scorecard.json", "--to", "python", "-o", "card.py", cwd=tmp_path).returncode == 0
    score_file(tmp_path / "scorecard.json", tmp_path / "card.test.csv", tmp_path / "scores.csv", FileOptions())
    expected, found = pd.read_csv(tmp_path / "card.test.csv").expected_score, pd.read_csv(tmp_path / "scores.csv").score
    assert found.tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("reading", "written"),
    [({"percent": True}, {"83.7%", "0.837", "NA"}), ({}, {"$1,200.5", "1200.5"}), ({"decimal": ","}, {"$1.200,5"})],
)
def test_the_pack_writes_numbers_as_they_came(reading, written):
    card = number_card(0.837, 1200.5, formatted=True, **reading)
    pack = applicants(card)
    assert written <= set(pack.x)
    assert set(bin_codes(card, pack)["x"]) == {0, 1, 2, 3}


@pytest.mark.slow
def test_the_pack_reaches_every_row_and_cut_of_every_segment_through_raw_inputs():
    card, _ = full_card()
    pack = applicants(card)
    table, codes = Table.from_frame(pack), bin_codes(card, pack)
    values = card.evaluate({name: read_column(table, name, how) for name, how in card.readings.items()})
    # The rules of the segments leave these rows empty.
    unreachable = {"years in owner's": {0, 1, 4}, "days_by_b in owner's": {0, 1, 5}, "months in rest": {0, 1, 2, 3, 6}}
    unreachable |= {"home in rest": {0}, "days in thin <file>": {3}}
    missed = {c.name: set(range(len(c.rows))) - set(codes[c.name].tolist()) for c in card.characteristics}
    assert {name: rows for name, rows in missed.items() if rows} == unreachable
    for c in card.characteristics:
        for side in (side for side in c.sides if side.bins.type == "number"):
            own = values[side.name].values[codes[c.name] != c.outside].round(9)
            reached = set(side.bins.assign(NumberColumn(own)).tolist())
            for cut in (cut for row, cut in enumerate(side.bins.cuts) if {row, row + 1} <= reached):
                assert cut in own, (c.name, cut)
                assert cut - own[own < cut].max() <= (1 if side.name.endswith(("months", "days", "years")) else 0.11), (
                    c.name
                )
    card.score(pack)
