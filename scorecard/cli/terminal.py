"""Progress and summaries in the terminal."""

from __future__ import annotations

import re
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from scorecard.api.alternatives import Alternatives
    from scorecard.api.compare import CompareReport
    from scorecard.api.history import HistoryReport
    from scorecard.api.recalibrate import Recalibration
    from scorecard.api.result import Result
    from scorecard.data.scoring.batch import ScoreSummary
    from scorecard.develop.search.search import Suggestions
    from scorecard.validation.findings.finding import Finding
    from scorecard.validation.monitoring import Monitoring

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", stream: TextIO | None = None) -> None:
    """Print text that may hold users' own: it neither steers the terminal nor fails to encode."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(_CONTROL_CHARACTERS.sub(" ", text).encode(encoding, "replace").decode(encoding), file=stream)


@contextmanager
def progress(first_step: str) -> Iterator[Callable[[str], None]]:
    """A spinner with the current step. In a pipe or a log it prints nothing, so an error stands alone."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console

    with Console(stderr=True).status(first_step) as status:
        yield lambda step: status.update(step)


def summarise_build(result: Result, paths: Iterable[Path]) -> None:
    card, trail = result.card, result.fits[0].trail.trail
    say(f"{card.name}: {len(card.by_plain_name)} of {len(trail)} columns on the card, hash {card.hash[:12]}")
    _list_lines(result.data.remarks)
    for name, part in result.parts.items():
        rows, size = part.samples["development"].rows, len(part.card.characteristics)
        say(f"Segment {name}: {size} on the card, from {rows:,.0f} development rows")
    if not result.parts and (dropped := Counter(d.status for d in trail if d.status != "selected")):
        say("Dropped: " + ", ".join(f"{status} {number}" for status, number in dropped.items()))
    say(f"\n{'Sample':<12}{'Rows':>12}{'Bads':>10}{'AUC':>8}{'Gini':>8}{'KS':>8}")
    for name, sample in result.samples.items():
        counts, power = sample.by_score, sample.discrimination
        figures = "".join(f"{figure:>8.3f}" for figure in (power.auc, power.gini, power.ks)).replace("nan", "  -")
        say(f"{name:<12}{counts.rows.sum():>12,.0f}{counts.bad_rows.sum():>10,.0f}{figures}")
    for gain in result.segment_gains[-1:]:
        say(f"\n{gain.verdict} {gain.account}")
    _list_findings(result.findings)
    list_paths(paths)


def summarise_scores(summary: ScoreSummary, output: Path) -> None:
    say(f"Scored {summary.rows:,} rows with the card {summary.card_hash[:12]}.")
    if summary.aside.empty:
        say(f"{summary.aside.empty:,} empty rows were skipped.")
    _list_lines([*summary.remarks.values(), *(f"Accepted: {one.column} {one.text}." for one in summary.symptoms)])
    if summary.unscored:
        say(
            f"{summary.unscored:,} have no score, as the table has no points for one of their values. They are flagged."
        )
    if summary.flagged:
        say(f"{summary.flagged:,} have a value that the card has no evidence for, or was not built for: see flags.")
        for name, rows in summary.flagged_by_column.most_common():
            say(f"  {name}: {rows:,}")
    list_paths([output])


def summarise_monitoring(run: Monitoring, paths: Iterable[Path]) -> None:
    rows, score = run.new.rows, run.psi[0]
    say(f"{run.card.name} (hash {run.card.hash[:12]}) on {rows:,.0f} rows: {run.level}")
    _list_lines(run.data.notes)
    say(f"PSI of the score {score.psi:.3f} ({score.verdict})")
    if test := run.auc_test:
        say(f"AUC {test.auc:.3f}, against the card's {test.reference_auc:.3f}")
    elif run.known and not run.card.known_baseline.auc_sample:
        say(f"AUC {run.known.discrimination.auc:.3f}; the card has none to test it against")
    if not run.known:
        say(f"No row has an outcome{run.under_target}, so performance was not tested.")
    _list_findings(run.findings)
    list_paths(paths)


def summarise_comparison(report: CompareReport, paths: Iterable[Path]) -> None:
    say("\n".join(report.description))
    if known := report.run.known:
        say(f"\n{'Side':<6}{'AUC':>7}{'Gini':>8}   95% interval of the Gini")
        for letter, power in (("A", known.a.power), ("B", known.b.power)):
            low, high = power.gini_interval
            say(f"{letter:<6}{power.auc:>7.3f}{power.gini:>8.3f}   {low:.3f} to {high:.3f}".replace("nan", "-"))
    say("\n".join(["", *report.conclusions]))
    list_paths(paths)


def summarise_recalibration(result: Recalibration, path: Path) -> None:
    old, new, counts = result.parent, result.card, result.sample.by_score
    change = "The points have moved." if result.move else "No score changes."
    say(f"{old.name} on {counts.rows.sum():,.0f} rows with {counts.bad_rows.sum():,.0f} bads. {change}")
    for name, rows in result.points.groupby("characteristic", sort=False) if result.move else ():
        say(f"\n{'Old':>8}{'New':>8}   {name}")
        for label, *points in rows[["bin", "old_points", "points"]].itertuples(index=False):
            say("".join(f"{one:>8.{new.units.decimals}f}" for one in points) + f"   {label}")
    say(f"\n{'':<5}{'Hash':<14}{'Mean PD':>8}{'Bad rate':>10}{'PDO':>8}   Score")
    for name, card in (("Old", old), ("New", new)):
        scale, rates = card.known_pd_scale, f"{result.mean_pd(card):>8.2%}{result.bad_rate:>10.2%}"
        offset, factor = card.units.signed(scale)
        formula = f"{offset:.3f} {card.units.say('+', '-')} {abs(factor):.3f} * ln(odds of good)"
        say(f"{name:<5}{card.hash[:12]:<14}{rates}{card.units.size(scale.pdo):>8.2f}   {formula}")
    say("\n".join(["", *result.notes]))
    list_paths([path])


def summarise_history(report: HistoryReport) -> None:
    from scorecard.reporting.history.sections import settings_of
    from scorecard.values.wording import in_words

    study, outcomes = report.study, report.tables["outcomes"].set_index("outcome")
    say("\n".join([f"{study.source} holds {study.extent}.", *study.evidence]))
    say("\nProposed, under history:\n" + "\n".join(f"  {line}" for line in settings_of(study.proposal)))
    say(f"\n{study.definition.sentence}\n{'':<16}" + "".join(f"{in_words(name):>12}" for name in outcomes.columns))
    for outcome, counts in outcomes[outcomes.any(axis=1)].iterrows():
        say(f"{in_words(str(outcome)):<16}" + "".join(f"{count:>12,}" for count in counts))
    for what, action, _ in study.doubts.values():
        say(f"{what} {action}")
    say(f"\nThe curves and roll rates are in {report.paths[0]}")


def summarise_suggestions(found: Suggestions, output: Path) -> None:
    say(f"Screened {found.screened:,} ratios, differences, crosses and splits on {found.rows:,} development rows.")
    say(f"Each Gini is the mean of {found.folds} folds, each scored by a card that was built without it.")
    say(f"\n{'Gini':>6}{'Gain':>9}\n{found.gini_before:>6.4f}{'':>9}  The config as it is")
    gini = found.gini_before
    for proposal in found.proposals:
        gini += proposal.gain
        say(f"{gini:>6.4f}{proposal.gain:>+9.4f}  {proposal.text}")
    if found.boosting_gini is not None:
        gap = found.boosting_gini - gini
        verdict = f"It ranks better by {gap:.4f}." if round(gap, 4) > 0 else "It ranks no better."
        say(f"\n{found.boosting_gini:>6.4f}{'':>9}  Gradient boosting, to compare. {verdict}")
    if not found.builds:
        say(f"\nNo card can be built, and no change helps. For the cause, run: {_to_build(output)}")
    elif not found.proposals:
        say(f"\nNo change gains, so {output} has the same settings.")
    else:
        say(f"\nWrote {output}. Take out what makes no business sense, then run: {_to_build(output)}")


def summarise_alternatives(found: Alternatives, folder: Path) -> None:
    say("\n".join(found.conclusion))
    if found.cards:
        say(f"\n{'No.':>3}{'Ratio':>7}{'Gini':>7}  {'Verdict':<11}Change")
        for number, row in enumerate(found.table[: 1 + len(found.cards)].to_dict("records")):
            say(f"{number or '':>3}{row['air']:>7.3f}{row['gini']:>7.3f}  {row['verdict']:<11}{row['change']}")
    say(f"\nThe record of the search is in {found.paths[0]}")
    if found.best:
        say(f"To build the best, run: {_to_build(folder / found.best)}")


def list_targets(targets: Mapping[str, Mapping[str, int]]) -> None:
    say("These columns could be the outcome, the likeliest first:")
    for name, counts in targets.items():
        say(f"  {name}: " + ", ".join(f"{value} ({rows:,})" for value, rows in counts.items()))
    say(f"\nRun init again with one of them, such as --target {shlex.quote(next(iter(targets)))}")


def summarise_config(text: str, output: Path) -> None:
    say(text.split("\n", 2)[2])
    from scorecard.develop.starter.config_text import QUESTION

    check = "Answer each QUESTION above and check" if f"# {QUESTION}" in text else "Check"
    say(f"Wrote {output}. {check} the guesses, then run: {_to_build(output)}")


def _to_build(config: Path) -> str:
    return f"scorecard build {shlex.quote(str(config))}"


def _list_lines(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def _list_findings(findings: Iterable[Finding]) -> None:
    if lines := [f"  {finding.severity:<8}{finding.message}" for finding in findings]:
        say("\n".join(["\nFindings", *lines]))


def list_paths(paths: Iterable[Path]) -> None:
    say("\n".join(["\nWritten", *(f"  {path}" for path in paths)]))
