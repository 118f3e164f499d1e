"""Read which groups of people each row belongs to."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.card.groups import Attribute
from scorecard.config.fairness import PAIRED
from scorecard.data.applicants import BLANK_GROUP, Membership, Memberships
from scorecard.data.population.outcome import read_labels
from scorecard.data.population.weights import read_amounts
from scorecard.errors import DataError
from scorecard.io.cells import first_row, narrow
from scorecard.io.table import Table
from scorecard.values.codes import number_codes, text_codes
from scorecard.values.columns import Column, NumberColumn
from scorecard.values.levels import level_key
from scorecard.values.wording import number_text

MOST_GROUPS = 200
_MOST_NUMBERS = 30
_REST = "(other)"
# Probabilities that were rounded to two places may miss a total of 1 by this much.
_ROUNDING = 0.03


def read_memberships(table: Table, attributes: Sequence[Attribute], rows: Flags) -> Memberships | None:
    """Nothing outside `rows` is an error. A pair comes after its two sides."""
    found: dict[str, Membership] = {}
    for one in attributes:
        if one.pair:
            found[one.name] = _paired(one, *(found[side] for side in one.pair))
        else:
            read = _by_probabilities if one.probabilities else _by_bands if one.cuts else _by_values
            found[one.name] = read(table, one, rows)
    return Memberships(found) if found else None


def with_derived_groups(
    read: Memberships | None, attributes: Sequence[Attribute], derived: Mapping[str, Column]
) -> Memberships | None:
    """Adds the bands of derived ages, and the pairs that waited for them."""
    found, columns = dict(read.of) if read else {}, {level_key(name): column for name, column in derived.items()}
    for one in attributes:
        if isinstance(column := columns.get(level_key(one.column or "")), NumberColumn):
            found[one.name] = _in_bands(one, column.values)
        elif one.pair and one.name not in found and found.keys() >= set(one.pair):
            found[one.name] = _paired(one, *(found[side] for side in one.pair))
    return Memberships(found) if found else None


def attributes_in(table: Table, attributes: Sequence[Attribute]) -> tuple[Attribute, ...]:
    """Those that the table has every column for."""
    return with_whole_pairs([one for one in attributes if all(map(table.find, one.columns))])


def with_whole_pairs(attributes: Sequence[Attribute]) -> tuple[Attribute, ...]:
    names = {one.name for one in attributes}
    return tuple(one for one in attributes if names.issuperset(one.pair))


def band_names(cuts: Sequence[float]) -> tuple[str, ...]:
    texts = [number_text(cut) for cut in cuts]
    return (f"under {texts[0]}", *(f"{low} to under {high}" for low, high in pairwise(texts)), f"{texts[-1]} and over")


def _by_values(table: Table, attribute: Attribute, rows: Flags) -> Membership:
    (header,) = table.require(attribute.columns)
    column = read_labels(table, header, rows)
    labels = {level_key(value): label for value, label in attribute.labels}
    names = [*(labels.get(level_key(level), level) for level in column.levels), BLANK_GROUP]
    groups = list(dict.fromkeys(names))
    numbers = sum(name.lstrip("-").replace(".", "").replace(",", "").isdigit() for name in groups)
    if len(groups) > MOST_GROUPS + 1 or numbers > _MOST_NUMBERS:
        raise DataError(
            f"Column '{header}' of {table.source} has {len(groups) - 1:,} different values, too many for groups. Under "
            f"fairness.groups.{attribute.name}, put numbers into bands with cuts, or join values with labels."
        )
    codes = narrow(np.array([groups.index(name) for name in names]), len(groups))
    return Membership(tuple(groups), codes[column.codes][None])


def _by_bands(table: Table, attribute: Attribute, rows: Flags) -> Membership:
    way_out = f"fairness.groups.{attribute.name} has cuts, which need numbers. Correct it, or remove the cuts."
    values = read_amounts(table, table.require(attribute.columns)[0], rows, way_out, text_codes(attribute.special))
    return _in_bands(attribute, values)


def _in_bands(attribute: Attribute, values: Floats) -> Membership:
    groups = (*band_names(attribute.cuts), BLANK_GROUP)
    blank = np.isnan(values) | np.isin(values, number_codes(attribute.special))
    codes = np.where(blank, len(groups) - 1, np.searchsorted(attribute.cuts, values, side="right"))
    return Membership(groups, narrow(codes, len(groups))[None])


def _by_probabilities(table: Table, attribute: Attribute, rows: Flags) -> Membership:
    """What the probabilities leave of a row is in `(other)`, so one column gives two groups."""
    headers, way_out = table.require(attribute.columns), "A probability is from 0 to 1, or blank."
    given = np.array([np.where(rows, read_amounts(table, header, rows, way_out), np.nan) for header in headers])
    for header, own in zip(headers, given, strict=True):
        if (position := first_row((own < 0) | (own > 1), rows)) is not None:
            raise table.error(header, position, f"is not a probability. {way_out}")
    blank, shares = np.isnan(given).all(axis=0), np.nan_to_num(given)
    total = shares.sum(axis=0)
    if (position := first_row(total > 1 + _ROUNDING, rows)) is not None:
        problem = f"is in a row whose probabilities of {attribute.name} add up to {total[position]:.3g}, more than 1."
        raise table.error(headers[int(shares[:, position].argmax())], position, problem)
    whole = (total >= 1) | ((total >= 1 - _ROUNDING) & (len(headers) > 1))
    shares = np.vstack([shares / np.where(whole, total, 1), np.where(whole | blank, 0, 1 - total), blank])
    groups = (*(group for group, _ in attribute.probabilities), _REST, BLANK_GROUP)
    return Membership(groups, np.repeat(np.arange(len(groups), dtype=np.int8)[:, None], len(total), axis=1), shares)


def _paired(attribute: Attribute, first: Membership, second: Membership) -> Membership:
    """Two sets of probabilities are taken to be independent within a row."""
    groups = tuple(f"{one}{PAIRED}{other}" for one in first.groups for other in second.groups)
    if len(groups) > 5 * MOST_GROUPS:
        raise DataError(f"{attribute.name} has {len(groups):,} groups, too many to read. Join values with labels.")
    shape = len(first.codes) * len(second.codes), first.codes.shape[1]
    codes = first.codes[:, None].astype(np.int16) * len(second.groups) + second.codes
    known = first.shares is None and second.shares is None
    shares = None if known else (first.all_shares[:, None] * second.all_shares).reshape(shape)
    return Membership(groups, codes.reshape(shape), shares)
