"""The number grammar over all the distinct texts of a column, and the decimal mark that they prove."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scorecard.arrays import Flags, Floats
from scorecard.io.cells import flags, matching, trimmed
from scorecard.values.levels import level_key
from scorecard.values.numbers import BLANK_TOKENS, MARKS, PLAIN, Mark, missing_keys, parse_number


@dataclass(frozen=True)
class MarksSeen:
    """The decimal marks of one column of new rows."""

    cards_mark: Mark
    taken: set[Mark]
    """Those under which its cells with two readings were read."""
    proven: set[Mark]
    """Those that its other cells have."""

    def __add__(self, other: Self) -> Self:
        return type(self)(self.cards_mark, self.taken | other.taken, self.proven | other.proven)


@dataclass(frozen=True)
class WrittenNumbers:
    """Each array has one entry for each distinct text."""

    point: Floats
    comma: Floats
    blank: Flags
    """Empty, a token of `data.missing`, or one such as NA that is blank among numbers."""
    percent: Flags
    currency: Flags

    @classmethod
    def parse(cls, texts: pa.Array, missing: tuple[str, ...]) -> Self:
        if not len(texts):
            return cls(np.zeros(0), np.zeros(0), *np.zeros((3, 0), bool))
        texts = trimmed(texts)
        plain = matching(texts, PLAIN)
        point = np.full(len(texts), np.nan)
        point[plain] = texts.filter(plain).cast(pa.float64()).to_numpy()
        comma = np.where(flags(pc.match_substring(texts, ".")), np.nan, point)
        blank, percent, currency = np.zeros((3, len(texts)), bool)
        blank_keys = BLANK_TOKENS | missing_keys(missing)
        for position, text in zip(np.flatnonzero(~plain), texts.filter(~plain).to_pylist(), strict=True):
            if level_key(text) in blank_keys:
                blank[position] = True
            else:
                point[position], comma[position], sign = parse_number(text)
                percent[position], currency[position] = sign == "percent", sign == "currency"
        return cls(point, comma, blank, percent, currency)

    def under(self, mark: Mark) -> Floats:
        return self.point if mark == "." else self.comma

    def values(self, takes_comma: Flags) -> Floats:
        """Each text's only reading, or the chosen one where it has two."""
        return np.where(np.isnan(self.point) | (takes_comma & ~np.isnan(self.comma)), self.comma, self.point)

    @property
    def is_number(self) -> Flags:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def is_other_text(self) -> Flags:
        return ~self.is_number & ~self.blank

    @property
    def is_ambiguous(self) -> Flags:
        return ~np.isnan(self.point) & ~np.isnan(self.comma) & np.not_equal(self.point, self.comma)

    def proves(self, mark: Mark) -> Flags:
        """The texts that are numbers under this mark alone."""
        return np.isnan(self.under("," if mark == "." else ".")) & ~np.isnan(self.under(mark))

    def proven_marks(self, counts: np.ndarray) -> set[Mark]:
        return {mark for mark in MARKS if counts[self.proves(mark)].any()}

    def proven_mark(self, counts: np.ndarray) -> Mark | None:
        """The mark that most rows prove. A row that proves the other is then refused as no number."""
        points, commas = counts[self.proves(".")].sum(), counts[self.proves(",")].sum()
        if not points and not commas:
            return None
        return "." if points >= commas else ","
