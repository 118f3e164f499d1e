"""What `scorecard alternatives` prints."""

import shlex
from pathlib import Path

from scorecard.api.alternatives import Alternatives
from scorecard.cli.terminal import say


def summarise_alternatives(found: Alternatives, folder: Path) -> None:
    say("\n".join(found.conclusion))
    if found.cards:
        say(f"\n{'No.':>3}{'Ratio':>7}{'Gini':>7}  {'Verdict':<11}Change")
        for number, row in enumerate(found.table[: 1 + len(found.cards)].to_dict("records")):
            say(f"{number or '':>3}{row['air']:>7.3f}{row['gini']:>7.3f}  {row['verdict']:<11}{row['change']}")
    say(f"\nThe record of the search is in {found.paths[0]}")
    if found.best:
        say(f"To build the best, run: scorecard build {shlex.quote(str(folder / found.best))}")
