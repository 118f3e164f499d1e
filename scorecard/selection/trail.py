"""Selection from start to end, and its record."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, get_args

from scorecard.binning.columns import Candidate
from scorecard.binning.woe import BinTable
from scorecard.config.modelling import SelectionConfig
from scorecard.data.description import DataDescription
from scorecard.errors import NoCardError
from scorecard.selection.collinearity import Correlations, too_correlated, too_inflated
from scorecard.selection.decision import Decision, Status
from scorecard.selection.elimination import Trial, eliminate
from scorecard.selection.screens import screen


@dataclass(frozen=True)
class Selection:
    candidates: Mapping[str, Candidate]
    decisions: Mapping[str, Decision]
    overruled: Mapping[str, Decision]
    """The screen that each kept characteristic would have failed."""
    only_by_request: frozenset[str] = frozenset()
    """Kept characteristics that elimination would have dropped."""

    @property
    def remaining(self) -> list[str]:
        """From the highest IV to the lowest."""
        return [decision.characteristic for decision in self.trail if decision.status == "selected"]

    @property
    def tables(self) -> dict[str, BinTable]:
        return {name: self.candidates[name].table for name in self.remaining}

    @property
    def kept(self) -> set[str]:
        return {name for name, candidate in self.candidates.items() if candidate.settings.keep}

    @property
    def trail(self) -> list[Decision]:
        """Every decision, from the characteristics on the card to the columns that fell first."""
        stage = {status: index for index, status in enumerate(get_args(Status))}
        return sorted(self.decisions.values(), key=lambda d: (stage[d.status], -round(d.iv or 0, 10), d.characteristic))

    def pruned(self, correlations: Correlations, limits: SelectionConfig) -> Self:
        kept = self.kept
        pairs = correlations.only(sorted(self.remaining, key=lambda name: name not in kept))
        drops = too_correlated(pairs, kept, limits.max_correlation)
        rest = self._dropping((name, "correlation", reason) for name, reason in drops)
        drops = too_inflated(correlations.only(rest.remaining), kept, limits.max_vif)
        return rest._dropping((name, "vif", reason) for name, reason in drops)

    def eliminated(self, trial: Trial, limits: SelectionConfig) -> Self:
        weak = {name for name, _, _ in eliminate(trial, (), limits)} & self.kept if self.kept else set()
        return replace(self._dropping(eliminate(trial, self.kept, limits)), only_by_request=frozenset(weak))

    def without_zeros(self, coefficients: Mapping[str, float]) -> Self:
        reason = "Its coefficient is 0 in the final fit, which applies any penalty and allows no wrong sign."
        zeros = [name for name in self.remaining if coefficients[name] == 0 and name not in self.kept]
        return self._dropping((name, "significance", reason) for name in zeros)

    def rebinned(self, candidates: Sequence[Candidate]) -> Self:
        decisions = {c.name: replace(self.decisions[c.name], iv=c.table.iv) for c in candidates}
        anew = {candidate.name: candidate for candidate in candidates}
        return replace(self, candidates={**self.candidates, **anew}, decisions={**self.decisions, **decisions})

    def passes_automatically(self, name: str, limits: SelectionConfig) -> bool:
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


def screen_columns(data: DataDescription, candidates: Sequence[Candidate], limits: SelectionConfig) -> Selection:
    decisions = {
        column.name: Decision(column.name, column.role, column.reason)
        for column in data.columns
        if column.role == "excluded" or column.role == "unusable"
    }
    overruled = {}
    for candidate in candidates:
        decision = screen(candidate, limits)
        if candidate.settings.keep and decision.status != "selected":
            overruled[candidate.name] = decision
            decision = replace(decision, status="selected")
        decisions[candidate.name] = decision
    return Selection({c.name: c for c in candidates}, decisions, overruled)._dropping(())
