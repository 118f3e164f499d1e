"""The flags that say how to read a file, shared by every command that takes one."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

_FLAGS: dict[str, tuple[Any, str]] = {
    "separator": (str, "The character between the fields of a text file."),
    "decimal": (str, "The decimal mark: . or ,"),
    "encoding": (str, "The encoding of a text file."),
    "header_row": (int, "The row that holds the column names, from 1."),
    "sheet": (str, "The sheet of a workbook."),
    "missing": (list[str], "A value that means blank; repeat it for more."),
    "date_format": (str, "How dates are written, such as %d/%m/%Y."),
    "table": (str, "The table to read, where DATA is a database."),
    "query": (str, "A SELECT to read, in place of a table."),
}


def with_file_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the flags, under the names of the config's keys, and pass them on as the parameter `options`."""

    @wraps(command)
    def run(**given: Any) -> None:
        from scorecard.config.data import FileOptions
        from scorecard.config.loading import validated

        options = validated(FileOptions, {name: given.pop(name) for name in _FLAGS}, "Options")
        command(**given, options=options)

    parameters = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    for name, (kind, text) in _FLAGS.items():
        option = typer.Option(*dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"]), help=text)
        flag = inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
        )
        parameters.append(flag)
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
