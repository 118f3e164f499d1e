import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from scorecard.sklearn import ScorecardClassifier, WoeTransformer
from tests.books import ROOT, book, fit


@pytest.mark.filterwarnings("ignore:No card was built")
@parametrize_with_checks([WoeTransformer(), ScorecardClassifier()])
def test_scikit_learns_own_checks_pass(estimator, check):
    check(estimator)


def test_the_classifier_is_the_card_of_a_build_with_weights_too():
    frame = book().assign(w=np.random.default_rng(0).lognormal(size=3000))
    x, labels = frame.drop(columns=["bad", "w"]), frame.bad.map({0: "good", 1: "bad"})
    model = ScorecardClassifier().fit(x, labels, sample_weight=frame.w)
    assert model.classes_.tolist() == ["bad", "good"]
    assert model.predict_proba(x)[:, 0].tolist() == fit(frame, {"weight": "w"}).card.score(frame).pd.tolist()


def test_the_transformer_and_a_plain_regression_give_the_cards_coefficients():
    frame = book().assign(constant=1).set_axis(range(5, 3005))
    x = frame.drop(columns="bad")
    pipeline = make_pipeline(WoeTransformer(), LogisticRegression(C=np.inf, tol=1e-10)).set_output(transform="pandas")
    pipeline.fit(x, frame.bad)
    assert pipeline[0].transform(x).index.equals(x.index)
    found = dict(zip(pipeline[:-1].get_feature_names_out(), -pipeline[-1].coef_[0], strict=True))
    expected = fit(frame).coefficients.set_index("term").estimate[1:].to_dict()
    assert found == pytest.approx(expected | {"constant": 0}, abs=1e-5)


@pytest.mark.slow
def test_cross_validation_and_grid_search_work():
    frame = book()
    x = frame.drop(columns="bad")
    assert cross_val_score(ScorecardClassifier(), x, frame.bad, cv=3, scoring="roc_auc").min() > 0.65
    search = GridSearchCV(ScorecardClassifier(), {"max_characteristics": [1, 3]}, cv=3, scoring="roc_auc")
    assert len(search.fit(x, frame.bad).best_estimator_.card_.characteristics) == 3


def test_without_a_card_the_classifier_warns_and_predicts_the_bad_rate():
    frame = book()
    with pytest.warns(UserWarning, match="No characteristic survives"):
        model = ScorecardClassifier(min_iv=9).fit(frame[["ratio"]], frame.bad)
    assert set(model.predict_proba(frame[["ratio"]])[:, 1]) == {frame.bad.mean()}


def test_the_core_never_imports_scikit_learn():
    """`suggest` may, inside a function, where the extra is installed."""
    sources = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "scorecard").rglob("*.py")}
    assert [name for name, text in sources.items() if re.search(r"^(from|import) sklearn", text, re.M)] == [
        "sklearn.py"
    ]
