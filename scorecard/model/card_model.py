"""The model that the points come from: the plain WoE model, or one that goes on from it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from math import log
from typing import Self

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.binning.woe import BinTable
from scorecard.config.modelling import ModelConfig
from scorecard.model.bin_values import fit_bin_values
from scorecard.model.newton import newton
from scorecard.model.shrinkage import PenaltyPath, shrunk
from scorecard.model.woe_model import WoeProblem


@dataclass(frozen=True)
class CardModel:
    intercept: float
    coefficients: Mapping[str, float]
    bin_values: Mapping[str, Floats] = field(default_factory=dict)
    """Under `method: bins`, each row's log-odds in place of coefficient × WoE."""
    paths: tuple[PenaltyPath, ...] = ()
    bad_weight: float = 1.0
    """The class weight that the bads had in the fit."""
    goods_weight: float = 1.0
    """The goods of the population that each good in the data stands for."""
    floors: Mapping[str, Flags] = field(default_factory=dict)
    """For a characteristic whose fit broke the age rule: at [row, other], whether the row is raised to the other."""

    @classmethod
    def of(cls, problem: WoeProblem, fitted: Floats) -> Self:
        estimated = dict(zip(problem.design.woe, fitted[1:].tolist(), strict=True))
        return cls(float(fitted[0]), {name: estimated.get(name, 1.0) for name in problem.names})

    def log_odds(self, tables: Mapping[str, BinTable]) -> dict[str, Floats]:
        """Completed after multiplying, or a negative coefficient would reward the rows without evidence."""
        fitted = {name: table.completed(self._values(name, table)) for name, table in tables.items()}
        return {n: _raised(v, self.floors[n], tables[n].hosts) if n in self.floors else v for n, v in fitted.items()}

    def with_floors(self, problem: WoeProblem, tables: Mapping[str, BinTable], floors: Mapping[str, Flags]) -> Self:
        """With rows raised to any floors that they miss, and the intercept fitted again."""
        before, after = self.log_odds(tables), replace(self, floors=floors).log_odds(tables)
        missed = {name: floors[name] for name in floors if (after[name] > before[name]).any()}
        return replace(self, floors=missed).with_intercept(problem, tables, self.intercept) if missed else self

    def with_intercept(self, problem: WoeProblem, tables: Mapping[str, BinTable], start: float) -> Self:
        """With the intercept fitted alone, on the rows as they are."""
        alone = replace(problem.design, woe={}, fixed=self.log_odds(tables))
        return replace(self, intercept=float(newton(alone, np.array([start])).coefficients[0]))

    def _values(self, name: str, table: BinTable) -> Floats:
        coefficient = self.coefficients[name]
        values = self.bin_values.get(name, coefficient * table.woe)
        return table.restrained(values, coefficient) if name in self.bin_values or coefficient < 0 else values

    def for_population(self, problem: WoeProblem, bad_rate: float | None) -> Self:
        """King and Zeng's correction of the intercept, for data whose bad rate is not the population's."""
        if bad_rate is None:
            return self
        weight = (1 - bad_rate) / bad_rate * problem.bads / problem.goods
        return replace(self, intercept=self.intercept + log(weight), goods_weight=weight)


def refit(
    problem: WoeProblem, tables: Mapping[str, BinTable], settings: ModelConfig, kept: Collection[str]
) -> CardModel:
    """With class weights, penalties and a value for every bin, as far as the settings ask for them."""
    bad_weight = problem.goods / problem.bads if settings.class_weight == "balanced" else settings.class_weight
    weighted = problem.with_bads_weighted(bad_weight)
    fitted, paths = shrunk(weighted, tables, settings, kept)
    model = replace(CardModel.of(problem, fitted), paths=paths, bad_weight=bad_weight)
    tables = {name: table for name, table in tables.items() if model.coefficients[name] or name in kept}
    if tables and settings.method == "bins":
        targets = model.log_odds(tables)
        intercept, values, path = fit_bin_values(weighted.design, tables, model.intercept, targets, settings.ridge)
        model = replace(model, intercept=intercept, bin_values=values, paths=(*paths, path))
    if bad_weight != 1 or any(tables[name].small.any() for name in model.bin_values):
        # Class weights move the intercept, as does holding small rows down, so it is fitted again.
        model = model.with_intercept(problem, tables, model.intercept + log(bad_weight))
    return model


def _raised(values: Floats, floors: Flags, hosts: Integers) -> Floats:
    """The least values, none lower than before, that keep every floor. Joined rows rise together."""
    floors = floors | (hosts[:, None] == hosts)
    for _ in values:
        values = np.where(floors, values, -np.inf).max(axis=1)
    return values
