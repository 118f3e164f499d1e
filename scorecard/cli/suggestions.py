"""What `scorecard suggest` prints."""

import shlex
from pathlib import Path

from scorecard.api.suggest import Suggestions
from scorecard.cli.terminal import say


def summarise_suggestions(found: Suggestions, output: Path) -> None:
    say(f"Screened {found.screened:,} ratios, differences, crosses and splits on {found.rows:,} development rows.")
    say(f"Each Gini is the mean of {found.folds} folds, each scored by a card that was built without it.")
    say(f"\n{'Gini':>6}{'Gain':>9}\n{found.gini_before:>6.4f}{'':>9}  The config as it is")
    gini = found.gini_before
    for proposal in found.proposals:
        gini += proposal.gain
        say(f"{gini:>6.4f}{proposal.gain:>+9.4f}  {proposal.text}")
    if found.boosting_gini is not None:
        say(f"\n{found.boosting_gini:>6.4f}{'':>9}  Gradient boosting, to compare. {_left(found.boosting_gini - gini)}")
    build = f"scorecard build {shlex.quote(str(output))}"
    if not found.builds:
        say(f"\nNo card can be built, and no change helps. For the cause, run: {build}")
    elif not found.proposals:
        say(f"\nNo change gains, so {output} has the same settings.")
    else:
        say(f"\nWrote {output}. Take out what makes no business sense, then run: {build}")


def _left(gap: float) -> str:
    return f"It ranks better by {gap:.4f}." if round(gap, 4) > 0 else "It ranks no better."
