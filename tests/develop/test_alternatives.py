"""The search for a fairer card, on books with a planted proxy and without one."""

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import roc_auc_score

import scorecard
from scorecard.develop.fairer.search import Shift
from scorecard.validation.cutoffs import approved_at
from tests.books import outcomes, run

pytestmark = pytest.mark.slow

CONFIG = """\
# The analyst's own heading
data: {path: book.csv, target: bad, bad: 1}
samples: {column: part}
fairness:
  groups: [origin, sex]  # as the regulator asks
cutoff: {score: 570}
output: live
"""


def planted(rows=6000, seed=0, lean=0.9):
    """`shop` measures thrift best, but leans by origin. `savings` is nearly as good, and does not."""
    rng = np.random.default_rng(seed)
    minority, (thrift, income, tenure) = rng.random(rows) < 0.3, rng.standard_normal((3, rows))
    bad = outcomes(-2 - 1.1 * thrift + 0.55 * minority * lean - 0.6 * income - 0.4 * tenure, seed)
    return pd.DataFrame(
        {
            "shop": (thrift - lean * minority).round(2),
            "savings": (thrift + 0.15 * rng.standard_normal(rows)).round(2),
            "income": income.round(2),
            "tenure": np.array(list("abcde"))[np.clip(tenure + 2.5, 0, 4).astype(int)],
            "recoveries": thrift.round(2) + 0.5 * rng.standard_normal(rows),
            "religion": (thrift + 0.5 * rng.standard_normal(rows)).round(),
            "origin": np.where(minority, "island", "mainland"),
            "sex": rng.choice(["female", "male"], rows),
            "part": np.where(np.arange(rows) % 5 < 2, "test", "development"),
            "bad": bad,
        }
    )


def config_in(folder, frame, more=""):
    frame.to_csv(folder / "book.csv", index=False)
    (folder / "config.yaml").write_text(CONFIG + more, encoding="utf-8")
    return folder / "config.yaml"


def card_of(path):
    return scorecard.Workbench(path).fit().card


FIXED = "selection: {fixed: [shop, income, tenure]}\n"


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("planted"), planted()
    return folder, frame, scorecard.alternatives(config_in(folder, frame, FIXED), folder / "out")


def test_planted_proxy_is_swapped_for_its_substitute(searched):
    table = searched[2].table
    current, swap = table.iloc[0], table[table.change == "Swap shop for savings"].iloc[0]
    assert (current.group, swap.verdict) == ("island", "fairer")
    assert current.air < 0.85 < 0.95 < swap.air and swap.gini_cost < 0.03
    assert {"Drop", "Swap", "Coarsen", "Shrink"} <= {text.split()[0] for text in table.change}
    assert not table.change.str.contains("origin|sex|recoveries|religion").any()


def test_proxy_that_selection_prefers_is_named_and_swapped(tmp_path):
    path = config_in(tmp_path, planted().drop(columns="recoveries"))
    findings = scorecard.Workbench(path).build().findings
    assert any("proxy" in one.topic and "shop" in one.message for one in findings)
    found = scorecard.alternatives(path)
    assert found.table.set_index("config").change[found.best] == "Swap shop for savings"


def test_each_config_builds_the_reported_card_and_figures(searched):
    folder, frame, found = searched
    held = frame[frame.part == "test"]
    assert sorted(path.name for path in (folder / "out").glob("*.yaml")) == sorted(found.cards)
    for row in found.table.dropna(subset="config").itertuples():
        card = card_of(folder / "out" / row.config)
        assert card.hash == row.card_hash and not {"origin", "sex"} & {one.name for one in card.inputs}
        score = card.score(held).score
        assert 2 * roc_auc_score(1 - held.bad, score) - 1 == pytest.approx(row.gini)
        # Each person's chance of approval, if ties are broken by lot.
        ahead, tied = len(held) - score.rank(method="max"), score.map(score.value_counts())
        approved = ((row.approval_rate * len(held) - ahead) / tied).clip(0, 1)
        rates = approved.groupby(held.origin).mean()
        groups = found.tables["alternatives_by_group"].set_index(["config", "sample", "group"]).air
        assert groups[row.config, "test", "island"] == pytest.approx(rates.island / rates.mainland)


def test_current_card_has_the_figures_of_its_build(searched):
    folder, _, found = searched
    built = scorecard.Workbench(folder / "config.yaml").build().fairness.figures
    (own,) = (one for one in built if (one.sample, one.group) == ("test", "island"))
    assert tuple(found.table.loc[0, ["air", "air_low", "air_high"]]) == pytest.approx(
        (own.air, own.air_low, own.air_high)
    )


def test_config_keeps_comments_gives_reasons_and_has_its_own_output(searched):
    text = (searched[0] / "out" / "alternative-1.yaml").read_text(encoding="utf-8")
    assert "# The analyst's own heading" in text and "# as the regulator asks" in text
    written = yaml.safe_load(text)
    assert "adverse impact ratio" in written["characteristics"]["shop"]["reason"]
    assert written["output"] == "reports/alternative-1"


def test_held_back_rows_do_not_choose(searched):
    frame = searched[1].copy()
    held = frame.part == "test"
    frame.loc[held, ["origin", "bad"]] = frame.loc[held, ["origin", "bad"]].to_numpy()[::-1]
    other = scorecard.alternatives(searched[0] / "config.yaml", frame=frame)
    assert other.table.change.tolist() == searched[2].table.change.tolist()
    assert other.cards.keys() == searched[2].cards.keys()
    # There the gap does not exist, so nothing may be called an improvement.
    assert not other.table.verdict.isin(["fairer", "mixed"]).any() and "could be chance" in other.conclusion[1]


def test_book_without_a_gap_has_nothing_better_and_spares_the_users_files(tmp_path):
    path, out = config_in(tmp_path, planted(2500), FIXED), tmp_path / "out"
    assert "Swap shop for savings" in run("alternatives", path, "-o", out).stdout
    (out / "alternative-1.yaml").write_text("mine", encoding="utf-8")
    refused = run("alternatives", path, "-o", out)
    assert refused.returncode == 2 and "alternative-1.yaml" in refused.stderr

    config_in(tmp_path, planted(2500, lean=0), FIXED)
    assert "Nothing better was found" in run("alternatives", path, "-o", out).stdout
    assert {one.name: one.read_text(encoding="utf-8") for one in out.glob("*.yaml")} == {"alternative-1.yaml": "mine"}
    assert "Nothing better was found" in (out / "alternatives.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "more",
    [
        FIXED + "model: {method: bins, ridge: 5}\n",
        FIXED + "segments: {low: {where: income < 0}, others: {}}\n",
        FIXED + "characteristics: {shop: {keep: true, reason: Policy.}, tenure: {points: {a: 150}}}\n",
    ],
)
def test_other_kinds_of_card_build_as_reported(tmp_path, more):
    found = scorecard.alternatives(config_in(tmp_path, planted(3000), more), tmp_path / "out")
    assert (found.table.verdict == "fairer").any() and found.table.note.isna().all()
    assert all(card_of(tmp_path / "out" / name).hash == card.hash for name, card in found.cards.items())


def test_with_rejects_the_approval_rate_is_of_all_who_applied(tmp_path):
    frame = planted(3500)
    refused = frame.income + frame.shop < -1.5
    frame[refused].drop(columns=["bad", "part", "sex"]).to_csv(tmp_path / "refused.csv", index=False)
    path = config_in(tmp_path, frame[~refused], FIXED + "rejects: {path: refused.csv}\n")
    found, built = scorecard.alternatives(path, tmp_path / "out"), scorecard.Workbench(path).build().fairness.figures
    (own,) = (one for one in built if (one.sample, one.group) == ("test", "island"))
    assert found.table.air[0] == pytest.approx(own.air)
    assert card_of(tmp_path / "out" / found.best).hash == found.cards[found.best].hash


def test_changes_follow_one_another_and_build(tmp_path):
    frame = planted(5000).drop(columns=["savings", "recoveries"])
    frame["income"] -= 0.7 * (frame.origin == "island")
    found = scorecard.alternatives(config_in(tmp_path, frame), tmp_path / "out")
    chosen = found.table.dropna(subset="config")
    assert chosen.change.str.contains("; then ").any() and chosen.change.str.contains("hrink").any()
    assert chosen.development_air.is_monotonic_increasing and chosen.development_gini.is_monotonic_decreasing
    held = frame[frame.part == "test"]
    for row in chosen.itertuples():
        card = card_of(tmp_path / "out" / row.config)
        assert card.hash == row.card_hash
        assert 2 * roc_auc_score(1 - held.bad, card.score(held).score) - 1 == pytest.approx(row.gini)


def test_group_that_pays_for_the_gain_is_named(searched):
    frame = searched[1].copy()
    # The swap takes back what the proxy gave to the mainland, where all the women live.
    frame["sex"] = np.where((frame.origin == "mainland") & (frame.income < 0), "female", "male")
    found = scorecard.alternatives(searched[0] / "config.yaml", frame=frame)
    groups = found.tables["alternatives_by_group"].query("sample == 'test' and group == 'female'")
    harmed = set(groups.config[(groups.air_gain_high < 0) & (groups.air < 1)])
    assert harmed and harmed == set(found.table.config[found.table.verdict == "mixed"])


def test_error_of_a_gain_agrees_with_the_bootstrap(searched):
    folder, frame, found = searched
    row, held = found.table.dropna(subset="config").iloc[-1], frame[frame.part == "test"]
    scores = [card.score(held).score.to_numpy() for card in (card_of(folder / "config.yaml"), found.cards[row.config])]
    island, rng = (held.origin == "island").to_numpy(), np.random.default_rng(0)

    def air(score, times):
        approved = approved_at(np.bincount(score, times), row.approval_rate)[score]
        return np.average(approved, weights=times * island) / np.average(approved, weights=times * ~island)

    gains = [air(scores[1].astype(int), n) - air(scores[0].astype(int), n) for n in rng.poisson(1, (400, len(held)))]
    assert Shift(row.air_gain, np.std(gains)).interval() == pytest.approx(
        (row.air_gain_low, row.air_gain_high), abs=0.006
    )


def test_config_without_groups_is_refused():
    with pytest.raises(scorecard.ScorecardError, match="no groups"):
        scorecard.alternatives({"data": {"target": "bad", "bad": 1}}, frame=planted(500))
