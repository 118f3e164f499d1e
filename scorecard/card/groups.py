"""The groups of people that a card was measured on. `monitor` reads them again; no scorer or export does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Attribute:
    """One way to sort people into groups: by a column's values or bands, by probabilities, or by two others."""

    name: str
    column: str | None = None
    cuts: tuple[float, ...] = ()
    special: tuple[float | str, ...] = ()
    """Codes that lie in no band, and count as blank."""
    labels: tuple[tuple[str, str], ...] = ()
    """A value, and the group that it stands for."""
    probabilities: tuple[tuple[str, str], ...] = ()
    """A group, and the column that holds the probability of being in it."""
    pair: tuple[str, ...] = ()
    """The names of two other attributes."""
    reference: str | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,) if self.column else tuple(column for _, column in self.probabilities)


@dataclass(frozen=True)
class GroupBaseline:
    """A group in development. None is kept for one too small to print."""

    attribute: str
    group: str
    approval_rate: float
    air: float | None
    air_low: float | None
    air_high: float | None


@dataclass(frozen=True)
class FairnessBaseline:
    attributes: tuple[Attribute, ...]
    """Each with the reference that the build settled on."""
    cutoff: int
    min_air: float
    groups: tuple[GroupBaseline, ...] = ()

    @property
    def references(self) -> dict[str, str]:
        return {one.name: one.reference for one in self.attributes if one.reference is not None}
