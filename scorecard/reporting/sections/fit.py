"""The logistic model: the Wald table, the fit as a whole, the cross-check and the convergence trace."""

import numpy as np

from scorecard.develop.record import Build
from scorecard.model.crosscheck import TOLERANCE
from scorecard.reporting.charts import Axis, Line, LineChart
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Charts, Figure, Figures, Note, Paragraph, Section, TableBlock, Topic
from scorecard.reporting.formats import EIGHT_PLACES, P_VALUE, SCIENTIFIC, TWO_PLACES, WHOLE
from scorecard.reporting.sections import refit
from scorecard.reporting.tables import table_of
from scorecard.values.wording import counted, listed

_NOT_THE_CARDS = (
    "The Wald table, the fit statistics and the cross-check describe the plain WoE model on known outcomes. The points "
    "come from a model that goes on from it, which is described at the end of this section."
)


def section(build: Build) -> Section:
    topics = [
        Topic("", "Coefficients", _wald(build)),
        Topic("The fit as a whole", "Coefficients", [_statistics(build)]),
        Topic("Cross-check against statsmodels", "Cross-check", _cross_check(build)),
        Topic("Convergence", "Convergence", _convergence(build)),
        *refit.topics(build),
    ]
    return Section("Fit", topics)


def _wald(build: Build) -> list[Block]:
    model = build.model
    columns = columns_of(
        "term estimate std_error ci_low ci_high z p_value noise_p_value vif", strong="estimate", p_value="Wald p"
    )
    opening = (
        "The model is a logistic regression of the log-odds of good on each characteristic’s WoE, so every coefficient "
        "should be positive."
    )
    blocks: list[Block] = [
        Paragraph(opening),
        *[Paragraph(_NOT_THE_CARDS, "Which model this is.")] * bool(refit.differences(build)),
        TableBlock(table_of(build, "coefficients"), columns),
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
    cause = "repeated rows" if build.data.repeats else "weights"
    corrected = f", corrected for the {cause} (Rao and Scott)" if build.model.sandwich else ""
    return Figures(
        [
            Figure("Log-likelihood", fit.log_likelihood, TWO_PLACES, f"on {counted(fit.rows, 'development row')}"),
            Figure("Deviance", fit.deviance, TWO_PLACES),
            Figure("Null deviance", fit.null_deviance, TWO_PLACES, "with the intercept alone"),
            Figure("AIC", fit.aic, TWO_PLACES),
            Figure("BIC", fit.bic, TWO_PLACES),
            Figure(
                "Likelihood-ratio statistic",
                fit.lr_statistic,
                TWO_PLACES,
                f"on {counted(fit.lr_degrees, 'degree')} of freedom{corrected}",
            ),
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
    columns = columns_of(
        "term estimate statsmodels_estimate std_error statsmodels_std_error",
        estimate=EIGHT_PLACES,
        std_error=EIGHT_PLACES,
    )
    return [Paragraph(f"{how} {verdict}", "The two agree."), TableBlock(table_of(build, "coefficients"), columns)]


def _convergence(build: Build) -> list[Block]:
    trace = table_of(build, "convergence")
    steps = len(trace) - 1
    columns = columns_of("iteration log_likelihood largest_gradient largest_step halvings")
    powers = np.log10(np.maximum(trace["largest_gradient"].to_numpy(), 1e-16))
    chart = LineChart(
        "The gradient falls to zero",
        Axis.covering("Iteration", 0, steps, WHOLE),
        Axis.covering("Largest gradient, log₁₀", powers.min(), powers.max(), WHOLE),
        [Line("Largest gradient", trace["iteration"].tolist(), powers.tolist(), "points")],
    )
    text = f"Newton’s method (iteratively reweighted least squares) converged in {counted(steps, 'iteration')}."
    return [Paragraph(text), TableBlock(trace, columns), Charts([chart])]
