"""How the card was made, in plain words and with this build's own settings."""

from scorecard.binning.limits import MIN_ROWS
from scorecard.develop.record import Build
from scorecard.reporting.document import Block, Equation, Figure, Figures, Paragraph, Section, Topic
from scorecard.reporting.formats import EXACT, FOUR_PLACES, PD
from scorecard.reporting.sections import fit
from scorecard.values.wording import counted

_SHAPES = {
    "auto": "must move one way over a number, unless a single turn fits clearly better",
    "monotonic": "must move one way over a number",
    "increasing": "must rise with a number",
    "decreasing": "must fall as a number rises",
    "u": "may fall and then rise over a number",
    "inverted_u": "may rise and then fall over a number",
    "free": "may take any shape over a number",
}


def section(build: Build) -> Section:
    steps = [] if build.parts else _steps(build)
    blocks: list[Block] = [
        Paragraph(_rows(build), "Rows."),
        *steps[:1],
        Paragraph(
            "Each bin is replaced by its weight of evidence (WoE), ln(its share of all goods / its share of all bads). "
            "A small blank, special or (other) row gets only the WoE that it proves, as the points table notes. "
            "Above 0 a WoE is safer than average. A characteristic’s information value (IV) adds up (share of goods − "
            "share of bads) × WoE over its bins, and measures how well it separates them on its own.",
            "Weight of evidence.",
        ),
        *steps[1:],
        Paragraph(
            "The card learned from past applicants whose outcome is known, and assumes that later ones will be like "
            "them. Prohibited bases are looked for by name and by levels, but no test can tell whether a column was "
            "known at application. This document is evidence for a reviewer; it does not show that the card complies "
            "with any regulation.",
            "Limits.",
        ),
    ]
    topics = [Topic(f"In the segment {name}", "Method", _steps(part)) for name, part in build.parts.items()]
    return Section("Method", [Topic("", "Method", blocks), *topics])


def _steps(build: Build) -> list[Block]:
    """Those that each segment takes by itself."""
    return [Paragraph(_bins(build), "Bins."), Paragraph(_selection(build), "Selection."), *_points(build)]


def _rows(build: Build) -> str:
    data, development = build.config.data, build.samples["development"]
    counts = development.by_score
    text = (
        f"Bins, selection and points were learned from the {counted(counts.rows.sum(), 'development row')} alone, "
        f"with {counted(counts.bad_rows.sum(), 'bad')}. The PDs reflect their {'weighted ' * data.has_sampling_weights}"
        f"bad rate of {PD(development.overall.counts.bad_rate[0])}."
    )
    if data.has_sampling_weights:
        return (
            f"{text} The sampling weights in {data.weight} enter every share, rate and fit. Limits on the size of a "
            "bin count real rows, and the standard errors and tests allow for the weights."
        )
    return f"{text} A row counts as many times as {data.weight} says." if data.weight else text


def _bins(build: Build) -> str:
    rules = build.config.bin_rules
    unset = [what for what, own in (("share", rules.min_share), ("goods or bads", rules.min_bads)) if own is None]
    excused = f" Only overwhelming evidence excuses a bin for its {' or its '.join(unset)}." if unset else ""
    gap = f" Neighbouring bins differ in it by at least {100 * rules.min_gap:g} percentage points." * bool(
        rules.min_gap
    )
    return (
        f"Each column was cut into at most {rules.max_bins} ranges or groups of levels, each with at least "
        f"{100 * rules.usual_share:g}% of the rows, {MIN_ROWS} rows, and {counted(rules.usual_bads, 'bad')} and as "
        f"many goods.{excused} The bad rate {_SHAPES[rules.shape]}.{gap} "
        "Among the candidate cuts, those with the highest likelihood "
        f"were taken, where a further bin must gain {EXACT(rules.penalty)} in log-likelihood; the cuts of a number "
        "were then placed again on smoothed bad rates, so that they do not follow noise. Blanks and each special "
        "code have a row of their own, and rare levels are pooled: nothing is imputed or trimmed. Where the analyst "
        "chose otherwise, it is printed with the characteristic."
    )


def _selection(build: Build) -> str:
    limits = build.config.selection
    if limits.fixed:
        return "The analyst chose the characteristics. The findings name any that a screen would have dropped."
    significant = " and significant" if build.config.elimination_rules.max_p < 1 else ""
    crosses = " A cross had to add to the sum of its sides, and was free to overlap with them." * bool(
        build.config.crosses
    )
    return (
        f"A column had to beat noise at p ≤ {limits.max_p:g} on groups formed without the outcome, reach an IV of "
        f"{limits.min_iv:g}, correlate no more than {limits.max_correlation:g} with a stronger one, and have a "
        f"variance inflation factor of at most {limits.max_vif:g}.{crosses} "
        "The weakest were then dropped one at a time, until "
        f"every coefficient was positive{significant} and at most {limits.max_characteristics} remained. Of "
        f"{counted(len(build.trail.decisions), 'column')}, {len(build.card.characteristics)} reached the card"
        + (f", {kept} of them only at the analyst’s request." if (kept := len(build.trail.overruled)) else ".")
    )


def _points(build: Build) -> list[Block]:
    card = build.card
    offset, factor = card.units.signed(card.known_scale)
    rounding = (
        f"rounded to {card.units.step_words}"
        if build.config.scaling.method == "odds"
        else f"moved by less than a point, so that the card "
        f"runs {card.units.span(card.score_min, card.score_max, 'from exactly')}"
    )
    term = "the bin’s log-odds" if build.fitted.bin_values or build.fitted.floors else "coefficient × WoE"
    formula, base = f"points = {factor:.7g} × {term}", f"{offset:.7g} + {factor:.7g} × {card.intercept:.7g}"
    apart = card.has_base_points
    formulas = [f"base points = {base}", formula] if apart else [f"{formula} + ({base}) / {len(card.characteristics)}"]
    where = "gives the base points" if apart else "is shared equally among the characteristics"
    doubling = "the change in score that doubles" if factor < 0 else "the points that double"
    figures = [
        Figure("Factor", factor, FOUR_PLACES, f"{doubling} the odds, over ln 2"),
        Figure("Offset", offset, FOUR_PLACES, "the score at even odds"),
        Figure("Intercept", card.intercept, FOUR_PLACES, "the log-odds of good where every WoE is 0"),
    ]
    return [
        Paragraph(
            "A logistic regression of the log-odds of good on the WoE gives each characteristic a coefficient. "
            + "".join(f"{sentence} " for sentence in fit.differences(build))
            + "These log-odds are put on a scale with a factor and an offset, the intercept "
            f"{where}, and each bin’s points are {rounding}:",
            "Model and points.",
        ),
        *(Equation(one.replace("-", "−")) for one in formulas),
        *[Paragraph("The analyst then set the points of some rows by hand. The points table marks them.")]
        * any(c.by_hand for c in card.characteristics),
        Figures(figures),
    ]
