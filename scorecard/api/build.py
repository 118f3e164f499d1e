"""`scorecard build` and `scorecard.fit`: a config and its data in, a card out."""

import logging
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from scorecard.api.held_rows import HeldRows, with_rejects_section
from scorecard.api.result import Result
from scorecard.config.loading import load_config, output_folder, parse_config
from scorecard.config.root import Config
from scorecard.data.population.loading import Population
from scorecard.develop.bench import Progress, quiet
from scorecard.develop.lineage import Lineage
from scorecard.develop.pipeline import develop
from scorecard.errors import ConfigError
from scorecard.io.output import refuse_to_overwrite
from scorecard.reporting.audit import audit_file, check_audit_path
from scorecard.reporting.bins_file import ignored_edits
from scorecard.reporting.html.drawing import drawn
from scorecard.second_process import begun


def build(
    path: str | Path,
    output: str | Path | None = None,
    *,
    audit_data: str | Path | None = None,
    progress: Progress = quiet,
) -> Result:
    """Build the card that a config file describes, and write it with its tables and reports."""
    folder, audit = (Path(given) if given else None for given in (output, audit_data))
    result, _, warnings = build_files(Path(path), folder, audit, progress)
    for warning in warnings:
        logging.getLogger("scorecard").warning(warning)
    return result


def build_files(
    path: Path, output: Path | None, audit: Path | None, progress: Progress
) -> tuple[Result, list[Path], list[str]]:
    """The build, the paths worth printing, and warnings about the folder."""
    config = load_config(path)
    folder = output or output_folder(path, config)
    if audit and config.engine == "spark":
        raise ConfigError("engine: spark does not support --audit-data, since the rows stay on the executors.")
    if audit:
        check_audit_path(audit, folder)
    # Before the fit, which may take minutes.
    refuse_to_overwrite([path, *config.inputs], filter(None, [folder / "scorecard.json", audit]))
    result, population = _built_once(config, Lineage.of(config, path), None, None, progress)
    progress("Writing the reports")
    begun(partial(drawn, []))  # A second process loads matplotlib while the charts are worked out.
    also = audit_file(audit, result.card, result.trail.tables, population) if audit and population else {}
    return result, result.write(folder, [path, *config.inputs], also), ignored_edits(folder, config.bins)


def fit(
    frame: pd.DataFrame | None,
    config: Mapping[str, Any] | Config,
    *,
    rejects: pd.DataFrame | None = None,
    history: pd.DataFrame | None = None,
    progress: Progress = quiet,
) -> Result:
    """Build a card from a pandas or Spark data frame (or None, to read data.path) and a mapping like the YAML."""
    config = with_rejects_section(parse_config(config), rejects)
    return _built_once(config, Lineage.of(config, None), frame, rejects, progress, history)[0]


def _built_once(
    config: Config,
    lineage: Lineage,
    frame: pd.DataFrame | None,
    rejects: pd.DataFrame | None,
    progress: Progress,
    history: pd.DataFrame | None = None,
) -> tuple[Result, Population | None]:
    if config.document.template:
        from scorecard.reporting.word.template import open_blank

        open_blank(config.document.template)  # So that a bad one is refused before the fit.
    with closing(HeldRows(frame, rejects, keep_cells=False, history=history)) as rows:
        bench = rows.bench_for(config, progress)
        population = rows.population and replace(rows.population, description=bench.engine.description)
        return Result.of(develop(bench, lineage, progress)), population
