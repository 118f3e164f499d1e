import numpy as np
import pytest

import scorecard
from scorecard.card.bins import Bins
from tests.books import book, fit, reason, settings, status, topics, write_config


def wide(rows=2500, seed=0):
    rng, frame = np.random.default_rng(seed + 50), book(rows, seed)
    frame.loc[:99, "income"], frame.loc[100:199, "income"] = np.nan, -9
    return frame.assign(
        band=np.clip(np.round(frame.ratio * 4 + rng.normal(0, 1, rows)), 0, 5).astype(int),
        noise=rng.random(rows).round(2),
        weight=rng.uniform(0.5, 2, rows),
    )


def some_edit(rng):
    def pick(*options):
        return options[rng.integers(len(options))]

    return pick(
        {"characteristics": {"ratio": {"cuts": np.sort(rng.uniform(0.1, 0.9, 3)).tolist()}}},
        {"characteristics": {"ratio": None}},
        {"characteristics": {"income": {"special": pick([-9], [], None), "blanks": pick("neutral", None)}}},
        {"characteristics": {"band": {"type": pick("category", "number", None)}}},
        {"characteristics": {"home": {"groups": pick([["own"], ["rent", "free"]], None), "label": pick("Home", None)}}},
        {"data": {"special": pick([-9], None)}},
        {"binning": {"max_bins": pick(3, 5, None)}},
        {"selection": {"fixed": pick(["ratio", "noise"], ["band", "home", "income"], None)}},
        {"model": {"method": pick("woe", "bins"), "ridge": 5, "l2": pick(0, 2)}},
        {"scaling": {"pdo": pick(20, 30)}},
        {"samples": {"seed": pick(1, 2)}},
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_edits_gives_the_card_of_a_fresh_fit(seed):
    rng, frame = np.random.default_rng(seed), wide(seed=seed)
    data = {"weight": "weight"} if seed == 1 else {"exclude": "weight"}
    rejects = wide(400, 9).drop(columns="bad") if seed == 2 else None
    bench = scorecard.Workbench(settings(data, samples={"test": 0.3}), frame, rejects=rejects)
    refit, hashes = bench.fit(), set()
    for _ in range(12):
        refit = bench.fit(refit.config, **some_edit(rng))
        fresh = scorecard.fit(frame, refit.config, rejects=rejects)
        assert refit.card.hash == fresh.card.hash
        assert list(refit.gini.values()) == pytest.approx(fresh.performance.gini.tolist(), abs=1e-12)
        assert refit.coefficients.z.tolist() == pytest.approx(fresh.coefficients.z.tolist(), rel=1e-5, nan_ok=True)
        assert refit.selection.reason.tolist() == fresh.selection.reason.tolist()
        hashes.add(refit.card.hash)
    assert len(hashes) > 3
    assert topics(bench.build(refit.config)) == topics(fresh)


@pytest.mark.slow
def test_the_file_is_read_once_even_when_a_column_changes_its_type(tmp_path):
    path = write_config(tmp_path, wide().assign(band=lambda frame: frame.band.map("0{}".format)))
    built, bench = scorecard.build(path), scorecard.Workbench(path)
    edit = {"band": {"type": "number", "keep": True}}
    expected = scorecard.fit(None, settings({"path": tmp_path / "book.csv"}, characteristics=edit))
    (tmp_path / "book.csv").unlink()
    assert bench.fit(characteristics=edit).card.hash == expected.card.hash
    assert expected.card.bins["band"].type == "number"
    assert "test" in bench.fit(data={"exclude": "home"}, samples={"test": 0.2}).gini
    again = bench.build()
    assert (again.card.hash, again.lineage, again.data) == (built.card.hash, built.lineage, built.data)


def test_an_edit_goes_back_to_the_values_of_its_own_column_alone(monkeypatch):
    bench, seen, assign = scorecard.Workbench(settings(), book()), [], Bins.assign
    bench.fit()
    monkeypatch.setattr(Bins, "assign", lambda bins, column: seen.append(bins.cuts) or assign(bins, column))
    bench.fit(characteristics={"ratio": {"cuts": [0.333]}})
    assert set(seen) == {(0.333,)}


def test_a_bad_edit_changes_nothing():
    bench = scorecard.Workbench(settings(), book())
    before = bench.fit().card.hash
    for edit in ({"ratoi": {"cuts": [1]}}, {"home": {"cuts": [1]}}, {"home": {"join": {"missing": "tent"}}}):
        with pytest.raises(scorecard.ScorecardError):
            bench.fit(characteristics=edit)
    assert bench.fit().card.hash == before


def test_fixed_puts_exactly_those_on_the_card():
    result = fit(wide(), selection={"fixed": ["NOISE", "home"], "max_characteristics": 1})
    assert set(result.card.bins) == {"home", "noise"}
    assert result.card.bins["noise"].ordinary > 1
    assert (status(result)["ratio"], reason(result, "ratio")) == ("excluded", "It is not in selection.fixed.")
    assert "kept_noise" in topics(result)


def test_fixing_the_automatic_choice_gives_the_same_card():
    automatic = fit(wide())
    fixed = fit(wide(), selection={"fixed": sorted(automatic.card.bins)})
    assert (fixed.card.hash, fixed.overrides) == (automatic.card.hash, [])


@pytest.mark.parametrize(
    ("fixed", "cause"),
    [
        (["incme"], "no such column. Did you mean 'income'"),
        (["bad"], "It is the target column"),
        (["noise"], "listed in data.exclude"),
        (["ratio"], "'home' has keep: true, but is not in selection.fixed"),
    ],
)
def test_a_fixed_set_that_cannot_be_had_is_an_error(fixed, cause):
    with pytest.raises(scorecard.ScorecardError, match=cause):
        fit(wide(), {"exclude": "noise"}, selection={"fixed": fixed}, characteristics={"home": {"keep": True}})


@pytest.mark.parametrize("model", [{"method": "bins", "ridge": 5}, {"l2": 200}])
def test_an_override_costs_what_it_costs_by_the_cards_own_method(model):
    bench = scorecard.Workbench(settings(samples={"test": 0.3}, model=model), book())
    automatic, result = bench.fit(), bench.build(characteristics={"ratio": {"cuts": [0.5]}})
    costs = [automatic.gini[name] - sample.discrimination.gini for name, sample in result.samples.items()]
    assert list(result.overrides[0].gini_cost.values()) == pytest.approx(costs, abs=1e-12)
