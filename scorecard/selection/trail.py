"""Selection from start to end, and its record."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, get_args

from scorecard.arrays import Flags
from scorecard.binning.columns import Candidate, candidate_named
from scorecard.binning.crosses import Cross
from scorecard.binning.woe import BinTable
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.modelling import SelectionConfig
from scorecard.data.description import DataDescription
from scorecard.errors import ConfigError, NoCardError, SeparationError
from scorecard.selection.collinearity import Correlations, too_correlated, too_inflated
from scorecard.selection.decision import Decision, Status
from scorecard.selection.elimination import Remaining, eliminate
from scorecard.selection.screens import screen
from scorecard.values.levels import level_key

NOT_FIXED = "It is not in selection.fixed."
# Beyond this a cross only repeats what is on the card.
_VIF_WITH_CROSSES = 100


@dataclass(frozen=True)
class Selection:
    candidates: Mapping[str, Candidate]
    decisions: Mapping[str, Decision]
    overruled: Mapping[str, Decision]
    """The screen that each kept characteristic would have failed."""
    only_by_request: frozenset[str] = frozenset()
    """Kept characteristics that elimination would have dropped."""
    fixed: frozenset[str] = frozenset()
    """Those of `selection.fixed`."""
    with_rejects: bool = False
    """Whether the tables count rejects too."""

    @property
    def remaining(self) -> list[str]:
        """From the highest IV to the lowest."""
        return [decision.characteristic for decision in self.trail if decision.status == "selected"]

    @property
    def tables(self) -> dict[str, BinTable]:
        return {name: self.candidates[name].table for name in self.remaining}

    @property
    def age_floors(self) -> dict[str, Flags]:
        """For each characteristic on the card that has `age_rule: true`."""
        told = (self.candidates[name] for name in self.remaining if self.candidates[name].settings.age_rule)
        return {one.name: one.nature.age.floors(one.table.bins) for one in told if one.nature.age}

    @property
    def kept(self) -> set[str]:
        return {name for name, candidate in self.candidates.items() if candidate.settings.keep} | self.fixed

    @property
    def trail(self) -> list[Decision]:
        """Every decision, from the characteristics on the card to the columns that fell first."""
        stage = {status: index for index, status in enumerate(get_args(Status))}
        return sorted(self.decisions.values(), key=lambda d: (stage[d.status], -round(d.iv or 0, 10), d.characteristic))

    def pruned(self, correlations: Correlations, limits: SelectionConfig) -> Self:
        """A cross overlaps with its sides by design, and they are finer than it. The Wald test judges between them."""
        kept = self.kept
        crosses = {name: one for name, one in self.candidates.items() if isinstance(one, Cross)}
        pairs = correlations.only(sorted(self.remaining, key=lambda name: name not in kept))
        pairs = pairs.ignoring((name, side.name) for name, cross in crosses.items() for side in cross.sides)
        drops = too_correlated(pairs, kept, limits.max_correlation)
        rest = self._dropping((name, "correlation", reason) for name, reason in drops)
        for spared, limit in ((crosses, limits.max_vif), ({}, max(limits.max_vif, _VIF_WITH_CROSSES))):
            drops = too_inflated(correlations.only([n for n in rest.remaining if n not in spared]), kept, limit)
            rest = rest._dropping((name, "vif", reason) for name, reason in drops)
        return rest

    def eliminated(self, trial_of: Callable[[Sequence[str]], Remaining], limits: SelectionConfig) -> Self:
        try:
            trial = trial_of(self.remaining)
        except SeparationError as error:
            # A cross may differ from its side only in a few rows, which are all good.
            involved = [name for name in self.remaining if name in error.terms]
            free = [name for name in involved if name not in self.kept]
            if len(involved) < 2 or not free or not any(isinstance(self.candidates[n], Cross) for n in involved):
                raise
            others = " and ".join(name for name in involved if name != free[-1])
            reason = f"It repeats {others}, but for a few rows that all have one outcome."
            return self._dropping([(free[-1], "vif", reason)]).eliminated(trial_of, limits)
        weak = {name for name, _, _ in eliminate(trial, (), limits)} & self.kept if self.kept else set()
        return replace(self._dropping(eliminate(trial, self.kept, limits)), only_by_request=frozenset(weak))

    def without_zeros(self, coefficients: Mapping[str, float]) -> Self:
        reason = "Its coefficient is 0 in the final fit, which applies any penalty and allows no wrong sign."
        zeros = [name for name in self.remaining if coefficients[name] == 0 and name not in self.kept]
        return self._dropping((name, "significance", reason) for name in zeros)

    def rebinned(self, candidates: Sequence[Candidate]) -> Self:
        decisions = {c.name: replace(self.decisions[c.name], iv=c.table.iv) for c in candidates}
        anew = {candidate.name: candidate for candidate in candidates}
        return replace(
            self, candidates={**self.candidates, **anew}, decisions={**self.decisions, **decisions}, with_rejects=True
        )

    def without_override(self, name: str, limits: SelectionConfig, chosen_freely: set[str] | None = None) -> Self:
        """With one characteristic as the automatic build has it, on the card or off. Itself, if the card is alike.

        `chosen_freely` are those that would be on the card without `selection.fixed`.
        """
        candidate = self.candidates[name]
        passes = self._passes_automatically(name, limits) if chosen_freely is None else name in chosen_freely
        on_card = self.decisions[name].status == "selected"
        if passes == on_card and (not passes or candidate.table.same_as(candidate.automatic)):
            return self
        if not passes:
            return self._dropping([(name, "excluded", "It is on the card only by request.")])
        automatic = replace(candidate, table=candidate.automatic, settings=CharacteristicConfig())
        decision = Decision(name, "selected", "", automatic.table.iv)
        return replace(
            self, candidates={**self.candidates, name: automatic}, decisions={**self.decisions, name: decision}
        )

    def _passes_automatically(self, name: str, limits: SelectionConfig) -> bool:
        """Whether it would be on the card with automatic bins, as far as the screens and this selection tell."""
        candidate = self.candidates[name]
        lost_to_others = self.decisions[name].status in ("correlation", "vif", "sign", "significance", "limit")
        passes = screen(replace(candidate, table=candidate.automatic), limits).status == "selected"
        return passes and not lost_to_others and name not in self.only_by_request

    def explained(self, figures: Mapping[str, str]) -> Self:
        """With a reason for each characteristic on the card. `figures` has a clause on its coefficient."""
        decisions, kept = dict(self.decisions), self.kept
        for name in self.remaining:
            start = "Kept by request" if name in kept else "It passed every screen"
            start = "It is in selection.fixed" if name in self.fixed else start
            reason = f"{start}: IV {decisions[name].iv:.3f}, {figures[name]}."
            if name in self.overruled:
                reason += f" {self.overruled[name].reason}"
            decisions[name] = replace(decisions[name], reason=reason)
        return replace(self, decisions=decisions)

    def _dropping(self, drops: Iterable[tuple[str, Status, str]]) -> Self:
        changed = {name: replace(self.decisions[name], status=status, reason=why) for name, status, why in drops}
        selection = replace(self, decisions={**self.decisions, **changed})
        if not selection.remaining:
            misses = "".join(f"\n  {d.characteristic}: {d.reason}" for d in selection.trail[:5])
            raise NoCardError(
                "No characteristic survives selection. Add data or columns, relax the limits under selection, "
                f"or set keep: true on a column.{' The nearest misses:' if misses else ''}{misses}"
            )
        return selection


def screen_columns(
    data: DataDescription,
    candidates: Sequence[Candidate],
    limits: SelectionConfig,
    screened: Callable[[Candidate, SelectionConfig], Decision] = screen,
) -> Selection:
    decisions = {
        column.name: Decision(column.name, column.role, column.reason)
        for column in data.columns
        if column.role == "excluded" or column.role == "unusable"
    }
    crosses = [candidate for candidate in candidates if isinstance(candidate, Cross)]
    overruled, spelled = {}, {level_key(cross.name): cross.name for cross in crosses}
    fixed = frozenset(spelled.get(level_key(n)) or candidate_named(data, "selection.fixed", n) for n in limits.fixed)
    left_out = {name: why for cross in crosses for name, why in cross.left_out.items()}
    if barred := sorted(fixed & left_out.keys()):
        raise ConfigError(f"selection.fixed names '{barred[0]}', which is left out. {left_out[barred[0]]}")
    for candidate in candidates:
        name, decision = candidate.name, screened(candidate, limits)
        if name in left_out:
            decision = Decision(name, "excluded", f"{left_out[name]} It serves only as the side of a cross.")
        elif fixed and name not in fixed:
            if candidate.settings.keep:
                raise ConfigError(f"'{name}' has keep: true, but is not in selection.fixed. Change either.")
            if decision.status == "selected":
                decision = replace(decision, status="excluded", reason=NOT_FIXED)
        elif (fixed or candidate.settings.keep) and decision.status != "selected":
            overruled[name] = decision
            decision = replace(decision, status="selected")
        decisions[name] = decision
    return Selection({c.name: c for c in candidates}, decisions, overruled, fixed=fixed)._dropping(())
