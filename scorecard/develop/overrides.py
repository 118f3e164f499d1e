"""What each of the analyst's overrides costs, against the automatic choice."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan

from scorecard.binning.woe import BinTable
from scorecard.config.root import Config
from scorecard.counts.engine import Engine
from scorecard.counts.tallies import Binned, encode
from scorecard.develop.assembly import assemble
from scorecard.errors import FitError
from scorecard.model.card_model import CardModel
from scorecard.model.woe_model import WoeProblem
from scorecard.selection.trail import Selection
from scorecard.validation.samples import count_samples


@dataclass(frozen=True)
class Override:
    characteristic: str
    gini_cost: Mapping[str, float]
    """By sample: the Gini of the WoE card with this one choice automatic, less that of the WoE card as chosen."""


def cost_overrides(engine: Engine, config: Config, selection: Selection) -> list[Override]:
    changed = [c for c in selection.candidates.values() if c.settings.keep or not c.table.same_as(c.automatic)]
    chosen, found = selection.tables, []
    as_chosen = _ginis(engine, config, chosen) if changed else {}
    for candidate in changed:
        name, passes = candidate.name, selection.passes_automatically(candidate.name, config.selection)
        tables = {n: table for n, table in chosen.items() if n != name} | (
            {name: candidate.automatic} if passes else {}
        )
        alike = passes == (name in chosen) and (not passes or candidate.table.same_as(candidate.automatic))
        automatic = as_chosen if alike else _ginis(engine, config, tables)
        cost = {sample: automatic.get(sample, nan) - gini for sample, gini in as_chosen.items()}
        found.append(Override(name, cost))
    return found


def _ginis(engine: Engine, config: Config, tables: Mapping[str, BinTable]) -> dict[str, float]:
    """Empty where those characteristics make no model."""
    if not tables:
        return {}
    rows = encode(engine.applicants, {name: table.bins for name, table in tables.items()})
    try:
        problem = WoeProblem.of(rows.map(Binned.development), tables, sampling_weights=False)
        card = assemble(
            config, engine.description, tables, CardModel.of(problem, problem.trial().estimate.coefficients)
        )
    except FitError:
        return {}
    return {name: sample.discrimination.gini for name, sample in count_samples(rows, card).items()}
