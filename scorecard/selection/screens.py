"""The screens that judge each candidate alone."""

from scorecard.binning.columns import Candidate
from scorecard.binning.crosses import Cross
from scorecard.config.modelling import SelectionConfig
from scorecard.selection.decision import Decision, Status, p_text
from scorecard.selection.interaction import interaction_p_value
from scorecard.selection.leaks import leak_evidence
from scorecard.selection.noise import noise_p_value


def screen(candidate: Candidate, limits: SelectionConfig) -> Decision:
    """The first screen that the candidate fails, or "selected". `keep` is for the caller to honour."""
    iv, noise_p = candidate.table.iv, _noise_p(candidate)

    def decision(status: Status, reason: str) -> Decision:
        return Decision(candidate.name, status, reason, iv, noise_p)

    for side in candidate.sides if isinstance(candidate, Cross) else ():
        if (own := screen(side, limits)).status in ("prohibited", "leak"):
            return decision(own.status, f"It is made from {side.name}. {own.reason}")
    if basis := candidate.nature.prohibited:
        return decision("prohibited", f"{basis}, a prohibited basis for lending decisions.")
    if evidence := leak_evidence(candidate.fine, candidate.table):
        return decision("leak", f"It gives the outcome away: {evidence}.")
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
    return decision("selected", "")


def _noise_p(candidate: Candidate) -> float:
    """A cross has to add to what its sides could give alone. One that is left out alone could give nothing."""
    if not isinstance(candidate, Cross):
        return noise_p_value(candidate.fine)
    only_here = [noise_p_value(side.fine) for side in candidate.sides if side.name in candidate.left_out]
    return min(1.0, (1 + len(only_here)) * min([interaction_p_value(candidate.crossed), *only_here]))
