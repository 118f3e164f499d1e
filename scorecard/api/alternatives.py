"""`scorecard alternatives` and `scorecard.alternatives`: a config in; fairer ones and a record of the search out."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml

from scorecard.api.workbench import AnyConfig, benches, opened
from scorecard.card.scorecard import Scorecard
from scorecard.config.editing import edited, moved
from scorecard.config.loading import read_text
from scorecard.config.root import Config
from scorecard.develop.bench import Progress, quiet
from scorecard.develop.fairer.search import Alternative, search
from scorecard.develop.lineage import Lineage
from scorecard.errors import ConfigError
from scorecard.io.output import refuse_to_overwrite
from scorecard.reporting.alternatives.sections import alternatives_document
from scorecard.reporting.alternatives.tables import alternatives_tables, file_of
from scorecard.reporting.alternatives.wording import conclusion
from scorecard.reporting.folder import write_report
from scorecard.reporting.own_files import refuse_other_reports
from scorecard.values.wording import counted

_STEM = "alternatives"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Alternatives:
    tables: Mapping[str, pd.DataFrame]
    configs: Mapping[str, Config]
    cards: Mapping[str, Scorecard]
    """Both are of the frontier, by the table's `config`."""
    best: str | None
    """Of those shown to raise the lowest ratio, the one that gains most for its cost."""
    conclusion: list[str]
    paths: list[Path]

    def __repr__(self) -> str:
        return f"<Alternatives: {counted(len(self.table) - 1, 'alternative')}, {len(self.cards)} on the frontier>"

    @property
    def table(self) -> pd.DataFrame:
        return self.tables[_STEM]


def alternatives(
    config: AnyConfig,
    output: str | Path | None = None,
    *,
    frame: pd.DataFrame | None = None,
    rejects: pd.DataFrame | None = None,
    progress: Progress = quiet,
) -> Alternatives:
    """Search for cards that approve groups more evenly, and write the report and their configs to the folder `output`.

    `config` is a file, or a mapping like the YAML. Without a pandas or Spark frame, data.path is read.
    """
    given, path = opened(config, rejects)
    folder = Path(output) if output else None
    if not given.attributes:
        raise ConfigError("The config has no groups to compare. Name them, as in fairness: {groups: [sex]}.")
    lineage, inputs = Lineage.of(given, path), [*filter(None, [path]), *given.inputs]
    if folder:
        # Before the search, which may take a minute.
        earlier = sorted(folder.glob("alternative-[0-9]*.yaml"))
        refuse_to_overwrite(inputs, [folder / f"{_STEM}.html", *earlier])
        refuse_other_reports(folder, f"{_STEM}.html")
        start = moved(read_text(path), path.parent, folder) if path else moved(_as_text(given), Path(), folder)
    with benches(given, frame, rejects, progress) as bench_for:
        found = search(bench_for, given, progress)
    tables, paths = alternatives_tables(found), []
    if folder:
        progress("Writing the report")
        configs = dict.fromkeys(earlier) | {folder / file_of(one): _config_file(start, one) for one in found.frontier}
        paths = write_report(
            folder, _STEM, alternatives_document(found, tables, lineage), tables, inputs, beside=configs
        )
    return Alternatives(
        tables=tables,
        configs={file_of(one): one.config for one in found.frontier},
        cards={file_of(one): one.card for one in found.frontier},
        best=file_of(found.best) if found.best else None,
        conclusion=conclusion(found),
        paths=paths,
    )


def _as_text(config: Config) -> str:
    settings = config.model_dump(mode="json", by_alias=True, exclude_unset=True)
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)


def _config_file(text: str, one: Alternative) -> bytes:
    """With an output folder of its own, so that its build replaces no other card."""
    return edited(text, *one.patches, {"output": f"reports/{one.name}"}).encode()
