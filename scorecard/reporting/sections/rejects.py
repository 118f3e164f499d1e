"""Reject inference: what was assumed, and the cards before and after."""

from scorecard.data.description import LACKING
from scorecard.develop.record import Build
from scorecard.reporting.columns import tabulated
from scorecard.reporting.compare.points import points_blocks
from scorecard.reporting.document import Figure, Figures, Paragraph, Section, Topic
from scorecard.reporting.formats import PERCENT, THREE_PLACES, WHOLE
from scorecard.reporting.tables import table_of

_METHODS = {
    "fuzzy": "Each reject counts as partly bad and partly good, by its PD{times}.",
    "hard_cutoff": "Rejects {side} {cutoff} count as bad, and the rest as good.",
    "parcelling": "In each tenth of the scores, rejects are drawn as bad at the accepts’ bad rate{times}.",
}


def section(build: Build) -> Section | None:
    inference, settings = build.inference, build.config.rejects
    if not (inference and settings):
        return None
    times = f" times {settings.risk_factor:g}" if settings.risk_factor != 1 else ""
    expected = f"the score that makes as many bad as their PDs{times} expect"
    cutoff = expected if settings.cutoff is None else settings.cutoff
    method = _METHODS[settings.method].format(times=times, cutoff=cutoff, side=build.card.units.say("below", "above"))
    text = (
        f"The rejects were scored with a card of the accepts alone. {method} "
        "Its characteristics were then binned and fitted again on both, so the counts in the points table include "
        "rejects. Inferred outcomes are an assumption, not evidence: selection, significance and every performance "
        "figure rest on known outcomes, which cannot show whether the rejects are now scored better."
    )
    figures = [
        Figure("Rejects", inference.rejects, WHOLE),
        Figure("Reject rate", inference.reject_rate, PERCENT, "their share of the weight in the fit"),
        Figure("Weight of a reject", inference.reject_weight, THREE_PLACES),
        Figure("Mean PD of the rejects", inference.mean_pd, PERCENT, "on the card before"),
        Figure("Inferred bad rate", inference.inferred_bad_rate, PERCENT),
    ]
    lacking = [
        Paragraph(c.reason, f"{c.name} cannot be used.") for c in build.data.columns if c.reason.startswith(LACKING)
    ]
    performance = table_of(build, "reject_performance").sort_values("sample", kind="stable")
    keys = "sample card gini ks mean_pd bad_rate"
    table = tabulated(performance, keys, strong="gini", bad_rate="Bad rate of the accepts")
    points = points_blocks(table_of(build, "reject_points"), "before", "after")
    topics = [
        Topic("", "Reject inference", [Paragraph(text), Figures(figures), *lacking]),
        Topic("Before and after, on known outcomes", "Reject inference", [table]),
        Topic("The points, before and after", "Before and after", points),
    ]
    return Section("Reject inference", topics)
