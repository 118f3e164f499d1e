"""`scorecard build` and `scorecard.fit`: a config and its data in, a card out."""

import logging
from collections.abc import Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import pandas as pd

from scorecard.api.result import Result
from scorecard.config.bins_file import with_bins_file
from scorecard.config.data import RejectsConfig
from scorecard.config.loading import load_config, output_folder, parse_config
from scorecard.config.root import Config
from scorecard.counts.memory import MemoryEngine
from scorecard.data.population.loading import Population, load_population
from scorecard.develop.lineage import Lineage
from scorecard.develop.pipeline import Progress, develop, quiet
from scorecard.develop.rejects.loading import Rejects, read_rejects, without_lacking_columns
from scorecard.errors import ConfigError
from scorecard.io.output import refuse_to_overwrite
from scorecard.io.table import is_spark_frame
from scorecard.reporting.audit import audit_file, check_audit_path
from scorecard.reporting.bins_file import ignored_edits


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
    path: Path, output: Path | None, audit: Path | None, progress: Progress, drawer: Executor | None = None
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
    result, population = _develop(config, Lineage.of(config, path), None, None, progress)
    progress("Writing the reports")
    also = audit_file(audit, result.card, population) if audit and population else {}
    return result, result.write(folder, [path, *config.inputs], also, drawer), ignored_edits(folder, config.bins)


def fit(
    frame: pd.DataFrame | None,
    config: Mapping[str, Any] | Config,
    *,
    rejects: pd.DataFrame | None = None,
    progress: Progress = quiet,
) -> Result:
    """Build a card from a pandas or Spark data frame (or None, to read data.path) and a mapping like the YAML."""
    config = parse_config(config)
    if rejects is not None and config.rejects is None:
        config = config.model_copy(update={"rejects": RejectsConfig()})
    return _develop(config, Lineage.of(config, None), frame, rejects, progress)[0]


def _develop(
    config: Config, lineage: Lineage, frame: pd.DataFrame | None, refused: pd.DataFrame | None, progress: Progress
) -> tuple[Result, Population | None]:
    progress("Reading the data")
    as_given, config = config, with_bins_file(config)
    if is_spark_frame(frame) or config.engine == "spark":
        return _develop_on_spark(config, lineage, frame, progress), None
    population, rejects = load_population(config, frame), None
    if config.rejects:
        applicants, check_scales = read_rejects(config, population, refused)
        population = without_lacking_columns(population, applicants)
        rejects = Rejects.of(applicants, check_scales, population, as_given)
    engine = MemoryEngine(population.applicants, population.description)
    return Result.of(develop(engine, rejects, config, lineage, progress)), population


def _develop_on_spark(config: Config, lineage: Lineage, frame: Any, progress: Progress) -> Result:
    from scorecard.spark.engine import spark_engine

    if config.rejects:
        raise ConfigError("engine: spark does not support rejects. Use engine: memory, on a sample if need be.")
    if isinstance(frame, pd.DataFrame):
        raise ConfigError("engine: spark does not support a pandas frame. Pass a Spark frame, or use engine: memory.")
    with spark_engine(config, frame) as engine:
        return Result.of(develop(engine, None, config, lineage, progress))
