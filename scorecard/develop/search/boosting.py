"""Gradient boosting on the same folds: no scorecard, but a measure of what any card leaves."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.data.applicants import Applicants
from scorecard.develop.search.ingredients import Ingredient
from scorecard.values.columns import TextColumn

_MOST_LEVELS, _LEAST_BADS = 30, 50


def boosted_log_odds(ingredients: Sequence[Ingredient], rows: Applicants, fold: Integers) -> Floats | None:
    """Of good, each from the other folds. None without scikit-learn, or with too few bads to stop early on."""
    good, weight = ~rows.outcomes.bad, rows.outcomes.weight
    # The order of an ingredient's levels comes from every fold's outcomes, so the levels go in as they were read.
    columns = [rows.columns[one.name] for one in ingredients]
    columns = [one for one in columns if not isinstance(one, TextColumn) or len(one.levels) <= _MOST_LEVELS]
    if not find_spec("sklearn") or not columns or min(good.sum(), (~good).sum()) < _LEAST_BADS:
        return None
    from sklearn.ensemble import HistGradientBoostingClassifier
    from threadpoolctl import threadpool_limits

    table = np.column_stack([one.codes + 1.0 if isinstance(one, TextColumn) else one.values for one in columns])
    table = np.where(np.isfinite(table), table, np.nan)
    log_odds = np.empty(len(good))
    for held in (fold == number for number in np.unique(fold)):
        filled = ~np.isnan(table[~held]).all(axis=0)
        model = HistGradientBoostingClassifier(
            learning_rate=0.07,
            max_iter=300,
            max_leaf_nodes=12,
            l2_regularization=5,
            max_features=0.5,
            categorical_features=np.array([isinstance(one, TextColumn) for one in columns])[filled],
            early_stopping=True,
            n_iter_no_change=20,
            random_state=0,
        )
        # Its threads spin while they wait, and so crawl on a busy machine.
        with threadpool_limits(1, "openmp"):
            model.fit(table[~held][:, filled], good[~held], None if weight is None else weight[~held])
            log_odds[held] = model.decision_function(table[held][:, filled])
    return log_odds
