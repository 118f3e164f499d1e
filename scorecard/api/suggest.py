"""`scorecard suggest` and `scorecard.suggest`: a config in, a config for a stronger card out."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from scorecard.api.held_rows import HeldRows, with_rejects_section
from scorecard.config.editing import ConfigText
from scorecard.config.loading import load_config, parse_config
from scorecard.config.patches import laid_over
from scorecard.config.root import Config
from scorecard.develop.bench import Progress, quiet
from scorecard.develop.search.search import Found, search
from scorecard.errors import ConfigError
from scorecard.io.output import refuse_to_overwrite, write_files
from scorecard.values.wording import counted


@dataclass(frozen=True, kw_only=True, repr=False)
class Suggestions(Found):
    def __repr__(self) -> str:
        return (
            f"<Suggestions: {counted(len(self.proposals), 'change')}; Gini {self.gini_before:.3f} to {self.gini:.3f}>"
        )

    @property
    def patch(self) -> dict[str, Any]:
        """All the proposals in one."""
        patch: dict[str, Any] = {}
        for proposal in self.proposals:
            patch = laid_over(patch, proposal.patch)
        return patch


def suggest(
    config: str | Path | Mapping[str, Any] | Config,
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
    if isinstance(config, str | Path):
        given, text = load_config(Path(config)), ConfigText.read(Path(config))
        if output:
            # Before the search, which may take a minute.
            refuse_to_overwrite([Path(config), *given.inputs], [Path(output)])
            text.edited({}, Path(output).parent)
    elif output:
        raise ConfigError("Only a config file can be rewritten. Leave out `output`, and use the result's `config`.")
    else:
        given = parse_config(config)
    with closing(HeldRows(frame, rejects, keep_cells=True)) as rows:
        given = with_rejects_section(given, rejects)
        rows.bench_for(given, progress)
        found = Suggestions(**vars(search(partial(rows.bench_for, progress=quiet), given, progress, boosting=boosting)))
    if output:
        write_files({Path(output): text.edited(found.patch, Path(output).parent).encode()})
    return found
