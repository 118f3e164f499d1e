"""How the card's own model goes on from the plain WoE model."""

import numpy as np

from scorecard.develop.record import Build
from scorecard.model.shrinkage import PenaltyPath
from scorecard.reporting.charts import Axis, Line, LineChart
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Charts, Note, Paragraph, TableBlock, Topic
from scorecard.reporting.formats import EXACT, FOUR_PLACES, PD, TWO_PLACES, decimals
from scorecard.reporting.tables import table_of

_PENALTIES = {"l1": "An L1 (lasso) penalty", "l2": "An L2 (ridge) penalty"}


def differences(build: Build) -> list[str]:
    """A sentence for each way in which the points depart from the Wald table."""
    fitted, found = build.fitted, []
    if build.inference:
        found.append("The card was fitted on the accepts and on the rejects with their inferred outcomes.")
    if fitted.bad_weight != 1:
        found.append(
            f"Each bad weighed {fitted.bad_weight:.4g} in the fit; the intercept was then fitted again without that "
            "weight, so the PD stays calibrated."
        )
    for path in fitted.paths:
        strength = f"{EXACT(path.chosen)}{', chosen by cross-validation within development,' * bool(path.held_out)}"
        if path.setting == "ridge":
            found.append(
                "A value was fitted for every bin jointly. Each characteristic keeps the order of its WoE, and a ridge "
                f"of {strength} pulls neighbouring ranges together and other values toward 0. Wald statistics do not "
                "hold under such constraints."
            )
        else:
            found.append(f"{_PENALTIES[path.setting]} of {strength} shrinks the coefficients.")
    if rate := build.config.model.population_bad_rate:
        found.append(
            f"The intercept is corrected by {FOUR_PLACES(np.log(fitted.goods_weight))} for a population bad rate of "
            f"{PD(rate)} (King and Zeng), and validation weighs each good by {fitted.goods_weight:.4g}."
        )
    return found


def topics(build: Build) -> list[Topic]:
    if not (sentences := differences(build)):
        return []
    blocks: list[Block] = [Paragraph(" ".join(sentences))]
    if not build.fitted.bin_values:
        columns = columns_of("term estimate card_estimate", strong="card_estimate", estimate="Plain WoE model")
        blocks.append(TableBlock(table_of(build, "coefficients"), columns))
    for path in build.fitted.paths:
        blocks += [Charts([chart]) for chart in _charts(path)]
    if any(path.strengths for path in build.fitted.paths):
        blocks.append(Note("The figures behind the charts are in tables/penalty_path.csv."))
    return [Topic("The model behind the points", "Card model", blocks)]


def _charts(path: PenaltyPath) -> list[LineChart]:
    shown = np.flatnonzero(path.strengths)
    if len(shown) < 2:
        return []
    powers = np.log10(np.take(path.strengths, shown))
    x, charts = Axis.covering(f"log₁₀ of model.{path.setting}", powers.min(), powers.max(), decimals(1), 0.5), []
    by_title = {
        ("Coefficients along the path", "Coefficient"): path.coefficients,
        ("Fit on held-out folds, less the best", "Log-likelihood"): {"Held out": path.held_out}
        if path.held_out
        else {},
    }
    for (title, measure), series in by_title.items():
        if series:
            values = {name: np.take(along, shown) for name, along in series.items()}
            y = Axis.covering(measure, np.min(list(values.values())), np.max(list(values.values())), TWO_PLACES, 0.01)
            lines = [Line(name, powers.tolist(), along.tolist()) for name, along in values.items()]
            chosen = (
                [Line("Chosen", [float(np.log10(path.chosen))] * 2, [y.low, y.high], "guide")] if path.chosen else []
            )
            charts.append(LineChart(title, x, y, lines + chosen, legend="beside"))
    return charts
