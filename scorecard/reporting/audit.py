"""The audit file: each modelled row with its bins and WoE, so that a validator can refit the model."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scorecard.arrays import Integers
from scorecard.binning.woe import BinTable
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.segments import SEGMENT
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, SAMPLES, Applicants
from scorecard.data.derived import with_derived_columns
from scorecard.data.population.loading import Population
from scorecard.data.population.repeats import fingerprints
from scorecard.errors import OutputError
from scorecard.io.output import Content
from scorecard.reporting.row_files import row_writer

_BATCH_ROWS = 100_000


def check_audit_path(path: Path, folder: Path) -> None:
    row_writer(path)
    if path.resolve().is_relative_to(folder.resolve()):
        raise OutputError(
            f"The audit file holds applicants' rows, so it may not go into the report folder {folder}, which is "
            "meant to be handed on. Choose a path outside it."
        )


def audit_file(
    path: Path, card: Scorecard, tables: Mapping[str, BinTable], population: Population
) -> dict[Path, Content]:
    return {path: lambda file: row_writer(path)(_batches(card, tables, population), card.hash, file)}


def _batches(card: Scorecard, tables: Mapping[str, BinTable], population: Population) -> Iterator[pd.DataFrame]:
    modelled = np.flatnonzero(population.applicants.outcomes.sample != LEFT_OUT)
    clusters = _cluster_numbers(population.applicants)
    for start in range(0, len(modelled), _BATCH_ROWS):
        rows = modelled[start : start + _BATCH_ROWS]
        part = with_derived_columns(population.applicants.take(rows), population.description)
        outcomes, codes = part.outcomes, card.codes_of(part.columns)
        columns: dict[str, Any] = {
            "sample": np.take(SAMPLES, outcomes.sample),
            "outcome": np.where(outcomes.bad, "bad", "good"),
            "good": np.where(outcomes.bad, 0, 1),
            "weight": 1.0 if outcomes.weight is None else outcomes.weight,
        }
        if clusters is not None:
            columns["cluster"] = clusters[rows]
        for characteristic in card.characteristics:
            inside = codes[characteristic.name] != characteristic.outside
            for label, values in _of(characteristic, tables[characteristic.name], part, codes[characteristic.name]):
                # Blank where the applicant's segment does not use it.
                columns[label] = pd.Series(values).where(inside, columns.get(label)).array
        columns["score"] = card.units.printed(card.add_up(codes))
        if card.segments:
            columns["segment"] = np.take([segment.name for segment in card.segments], codes[SEGMENT])
        label = str(population.ids.name)
        yield pd.DataFrame({f"{label} (id)" if label in columns else label: population.ids.array.take(rows), **columns})


def _cluster_numbers(applicants: Applicants) -> Integers | None:
    """One number for each group of repeated rows, and one for each row that stands alone."""
    if (clusters := applicants.outcomes.clusters) is None:
        return None
    group = np.unique(fingerprints(applicants), return_inverse=True)[1]
    group = np.where(clusters.alike + clusters.unlike > 1, group, len(group) + np.arange(len(group)))
    return pd.factorize(group)[0] + 1


def _of(c: Characteristic, table: BinTable, part: Applicants, codes: Integers) -> Iterator[tuple[str, Any]]:
    name, outcomes, fitted = c.plain_name, part.outcomes, codes
    labels = pd.array([*(slot.label for slot in c.bins.slots), None], dtype="str")
    yield f"bin_{name}", labels.take(codes)
    if held_out := table.held_out:
        as_bad, as_good = (bins.codes(part.columns, name) for bins in (held_out.for_bads, held_out.for_goods))
        fitted = np.where(outcomes.sample == DEVELOPMENT, np.where(outcomes.bad, as_bad, as_good), codes)
        yield f"fitted_bin_{name}", labels.take(fitted)
    yield f"woe_{name}", np.take([*(row.woe for row in c.rows), np.nan], fitted)
