"""The `scorecard` command. Each command imports what it needs, so that `--help` answers at once."""

import atexit
import gc
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from scorecard.cli import terminal
from scorecard.cli.flags import with_file_flags
from scorecard.cli.importing import import_table
from scorecard.config.locations import location
from scorecard.errors import OUT_OF_MEMORY, ScorecardError
from scorecard.export.options import ExportOptions, Target
from scorecard.passwords import without_passwords
from scorecard.version import __version__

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

Card = Annotated[Path, typer.Argument(metavar="CARD", help="A scorecard.json, or the folder that holds one.")]
Data = Annotated[Path, typer.Argument(metavar="DATA", parser=location, help="A file of applicants, or a database.")]
Folder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the results.")]
Until = Annotated[str | None, typer.Option(metavar="DAY", help="Set aside the outcomes of later loans as too young.")]
Bad = Annotated[list[str] | None, typer.Option(help="An outcome that is bad; repeat it for more.")]
Good = Annotated[list[str] | None, typer.Option(help="An outcome that is good; repeat it for more.")]
AcceptDrift = Annotated[bool, typer.Option("--accept-drift", help="Go on where the rows look like a broken feed.")]
Engine = Annotated[Literal["memory", "spark"], typer.Option(help="Where the rows are held.")]
Master = Annotated[str | None, typer.Option(help="The Spark master, such as yarn or local[4].")]
History = Annotated[str | None, typer.Option(metavar="FILE", help="Take the outcomes from these monthly statuses.")]
HistoryTable = Annotated[str | None, typer.Option(help="The table of statuses, where --history is a database.")]
HistoryQuery = Annotated[str | None, typer.Option(help="A SELECT in place of --history-table.")]


def _history(given: str | None, table: str | None, query: str | None, data: Path) -> dict[str, object] | None:
    """A table or query alone is one of DATA's database."""
    return {"path": given or data, "table": table, "query": query} if given or table or query else None


def _fairness(groups: list[str]) -> "FairnessConfig":
    """Each is a line of `fairness.groups`."""
    from scorecard.config.fairness import FairnessConfig
    from scorecard.config.loading import read_yaml

    lines = ",\n ".join(groups)
    return read_yaml(Path("--group"), FairnessConfig, f"groups: {{{lines}}}")


def _spark(engine: str, master: str | None) -> "SparkConfig | None":
    from scorecard.config.data import SparkConfig

    return SparkConfig(master=master) if engine == "spark" or master else None


def _print_version(asked: bool) -> None:
    if asked:
        print(f"scorecard {__version__}")
        raise typer.Exit


@app.callback()
def _scorecard(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Credit scorecards whose printed points table is the model."""


@app.command()
@with_file_flags
def init(
    data: Data,
    target: Annotated[str | None, typer.Option(help="The outcome's column. Without it, lists likely ones.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The config to write.")] = Path("config.yaml"),
    bad: Annotated[list[str] | None, typer.Option(help="A value of the target that is bad. May be repeated.")] = None,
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
    config: Annotated[Path, typer.Argument(metavar="CONFIG", help="The YAML config.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The folder for the results.")] = None,
    audit_data: Annotated[
        Path | None, typer.Option(help="Also write each row's bins, WoE and score to this file, outside that folder.")
    ] = None,
) -> None:
    """Build a scorecard, with its tables and reports."""
    from scorecard.reporting.folder import page_drawer

    with page_drawer() as drawer, terminal.progress("Starting") as step:
        from scorecard.api.build import build_files

        result, paths, warnings = build_files(config, output, audit_data, step, drawer)
    terminal.summarise_build(result, paths)
    for warning in warnings:
        terminal.say(f"\n{warning}")


@app.command()
def history(
    config: Annotated[Path, typer.Argument(metavar="CONFIG", help="The YAML config, with a history.")], output: Folder
) -> None:
    """Draw vintage curves and roll rates, and propose what is bad, and by when."""
    with terminal.progress("Reading the history"):
        from scorecard.api.history import history
        from scorecard.cli.history import summarise_history

        report = history(config, output)
    summarise_history(report)


@app.command()
def suggest(
    config: Annotated[Path, typer.Argument(metavar="CONFIG", help="The YAML config to start from.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="NEW_CONFIG", help="The config to write.")],
) -> None:
    """Search for ratios, crosses and segments, and write a config for a stronger card."""
    with terminal.progress("Starting") as step:
        from scorecard.api.suggest import suggest
        from scorecard.cli.suggestions import summarise_suggestions

        found = suggest(config, output, progress=step)
    summarise_suggestions(found, output)


@app.command()
def alternatives(
    config: Annotated[Path, typer.Argument(metavar="CONFIG", help="The YAML config, with fairness.groups.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the results.")],
) -> None:
    """Search for a card that approves groups more evenly, and record what was tried."""
    with terminal.progress("Starting") as step:
        from scorecard.api.alternatives import alternatives
        from scorecard.cli.alternatives import summarise_alternatives

        found = alternatives(config, output, progress=step)
    summarise_alternatives(found, output)


@app.command()
def edit(
    config: Annotated[Path, typer.Argument(metavar="CONFIG", help="The YAML config to edit.")],
    port: Annotated[int, typer.Option(min=0, max=65535, show_default=False, help="By default, any free one.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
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
def score(
    card: Card,
    data: Data,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="OUT", parser=location, help="The scores: .csv, .xlsx or .parquet."),
    ],
    points: Annotated[bool, typer.Option("--points", help="Add the points of each characteristic.")] = False,
    accept_drift: AcceptDrift = False,
    engine: Engine = "memory",
    master: Master = None,
    *,
    options: "FileOptions",
) -> None:
    """Score new applicants with a saved card."""
    with terminal.progress("Scoring"):
        from scorecard.api.score import score_file

        summary = score_file(
            card, data, output, options, points=points, accept_drift=accept_drift, spark=_spark(engine, master)
        )
    terminal.summarise_scores(summary, output)


@app.command()
@with_file_flags
def monitor(
    card: Card,
    data: Data,
    output: Folder,
    fail_on: Annotated[
        Literal["watch", "shift"] | None, typer.Option(help="End with status 1 if an alarm reaches this level.")
    ] = None,
    date: Annotated[str | None, typer.Option(help="The column of dates, in place of the card's.")] = None,
    target: Annotated[str | None, typer.Option(help="The outcome's column, in place of the card's.")] = None,
    bad: Bad = None,
    good: Good = None,
    outcomes_until: Until = None,
    history: History = None,
    history_table: HistoryTable = None,
    history_query: HistoryQuery = None,
    engine: Engine = "memory",
    master: Master = None,
    *,
    options: "FileOptions",
) -> None:
    """Check new rows, with or without outcomes, against a card."""
    with terminal.progress("Monitoring"):
        from scorecard.api.monitor import monitor

        report = monitor(
            card,
            data,
            date=date,
            target=target,
            bad=bad,
            good=good,
            outcomes_until=outcomes_until,
            history=_history(history, history_table, history_query, data),
            options=options,
            spark=_spark(engine, master),
        )
        paths = report.save(output)
    terminal.summarise_monitoring(report.run, paths)
    if fail_on and report.level in (fail_on, "shift"):
        raise typer.Exit(ALARM)


@app.command()
@with_file_flags
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The score in use: a card, or a column of DATA.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Its challenger: a card, or a column of DATA.")],
    data: Data,
    output: Folder,
    approval_rate: Annotated[
        float | None, typer.Option(metavar="SHARE", help="The rate, such as 0.75, whose swap sets lead the report.")
    ] = None,
    target: Annotated[str | None, typer.Option(help="The outcome's column, in place of the card's.")] = None,
    bad: Bad = None,
    good: Good = None,
    weight: Annotated[str | None, typer.Option(help="A column of sampling weights, in place of the card's.")] = None,
    higher_is_better: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A score column that falls with risk.")
    ] = None,
    higher_is_worse: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A score column that rises with risk, such as a PD.")
    ] = None,
    group: Annotated[
        list[str] | None,
        typer.Option(
            help="Groups to measure, in place of the card's: sex, or 'age: {cuts: [62]}'. Repeat it for more."
        ),
    ] = None,
    held_back: Annotated[bool, typer.Option("--held-back", help="Keep to rows that no card was fitted on.")] = False,
    outcomes_until: Until = None,
    history: History = None,
    history_table: HistoryTable = None,
    history_query: HistoryQuery = None,
    accept_drift: AcceptDrift = False,
    *,
    options: "FileOptions",
) -> None:
    """Compare two cards, or score columns, on the same rows."""
    with terminal.progress("Comparing"):
        from scorecard.api.compare import compare

        report = compare(
            a,
            b,
            data,
            approval_rate=approval_rate,
            target=target,
            bad=bad,
            good=good,
            weight=weight,
            higher_is_better=higher_is_better,
            higher_is_worse=higher_is_worse,
            fairness=_fairness(group) if group else None,
            held_back=held_back,
            outcomes_until=outcomes_until,
            history=_history(history, history_table, history_query, data),
            accept_drift=accept_drift,
            options=options,
        )
        paths = report.save(output)
    terminal.summarise_comparison(report, paths)


@app.command()
@with_file_flags
def recalibrate(
    card: Card,
    data: Data,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="NEW_CARD", help="The card to write.")],
    intercept_only: Annotated[
        bool, typer.Option("--intercept-only", help="Move the level of the PDs, and keep their slope.")
    ] = False,
    rescale: Annotated[bool, typer.Option("--rescale", help="Move the points, so that the scale's odds hold.")] = False,
    target: Annotated[str | None, typer.Option(help="The outcome's column, in place of the card's.")] = None,
    bad: Bad = None,
    good: Good = None,
    outcomes_until: Until = None,
    history: History = None,
    history_table: HistoryTable = None,
    history_query: HistoryQuery = None,
    accept_drift: AcceptDrift = False,
    *,
    options: "FileOptions",
) -> None:
    """Refit a card's mapping from score to PD on new outcomes."""
    with terminal.progress("Recalibrating"):
        from scorecard.api.recalibrate import recalibrate

        result = recalibrate(
            card,
            data,
            intercept_only=intercept_only,
            rescale=rescale,
            target=target,
            bad=bad or (),
            good=good or (),
            outcomes_until=outcomes_until,
            history=_history(history, history_table, history_query, data),
            accept_drift=accept_drift,
            options=options,
        )
        path = result.save(output)
    terminal.summarise_recalibration(result, path)


@app.command()
def export(
    card: Card,
    to: Annotated[Target, typer.Option(case_sensitive=False, help="The language.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write; the test pack goes beside it.")],
    dialect: Annotated[str, typer.Option(help="The database, for SQL.")] = ExportOptions.dialect,
    table: Annotated[str, typer.Option(help="The table of applicants, for SQL and SAS.")] = ExportOptions.table,
    pd: Annotated[bool, typer.Option("--pd", help="SQL: add the PD.")] = False,
    grade: Annotated[bool, typer.Option("--grade", help="SQL: add the grade.")] = False,
    points: Annotated[bool, typer.Option("--points", help="SQL: add the points of each characteristic.")] = False,
    reasons: Annotated[bool, typer.Option("--reasons", help="SQL: add the reasons.")] = False,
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
