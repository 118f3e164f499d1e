from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import scorecard
from scorecard.card.units import Units
from tests.books import book, fit, outcomes, run

SEGMENTS = {"segments": {"owners": {"where": "home = 'own'"}, "rest": {}}}


@cache
def card_of(kind):
    if kind == "base":
        card = card_of("plain")
        first, *others = card.characteristics
        first = replace(first, rows=tuple(replace(row, points=row.points - 200) for row in first.rows))
        return replace(card, characteristics=(first, *others), base_points=200)
    if kind == "rising":
        return replace(card_of("plain"), units=Units(1, rises_with_risk=True))
    return fit(book(), **{"plain": {}, "segments": SEGMENTS, "stretch": {"scaling": {"method": "stretch"}}}[kind]).card


def worse(card):
    frame = book(6000, seed=1)
    chance = card.score(frame).pd.to_numpy()
    return frame.assign(bad=outcomes(0.2 + 0.7 * np.log(chance / (1 - chance)), 1))


@pytest.mark.parametrize("kind", ["plain", "base", "segments", "stretch", "rising"])
def test_the_first_scale_gives_the_recalibrated_pds(kind):
    card = card_of(kind)
    frame = worse(card)
    plain, moved = (scorecard.recalibrate(card, frame, rescale=rescale).card for rescale in (False, True))
    scores = moved.score(frame)
    assert (moved.scale, moved.recalibrated, moved.parent_hash) == (card.scale, None, card.hash)
    assert np.allclose(scores.pd, card.scale.pd(scores.score * card.units.per_point))
    assert np.abs(scores.pd - plain.score(frame).pd).max() < 0.01
    assert scores.pd.mean() == pytest.approx(frame.bad.mean(), abs=0.002)
    assert {grade.name: grade.count for grade in moved.grades if grade.count} == scores.grade.value_counts().to_dict()
    assert scorecard.monitor(moved, book()).run.psi[0].psi < 0.003


def test_a_new_level_alone_moves_every_score_alike_and_no_reason():
    card = card_of("plain")
    frame = worse(card)
    before = card.score(frame)
    after = scorecard.recalibrate(card, frame, intercept_only=True, rescale=True).card.score(frame)
    (shift,) = set(after.score - before.score)
    assert shift < 0
    assert after.filter(like="reason").equals(before.filter(like="reason"))


def test_the_command_prints_the_table_of_the_card_that_it_writes(tmp_path):
    card_of("plain").save(tmp_path / "old.json")
    worse(card_of("plain")).to_csv(tmp_path / "new.csv", index=False)
    printed = run("recalibrate", "old.json", "new.csv", "-o", "new.json", "--rescale", cwd=tmp_path).stdout
    for c in scorecard.load(tmp_path / "new.json").characteristics:
        assert all(f" {row.points}   {slot.label}\n" in printed for row, slot in zip(c.rows, c.bins.slots, strict=True))
