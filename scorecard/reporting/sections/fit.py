"""The logistic model: the Wald table, the fit as a whole, the cross-check and the convergence trace."""

from collections.abc import Mapping, Sequence

import numpy as np

from scorecard.develop.record import Build
from scorecard.model.crosscheck import TOLERANCE
from scorecard.model.shrinkage import PenaltyPath
from scorecard.reporting.charts import Axis, Line, LineChart
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Charts, Figure, Figures, Note, Paragraph, Section, Topic
from scorecard.reporting.formats import (
    EIGHT_PLACES,
    EXACT,
    FOUR_PLACES,
    ONE_PLACE,
    P_VALUE,
    PD,
    SCIENTIFIC,
    TWO_PLACES,
    WHOLE,
)
from scorecard.reporting.tables import table_of
from scorecard.values.wording import counted, listed

_NOT_THE_CARDS = (
    "The Wald table, the fit statistics and the cross-check describe the plain WoE model on known outcomes. The points "
    "come from a model that goes on from it, which is described at the end of this section."
)
_PENALTIES = {"l1": "An L1 (lasso) penalty", "l2": "An L2 (ridge) penalty"}


def section(build: Build) -> Section:
    topics = [
        Topic("", "Coefficients", _wald(build)),
        Topic("The fit as a whole", "Coefficients", [_statistics(build)]),
        Topic("Cross-check against statsmodels", "Cross-check", _cross_check(build)),
        Topic("Convergence", "Convergence", _convergence(build)),
        *_card_model(build),
    ]
    return Section("Fit", topics)


def _wald(build: Build) -> list[Block]:
    model = build.model
    keys = "term estimate std_error ci_low ci_high z p_value noise_p_value vif"
    opening = (
        "The model is a logistic regression of the log-odds of good on each characteristic’s WoE, so every coefficient "
        "should be positive."
    )
    blocks: list[Block] = [
        Paragraph(opening),
        *[Paragraph(_NOT_THE_CARDS, "Which model this is.")] * bool(differences(build)),
        tabulated(table_of(build, "coefficients"), keys, strong="estimate", p_value="Wald p"),
        Note(
            "Bins that were chosen to fit the outcome make even noise look significant in the Wald test, so “Noise p” "
            "stands beside it: a test of the characteristic alone, on groups formed without the outcome. VIF is the "
            "variance inflation factor; 1 means no overlap with the other characteristics."
        ),
    ]
    if grouped := [name for name, table in build.trail.tables.items() if table.held_out]:
        how = "each row enters the fit with the WoE of the group that its level would have joined without that row"
        blocks.append(Note(f"For {listed(grouped)}, where many levels were grouped by their outcomes, {how}."))
    if build.data.repeats:
        blocks.append(Note("Rows repeat, so the standard errors are clustered on each group of equal rows."))
    elif model.sandwich:
        blocks.append(Note("The rows carry sampling weights, so the standard errors are of the sandwich kind (HC0)."))
    if model.fixed:
        why = "it separates only through a bin with one outcome, so it has no estimate and no Wald figures"
        blocks.append(Note(f"The coefficient is fixed at 1 for {listed(model.fixed)}: {why}."))
    return blocks


def _statistics(build: Build) -> Figures:
    fit = build.model.statistics
    degrees = counted(fit.lr_degrees, "degree")
    cause = "repeated rows" if build.data.repeats else "weights"
    corrected = f", corrected for the {cause} (Rao and Scott)" if build.model.sandwich else ""
    return Figures(
        [
            Figure("Log-likelihood", fit.log_likelihood, TWO_PLACES, f"on {counted(fit.rows, 'development row')}"),
            Figure("Deviance", fit.deviance, TWO_PLACES),
            Figure("Null deviance", fit.null_deviance, TWO_PLACES, "with the intercept alone"),
            Figure("AIC", fit.aic, TWO_PLACES),
            Figure("BIC", fit.bic, TWO_PLACES),
            Figure("Likelihood-ratio statistic", fit.lr_statistic, TWO_PLACES, f"on {degrees} of freedom{corrected}"),
            Figure("Likelihood-ratio p", fit.lr_p_value, P_VALUE),
        ]
    )


def _cross_check(build: Build) -> list[Block]:
    check = build.model.check
    how = (
        "The same model was fitted again from scratch by statsmodels, an independent library."
        if check.method == "refit"
        else "One more Newton step was taken from the estimate, on the score and Hessian of statsmodels, an "
        "independent library."
    )
    verdict = (
        f"The largest relative difference is {SCIENTIFIC(check.estimate_gap)} in an estimate and "
        f"{SCIENTIFIC(check.std_error_gap)} in a standard error; above {SCIENTIFIC(TOLERANCE)} no card is built."
    )
    keys = "term estimate statsmodels_estimate std_error statsmodels_std_error"
    table = tabulated(table_of(build, "coefficients"), keys, estimate=EIGHT_PLACES, std_error=EIGHT_PLACES)
    return [Paragraph(f"{how} {verdict}", "The two agree."), table]


def _convergence(build: Build) -> list[Block]:
    trace = table_of(build, "convergence")
    steps = len(trace) - 1
    table = tabulated(trace, "iteration log_likelihood largest_gradient largest_step halvings")
    powers = np.log10(np.maximum(trace["largest_gradient"].to_numpy(), 1e-16))
    chart = LineChart(
        "The gradient falls to zero",
        Axis.covering("Iteration", 0, steps, WHOLE),
        Axis.covering("Largest gradient, log₁₀", powers.min(), powers.max(), WHOLE),
        [Line("Largest gradient", trace["iteration"].tolist(), powers.tolist(), "points")],
    )
    text = f"Newton’s method (iteratively reweighted least squares) converged in {counted(steps, 'iteration')}."
    return [Paragraph(text), table, Charts([chart])]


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


def _card_model(build: Build) -> list[Topic]:
    """How it goes on from the plain WoE model."""
    if not (sentences := differences(build)):
        return []
    blocks: list[Block] = [Paragraph(" ".join(sentences))]
    if not build.fitted.bin_values:
        frame, keys = table_of(build, "coefficients"), "term estimate card_estimate"
        blocks.append(tabulated(frame, keys, strong="card_estimate", estimate="Plain WoE model"))
    for path in build.fitted.paths:
        blocks += [Charts([chart]) for chart in _path_charts(path)]
    if any(path.strengths for path in build.fitted.paths):
        blocks.append(Note("The figures behind the charts are in tables/penalty_path.csv."))
    return [Topic("The model behind the points", "Card model", blocks)]


def _path_charts(path: PenaltyPath) -> list[LineChart]:
    shown = np.flatnonzero(path.strengths)
    if len(shown) < 2:
        return []
    powers = np.log10(np.take(path.strengths, shown))
    x = Axis.covering(f"log₁₀ of model.{path.setting}", powers.min(), powers.max(), ONE_PLACE, 0.5)

    def chart(title: str, measure: str, series: Mapping[str, Sequence[float]]) -> LineChart:
        lines = [Line(name, powers.tolist(), np.take(along, shown).tolist()) for name, along in series.items()]
        heights = [height for line in lines for height in line.y]
        y = Axis.covering(measure, min(heights), max(heights), TWO_PLACES, 0.01)
        if path.chosen:
            lines.append(Line("Chosen", [float(np.log10(path.chosen))] * 2, [y.low, y.high], "guide"))
        return LineChart(title, x, y, lines, legend="beside")

    charts = [chart("Coefficients along the path", "Coefficient", path.coefficients)] if path.coefficients else []
    if path.held_out:
        charts.append(chart("Fit on held-out folds, less the best", "Log-likelihood", {"Held out": path.held_out}))
    return charts
