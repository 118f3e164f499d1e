"""`scorecard import`, and the table that it prints back."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scorecard.cli import terminal
from scorecard.cli.flags import with_file_flags
from scorecard.cli.terminal import say
from scorecard.config.locations import location
from scorecard.errors import ConfigError

if TYPE_CHECKING:
    from scorecard.api.importing import Imported
    from scorecard.config.data import FileOptions

_WIDEST = 44


@with_file_flags
def import_table(
    points: Annotated[Path, typer.Argument(metavar="TABLE", help="The points table: a CSV file or a workbook.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="CARD", help="The card to write.")],
    pdo: Annotated[float | None, typer.Option(help="The points that double the odds.")] = None,
    base_score: Annotated[float | None, typer.Option(help="The score at which the odds are --base-odds.")] = None,
    base_odds: Annotated[float | None, typer.Option(help="The goods to one bad at --base-score.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="DATA", parser=location, help="Applicants, for PSI and reasons.")
    ] = None,
    target: Annotated[str | None, typer.Option(help="The baseline's outcome column, for the PD and AUC.")] = None,
    bad: Annotated[list[str] | None, typer.Option(help="An outcome that is bad; repeat it for more.")] = None,
    good: Annotated[list[str] | None, typer.Option(help="An outcome that is good; repeat it for more.")] = None,
    higher_is_worse: Annotated[bool, typer.Option("--higher-is-worse", help="The score rises with risk.")] = False,
    score_range: Annotated[
        tuple[float, float] | None, typer.Option("--range", metavar="LOW HIGH", help="Cap the score.")
    ] = None,
    decimals: Annotated[int | None, typer.Option(help="Round the points to so many decimals.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="NAME=COLUMN", help="The column that a characteristic reads.")
    ] = None,
    levels: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A characteristic whose labels are levels, not ranges.")
    ] = None,
    id: Annotated[str | None, typer.Option(help="The column that identifies an applicant in scores files.")] = None,
    *,
    options: "FileOptions",
) -> None:
    """Turn a points table into a card, and print it as it was understood."""
    if wrong := [pair for pair in column or () if not all(pair.rpartition("="))]:
        raise ConfigError(f"--column takes a characteristic and its column, such as 'Age=age_years', not '{wrong[0]}'.")
    with terminal.progress("Importing"):
        from scorecard.api.importing import import_card

        # These say where the points table is in its file. The baseline is found by its columns.
        layout = dict.fromkeys(("separator", "decimal", "encoding", "header_row", "sheet"))
        found = import_card(
            points,
            pdo=pdo,
            base_score=base_score,
            base_odds=base_odds,
            baseline=baseline,
            target=target,
            bad=bad or (),
            good=good or (),
            higher_is_worse=higher_is_worse,
            score_range=score_range,
            decimals=decimals,
            columns={name.strip(): to.strip() for name, _, to in (pair.rpartition("=") for pair in column or ())},
            levels=levels or (),
            id=id,
            options=options,
            baseline_options=options.model_copy(update=layout),
        )
        path = found.save(output)
    _print_table(found)
    _summarise(found)
    terminal.list_paths([path])


def _print_table(found: "Imported") -> None:
    rows, decimals = found.table.to_dict("records"), found.card.units.decimals
    width, name = min(max(len(row["bin"]) for row in rows), _WIDEST) + 2, None
    say(f"  {'Bin':<{width}}{'Points':>10}  Cell  As written")
    for row in rows:
        if row["bin"] and row["characteristic"] != name:
            say(name := row["characteristic"])
        points = f"{row['points']:.{decimals}f}" if row["cell"] else "no score"
        label = f"  {row['bin']}" if row["bin"] else row["characteristic"]
        say(f"{label:<{width + 2}}{points:>10}  {row['cell']:<6}{row['written']}".rstrip())


def _summarise(found: "Imported") -> None:
    card, units = found.card, found.card.units
    (lowest, highest), (low, high) = units.ends(*card.total_range), units.ends(card.score_min, card.score_max)
    cap = f"are capped to {low} to {high}" if low > lowest or high < highest else "are not capped"
    safer = "lower" if units.rises_with_risk else "higher"
    say(f"\nTotals run from {lowest} to {highest}, and {cap}. A {safer} score is safer.")
    for note in found.notes:
        say(note)
    if card.has_gaps:
        say("An applicant in a bin marked 'no score' gets no score, and a flag.")
    if not card.scale:
        say("The card gives no PD. For one, pass --pdo, --base-score and --base-odds, or a baseline with --target.")
    if not card.baseline:
        say("The card gives no reasons, and cannot be monitored. For both, pass --baseline DATA.")
