"""The keyword `options`, which says how to read a file."""

from collections.abc import Mapping
from typing import Any

from scorecard.config.data import FileOptions
from scorecard.config.loading import validated

AnyOptions = FileOptions | Mapping[str, Any] | None


def file_options(given: AnyOptions) -> FileOptions:
    return validated(FileOptions, given or {}, "Options")
