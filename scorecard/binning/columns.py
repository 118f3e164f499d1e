"""Bin every candidate column: automatically, or as the analyst says."""

from dataclasses import dataclass, replace

from scorecard.binning.automatic import CountedBins, optimal_bins
from scorecard.binning.candidates import fine_bins
from scorecard.binning.limits import age_rule_shortfall, breaches
from scorecard.binning.manual import absent_levels, joined_rows, manual_bins
from scorecard.binning.woe import BinTable
from scorecard.card.bins import Bins
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.modelling import BinningConfig
from scorecard.config.root import Config
from scorecard.counts.engine import Engine
from scorecard.counts.tallies import bounded_sample, count_development
from scorecard.threads import in_threads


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


def bin_columns(engine: Engine, config: Config) -> list[Candidate]:
    sample = bounded_sample(engine)
    settings = {name: engine.description.settings.get(name, CharacteristicConfig()) for name in sample.columns}

    def first_bins(name: str) -> tuple[Bins, Bins | None]:
        own, column = settings[name], sample.columns[name]
        special = config.data.special if own.special is None else own.special
        by_hand = own.cuts is not None or own.groups is not None
        return fine_bins(column, sample.outcomes, special), manual_bins(name, column, own, special) if by_hand else None

    both = dict(zip(settings, in_threads(first_bins, list(settings), len(sample.outcomes)), strict=True))
    fine = {name: bins for name, (bins, _) in both.items()}
    manual = {name: bins for name, (_, bins) in both.items() if bins}
    fine_counts = count_development(engine.applicants, fine)
    manual_counts = count_development(engine.applicants, manual)
    absent = absent_levels(engine.applicants, manual)
    return [
        _candidate(
            name,
            settings[name],
            config.bin_rules,
            CountedBins(fine[name], fine_counts[name]),
            CountedBins(manual[name], manual_counts[name]) if name in manual else None,
            absent.get(name, ()),
        )
        for name in fine
    ]


def _candidate(
    name: str,
    own: CharacteristicConfig,
    defaults: BinningConfig,
    fine: CountedBins,
    manual: CountedBins | None,
    absent: tuple[str, ...],
) -> Candidate:
    rules = defaults.model_copy(update=own.model_dump(include=set(BinningConfig.model_fields), exclude_none=True))
    automatic = _optimal_table(fine, defaults)
    if manual:
        table = replace(automatic, bins=manual.bins, counts=manual.counts, manual=True)
    else:
        table = automatic if rules == defaults else _optimal_table(fine, rules)
        if own.age_rule and age_rule_shortfall(table.bins, table.woe):
            rules = rules.model_copy(update={"shape": "decreasing"})
            table = _optimal_table(fine, rules)
        if own.keep and table.bins.ordinary == 1:
            # The analyst wants it on the card, so take its best split even if the penalty would not.
            table = _optimal_table(fine, rules.model_copy(update={"penalty": 0, "max_bins": 2}))
    if own.join or own.blanks:
        table = replace(table, joins=joined_rows(name, table.bins, own.join), neutral_blanks=own.blanks == "neutral")
    as_automatic = rules == defaults and table.same_as(automatic)
    return Candidate(name, own, fine, table, automatic, () if as_automatic else breaches(table, rules), absent)


def _optimal_table(fine: CountedBins, rules: BinningConfig) -> BinTable:
    best = optimal_bins(fine, rules)
    return BinTable(best.bins, best.counts, unknown_is_neutral=rules.unknown == "neutral")
