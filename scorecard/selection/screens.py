"""The screens that judge each candidate alone."""

from scorecard.binning.columns import Candidate
from scorecard.config.modelling import SelectionConfig
from scorecard.selection.decision import Decision, Status, p_text
from scorecard.selection.leaks import leak_evidence
from scorecard.selection.noise import noise_p_value


def screen(candidate: Candidate, limits: SelectionConfig) -> Decision:
    """The first screen that the candidate fails, or "selected". `keep` is for the caller to honour."""
    iv, noise_p = candidate.table.iv, noise_p_value(candidate.fine)

    def decision(status: Status, reason: str) -> Decision:
        return Decision(candidate.name, status, reason, iv, noise_p)

    if basis := candidate.nature.prohibited:
        return decision("prohibited", f"{basis}, a prohibited basis for lending decisions.")
    if evidence := leak_evidence(candidate.fine, candidate.table):
        return decision("leak", f"It gives the outcome away: {evidence}.")
    if noise_p > limits.max_p:
        return decision("noise", f"It cannot be told from noise: {p_text(noise_p)}, above {limits.max_p:g}.")
    if len(candidate.table.by_woe()) == 1:
        return decision("iv", "Its IV is 0: no split into bins of the required size and shape gains enough.")
    if iv < limits.min_iv:
        return decision("iv", f"Its IV is {iv:.4f}, below {limits.min_iv:g}.")
    if (held_out := candidate.table.held_out_iv) < limits.min_iv:
        figure = f"{held_out:.4f}, below {limits.min_iv:g}"
        return decision("iv", f"Its many levels were grouped by their outcomes. Held-out rows prove an IV of {figure}.")
    return decision("selected", "")
