"""Bin every candidate column: automatically, or as the analyst says."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from scorecard.binning.automatic import CountedBins, held_out, optimal_bins
from scorecard.binning.candidates import fine_bins
from scorecard.binning.levels import Told, arranged, arranged_by_hand
from scorecard.binning.limits import breaches
from scorecard.binning.manual import absent_levels, joined_rows, manual_bins
from scorecard.binning.woe import BinTable
from scorecard.card.bins import Bins
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.modelling import BinningConfig
from scorecard.config.root import Config
from scorecard.counts.engine import Engine
from scorecard.counts.tallies import bounded_sample, count_development
from scorecard.data.applicants import Applicants, Outcomes
from scorecard.data.description import DataDescription
from scorecard.data.typed.inheritance import Ancestor, inherited
from scorecard.data.typed.nature import Nature, nature_of
from scorecard.errors import ConfigError, nearest
from scorecard.threads import in_threads
from scorecard.values.codes import number_codes
from scorecard.values.columns import Column
from scorecard.values.expressions import Expression
from scorecard.values.levels import level_key


@dataclass(frozen=True)
class Candidate:
    name: str
    settings: CharacteristicConfig
    fine: CountedBins
    """Formed without the outcome, which is what lets the noise screen trust them."""
    table: BinTable
    automatic: BinTable
    """What the table would be without the analyst's choices."""
    breaches: tuple[str, ...] = ()
    """The rules that those choices break."""
    absent_levels: tuple[str, ...] = ()
    """Those of the analyst's groups that no development row has."""
    nature: Nature = field(default_factory=Nature)
    sources: tuple["Candidate", ...] = ()
    """Every column behind a derived one, binned as if it were a candidate, so that a leak among them shows."""


class ColumnBinner:
    """Bins the columns of one set of rows, and bins one again only when something that decides its bins changes."""

    def __init__(self) -> None:
        self._fine: dict[str, tuple[object, CountedBins]] = {}
        self._candidates: dict[str, tuple[object, Candidate]] = {}

    def candidates(self, engine: Engine, config: Config, names: Iterable[str] | None = None) -> list[Candidate]:
        data, rules, default = engine.description, config.bin_rules, CharacteristicConfig()
        fixed, wanted = set(map(level_key, config.selection.fixed)), list(data.readings if names is None else names)
        uses = {name: profile.uses for name, profile in data.derived.items()}
        behind = [used for name in wanted for used in uses.get(name, ())]
        # A column uses more than any that it uses, so this puts each after those.
        in_order = sorted(dict.fromkeys([*wanted, *behind]), key=lambda name: len(uses.get(name, ())))
        settings = {name: data.settings.get(name, default) for name in in_order}
        common = {name: () if name in uses else config.data.special for name in settings}
        stored = {column.name: column.order for column in data.columns}
        told = {
            name: Told(common[name] if own.special is None else own.special, own.order or stored.get(name, ()))
            for name, own in settings.items()
        }
        fine_keys = {name: (data.origins[name], told[name]) for name in settings}
        keys: dict[str, object] = {
            name: (fine_keys[name], own, rules, level_key(name) in fixed) for name, own in settings.items()
        }
        keys |= {name: (keys[name], [keys[used] for used in uses[name]]) for name in keys if name in uses}
        if stale := _stale(self._candidates, keys):
            sample = bounded_sample(engine)
            unclassed = _stale(self._fine, fine_keys)
            found = in_threads(
                lambda name: _classed(name, sample.columns[name], sample.outcomes, told[name]),
                unclassed,
                len(sample.outcomes),
            )
            for name, counted in _counted(engine, dict(zip(unclassed, found, strict=True))).items():
                self._fine[name] = fine_keys[name], counted
            by_hand = {
                name: manual_bins(name, sample.columns[name], settings[name], number_codes(told[name].special))
                for name in stale
                if settings[name].cuts is not None or settings[name].groups is not None
            }
            by_hand = {n: arranged_by_hand(bins, self._fine[n][1].bins, told[n]) for n, bins in by_hand.items()}
            manual, absent = _counted(engine, by_hand), absent_levels(engine.applicants, by_hand)
            for name in stale:
                sources = tuple(self._candidates[used][1] for used in uses.get(name, ()))
                nature = _nature(name, settings[name], data, sample, sources)
                given = nature, rules, self._fine[name][1], manual.get(name), absent.get(name, ())
                candidate = _candidate(name, settings[name], *given)
                if level_key(name) in fixed and len(candidate.table.by_woe()) == 1:
                    # It would give everyone the same points, so it needs the split that `keep` asks for.
                    candidate = _candidate(name, settings[name].model_copy(update={"keep": True}), *given)
                self._candidates[name] = keys[name], replace(candidate, sources=sources)
        return [self._candidates[name][1] for name in wanted]


def bin_columns(engine: Engine, config: Config) -> list[Candidate]:
    return ColumnBinner().candidates(engine, config)


def candidate_named(data: DataDescription, setting: str, name: str) -> str:
    """The column that a setting names, as the data spells it."""
    column = next((column for column in data.columns if level_key(column.name) == level_key(name)), None)
    if column is None:
        hint = nearest(name, list(data.readings))
        raise ConfigError(f"{setting} names '{name}', but {data.source} has no such column.{hint}")
    if column.role != "candidate":
        why = column.reason or f"It is the {column.role} column."
        raise ConfigError(f"{setting} names '{name}', which cannot be a characteristic. {why}")
    return column.name


def own_rules(own: CharacteristicConfig, defaults: BinningConfig) -> BinningConfig:
    return defaults.model_copy(update=own.model_dump(include=set(BinningConfig.model_fields), exclude_none=True))


def with_known_outcomes(candidates: list[Candidate], accepts: Engine) -> list[Candidate]:
    """For candidates that were binned with rejects, whose inferred outcomes prove nothing."""
    known = count_development(accepts.applicants, {one.name: one.table.bins for one in candidates})
    return [replace(one, table=replace(one.table, known=known[one.name])) for one in candidates]


def nature_from(
    name: str, own: Nature, expression: Expression, sample: Applicants, sources: Iterable[Candidate]
) -> Nature:
    """Of any expression over the sample's columns. `sources` are those of `ColumnBinner.candidates` for all it uses."""
    behind = {one.name: Ancestor(one.nature, sample.columns[one.name]) for one in sources}
    return inherited(name, own, expression, behind)


def _nature(
    name: str, own: CharacteristicConfig, data: DataDescription, sample: Applicants, sources: tuple[Candidate, ...]
) -> Nature:
    is_date = next(column.reading and column.reading.type == "date" for column in data.columns if column.name == name)
    nature = nature_of(name, sample.columns[name], own.age_rule, is_date=bool(is_date))
    if sources:
        nature = nature_from(name, nature, data.expression_of(name), sample, sources)
    return replace(nature, age=None) if own.age_rule is False else nature


def _classed(name: str, column: Column, outcomes: Outcomes, told: Told) -> Bins:
    return arranged(name, fine_bins(column, outcomes, number_codes(told.special)), column, outcomes, told)


def _stale(held: Mapping[str, tuple[object, object]], keys: Mapping[str, object]) -> list[str]:
    return [name for name, key in keys.items() if name not in held or held[name][0] != key]


def _counted(engine: Engine, bins: Mapping[str, Bins]) -> dict[str, CountedBins]:
    computed = {name for name, profile in engine.description.derived.items() if profile.computed}
    bins = {name: replace(own, computed=True) if name in computed else own for name, own in bins.items()}
    counts = count_development(engine.applicants, bins)
    return {name: CountedBins(bins[name], counts[name]) for name in bins}


def _candidate(
    name: str,
    own: CharacteristicConfig,
    nature: Nature,
    defaults: BinningConfig,
    fine: CountedBins,
    manual: CountedBins | None,
    absent: tuple[str, ...],
) -> Candidate:
    if own.age_rule and not (nature.age or nature.birth_date):
        raise ConfigError(
            f"characteristics.{name}.age_rule is true, but the column holds neither numbers nor bands such as 18-25."
        )
    rules = own_rules(own, defaults)
    automatic = _optimal_table(fine, defaults)
    if manual:
        # A bins.yaml that repeats the automatic groups must give the same card.
        unseen = automatic.held_out if manual.bins == automatic.bins else None
        table = replace(automatic, bins=manual.bins, counts=manual.counts, manual=True, rules=rules, held_out=unseen)
    else:
        table = automatic if rules == defaults else _optimal_table(fine, rules)
        if own.age_rule and nature.age and nature.age.shortfall(table.bins, table.woe):
            rules = rules.model_copy(update={"shape": "increasing" if nature.age.falling else "decreasing"})
            table = _optimal_table(fine, rules)
        if own.keep and table.bins.ordinary == 1:
            # The analyst wants it on the card, so take its best split even if the penalty would not.
            table = _optimal_table(fine, rules.model_copy(update={"penalty": 0, "max_bins": 2}))
    if own.join or own.blanks:
        table = replace(table, joins=joined_rows(name, table.bins, own.join), neutral_blanks=own.blanks == "neutral")
    as_automatic = rules == defaults and table.same_as(automatic)
    return Candidate(
        name, own, fine, table, automatic, () if as_automatic else breaches(table, rules), absent, nature=nature
    )


def _optimal_table(fine: CountedBins, rules: BinningConfig) -> BinTable:
    best = optimal_bins(fine, rules)
    return BinTable(best.bins, best.counts, rules=rules, held_out=held_out(fine, best.bins))
