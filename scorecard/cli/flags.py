"""Flags that several commands share. Each group is a function from its flags to one argument of the command."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

Command = Callable[..., None]


def _shared_as(argument: str) -> Callable[[Callable[..., object]], Callable[[Command], Command]]:
    """Turn a group into a decorator, which offers its flags in place of the command's `argument`."""

    def offer(group: Callable[..., object], command: Command) -> Command:
        own, flags = inspect.signature(command).parameters, inspect.signature(group).parameters

        @wraps(command)
        def run(**given: Any) -> None:
            given[argument] = group(**{name: given[name] for name in flags})
            command(**{name: given[name] for name in own})

        # A group may also read one of the command's own parameters.
        listed = [*own.values(), *(flag for flag in flags.values() if flag.name not in own)]
        listed = [one.replace(kind=one.KEYWORD_ONLY) for one in listed if one.name != argument]
        run.__signature__ = inspect.Signature(listed)  # type: ignore[attr-defined]
        run.__annotations__ = {one.name: one.annotation for one in listed}
        return run

    return lambda group: partial(offer, group)


@_shared_as("options")
def with_file_flags(
    separator: Annotated[str | None, Option(help="The character between the fields of a text file.")] = None,
    decimal: Annotated[str | None, Option(help="The decimal mark: . or ,")] = None,
    encoding: Annotated[str | None, Option(help="The encoding of a text file.")] = None,
    header_row: Annotated[
        int | None, Option("--header-row", "--header_row", help="The row that holds the column names, from 1.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None,
    missing: Annotated[list[str] | None, Option(help="A value that means blank; repeat it for more.")] = None,
    date_format: Annotated[
        str | None, Option("--date-format", "--date_format", help="How dates are written, such as %d/%m/%Y.")
    ] = None,
    table: Annotated[str | None, Option(help="The table to read, where DATA is a database.")] = None,
    query: Annotated[str | None, Option(help="A SELECT to read, in place of a table.")] = None,
) -> object:
    """They have the names of the config's keys."""
    given = dict(locals())
    from scorecard.api.options import file_options

    return file_options(given)


@_shared_as("outcome")
def with_outcome_flags(
    data: Path,
    target: Annotated[str | None, Option(help="The outcome's column, in place of the card's.")] = None,
    bad: Annotated[list[str] | None, Option(help="An outcome that is bad; repeat it for more.")] = None,
    good: Annotated[list[str] | None, Option(help="An outcome that is good; repeat it for more.")] = None,
    outcomes_until: Annotated[
        str | None, Option(metavar="DAY", help="Set aside the outcomes of later loans as too young.")
    ] = None,
    history: Annotated[
        str | None, Option(metavar="FILE", help="Take the outcomes from these monthly statuses.")
    ] = None,
    history_table: Annotated[str | None, Option(help="The table of statuses, where --history is a database.")] = None,
    history_query: Annotated[str | None, Option(help="A SELECT in place of --history-table.")] = None,
) -> dict[str, Any]:
    """As keywords of the Python functions. A history's table or query alone is one of DATA's database."""
    keywords: dict[str, Any] = {"target": target, "bad": bad, "good": good, "outcomes_until": outcomes_until}
    if history or history_table or history_query:
        keywords["history"] = {"path": history or data, "table": history_table, "query": history_query}
    return keywords


@_shared_as("spark")
def with_engine_flags(
    engine: Annotated[Literal["memory", "spark"], Option(help="Where the rows are held.")] = "memory",
    master: Annotated[str | None, Option(help="The Spark master, such as yarn or local[4].")] = None,
) -> object:
    from scorecard.config.data import SparkConfig

    return SparkConfig(master=master) if engine == "spark" or master else None
