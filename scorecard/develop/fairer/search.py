"""Try changes to a card, find the frontier on development rows, and only then look at the held-back ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import nan

import numpy as np
from scipy.special import ndtri

from scorecard.card.scorecard import Scorecard
from scorecard.config.patches import Patch, patched
from scorecard.config.root import Config
from scorecard.counts.tallies import bounded_sample
from scorecard.data.applicants import DEVELOPMENT, SAMPLES
from scorecard.develop.bench import BenchFor, Progress
from scorecard.develop.draft import Draft
from scorecard.develop.fairer.changes import Maker, Plan, in_turn
from scorecard.develop.fairer.ideas import Ideas
from scorecard.develop.fairer.standing import LEVEL, GroupName, Standing, Yardstick
from scorecard.errors import ConfigError, FitError
from scorecard.threads import with_one_blas_thread
from scorecard.validation.segmenting import Gain, gains

MOST_COST, LEAST_GAIN = 0.2, 0.005
"""The share of the Gini beyond which no further change is made, and what each must add to the ratio."""
# At each turn: how many cards are changed further, and how many of the gap's causes in each.
_BREADTH = ((1, 4), (2, 2), (2, 2), (2, 2))
# A fit of `method: bins` takes several times as long, so on many rows fewer are made.
_NARROW, _MANY_ROWS = ((1, 3), (1, 1), (1, 1), (1, 1)), 30_000
MOST_CHANGES = len(_BREADTH)
_FRONTIER_STEPS = 8
_SLIGHT_COST = 0.005


@dataclass(frozen=True, eq=False)
class Tried:
    plan: Plan
    standings: Mapping[int, Standing] = field(default_factory=dict)
    """By the number of the sample. Empty if no card could be built."""
    patches: Sequence[Patch] = ()
    problem: str = ""
    gains: bool = False
    """Whether, on development, its last change raised the lowest ratio by LEAST_GAIN."""

    @property
    def text(self) -> str:
        return in_turn(self.plan) or "The current card"

    @property
    def gini(self) -> float:
        return self.standings[DEVELOPMENT].power.gini

    @property
    def evenness(self) -> float:
        return self.standings[DEVELOPMENT].evenness

    def gain_for_cost(self, other: "Tried") -> float:
        """Of moving from this card to the other, on development."""
        return (other.evenness - self.evenness) / (max(self.gini - other.gini, 0) + _SLIGHT_COST)


@dataclass(frozen=True)
class Shift:
    """Of a group's ratio, from the current card."""

    change: float = nan
    std_error: float = nan

    def interval(self, among: int = 1) -> tuple[float, float]:
        """At 95%; and for all of `among` at once, by Bonferroni's rule."""
        reach = float(ndtri(1 - LEVEL / 2 / among)) * self.std_error
        return self.change - reach, self.change + reach


@dataclass(frozen=True, eq=False, kw_only=True)
class Alternative:
    """One on the frontier, judged on the reporting sample."""

    name: str
    tried: Tried
    patches: Sequence[Patch]
    config: Config
    card: Scorecard
    shifts: Mapping[GroupName, Shift]
    gini_gain: Gain | None
    raises_lowest: bool
    """Beyond chance, given how many were judged."""
    harmed: Sequence[GroupName]
    """The groups whose ratio falls beyond chance, to below 1."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Search:
    card: Scorecard
    current: Tried
    tried: Sequence[Tried]
    frontier: Sequence[Alternative]
    """From the highest Gini to the highest ratio, on development."""
    sample: int
    """The one to report on: the first that is held back, or else development."""
    yardstick: Yardstick
    substitutes: Sequence[str]
    with_rejects: bool

    @property
    def target(self) -> GroupName:
        """The group with the lowest ratio on development, under the current card."""
        lowest = self.current.standings[DEVELOPMENT].lowest
        assert lowest
        return lowest

    @property
    def best(self) -> Alternative | None:
        """Of those that raise the lowest ratio, and if possible lower no other: the most gain for its cost."""
        shown = [one for one in self.frontier if one.raises_lowest]
        return max(shown, key=lambda one: (not one.harmed, self.current.gain_for_cost(one.tried)), default=None)


@with_one_blas_thread()
def search(bench_for: BenchFor, given: Config, progress: Progress) -> Search:
    progress("Fitting the current card")
    maker = Maker(bench_for, given)
    draft, yardstick = maker.current, Yardstick(maker.current)
    samples = sorted(map(SAMPLES.index, draft.samples))
    current = Tried((), {number: yardstick.standing(draft, number) for number in samples})
    rows = bounded_sample(draft.engine)
    ideas = Ideas(draft, rows, given.fairness.columns)

    tried, seen = list[Tried](), {_points(draft)}
    slow = len(rows.outcomes) > _MANY_ROWS and any(fit.model.bin_values for fit in draft.fits)
    parents = [current]
    for turn, (width, drivers) in enumerate(_NARROW if slow else _BREADTH, start=1):
        young = []
        for parent in parents[:width]:
            own = maker.made(parent.plan)[1] if parent.plan else draft
            lowest = parent.standings[DEVELOPMENT].lowest
            assert lowest
            for change in ideas.after(parent.plan, own, yardstick.lean(rows.outcomes, lowest), drivers):
                plan = (*parent.plan, change)
                progress(f"Trying alternative {len(tried) + 1}, at change {turn} of at most {MOST_CHANGES}")
                try:
                    patches, made = maker.made(plan)
                except (FitError, ConfigError) as error:
                    tried.append(Tried(plan, problem=" ".join(str(error).split())))
                    continue
                if _points(made) not in seen:
                    seen.add(_points(made))
                    one = Tried(plan, {number: yardstick.standing(made, number) for number in samples}, patches)
                    tried.append(replace(one, gains=one.evenness >= parent.evenness + LEAST_GAIN))
                    young.append(tried[-1])
        parents = _worth_going_on(young, current) if yardstick.has_gap else []

    held_back = [number for number in samples[1:] if current.standings[number].lowest]
    found = Search(
        card=draft.card,
        current=current,
        tried=tried,
        frontier=(),
        sample=next((n for n in held_back if not np.isnan(current.standings[n].power.gini)), DEVELOPMENT),
        yardstick=yardstick,
        substitutes=ideas.substitutes,
        with_rejects=draft.refused is not None,
    )
    chosen = frontier(tried, current) if yardstick.has_gap else []
    progress("Judging the frontier")
    # Rows that chose among all that were tried must allow for all of them.
    among = len(tried) if found.sample == DEVELOPMENT else len(chosen)
    judged = [_judged(f"alternative-{n}", one, maker, found, among) for n, one in enumerate(chosen, start=1)]
    return replace(found, frontier=judged)


def frontier(tried: Sequence[Tried], current: Tried) -> list[Tried]:
    """From the highest Gini down, each that raises the lowest ratio by a step. The highest needs half a step."""
    gaining = sorted((one for one in tried if one.gains), key=lambda one: (-one.gini, -one.evenness))
    highest = max((one.evenness for one in gaining), default=0)
    step = max(LEAST_GAIN, (highest - current.evenness) / _FRONTIER_STEPS)
    found = [current]
    for one in gaining:
        if one.evenness - found[-1].evenness >= max(LEAST_GAIN, step / 2 if one.evenness == highest else step):
            found.append(one)
    return found[1:]


def _worth_going_on(young: Sequence[Tried], current: Tried) -> list[Tried]:
    """The one that gains most for its cost, and the one that gains most. A gap within chance is not chased."""
    able = [one for one in young if one.gains and one.gini >= (1 - MOST_COST) * current.gini]
    keys = (current.gain_for_cost, lambda one: one.evenness)
    best = dict.fromkeys(max(able, key=key) for key in keys if able)
    return [one for one in best if one.standings[DEVELOPMENT].ratio.high < 1]


def _points(draft: Draft) -> object:
    """Two orders of the same changes give one card."""
    return frozenset((c.name, tuple(c.points.tolist())) for c in draft.bare_card.characteristics)


def _judged(name: str, one: Tried, maker: Maker, found: Search, among: int) -> Alternative:
    yardstick, sample = found.yardstick, found.sample
    patches = _for_the_config(one, maker, found)
    draft = maker.draft(patches)
    assert draft.fairness
    if draft.fairness.baseline.attributes != (held := yardstick.attributes):
        # Its build would choose other references.
        named = {own.name: {"reference": own.reference} if own.reference else {} for own in held if not own.pair}
        patches.append({"fairness": {"groups": named}})
        draft = maker.draft(patches)
    before, after = found.current.standings[sample], one.standings[sample]
    errors = yardstick.errors_of_change(before, draft.bare_card, after, sample)
    shifts = {g: Shift(after.groups[g].ratio.air - before.groups[g].ratio.air, error) for g, error in errors.items()}
    of_gini = gains(draft.engine.applicants, maker.current.bare_card, draft.bare_card, draft.goods_weight)
    target = found.target if found.target in shifts else before.lowest
    rises = target in shifts and shifts[target].interval(among)[0] > 0
    return Alternative(
        name=name,
        tried=one,
        patches=patches,
        config=patched(maker.given, *patches),
        card=draft.card,
        shifts=shifts,
        gini_gain=next((gain for gain in of_gini if gain.sample == SAMPLES[sample]), None),
        raises_lowest=rises and after.evenness > before.evenness,
        harmed=[g for g, shift in shifts.items() if shift.interval()[1] < 0 and after.groups[g].ratio.air < 1],
    )


def _for_the_config(one: Tried, maker: Maker, found: Search) -> list[Patch]:
    """The changes with their reasons, and the cut-off that keeps the approval rate."""
    before, after = (card.standings[DEVELOPMENT] for card in (found.current, one))
    why = f"in an alternative that raises the lowest adverse impact ratio on development from {before.ratio.air:.3f}"
    patches = [*one.patches, *maker.reasons(one.plan, f"{why} to {after.ratio.air:.3f}")]
    if maker.given.cutoff.score is not None and maker.given.held_cutoff != after.cutoff:
        moved = f"Moved from {maker.given.cutoff.score} to keep the approval rate."
        reason = f"{maker.given.cutoff.reason or ''} {moved}".strip()
        patches.append({"cutoff": {"score": maker.given.scaling.units.printed(after.cutoff), "reason": reason}})
    if found.sample != DEVELOPMENT:
        patches.append({"document": {"held_back_seen": True}})
    return patches
