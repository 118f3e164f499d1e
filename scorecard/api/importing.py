"""`scorecard import`: a points table in, a card out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import inf, isfinite
from pathlib import Path

import pandas as pd

from scorecard.api.options import AnyOptions, file_options
from scorecard.api.outcomes import with_outcome
from scorecard.card.inputs import Input
from scorecard.card.scale import Scale
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.segments import name_in
from scorecard.card.source import FileHabits, Source
from scorecard.card.storage import card_path
from scorecard.card.units import MOST_DECIMALS, MOST_STEPS, Units
from scorecard.data.scoring.opening import open_data
from scorecard.data.typed.reading import read_column
from scorecard.errors import ConfigError, DataError, nearest
from scorecard.importing.baseline import with_rows
from scorecard.importing.blocks import Block, block_of
from scorecard.importing.definitions import Parts, defined_parts
from scorecard.importing.entries import read_sheet
from scorecard.importing.sheet import Entry, Sheet
from scorecard.io.output import refuse_to_overwrite
from scorecard.io.table import Table
from scorecard.reporting.own_files import refuse_unless_card
from scorecard.values.columns import NumberColumn, Reading
from scorecard.values.expressions import Name
from scorecard.values.levels import level_key
from scorecard.values.numbers import parse_number


@dataclass(frozen=True, repr=False)
class Imported:
    card: Scorecard
    table: pd.DataFrame
    """As it was understood: characteristic, bin, points (NaN where there are none), written, cell."""
    notes: Sequence[str]
    inputs: Sequence[Path]

    def __repr__(self) -> str:
        return f"<Imported {self.card!r}>"

    def save(self, path: str | Path) -> Path:
        """It replaces no file but a card."""
        path = card_path(Path(path))
        refuse_to_overwrite(self.inputs, [path])
        refuse_unless_card(path)
        self.card.save(path)
        return path


def import_card(
    table: str | Path,
    *,
    pdo: float | None = None,
    base_score: float | None = None,
    base_odds: float | None = None,
    baseline: pd.DataFrame | str | Path | None = None,
    target: str | None = None,
    bad: Sequence[str] = (),
    good: Sequence[str] = (),
    higher_is_worse: bool = False,
    score_range: tuple[float, float] | None = None,
    decimals: int | None = None,
    columns: Mapping[str, str] | None = None,
    levels: Sequence[str] = (),
    id: str | None = None,
    options: AnyOptions = None,
    baseline_options: AnyOptions = None,
) -> Imported:
    """Read a points table as a card. `options` say how to read the table, and `baseline_options` the baseline."""
    if (target or bad or good) and (baseline is None or not target or not bad):
        raise ConfigError("An outcome needs all of --baseline, --target and --bad.")
    path, options = Path(table), file_options(options)
    sheet = read_sheet(path, options)
    units = _units(sheet, decimals, higher_is_worse or sheet.rises_with_risk)
    names = _columns_read(sheet, columns or {}, levels)
    missing = (*sheet.missing, *options.missing)
    data, files = None, list[Path]()
    if baseline is not None:
        data, files = open_data([], baseline, file_options(baseline_options), list(names.values()))
    if sheet.defines_more:
        parts = defined_parts(sheet, units, options.missing)
    else:
        parts = _plain_parts(sheet, units, missing, names, levels, data)
    base = sheet.bases[""].held(units) if "" in sheet.bases else None
    source = Source(file=FileHabits(missing=missing), id=id)
    if data is not None:
        source = with_outcome(data, replace(source, id=id and data.require([id])[0]), target, bad, good)
    try:
        card = Scorecard(
            path.stem, parts.inputs, parts.characteristics, 0, 1, source, formulas=parts.formulas,
            segments=parts.segments, scale=_scale(units, base_score, base_odds, pdo), base_points=base, units=units,
        )  # fmt: skip
    except ValueError as error:
        raise DataError(f"{sheet.source} makes no card: {error}.") from None
    lowest, highest = card.total_range
    low, high = _cap(score_range or sheet.cap, units) or (lowest, max(highest, lowest + 1))
    if high - low > MOST_STEPS:
        raise DataError(f"The scores of {sheet.source} span over {MOST_STEPS:,} steps. Round them with --decimals.")
    card, notes = replace(card, score_min=low, score_max=high), [*sheet.notes]
    notes += [f"{one.name} is worked out as {one.text}." for one in card.formulas]
    notes += [f"The segment {one.name} takes {one.where or 'everyone else'}." for one in card.segments]
    if data is not None:
        card, about_rows = with_rows(card, data)
        notes += about_rows
    return Imported(card, _understood(card, parts.blocks, sheet.bases), notes, (path, *files))


def _columns_read(sheet: Sheet, columns: Mapping[str, str], levels: Sequence[str]) -> dict[str, str]:
    """By the `level_key` of the name in the table."""
    if sheet.defines_more:
        if columns or levels:
            raise ConfigError(f"{sheet.source} states how it reads each column, so leave out --column and --levels.")
        return {key: one.name for key, one in sheet.inputs.items()}
    written = {key: entries[0].name for key, entries in sheet.by_name.items()}
    for name in [*columns, *levels]:
        if level_key(name) not in written:
            raise ConfigError(f"{sheet.source} has no characteristic '{name}'.{nearest(name, written)}")
    renamed = sheet.columns | {level_key(name): column for name, column in columns.items()}
    return {key: renamed.get(key, name) for key, name in written.items()}


def _plain_parts(
    sheet: Sheet,
    units: Units,
    missing: tuple[str, ...],
    names: Mapping[str, str],
    levels: Sequence[str],
    data: Table | None,
) -> Parts:
    """Each characteristic bins one column."""
    by_name = sheet.by_name
    if data is not None:
        names = {
            key: (key in sheet.columns and data.find(key)) or _header_in(data, name) for key, name in names.items()
        }
    if len(set(map(level_key, names.values()))) < len(names):
        raise ConfigError("Two characteristics would read the same column. Check --column.")
    blocks, inputs, characteristics = [], [], []
    for key, name in names.items():
        seen = set(map(level_key, data.cells_as_written(name).texts.to_pylist())) if data is not None else set()
        block = block_of(sheet, by_name[key], seen, as_levels=key in map(level_key, levels))
        if not any(block.entries):
            raise sheet.error(by_name[key][0].cell, f"{name} has no bin that names a value.")
        label = by_name[key][0].name if level_key(name) != key else None
        blocks.append(block)
        reading = _reading(block, missing, seen, data)
        if stated := sheet.inputs.get(level_key(sheet.columns.get(key, key))):
            blanks = tuple(dict.fromkeys((*stated.reading.missing, *missing)))
            reading = replace(stated.reading, type=reading.type, missing=blanks, codes=reading.codes)
        inputs.append(Input(name, reading, special=block.bins.special))
        characteristics.append(Characteristic(name, Name(name), block.bins, block.rows(units), label=label))
        if block.percent:
            _check_fractions(block, inputs[-1], data)
            sheet.notes.append(f"In {name} a percentage is a fraction, so the data must hold 0.25 or 25%, and not 25.")
    return Parts(tuple(inputs), tuple(characteristics), tuple(blocks))


def _header_in(data: Table, name: str) -> str:
    """People write "Time at address" for time_at_address."""
    alike = [header for header in data.names if _letters(header) == _letters(name)]
    if found := data.find(name) or (alike[0] if len(alike) == 1 else None):
        return found
    raise DataError(
        f"{data.source} has no column '{name}'.{nearest(name, data.names)} Name it with --column '{name}=COLUMN'."
    )


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", level_key(name))


def _reading(block: Block, missing: tuple[str, ...], seen: set[str], data: Table | None) -> Reading:
    missing += block.blanks
    if block.bins.type == "category":
        return Reading("category", missing)
    signs = {parse_number(text).sign for text in seen if not text[-1:].isdigit() or not text[:1].isdigit()} - {""}
    mark = (data.options.decimal if data is not None else None) or "."
    return Reading("number", missing, mark, bool(signs), "percent" in signs, block.bins.text_codes)


def _check_fractions(block: Block, source: Input, data: Table | None) -> None:
    """Against bounds such as 25%, a column that holds 25 would put everyone in the last bin."""
    column = None if data is None else read_column(data, source.name, source.reading)
    if data is not None and isinstance(column, NumberColumn):
        values = source.amounts(column)
        if (values > max(1, *block.bins.cuts)).sum() > (values > 0).sum() / 2:
            raise DataError(
                f"The table has {source.name} in percent, so 25% is 0.25, but most values in {data.source} are above "
                "all its bounds. If the data holds 25 for 25%, delete the percent signs from the table."
            )


def _units(sheet: Sheet, decimals: int | None, higher_is_worse: bool) -> Units:
    def places(entry: Entry) -> int:
        return max(0, -int(entry.points.normalize().as_tuple().exponent))

    if decimals is not None and not 0 <= decimals <= MOST_DECIMALS:
        raise ConfigError(f"--decimals must be from 0 to {MOST_DECIMALS}, not {decimals}.")
    entries = [*sheet.entries, *sheet.bases.values()]
    finest, largest = max(entries, key=places), max(entries, key=lambda entry: abs(entry.points))
    if abs(largest.points) > Decimal(MOST_STEPS):
        raise sheet.error(largest.points_cell, f"{largest.points:f} is over the limit of {MOST_STEPS:,} points.")
    if decimals is None and places(finest) > MOST_DECIMALS:
        problem = f"{finest.points} has over {MOST_DECIMALS} decimals. Round the points with --decimals, such as 2."
        raise sheet.error(finest.points_cell, problem)
    return Units(places(finest) if decimals is None else decimals, higher_is_worse)


def _cap(ends: tuple[float, float] | None, units: Units) -> tuple[int, int] | None:
    if ends is None:
        return None
    try:
        low, high = sorted(map(units.held, ends))
    except ValueError as error:
        raise ConfigError(f"--range must be in the table's own decimals: {error}.") from None
    if ends[0] >= ends[1]:
        raise ConfigError("--range takes the lowest score and then the highest, such as --range 300 850.")
    return low, high


def _scale(units: Units, base_score: float | None, base_odds: float | None, pdo: float | None) -> Scale | None:
    if base_score is None and base_odds is None and pdo is None:
        return None
    if base_score is None or base_odds is None or pdo is None:
        raise ConfigError("A scale needs all of --pdo, --base-score and --base-odds.")
    if not (0 < pdo < inf and 0 < base_odds < inf and isfinite(base_score)):
        raise ConfigError(
            "--pdo and --base-odds must be above 0. For a score that rises with risk, add --higher-is-worse."
        )
    return units.anchored(base_score, base_odds, pdo)


def _understood(card: Scorecard, blocks: Sequence[Block], bases: Mapping[str, Entry]) -> pd.DataFrame:
    table: list[tuple[object, ...]] = [
        (name_in(first.segment, "Base points"), "", card.units.printed(points), base.label, base.points_cell)
        for points, (first, *_) in card.tables
        if (base := bases.get(first.segment or ""))
    ]
    for c, block in zip(card.characteristics, blocks, strict=True):
        for slot, row, entry in zip(c.bins.slots, c.rows, block.entries, strict=True):
            origin = (card.units.printed(row.points), entry.label, entry.cell) if entry else (None, "", "")
            table.append((c.name, slot.label.removesuffix(f"; {entry.label}") if entry else slot.label, *origin))
    return pd.DataFrame(table, columns=["characteristic", "bin", "points", "written", "cell"])
