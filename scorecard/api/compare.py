"""`scorecard compare`: two scores and one set of rows in, a report on how they differ out."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scorecard.api.options import AnyOptions, file_options
from scorecard.api.outcomes import GivenHistory, Values, find_outcomes, last_day, texts_of
from scorecard.arrays import Flags, Floats
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import Source
from scorecard.config.fairness import FairnessConfig
from scorecard.config.loading import parse_config
from scorecard.data.applicants import LEFT_OUT, Outcomes
from scorecard.data.population.membership import attributes_in, read_memberships
from scorecard.data.scoring.feed import place, read_inputs, refuse, symptoms
from scorecard.data.scoring.held_back import seen_by, was_fitted
from scorecard.data.scoring.new_rows import read_outcomes, read_scores
from scorecard.data.scoring.opening import open_card, open_data, real_rows
from scorecard.errors import ConfigError, DataError, nearest
from scorecard.io.table import Table
from scorecard.reporting.compare import wording
from scorecard.reporting.compare.sections import compare_document
from scorecard.reporting.compare.tables import compare_tables
from scorecard.reporting.folder import write_report
from scorecard.validation.comparison import Comparison, Contender, PairedTest, compare_rows
from scorecard.validation.cutoffs import USUAL_APPROVAL
from scorecard.validation.fairness.sides import GroupChange, compare_groups
from scorecard.values.levels import level_key
from scorecard.values.wording import counted, quoted_list


@dataclass(frozen=True, repr=False)
class CompareReport:
    run: Comparison
    approval_rate: float
    inputs: Sequence[Path]
    groups: list[GroupChange]

    def __repr__(self) -> str:
        return f"<CompareReport of {self.run.a.name!r} and {self.run.b.name!r}: {wording.verdict(self.run)}>"

    @property
    def test(self) -> PairedTest | None:
        """DeLong's paired test, where there are outcomes."""
        return self.run.known.test if self.run.known else None

    @property
    def description(self) -> list[str]:
        return wording.description(self.run)

    @property
    def conclusions(self) -> list[str]:
        return wording.conclusions(self.run, self.approval_rate, self.groups)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return compare_tables(self.run, self.approval_rate, self.groups)

    def save(self, folder: str | Path) -> list[Path]:
        tables = self.tables
        with_rows = {name: table if len(table) else None for name, table in tables.items()}
        document = compare_document(self.run, self.approval_rate, tables, self.groups)
        return write_report(Path(folder), "compare", document, with_rows, self.inputs)


def compare(
    a: Scorecard | str | Path,
    b: Scorecard | str | Path,
    data: pd.DataFrame | str | Path,
    *,
    approval_rate: float | None = None,
    target: str | None = None,
    bad: Values = None,
    good: Values = None,
    weight: str | None = None,
    higher_is_better: Values = None,
    higher_is_worse: Values = None,
    fairness: Mapping[str, Any] | FairnessConfig | None = None,
    outcomes_until: date | str | None = None,
    history: GivenHistory = None,
    held_back: bool = False,
    accept_drift: bool = False,
    table: str | None = None,
    query: str | None = None,
    options: AnyOptions = None,
) -> CompareReport:
    """Compare B with A on the same rows. Each is a card, the path of one, or the name of a score column.

    `fairness` is that section of a config, in place of the groups that a card was built with.
    `held_back` keeps to the rows that neither card was fitted on.
    """
    options = file_options(options, table, query)
    rate = USUAL_APPROVAL if approval_rate is None else approval_rate
    if not 0 < rate < 1:
        raise ConfigError(f"--approval-rate must be a share between 0 and 1, such as 0.75, not {rate:g}.")
    until = last_day(outcomes_until)
    (first, files_a), (second, files_b) = _open_side(a), _open_side(b)
    sides = _with_directions([first, second], texts_of(higher_is_better), texts_of(higher_is_worse))
    cards = [side.card for side in sides if side.card]
    cells, data_files = open_data(cards, data, options, [side.name for side in sides])
    sides = [side if side.card else replace(side, name=_score_column(cells, side.name)) for side in sides]
    cells, source, history_files = find_outcomes(cells, cards, target, bad, good, history)
    if weight:
        source = replace(source, weight=cells.require([weight])[0], frequency_weights=False)
    rows = real_rows(cards[0], cells) if cards else np.ones(len(cells), bool)
    outcomes, found = read_outcomes(cells, source, rows, until)
    scores = [_scores(side, cells, source, outcomes, accept_drift) for side in sides]
    outcomes, notes = _as_seen(sides, cells, rows, outcomes, held_back)
    found = replace(found, remarks=(*found.remarks, *notes))
    run = compare_rows(sides, scores, outcomes, source, found)
    groups = _groups(run, cells, scores, outcomes, rate, fairness)
    return CompareReport(run, rate, (*files_a, *files_b, *data_files, *history_files), groups)


def _as_seen(
    sides: Sequence[Contender], table: Table, rows: Flags, outcomes: Outcomes, held_back: bool
) -> tuple[Outcomes, list[str]]:
    """The rows to compare on, and what to say of those that a card was fitted on."""
    rows = rows & (outcomes.sample != LEFT_OUT)
    cards = {f"{letter} ({side.name})": side.card for letter, side in zip("AB", sides, strict=True) if side.card}
    seen = {name: seen_by(card, table, rows) for name, card in cards.items() if was_fitted(card)}
    if not held_back:
        return outcomes, [f"{name} {one.warning}" for name, one in seen.items() if one.warning]
    if not seen:
        raise ConfigError("--held-back needs a card that scorecard built, and neither side is one.")
    share, notes = 1.0 * rows, []
    for name, one in seen.items():
        if one.held_back is None:
            raise DataError(
                f"--held-back cannot tell which rows of {table.source} {name} was fitted on. {one.obstacle}"
            )
        if (share % 1).any() and (share != one.held_back).any():
            raise DataError("--held-back needs both cards to share out the frequencies alike. Build them on one split.")
        share = np.minimum(share, one.held_back)
        notes += [f"Only the out-of-time rows of {name} can be told apart. {one.obstacle}"] * bool(one.obstacle)
    if not share.any():
        raise DataError(f"No row of {table.source} was held back from {' and '.join(seen)}. Use newer rows.")
    left_out = (rows - share) @ outcomes.real_rows
    outcomes = replace(outcomes, sample=np.where(share > 0, outcomes.sample, LEFT_OUT).astype(np.int8))
    if outcomes.rows is not None:
        outcomes = replace(outcomes, rows=(kept := np.rint(outcomes.rows * share)), weight=kept)
    return outcomes, [
        f"These rows were held back from {' and '.join(seen)}, which leaves out {counted(left_out, 'row')}.",
        *notes,
    ]


def _groups(
    run: Comparison, table: Table, scores: Sequence[Floats], outcomes: Outcomes, rate: float, fairness: object
) -> list[GroupChange]:
    """Those that were asked for, or else those of the first card that has any in the data."""
    if fairness is None:
        held = (side.card.fairness for side in (run.a, run.b) if side.card)
        attributes = next(filter(None, (attributes_in(table, one.attributes) for one in held if one)), ())
    else:
        attributes = parse_config({"data": {"target": "-", "bad": "-"}, "fairness": fairness}).attributes
    if not attributes:
        return []
    shared = (outcomes.sample != LEFT_OUT) & ~np.isnan(scores).any(axis=0)
    outcomes = replace(outcomes, groups=read_memberships(table, attributes, shared)).take(np.flatnonzero(shared))
    try:
        return compare_groups(
            run, [own[shared] for own in scores], outcomes, attributes, rate, is_settled=fairness is None
        )
    except ConfigError as error:
        raise ConfigError(str(error).replace("development row", "row")) from None


def _open_side(given: Scorecard | str | Path) -> tuple[Contender, list[Path]]:
    # Unlike pathlib, os.path does not raise for a column's name that could be no file's.
    if isinstance(given, str) and not any(map(os.path.isfile, (given, f"{given}/scorecard.json"))):
        return Contender(given), []
    card, files = open_card(given)
    return Contender(card.name, card, basis="card"), files


def _with_directions(sides: Sequence[Contender], better: Sequence[str], worse: Sequence[str]) -> list[Contender]:
    columns = {level_key(side.name) for side in sides if not side.card}
    signs: dict[str, int] = {}
    for flag, names, sign in (("--higher-is-better", better, 1), ("--higher-is-worse", worse, -1)):
        for name in names:
            if level_key(name) not in columns:
                raise ConfigError(f"{flag} must name a score column that is being compared, and '{name}' is not one.")
            if signs.setdefault(level_key(name), sign) != sign:
                raise ConfigError(f"'{name}' is under both --higher-is-better and --higher-is-worse. Remove one.")
    return [
        replace(side, sign=signs[key], basis="stated")
        if not side.card and (key := level_key(side.name)) in signs
        else side
        for side in sides
    ]


def _score_column(table: Table, name: str) -> str:
    if header := table.find(name):
        return header
    hint = nearest(name, table.names) or f" Its columns are {quoted_list(table.names)}."
    raise DataError(f"'{name}' is neither a card's file or folder nor a column of {table.source}.{hint}")


def _scores(side: Contender, table: Table, source: Source, outcomes: Outcomes, accept_drift: bool) -> Floats:
    rows = outcomes.sample != LEFT_OUT
    if (card := side.card) is None:
        return read_scores(table, side.name, source, rows)
    placed = place(card, table, read_inputs(table, card.readings, rows), rows)
    if not accept_drift:
        refuse(symptoms(card, placed.tallies), table.source)
    return np.where(card.uncovered(placed.codes), np.nan, card.add_up(placed.codes))
