"""The analyst's choices for single columns, and for pairs of them that are binned as one grid."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from scorecard.config.fields import Codes, ConfigSection, Keyword, Numbers, Points, Share, SomeTexts, Text, own_names
from scorecard.config.modelling import MaxBins, MinBads, MinShare, Shape
from scorecard.values.codes import number_codes
from scorecard.values.columns import ColumnType
from scorecard.values.labels import repeated
from scorecard.values.levels import level_key

BLANK_WORDS = ("missing", "blank", "blanks")
MOST_SIDE_BINS = 20
KEYS_OF_A_GRID = {"sides", "cells"}
KEYS_OF_A_COLUMN = {"type", "shape", "cuts", "groups", "order", "special", "join", "blanks", "expect", "min_gap"}


def _ascending(cuts: tuple[float, ...]) -> tuple[float, ...]:
    if list(cuts) != sorted(set(cuts)):
        raise ValueError(f"must rise from left to right with none repeated, but they are {list(cuts)}")
    return cuts


def _none_twice(levels: tuple[str, ...]) -> tuple[str, ...]:
    if not all(map(level_key, levels)):
        raise ValueError("lists a blank, but blanks have the (missing) row")
    if twice := repeated(levels):
        raise ValueError(f"lists '{twice[0]}' twice")
    return levels


def _means_blank(word: str) -> bool:
    return word.strip("() ").lower() in BLANK_WORDS


Cuts = Annotated[Numbers, AfterValidator(_ascending)]


class SideConfig(ConfigSection):
    """The bins of one side of a cross."""

    cuts: Cuts | None = None
    """For numbers. A value on a cut joins the upper bin."""
    groups: tuple[SomeTexts, ...] | None = None
    """For levels. Any other level goes to (other)."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.cuts is None) == (self.groups is None):
            raise ValueError("needs either cuts or groups")
        if max(len(self.cuts or ()) + 1, len(self.groups or ())) > MOST_SIDE_BINS:
            raise ValueError(f"has more than {MOST_SIDE_BINS} bins, which is the limit for a side of a cross")
        return self


class CharacteristicConfig(ConfigSection):
    """The analyst's choices for one column."""

    type: Annotated[ColumnType | None, Keyword] = None
    """Read the column as numbers or as levels."""
    shape: Annotated[Shape | None, Keyword] = None
    """The shape of the bad rate; replaces binning.shape."""
    cuts: Cuts | None = None
    """The cuts between the bins. A value on a cut joins the upper bin."""
    groups: tuple[SomeTexts, ...] | None = None
    """The levels of each bin. Any other level goes to (other)."""
    sides: dict[Text, SideConfig] = Field(default_factory=dict)
    """For a cross: the cuts or groups of a side, by its name."""
    cells: tuple[SomeTexts, ...] | None = None
    """For a cross: a line for each bin of its first side, which names the cell at each bin of the second."""
    order: Annotated[SomeTexts, AfterValidator(_none_twice)] | None = None
    """The levels from first to last. Bins are then runs of neighbours, and obey shape."""
    special: Codes | None = None
    """Codes that each get a bin of their own; replaces data.special."""
    join: dict[Text, Text] = Field(default_factory=dict)
    """Joins blanks or a special code to the bin that holds a value, such as {missing: 30}."""
    blanks: Annotated[Literal["neutral"] | None, Keyword] = None
    """neutral: blanks get a WoE of 0, whatever their bad rate."""
    max_bins: MaxBins | None = None
    """Replaces binning.max_bins."""
    min_share: MinShare | None = None
    """Replaces binning.min_share."""
    min_bads: MinBads | None = None
    """Replaces binning.min_bads."""
    min_gap: Share | None = None
    """Replaces binning.min_gap."""
    points: dict[Text, Points] = Field(default_factory=dict)
    """Points by hand, such as {30: 80, missing: 45}. A bin is named by a value in it."""
    label: Text | None = None
    """A name for people, printed beside the column's."""
    keep: bool = False
    """No screen and no elimination drops it."""
    reason: Text | None = None
    """Why it was overridden, put on the card or taken off; printed in the report."""
    expect: Annotated[Literal["increasing", "decreasing", "u", "inverted_u"] | None, Keyword] = None
    """The shape of the bad rate that the analyst expects. Another is a finding."""
    age_rule: bool | None = None
    """true: nobody aged 62 or over scores less than the young. false: this is nobody's age."""
    wording: Text | None = None
    """How it is worded as a reason for refusal."""
    wording_for: dict[Text, Text] = Field(default_factory=dict)
    """Wordings for single rows: missing, other, special, or a value in the bin, such as {missing: No record}."""
    code: Text | None = None
    """The lender's code for the reason. Characteristics that share one are given once, on their summed shortfall."""

    @property
    def implied_type(self) -> ColumnType | None:
        if self.groups is not None or self.order or self.type == "category":
            return "category"
        return "number" if self.cuts is not None or number_codes(self.special or ()) else self.type

    @property
    def joins_blanks(self) -> bool:
        return any(map(_means_blank, self.join))

    def without_joined_blanks(self) -> Self:
        return self.model_copy(update={"join": {key: host for key, host in self.join.items() if not _means_blank(key)}})

    @model_validator(mode="after")
    def _one_type(self) -> Self:
        as_number = self.type == "number" or self.cuts is not None
        if as_number and self.implied_type == "category":
            raise ValueError("mixes settings for numbers (cuts) with settings for levels (groups, order)")
        if self.blanks and self.joins_blanks:
            raise ValueError("both joins blanks to a bin and makes them neutral; choose one")
        return self


Characteristics = dict[Text, Annotated[CharacteristicConfig, BeforeValidator(lambda entry: entry or {})]]


def _a_pair(given: Any) -> Any:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise ValueError("must list two columns, such as [age, home]")
    return given


def _each_once(crosses: dict[str, tuple[str, str]]) -> dict[str, tuple[str, str]]:
    names, pairs = set(map(level_key, crosses)), dict[frozenset[str], str]()
    for name, sides in crosses.items():
        keys = frozenset(map(level_key, sides))
        if len(keys) < 2:
            raise ValueError(f"crosses '{sides[0]}' with itself in {name}")
        if level_key(name) in keys:
            raise ValueError(f"gives the cross {name} the name of one of its sides")
        if keys & names:
            raise ValueError(f"has a cross as a side of {name}, but a side is a column or a derived name")
        if pairs.setdefault(keys, name) != name:
            raise ValueError(f"has the same two sides in {pairs[keys]} and {name}")
    return crosses


Crosses = Annotated[
    dict[Text, Annotated[tuple[Text, Text], BeforeValidator(_a_pair)]], own_names(), AfterValidator(_each_once)
]
