"""The audit file: each modelled row with its bins and WoE, so that a validator can refit the model."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from scorecard.arrays import Integers
from scorecard.binning.woe import BinTable
from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import SEGMENT
from scorecard.data.applicants import LEFT_OUT, SAMPLES, Applicants
from scorecard.data.population.fingerprints import fingerprints
from scorecard.data.population.loading import Population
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
        part = population.applicants.take(rows)
        outcomes, codes = part.outcomes, card.codes_of(part.columns)
        columns: dict[str, object] = {
            "sample": np.take(SAMPLES, outcomes.sample),
            "outcome": np.where(outcomes.bad, "bad", "good"),
            "good": np.where(outcomes.bad, 0, 1),
            "weight": 1.0 if outcomes.weight is None else outcomes.weight,
        }
        if clusters is not None:
            columns["cluster"] = clusters[rows]
        for name, own in card.by_plain_name.items():
            # Blank where the applicant's segment does not use it.
            labels, woe = np.full(len(rows), None), np.full(len(rows), np.nan)
            for c in own:
                inside = codes[c.name] != c.outside
                labels[inside] = np.array([slot.label for slot in c.bins.slots], object)[codes[c.name][inside]]
                woe[inside] = np.take([row.woe for row in c.rows], codes[c.name][inside])
            columns[f"bin_{name}"], columns[f"woe_{name}"] = pd.array(labels, dtype="str"), woe
        columns["score"] = card.add_up(codes)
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
