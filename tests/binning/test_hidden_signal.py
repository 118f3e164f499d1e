import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import scorecard
from scorecard.binning.automatic import CountedBins, held_out, optimal_bins
from scorecard.binning.woe import BinTable
from scorecard.card.bins import Bins
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts
from scorecard.selection.noise import noise_p_value

METHODS = pytest.mark.parametrize("method", ["woe", "bins"])


def book(rng, risk, **columns):
    ratio = rng.normal(size=len(risk)).round(2)
    return pd.DataFrame({"ratio": ratio, **columns, "bad": rng.random(len(risk)) < expit(risk + 0.7 * ratio - 2)})


def fit(frame, data=None, **sections):
    return scorecard.fit(
        frame, {"data": {"target": "bad", "bad": True} | (data or {}), "samples": {"test": 0}} | sections
    )


def dealers(seed, effect, levels=150, rows=9000):
    rng = np.random.default_rng(seed)
    dealer = rng.integers(levels, size=rows)
    return book(rng, effect * (dealer % 2), dealer=[f"dealer {chr(97 + n % 26)}{chr(97 + n // 26)}" for n in dealer])


def levels(goods, bads):
    bins = Bins("category", groups=tuple((f"level {n}",) for n in range(len(goods))))
    return CountedBins(bins, Counts.of([*goods, 0, 0], [*bads, 0, 0]))


@METHODS
@pytest.mark.parametrize("values", [(0, 1), ("N", "Y")])
def test_rare_flag_gets_its_bin_unless_the_analyst_sets_a_share(method, values):
    rng = np.random.default_rng(0)
    flag = rng.random(8000) < 0.007
    frame = book(rng, 3.0 * flag, flag=np.array(values)[flag.astype(int)])
    assert flag.sum() in fit(frame, model={"method": method}).trail.tables["flag"].counts.rows[:2]
    assert "flag" not in fit(frame, model={"method": method}, binning={"min_share": 0.02}).trail.tables
    assert "flag" not in fit(frame, characteristics={"flag": {"min_share": 0.02}}).trail.tables


@pytest.mark.parametrize("top", [12, 400])
def test_rare_tail_of_a_count_gets_its_bin(top):
    rng = np.random.default_rng(1)
    tail = rng.random(20_000) < 0.003
    frame = book(
        rng, 3.0 * tail, calls=np.where(tail, rng.integers(top, 2 * top, len(tail)), rng.integers(top, size=len(tail)))
    )
    table = fit(frame).trail.tables["calls"]
    assert table.counts.rows[table.bins.ordinary - 1] == pytest.approx(tail.sum(), abs=5)


def test_small_bin_needs_overwhelming_evidence_but_then_no_goods():
    assert optimal_bins(levels([8700, 78], [1300, 22]), BinningConfig()).bins.ordinary == 1
    assert optimal_bins(levels([8700, 2], [1300, 60]), BinningConfig()).bins.ordinary == 2
    assert optimal_bins(levels([8700, 2], [1300, 60]), BinningConfig(min_bads=5)).bins.ordinary == 1


@METHODS
def test_many_levels_are_grouped_and_their_points_hold_on_fresh_rows(method):
    card, fresh = fit(dealers(0, 0.8), model={"method": method}).card, dealers(1, 0.8, rows=30_000)
    dealer = next(c for c in card.characteristics if c.name == "dealer")
    points = dealer.points[fresh.dealer.map(dealer.bins.assign_one)]
    low, pd_ = points < np.median(points), card.score(fresh).pd
    assert fresh.bad[low].mean() - fresh.bad[~low].mean() > 0.06
    assert pd_[low].mean() == pytest.approx(fresh.bad[low].mean(), abs=0.015)


def test_many_levels_of_noise_stay_off_the_card_even_past_the_noise_screen():
    results = [fit(dealers(seed, 0, rows=4000), selection={"max_p": 0.5}) for seed in range(10)]
    assert sum("dealer" in result.trail.tables for result in results) <= 1


def test_noise_screen_keeps_its_level_on_many_levels_with_few_bads():
    bads = np.random.default_rng(0).binomial(12, 0.02, size=(300, 200))
    assert np.mean([noise_p_value(levels(12 - row, row)) < 0.05 for row in bads]) <= 0.07


@pytest.mark.parametrize(("count", "rows", "spread"), [(30, 200, 0.25), (200, 25, 0.4)])
def test_held_out_rows_show_the_gap_that_fresh_rows_would(count, rows, spread):
    rng, errors = np.random.default_rng(0), []
    for _ in range(25):
        risk = expit(rng.normal(-1.5, spread, count))
        bads = rng.binomial(rows, risk)
        fine = levels(rows - bads, bads)
        best = optimal_bins(fine, BinningConfig())
        if best.bins.ordinary > 1:
            woe = BinTable(best.bins, best.counts).woe
            fresh = Counts.of(1 - risk, risk).merged(
                [best.bins.assign_one(f"level {n}") for n in range(count)], len(woe)
            )
            counts = best.counts, held_out(fine, best.bins).counts, fresh
            seen, unseen, true = ((c.goods / c.goods.sum() - c.bads / c.bads.sum()) @ woe for c in counts)
            errors.append((seen - true, unseen - true))
    flattered, held = np.mean(errors, axis=0)
    assert abs(held) < flattered / 4


def test_weights_and_repeated_groups_give_the_same_held_out_fit():
    frame = dealers(2, 0.8, levels=40, rows=3000).assign(ratio=lambda rows: rows.ratio.round())
    plain = fit(frame)
    counted = frame.value_counts().rename("n").reset_index()
    groups = [list(group) for group in plain.trail.tables["dealer"].bins.groups]
    for other in (
        fit(counted, {"weight": "n", "weight_kind": "frequency"}),
        fit(frame.assign(n=7.5), {"weight": "n", "weight_kind": "sampling"}),
        fit(frame, characteristics={"dealer": {"groups": groups}}),
    ):
        assert other.coefficients.estimate.tolist() == pytest.approx(plain.coefficients.estimate.tolist())


@pytest.mark.slow
def test_report_lists_what_other_holds_but_no_rare_level(tmp_path):
    rng = np.random.default_rng(0)
    trade = np.array(["clerk"] * 900 + ["builder"] * 900 + ["farrier"] * 22 + ["astronaut"] * 4)
    fit(book(rng, 1.0 * (trade == "builder"), trade=trade)).save(tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "(other) holds farrier (22 rows), 4 rows of rarer levels." in page
    assert not any(b"astronaut" in path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file())
