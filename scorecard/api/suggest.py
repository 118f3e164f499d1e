"""`scorecard suggest` and `scorecard.suggest`: a config in, a config for a stronger card out."""

from pathlib import Path

import pandas as pd

from scorecard.api.workbench import AnyConfig, benches, opened
from scorecard.config.editing import edited, moved
from scorecard.config.loading import read_text
from scorecard.develop.bench import Progress, quiet
from scorecard.develop.search.search import Suggestions, search
from scorecard.errors import ConfigError
from scorecard.io.output import refuse_to_overwrite, write_files


def suggest(
    config: AnyConfig,
    output: str | Path | None = None,
    *,
    frame: pd.DataFrame | None = None,
    rejects: pd.DataFrame | None = None,
    boosting: bool = True,
    progress: Progress = quiet,
) -> Suggestions:
    """Search the development rows for changes that gain Gini, and write the config file with them to `output`.

    `config` is a file, or a mapping like the YAML. Without a pandas or Spark frame, data.path is read.
    """
    given, path = opened(config, rejects)
    if output:
        if not path:
            raise ConfigError("Only a config file can be rewritten. Leave out `output`, and use the result's `config`.")
        # Before the search, which may take a minute.
        refuse_to_overwrite([path, *given.inputs], [Path(output)])
        text = moved(read_text(path), path.parent, Path(output).parent)
    with benches(given, frame, rejects, progress) as bench_for:
        found = search(bench_for, given, progress, boosting=boosting)
    if output:
        write_files({Path(output): edited(text, found.patch).encode()})
    return found
