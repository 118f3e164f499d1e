"""scikit-learn estimators. They need the `sklearn` extra, and nothing else in the package imports this file."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import ClassifierTags, Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from scorecard.api.result import Result
from scorecard.arrays import Floats
from scorecard.binning.columns import bin_columns
from scorecard.config.loading import parse_config
from scorecard.config.root import Config
from scorecard.counts.memory import MemoryEngine
from scorecard.data.population.loading import population_of
from scorecard.data.population.steps import MIN_DEVELOPMENT_BADS
from scorecard.data.typed.reading import read_column
from scorecard.develop.bench import Bench
from scorecard.develop.lineage import Lineage
from scorecard.develop.pipeline import develop
from scorecard.develop.starter.outcome import guess_outcome
from scorecard.errors import NoCardError
from scorecard.io.table import Table

_OUTCOME, _WEIGHT = "(outcome)", "(weight)"
# A poor score, because a column that separates the checks' toy data is left out as a leak.
_BINARY_ONLY = ClassifierTags(multi_class=False, poor_score=True)
Settings = Mapping[str, Any] | None


@dataclass(kw_only=True, repr=False, eq=False)
class _Estimator(BaseEstimator):  # type: ignore[misc]
    """From scikit-learn's arguments to a frame and a config. Every parameter is a key of the config."""

    shape: str | None = None
    max_bins: int | None = None
    min_share: float | None = None
    min_bads: int | None = None
    min_gap: float | None = None
    penalty: float | None = None
    unknown: str | None = None
    special: ArrayLike | None = None
    missing: ArrayLike | None = None
    characteristics: Settings = None
    bad_label: Any = None
    weight_kind: str = "sampling"

    def _frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(X.shape[1])])
        return pd.DataFrame(X).set_axis(list(names), axis=1).reset_index(drop=True)

    def _prepared(self, X: Any, y: Any, weight: ArrayLike | None, **sections: Any) -> tuple[pd.DataFrame, Config]:
        frame = self._frame(X, reset=True)
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = check_array(column_or_1d(y, warn=True), dtype=None, ensure_2d=False, input_name="y")
        check_consistent_length(frame, y, weight)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        if type_of_target(y) != "binary" or len(self.classes_) < 2:
            raise ValueError(f"Only binary classification is supported, and y has {len(self.classes_)} class(es).")
        self.bad_label_ = self._bad_label(y)
        frame[_OUTCOME] = (y == self.bad_label_).astype(int)
        if weight is not None:
            frame[_WEIGHT] = column_or_1d(weight)
            if not frame[_WEIGHT].any():
                raise ValueError("Every sample weight is zero.")
        data = {"target": _OUTCOME, "bad": 1, "special": self.special, "missing": self.missing}
        data |= {"weight": None if weight is None else _WEIGHT, "weight_kind": self.weight_kind}
        keys = ("shape", "max_bins", "min_share", "min_bads", "min_gap", "penalty", "unknown")
        settings = {"data": data, "samples": {"test": 0}, "binning": {key: getattr(self, key) for key in keys}}
        return frame, parse_config(settings | {"characteristics": self.characteristics} | sections)

    def _bad_label(self, y: Any) -> Any:
        if self.bad_label is not None:
            if self.bad_label not in self.classes_.tolist():
                raise ValueError(f"bad_label is {self.bad_label!r}, but y holds {self.classes_.tolist()}.")
            return self.bad_label
        if not isinstance(self.classes_[0], str):
            return self.classes_[1]
        bad = guess_outcome(Table.from_frame(pd.DataFrame({"y": y})), "y").bad[0]
        return self.classes_[int(self.classes_[1].strip() == bad)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.required = True
        tags.classifier_tags = _BINARY_ONLY
        return tags


def _engine(frame: pd.DataFrame, config: Config, fewest_bads: int) -> MemoryEngine:
    population = population_of(Table.from_frame(frame, config.data), config, fewest_bads)
    return MemoryEngine(population.applicants, population.description)


class WoeTransformer(OneToOneFeatureMixin, TransformerMixin, _Estimator):  # type: ignore[misc]
    """Replaces each column by the WoE of its optimal bin, and an unusable column by 0. It selects nothing."""

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        frame, config = self._prepared(X, y, sample_weight)
        engine = _engine(frame, config, fewest_bads=1)
        self.readings_ = engine.description.readings
        self.tables_ = {candidate.name: candidate.table for candidate in bin_columns(engine, config)}
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        table = Table.from_frame(self._frame(X, reset=False))
        woe = np.zeros((len(table), self.n_features_in_))
        for position, name in enumerate(self.get_feature_names_out()):
            if (header := table.find(name)) and (binned := self.tables_.get(header)):
                woe[:, position] = binned.woe[binned.bins.assign(read_column(table, header, self.readings_[header]))]
        return woe


@dataclass(kw_only=True, repr=False, eq=False)
class ScorecardClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """The whole pipeline. Probabilities follow from the whole-number score of `card_`."""

    min_iv: float | None = None
    max_correlation: float | None = None
    max_vif: float | None = None
    max_p: float | None = None
    max_characteristics: int | None = None
    method: str | None = None
    l1: float | str | None = None
    l2: float | str | None = None
    scaling: Settings = None

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        limits = ("min_iv", "max_correlation", "max_vif", "max_p", "max_characteristics")
        selection, model = ({key: getattr(self, key) for key in keys} for keys in (limits, ("method", "l1", "l2")))
        frame, config = self._prepared(X, y, sample_weight, selection=selection, model=model, scaling=self.scaling)
        self.bad_rate_ = float(np.average(frame[_OUTCOME], weights=frame.get(_WEIGHT)))
        self.result_ = self.card_ = None
        try:
            engine = _engine(frame, config, MIN_DEVELOPMENT_BADS)
            self.result_ = Result.of(develop(Bench(engine, config), Lineage.of(config, None)))
            self.card_ = self.result_.card
        except NoCardError as error:
            # One weak fold or grid point should score badly, not stop a search.
            warnings.warn(f"No card was built, so every PD is the bad rate. {error}", stacklevel=2)
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        frame = self._frame(X, reset=False)
        # Partial dependence and the like hold a column still on purpose.
        scored = None if self.card_ is None else self.card_.score(frame, accept_drift=True)
        pd_ = np.full(len(frame), self.bad_rate_) if scored is None else scored["pd"].to_numpy()
        return np.column_stack([pd_ if label == self.bad_label_ else 1 - pd_ for label in self.classes_])

    def decision_function(self, X: Any) -> Floats:
        """The log-odds of `classes_[1]`."""
        return np.asarray(logit(np.clip(self.predict_proba(X)[:, 1], 1e-15, 1 - 1e-15)))

    def predict(self, X: Any) -> Any:
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags = _BINARY_ONLY
        return tags
