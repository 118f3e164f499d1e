"""The `scorecard` command. Each command imports what it needs, so that `--help` answers at once."""

import atexit
import gc
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option
from typer.core import TyperGroup

import scorecard
from scorecard.cli import terminal
from scorecard.cli.flags import with_engine_flags, with_file_flags, with_outcome_flags
from scorecard.cli.importing import import_table
from scorecard.config.locations import location
from scorecard.errors import OUT_OF_MEMORY, ScorecardError
from scorecard.export.options import ExportOptions, Target
from scorecard.passwords import without_passwords

if TYPE_CHECKING:
    from scorecard.config.data import FileOptions, SparkConfig
    from scorecard.config.fairness import FairnessConfig

ALARM, BAD_INPUT = 1, 2


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """A usage error quotes the argument that it did not expect, which may be a URL."""
        try:
            return super().invoke(ctx)
        except Exception as error:
            if isinstance(message := vars(error).get("message"), str):
                vars(error)["message"] = without_passwords(message)
            raise


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Card = Annotated[Path, Argument(metavar="CARD", help="A scorecard.json, or the folder that holds one.")]
Data = Annotated[Path, Argument(metavar="DATA", parser=location, help="A file of applicants, or a database.")]
Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for the results.")]
AcceptDrift = Annotated[bool, Option("--accept-drift", help="Go on where the rows look like a broken feed.")]


def _fairness(groups: list[str]) -> "FairnessConfig":
    """Each is a line of `fairness.groups`."""
    from scorecard.config.fairness import FairnessConfig
    from scorecard.config.loading import read_yaml

    lines = ",\n ".join(groups)
    return read_yaml(Path("--group"), FairnessConfig, f"groups: {{{lines}}}")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"scorecard {scorecard.__version__}")
        raise typer.Exit


@app.callback()
def _scorecard(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Credit scorecards whose printed points table is the model."""


@app.command()
@with_file_flags
def init(
    data: Data,
    target: Annotated[str | None, Option(help="The outcome's column. Without it, lists likely ones.")] = None,
    output: Annotated[Path, Option("--output", "-o", help="The config to write.")] = Path("config.yaml"),
    bad: Annotated[list[str] | None, Option(help="A value of the target that is bad. May be repeated.")] = None,
    *,
    options: "FileOptions",
) -> None:
    """Profile a file, and write a first config for it."""
    from scorecard.api.init import list_targets, write_first_config

    if target is None:
        with terminal.progress("Looking for the outcome"):
            targets = list_targets(data, options)
        terminal.list_targets(targets)
    else:
        with terminal.progress("Profiling"):
            text = write_first_config(data, target, output, options, bad or ())
        terminal.summarise_config(text, output)


@app.command()
def build(
    config: Annotated[Path, Argument(metavar="CONFIG", help="The YAML config.")],
    output: Annotated[Path | None, Option("--output", "-o", help="The folder for the results.")] = None,
    audit_data: Annotated[
        Path | None, Option(help="Also write each row's bins, WoE and score to this file, outside that folder.")
    ] = None,
) -> None:
    """Build a scorecard, with its tables and reports."""
    from scorecard.second_process import second_process

    with second_process("statsmodels.genmod.generalized_linear_model"), terminal.progress("Starting") as step:
        from scorecard.api.build import build_files

        result, paths, warnings = build_files(config, output, audit_data, step)
    terminal.summarise_build(result, paths)
    for warning in warnings:
        terminal.say(f"\n{warning}")


@app.command()
def history(
    config: Annotated[Path, Argument(metavar="CONFIG", help="The YAML config, with a history.")], output: Folder
) -> None:
    """Draw vintage curves and roll rates, and propose what is bad, and by when."""
    with terminal.progress("Reading the history"):
        report = scorecard.history(config, output)
    terminal.summarise_history(report)


@app.command()
def suggest(
    config: Annotated[Path, Argument(metavar="CONFIG", help="The YAML config to start from.")],
    output: Annotated[Path, Option("--output", "-o", metavar="NEW_CONFIG", help="The config to write.")],
) -> None:
    """Search for ratios, crosses and segments, and write a config for a stronger card."""
    with terminal.progress("Starting") as step:
        found = scorecard.suggest(config, output, progress=step)
    terminal.summarise_suggestions(found, output)


@app.command()
def alternatives(
    config: Annotated[Path, Argument(metavar="CONFIG", help="The YAML config, with fairness.groups.")],
    output: Folder,
) -> None:
    """Search for a card that approves groups more evenly, and record what was tried."""
    with terminal.progress("Starting") as step:
        found = scorecard.alternatives(config, output, progress=step)
    terminal.summarise_alternatives(found, output)


@app.command()
def edit(
    config: Annotated[Path, Argument(metavar="CONFIG", help="The YAML config to edit.")],
    port: Annotated[int, Option(min=0, max=65535, show_default=False, help="By default, any free one.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Edit the card in a browser, and see the effect at once."""
    with ExitStack() as stack:
        with terminal.progress("Starting") as step:
            from scorecard.editor.server import serving

            server = stack.enter_context(serving(config, port, step))
        print(f"The editor is at {server.address}\nPress Ctrl-C to end it.", flush=True)
        server.run(browser=not no_browser)
    if server.editor.unsaved:
        terminal.say(f"\nSome edits are not saved in {config.name}. They come back when you edit it again.")


@app.command()
@with_file_flags
@with_engine_flags
def score(
    card: Card,
    data: Data,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="OUT", parser=location, help="The scores: .csv, .xlsx or .parquet."),
    ],
    points: Annotated[bool, Option("--points", help="Add the points of each characteristic.")] = False,
    accept_drift: AcceptDrift = False,
    *,
    spark: "SparkConfig | None",
    options: "FileOptions",
) -> None:
    """Score new applicants with a saved card."""
    with terminal.progress("Scoring"):
        from scorecard.api.score import score_file

        summary = score_file(card, data, output, options, points=points, accept_drift=accept_drift, spark=spark)
    terminal.summarise_scores(summary, output)


@app.command()
@with_file_flags
@with_engine_flags
@with_outcome_flags
def monitor(
    card: Card,
    data: Data,
    output: Folder,
    fail_on: Annotated[
        Literal["watch", "shift"] | None, Option(help="End with status 1 if an alarm reaches this level.")
    ] = None,
    date: Annotated[str | None, Option(help="The column of dates, in place of the card's.")] = None,
    *,
    outcome: dict[str, Any],
    spark: "SparkConfig | None",
    options: "FileOptions",
) -> None:
    """Check new rows, with or without outcomes, against a card."""
    with terminal.progress("Monitoring"):
        report = scorecard.monitor(card, data, date=date, options=options, spark=spark, **outcome)
        paths = report.save(output)
    terminal.summarise_monitoring(report.run, paths)
    if fail_on and report.level in (fail_on, "shift"):
        raise typer.Exit(ALARM)


@app.command()
@with_file_flags
@with_outcome_flags
def compare(
    a: Annotated[str, Argument(metavar="A", help="The score in use: a card, or a column of DATA.")],
    b: Annotated[str, Argument(metavar="B", help="Its challenger: a card, or a column of DATA.")],
    data: Data,
    output: Folder,
    approval_rate: Annotated[
        float | None, Option(metavar="SHARE", help="The rate, such as 0.75, whose swap sets lead the report.")
    ] = None,
    weight: Annotated[str | None, Option(help="A column of sampling weights, in place of the card's.")] = None,
    higher_is_better: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A score column that falls with risk.")
    ] = None,
    higher_is_worse: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A score column that rises with risk, such as a PD.")
    ] = None,
    group: Annotated[
        list[str] | None,
        Option(help="Groups to measure, in place of the card's: sex, or 'age: {cuts: [62]}'. Repeat it for more."),
    ] = None,
    held_back: Annotated[bool, Option("--held-back", help="Keep to rows that no card was fitted on.")] = False,
    accept_drift: AcceptDrift = False,
    *,
    outcome: dict[str, Any],
    options: "FileOptions",
) -> None:
    """Compare two cards, or score columns, on the same rows."""
    with terminal.progress("Comparing"):
        report = scorecard.compare(
            a,
            b,
            data,
            approval_rate=approval_rate,
            weight=weight,
            higher_is_better=higher_is_better,
            higher_is_worse=higher_is_worse,
            fairness=_fairness(group) if group else None,
            held_back=held_back,
            accept_drift=accept_drift,
            options=options,
            **outcome,
        )
        paths = report.save(output)
    terminal.summarise_comparison(report, paths)


@app.command()
@with_file_flags
@with_outcome_flags
def recalibrate(
    card: Card,
    data: Data,
    output: Annotated[Path, Option("--output", "-o", metavar="NEW_CARD", help="The card to write.")],
    intercept_only: Annotated[
        bool, Option("--intercept-only", help="Move the level of the PDs, and keep their slope.")
    ] = False,
    rescale: Annotated[bool, Option("--rescale", help="Move the points, so that the scale's odds hold.")] = False,
    accept_drift: AcceptDrift = False,
    *,
    outcome: dict[str, Any],
    options: "FileOptions",
) -> None:
    """Refit a card's mapping from score to PD on new outcomes."""
    with terminal.progress("Recalibrating"):
        result = scorecard.recalibrate(
            card,
            data,
            intercept_only=intercept_only,
            rescale=rescale,
            accept_drift=accept_drift,
            options=options,
            **outcome,
        )
        path = result.save(output)
    terminal.summarise_recalibration(result, path)


@app.command()
def export(
    card: Card,
    to: Annotated[Target, Option(case_sensitive=False, help="The language.")],
    output: Annotated[Path, Option("--output", "-o", help="The file to write; the test pack goes beside it.")],
    dialect: Annotated[str, Option(help="The database, for SQL.")] = ExportOptions.dialect,
    table: Annotated[str, Option(help="The table of applicants, for SQL and SAS.")] = ExportOptions.table,
    pd: Annotated[bool, Option("--pd", help="SQL: add the PD.")] = False,
    grade: Annotated[bool, Option("--grade", help="SQL: add the grade.")] = False,
    points: Annotated[bool, Option("--points", help="SQL: add the points of each characteristic.")] = False,
    reasons: Annotated[bool, Option("--reasons", help="SQL: add the reasons.")] = False,
) -> None:
    """Export a card as SQL, PMML, Python or SAS, with a test pack."""
    from scorecard.api.export import export_files

    terminal.list_paths(export_files(card, to, ExportOptions(dialect, table, pd, grade, points, reasons), output))


app.command("import")(import_table)


def main() -> None:
    # Imports and reports make many small objects and few cycles. Collecting at the usual rate costs a quarter of a run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="scorecard")
    except ScorecardError as error:
        _fail(str(error))
    except OSError as error:
        # Uncaught, it would end with status 1, which a scheduled job reads as an alarm.
        _fail(f"{error.filename or 'The system reports'}: {error.strerror or error}.")
    except MemoryError:
        _fail(OUT_OF_MEMORY)


def _fail(message: str) -> None:
    terminal.say(f"Error: {without_passwords(message)}", sys.stderr)
    sys.exit(BAD_INPUT)
