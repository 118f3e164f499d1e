"""From a config and its data to the applicants that a card is fitted on."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from scorecard.config.root import Config
from scorecard.data.applicants import Applicants
from scorecard.data.description import DataDescription
from scorecard.data.history.evidence import Study
from scorecard.data.history.joining import for_development
from scorecard.data.population.repeats import clustered, fingerprints, nearly_all_differ, repeat_beyond_chance
from scorecard.data.population.roles import assign_roles
from scorecard.data.population.sifting import Plan, Sifter
from scorecard.data.population.steps import MIN_DEVELOPMENT_BADS, Typed, sift, with_columns
from scorecard.data.typed.inference import ColumnTyper
from scorecard.errors import ConfigError
from scorecard.io.files import file_hash, read_table
from scorecard.io.origins import is_database
from scorecard.io.table import Table


@dataclass(frozen=True)
class Population:
    applicants: Applicants
    description: DataDescription
    ids: pd.Series
    """Each applicant's id, or else its row from 1."""


@dataclass(frozen=True)
class RowsRead:
    """The data as it was read, before any row was chosen or any column typed."""

    table: Table
    sha256: str | None
    history: Study | None

    @classmethod
    def of(cls, config: Config, frame: pd.DataFrame | None, history: pd.DataFrame | None = None) -> Self:
        table, sha256 = read_applicants(config, frame)
        table, study = for_development(table, config, history)
        return cls(table, sha256, study)

    def population(self, config: Config, kept: Typed | None = None) -> Population:
        found = population_of(self.table, config, kept=kept)
        return replace(found, description=replace(found.description, sha256=self.sha256, history=self.history))


def read_applicants(config: Config, frame: pd.DataFrame | None) -> tuple[Table, str | None]:
    """With the hash of what was read."""
    data = config.data
    if frame is not None:
        return Table.from_frame(frame, data), None
    if data.location is None:
        raise ConfigError("data.path is missing. Name the file that holds the applicants.")
    labels = [name for name in (data.id, data.date) if name]
    if config.history and not is_database(data.location, data):
        table = read_table(data.location, data, labels, as_written=labels)
    else:
        table = read_table(data.location, data, [data.target], bad=data.bad, as_written=labels)
    return table, table.sha256 or file_hash(data.location)


def population_of(
    table: Table, config: Config, fewest_bads: int = MIN_DEVELOPMENT_BADS, kept: Typed | None = None
) -> Population:
    """`kept` are columns of an earlier population of the same rows, which need not be typed again."""
    plan, kept = Plan(config, assign_roles(table, config)), kept or {}
    sifter, headers = Sifter(table, plan), plan.roles.headers
    plan, description, _ = sift(sifter, plan, fewest_bads)
    columns, description = with_columns(description, ColumnTyper(table, sifter.modelled), table, plan.roles, kept)
    ids = table.ids(headers["id"]) if "id" in headers else pd.Series(pd.RangeIndex(1, len(table) + 1), name="row")
    if (repeated := sifter.repeated) is not None:
        columns |= {name: column.take(repeated) for name, column in columns.items() if name not in kept}
        ids = ids.take(repeated)
    everyone = Applicants({name: columns[name] for name in description.readings}, sifter.outcomes)
    outcomes, may_repeat = sifter.outcomes, sifter.frequency is None and everyone.columns
    if may_repeat and not nearly_all_differ(everyone) and repeat_beyond_chance(lambda of: of(everyone)):
        outcomes, repeats = clustered(everyone.outcomes, fingerprints(everyone), config.samples)
        description = replace(description, repeats=repeats)
    return Population(Applicants(columns, outcomes), description, ids)
