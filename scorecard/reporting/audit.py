"""The audit file: each modelled row with its bins and WoE, so that a validator can refit the model."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from scorecard.card.scorecard import Scorecard
from scorecard.data.applicants import LEFT_OUT, SAMPLES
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


def audit_file(path: Path, card: Scorecard, population: Population) -> dict[Path, Content]:
    return {path: lambda file: row_writer(path)(_batches(card, population), card.hash, file)}


def _batches(card: Scorecard, population: Population) -> Iterator[pd.DataFrame]:
    modelled = np.flatnonzero(population.applicants.outcomes.sample != LEFT_OUT)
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
        for characteristic in card.characteristics:
            name = characteristic.name
            labels = pd.array([slot.label for slot in characteristic.bins.slots], dtype="str")
            columns[f"bin_{name}"] = labels.take(codes[name])
            columns[f"woe_{name}"] = np.take([row.woe for row in characteristic.rows], codes[name])
        columns["score"] = card.add_up(codes)
        label = str(population.ids.name)
        yield pd.DataFrame({f"{label} (id)" if label in columns else label: population.ids.array.take(rows), **columns})
