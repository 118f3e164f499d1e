"""The keyword `options`, which says how to read a file."""

from collections.abc import Mapping
from typing import Any

from scorecard.config.data import FileOptions
from scorecard.config.loading import validated

AnyOptions = FileOptions | Mapping[str, Any] | None


def file_options(given: AnyOptions, table: str | None = None, query: str | None = None) -> FileOptions:
    """`table` and `query` are keywords of their own, and win."""
    options = validated(FileOptions, given or {}, "Options")
    named = {key: value for key, value in {"table": table, "query": query}.items() if value}
    return validated(FileOptions, dict(options) | named, "Options") if named else options
