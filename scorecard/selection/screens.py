"""The screens that judge each candidate alone."""

from collections.abc import Iterable

from scorecard.binning.columns import Candidate
from scorecard.binning.crosses import Cross
from scorecard.config.modelling import SelectionConfig
from scorecard.data.typed.nature import Nature
from scorecard.selection.decision import Decision, Status, p_text
from scorecard.selection.interaction import interaction_p_value
from scorecard.selection.leaks import leak_evidence
from scorecard.selection.noise import noise_p_value

# Held-out rows keep the square of the share of a WoE that is real, so below this most of the printed WoE is luck.
_MOSTLY_LUCK = 0.25
# Times `min_iv`: a held-out IV that is worth having even so.
_STRONG = 5


def screen(candidate: Candidate, limits: SelectionConfig) -> Decision:
    """The first screen that the candidate fails, or "selected". `keep` is for the caller to honour."""
    iv, noise_p = candidate.table.iv, _noise_p(candidate)

    def decision(status: Status, reason: str) -> Decision:
        return Decision(candidate.name, status, reason, iv, noise_p)

    if found := barred(candidate):
        return decision(*found)
    if noise_p > limits.max_p:
        what = "What it adds to its sides" if isinstance(candidate, Cross) else "It"
        return decision("noise", f"{what} cannot be told from noise: {p_text(noise_p)}, above {limits.max_p:g}.")
    if len(candidate.table.by_woe()) == 1:
        return decision("iv", "Its IV is 0: no split into bins of the required size and shape gains enough.")
    if iv < limits.min_iv:
        return decision("iv", f"Its IV is {iv:.4f}, below {limits.min_iv:g}.")
    if (held_out := candidate.table.held_out_iv) < limits.min_iv:
        figure = f"{held_out:.4f}, below {limits.min_iv:g}"
        return decision("iv", f"Its many levels were grouped by their outcomes. Held-out rows prove an IV of {figure}.")
    if held_out < min(_MOSTLY_LUCK * iv, _STRONG * limits.min_iv):
        proven = f"held-out rows prove only {held_out:.4f} of its IV of {iv:.4f}"
        return decision("iv", f"Its many levels were grouped by their outcomes, mostly by luck: {proven}.")
    return decision("selected", "")


def barred(candidate: Candidate) -> tuple[Status, str] | None:
    """Why it may not be used at all: it is prohibited or a leak, or is made from one."""
    for side in candidate.sides if isinstance(candidate, Cross) else ():
        if found := barred(side):
            return found[0], f"It is made from {side.name}. {found[1]}"
    if found := barred_by(candidate.nature, candidate.sources):
        return found
    evidence = leak_evidence(candidate.fine, candidate.table)
    return ("leak", f"It gives the outcome away: {evidence}.") if evidence else None


def barred_by(nature: Nature, sources: Iterable[Candidate]) -> tuple[Status, str] | None:
    """For any expression, from `nature_from` and the columns that it uses."""
    if nature.prohibited:
        return "prohibited", f"{nature.prohibited}, a prohibited basis for lending decisions."
    for source in sources:
        if evidence := leak_evidence(source.fine, source.table):
            return "leak", f"It is made from {source.name}, which gives the outcome away: {evidence}."
    return None


def _noise_p(candidate: Candidate) -> float:
    """A cross has to add to what its sides could give alone. One that is left out alone could give nothing."""
    if not isinstance(candidate, Cross):
        return noise_p_value(candidate.fine)
    only_here = [noise_p_value(side.fine) for side in candidate.sides if side.name in candidate.left_out]
    return min(1.0, (1 + len(only_here)) * min([interaction_p_value(candidate.crossed), *only_here]))
