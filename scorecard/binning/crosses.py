"""Bin each cross of the config: automatically, or as the analyst says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from scorecard.binning.automatic import CountedBins
from scorecard.binning.columns import Candidate, candidate_named, own_rules
from scorecard.binning.grid import Crossed, best_grid, classes, full_grid, margins
from scorecard.binning.levels import Told, arranged_by_hand
from scorecard.binning.limits import breaches
from scorecard.binning.manual import with_groups
from scorecard.binning.woe import BinTable
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid, Rectangle, Side
from scorecard.config.characteristics import MOST_SIDE_BINS, CharacteristicConfig, SideConfig
from scorecard.config.modelling import BinningConfig
from scorecard.config.root import Config
from scorecard.counts.engine import Engine
from scorecard.counts.tallies import count_development
from scorecard.data.typed.ages import AgeInGrid
from scorecard.data.typed.nature import Nature
from scorecard.errors import ConfigError
from scorecard.values.expressions import Name
from scorecard.values.levels import level_key

Pair = tuple[Candidate, Candidate]


@dataclass(frozen=True, kw_only=True)
class Cross(Candidate):
    sides: Pair
    crossed: Crossed
    """In the sides' classes, which were formed without a look at the two together."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Why a side may not stand alone."""


class CrossBinner:
    """Bins a cross again only when something that decides its bins changes."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[object, Cross]] = {}

    def beside(self, columns: Sequence[Candidate], engine: Engine, config: Config) -> list[Candidate]:
        """The columns, and after them each cross whose sides are among them."""
        data, by_name, found = engine.description, {one.name: one for one in columns}, list(columns)
        for name, given in config.crosses.items():
            first, second = (by_name.get(candidate_named(data, f"crosses.{name}", side)) for side in given)
            if first and second:
                own = data.settings.get(name, CharacteristicConfig())
                wanted = own.keep or level_key(name) in map(level_key, config.selection.fixed)
                left_out = {one.name: why for one in (first, second) if (why := config.why_left_out(one.name))}
                key = first, second, own, config.bin_rules, wanted, left_out
                if name not in self._held or self._held[name][0] != key:
                    cross = _cross(name, (first, second), own, engine, config.bin_rules, wanted)
                    self._held[name] = key, replace(cross, left_out=left_out)
                found.append(self._held[name][1])
        return found


def _cross(
    name: str, pair: Pair, own: CharacteristicConfig, engine: Engine, defaults: BinningConfig, wanted: bool
) -> Cross:
    nature = _inherited(pair, own.age_rule)
    if own.age_rule and not nature.age:
        raise ConfigError(f"characteristics.{name}.age_rule is true, but neither side is an age. Set it on the side.")
    rules = own_rules(own, defaults)
    usual = {one.name: _classes(one) for one in pair}
    fine, crossed = _counted(engine, usual)
    best = best_grid(crossed, defaults)
    table = automatic = BinTable(best.bins, best.counts, rules=defaults)
    by_hand = _sides_by_hand(name, pair, own)
    if by_hand or wanted or rules != defaults:
        chosen = _counted(engine, usual | by_hand)[1] if by_hand else crossed
        if len(by_hand) < 2:
            best = best_grid(chosen, rules, must_split=wanted)
        else:
            best = full_grid(chosen, rules) if own.cells is None else _as_told(name, chosen, own.cells, rules)
        table = BinTable(best.bins, best.counts, manual=bool(by_hand), rules=rules)
    if own.age_rule is None and any(one.settings.age_rule for one in pair):
        own = own.model_copy(update={"age_rule": True})
    broken = () if table.same_as(automatic) else breaches(table, rules)
    absent = tuple(level for one in pair if one.name in by_hand for level in _absent(by_hand[one.name], one.fine.bins))
    return Cross(name, own, fine, table, automatic, broken, absent, nature=nature, sides=pair, crossed=crossed)


def _inherited(pair: Pair, age_rule: bool | None) -> Nature:
    first, second = (one.nature for one in pair)
    has_age = (first.age or second.age) and age_rule is not False
    return Nature(
        proxy=first.proxy or second.proxy,
        hindsight=first.hindsight or second.hindsight,
        lenders_own=first.lenders_own or second.lenders_own,
        age=AgeInGrid(sides=(first.age, second.age)) if has_age else None,
    )


def _classes(side: Candidate) -> Bins:
    """The analyst's bins for the column itself serve for the cross too."""
    own = side.table.bins
    if side.table.manual and own != side.automatic.bins and own.ordinary <= MOST_SIDE_BINS:
        return own
    return classes(side.fine, side.automatic.bins)


def _counted(engine: Engine, bins: Mapping[str, Bins]) -> tuple[CountedBins, Crossed]:
    first, second = (Side(name, Name(name), own) for name, own in bins.items())
    cells = np.arange(len(first.bins) * len(second.bins)).reshape(len(first.bins), -1)
    every_pair = Grid(sides=(first, second), cells=tuple(map(tuple, cells.tolist())))
    counts = count_development(engine.applicants, {"": every_pair})[""]
    return CountedBins(every_pair, counts), Crossed(every_pair.sides, counts)


def _sides_by_hand(name: str, pair: Pair, own: CharacteristicConfig) -> dict[str, Bins]:
    sides, found = {level_key(one.name): one for one in pair}, {}
    for given, told in own.sides.items():
        if (side := sides.get(level_key(given))) is None:
            raise ConfigError(
                f"characteristics.{name}.sides names '{given}', but its sides are {pair[0].name} and {pair[1].name}."
            )
        found[side.name] = _side_by_hand(f"characteristics.{name}.sides.{given}", side, told)
    if own.cells is not None and len(found) < 2:
        raise ConfigError(f"characteristics.{name}.cells needs the cuts or groups of both sides, under sides.")
    return found


def _side_by_hand(setting: str, side: Candidate, told: SideConfig) -> Bins:
    fine = side.fine.bins
    if (told.cuts is None) == (fine.type == "number"):
        held, key, other = ("numbers", "cuts", "category") if told.cuts is None else ("levels", "groups", "number")
        raise ConfigError(
            f"{setting}: the column holds {held}. Give its {key}, or set characteristics.{side.name}.type: {other}."
        )
    if told.cuts is not None:
        return replace(fine, cuts=told.cuts)
    manual = with_groups(fine, told.groups or (), chain(*fine.levels_by_row.values()), setting)
    return arranged_by_hand(manual, fine, Told(fine.text_codes))


def _absent(manual: Bins, fine: Bins) -> list[str]:
    return [level for level in chain(*manual.groups) if level_key(level) not in fine.row_of_level]


def _as_told(name: str, crossed: Crossed, cells: Sequence[Sequence[str]], rules: BinningConfig) -> CountedBins:
    """`cells` covers the ordinary bins alone, or every row of both sides."""
    first, second = crossed.sides
    height, width = ordinary = first.bins.ordinary, second.bins.ordinary
    shapes = {(len(cells), len(line)) for line in cells}
    if shapes != {ordinary} and shapes != {crossed.shape}:
        down, across = (", ".join(slot.label for slot in side.bins.slots) for side in crossed.sides)
        raise ConfigError(
            f"characteristics.{name}.cells must have {height} lines of {width}, or {crossed.shape[0]} of "
            f"{crossed.shape[1]} with the rows for blanks and codes. The lines are {first.name}: {down}. Along each "
            f"runs {second.name}: {across}. Mend it, or remove it to have the cells found."
        )
    table, rectangles = np.array(cells), list[Rectangle]()
    for label in dict.fromkeys(chain(*cells)):
        rows, columns = (tuple(np.unique(places).tolist()) for places in np.nonzero(table == label))
        if (table[np.ix_(rows, columns)] != label).any():
            raise ConfigError(f"characteristics.{name}.cells: the cell {label} is no rectangle. Split it in two.")
        rectangles.append((rows, columns))
    return crossed.tiled(rectangles + (margins(crossed, rules) if shapes == {ordinary} else []))
