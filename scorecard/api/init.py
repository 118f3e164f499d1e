"""The files that `scorecard init` reads and writes."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from scorecard.config.data import FileOptions, is_url
from scorecard.config.locations import as_seen_from
from scorecard.develop.starter.config_text import config_text
from scorecard.develop.starter.outcome import MOST_OUTCOMES, likely_targets
from scorecard.errors import DataError, OutputError
from scorecard.io.files import read_table
from scorecard.io.origins import source_name
from scorecard.io.output import refuse_to_overwrite, write_files


def write_first_config(data: Path, target: str, output: Path, options: FileOptions, bad: Sequence[str] = ()) -> str:
    """Returns the text that was written."""
    _refuse_to_replace(output)
    refuse_to_overwrite([data], [output])
    table = read_table(data, options, [target], bad=tuple(bad))
    text = config_text(table, str(data) if is_url(data) else as_seen_from(output.parent, data), target, bad)
    # Again, as one may have been saved while the data was read.
    _refuse_to_replace(output)
    write_files({output: text.encode()})
    return text


def _refuse_to_replace(output: Path) -> None:
    if os.path.lexists(output):
        raise OutputError(f"{output} already exists, and init never overwrites. Remove it, or name another with -o.")


def list_targets(data: Path, options: FileOptions) -> dict[str, Mapping[str, int]]:
    if targets := likely_targets(read_table(data, options, [])):
        return targets
    source = source_name(data, options)
    raise DataError(f"No column of {source} looks like an outcome, with 2 to {MOST_OUTCOMES} values. Use --target.")
