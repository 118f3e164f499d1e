"""What `scorecard history` prints."""

from scorecard.api.history import HistoryReport
from scorecard.cli.terminal import say
from scorecard.reporting.history.sections import settings_of
from scorecard.values.wording import in_words


def summarise_history(report: HistoryReport) -> None:
    study, outcomes = report.study, report.tables["outcomes"].set_index("outcome")
    say("\n".join([f"{study.source} holds {study.extent}.", *study.evidence]))
    say("\nProposed, under history:\n" + "\n".join(f"  {line}" for line in settings_of(study.proposal)))
    say(f"\n{study.definition.sentence}\n{'':<16}" + "".join(f"{in_words(name):>12}" for name in outcomes.columns))
    for outcome, counts in outcomes[outcomes.any(axis=1)].iterrows():
        say(f"{in_words(str(outcome)):<16}" + "".join(f"{count:>12,}" for count in counts))
    for what, action, _ in study.doubts.values():
        say(f"{what} {action}")
    say(f"\nThe curves and roll rates are in {report.paths[0]}")
