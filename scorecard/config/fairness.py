"""The groups of people whose treatment is measured."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from scorecard.config.fields import ConfigSection, Numbers, Positive, Text, UpToOne, own_names
from scorecard.values.labels import repeated
from scorecard.values.levels import level_key

PAIRED = " × "
"""Joins the names of two attributes, and of their groups."""


def _by_name(given: Any) -> Any:
    """A name alone, or a list of names, needs no settings."""
    given = [given] if isinstance(given, str) else given
    if isinstance(given, list | tuple) and all(isinstance(name, str) for name in given):
        given = dict.fromkeys(given)
    return {name: {} if own is None else own for name, own in given.items()} if isinstance(given, dict) else given


def _by_group(given: Any) -> Any:
    return {str(column): column for column in given} if isinstance(given, list | tuple) else given


def _pairs(given: Any) -> Any:
    return [given] if isinstance(given, list | tuple) and given and isinstance(given[0], str) else given


class AttributeConfig(ConfigSection):
    """One way to sort people into groups."""

    column: Text | None = None
    """The column that holds it, if that has another name."""
    reference: Text | None = None
    """The group that the others are compared with. By default the most approved of those with 5% of rows."""
    cuts: Annotated[Numbers, Field(max_length=50)] = ()
    """Puts numbers into bands. A value on a cut is in the upper band."""
    labels: dict[Text, Text] = Field(default_factory=dict)
    """Names for codes, such as {1: male, 2: female}. Codes with one name are one group."""
    probabilities: Annotated[
        dict[Text, Text],
        BeforeValidator(_by_group, json_schema_input_type=dict[str, str] | list[str]),
        Field(max_length=12),
    ] = Field(default_factory=dict)
    """For each group, the column with the probability of being in it, such as {white: p_white, black: p_black}."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.probabilities and (self.column or self.cuts or self.labels):
            raise ValueError("has probabilities, so it can have no column, cuts or labels")
        if self.cuts and self.labels:
            raise ValueError("needs cuts or labels, not both")
        if any(map(repeated, (self.probabilities, self.probabilities.values(), self.labels))):
            raise ValueError("names a group, a code or a column twice")
        return self


class FairnessConfig(ConfigSection):
    """Who is approved. These columns measure, and never score."""

    groups: Annotated[
        dict[Text, AttributeConfig],
        own_names(),
        BeforeValidator(_by_name, json_schema_input_type=dict[str, AttributeConfig | None] | list[str] | str),
    ] = Field(default_factory=dict)
    """The attributes, by name, such as {sex: {reference: male}, age: {cuts: [62]}}."""
    pairs: Annotated[tuple[tuple[Text, Text], ...], BeforeValidator(_pairs)] = ()
    """Attributes to measure together, such as [[sex, age]]."""
    min_air: UpToOne = 0.8
    """An adverse impact ratio below this is a finding."""
    max_smd: Positive = 0.5
    """A mean score more than this many standard deviations below the reference's is a finding."""
    max_proxy_auc: Annotated[float, Field(gt=0.5, le=1)] = 0.7
    """A characteristic that tells a group from the reference with an AUC above this is a finding."""

    @model_validator(mode="after")
    def _pairs_of_groups(self) -> Self:
        known = set(map(level_key, self.groups))
        for pair in self.pairs:
            if stray := [name for name in pair if level_key(name) not in known]:
                raise ValueError(f"has '{stray[0]}' in pairs, but not under groups")
            if level_key(pair[0]) == level_key(pair[1]):
                raise ValueError(f"pairs '{pair[0]}' with itself")
        return self

    @property
    def columns(self) -> dict[str, str]:
        """The attribute that each column belongs to, by the column's `level_key`."""
        own = self.groups.items()
        return {level_key(c): name for name, one in own for c in one.probabilities.values() or [one.column or name]}
