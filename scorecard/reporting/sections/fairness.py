"""Who is approved, and why: written for a reader who is no statistician."""

from collections.abc import Iterator

import pandas as pd

from scorecard.card.groups import Attribute
from scorecard.card.segments import SEGMENT
from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, Line, LineChart
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, Topic
from scorecard.reporting.formats import ONE_PLACE, PERCENT, SCORE, THREE_PLACES, TWO_PLACES
from scorecard.reporting.frames import stacked
from scorecard.reporting.sections.common import labelled
from scorecard.reporting.tables import table_of
from scorecard.validation.cutoffs import USUAL_APPROVAL
from scorecard.validation.fairness.counts import FEWEST_ROWS
from scorecard.validation.fairness.figures import REFERENCE_SHARE
from scorecard.validation.findings.fairness import SIGNIFICANCE
from scorecard.values.levels import level_key
from scorecard.values.wording import counted, listed

_SHEET, _WHY_SHEET = "Fairness", "Fairness drivers"
_MOST_LINES, _MOST_EXPLAINED, _MOST_CAUSES = 6, 3, 5
# Above a cut-off that approves so few, a ratio is mostly noise.
_LEAST_APPROVED = 0.05


def section(build: Build) -> Section | None:
    if not build.fairness:
        return None
    figures, drivers, curves = (table_of(build, f"fairness{name}") for name in ("", "_drivers", "_cutoffs"))
    labels = {c.plain_name: c.label for c in build.card.characteristics}
    topics = [Topic("", _SHEET, list(_opening(build, figures))), Topic("How to read the tables", _SHEET, _terms(build))]
    for attribute in build.fairness.baseline.attributes:
        own, why, along = (f[f["attribute"] == attribute.name] if len(f) else f for f in (figures, drivers, curves))
        if len(own):
            blocks = [*_groups(build, attribute, own), *_chart(build, attribute, along)]
            topics.append(Topic(f"Approval by {attribute.name}", _SHEET, blocks))
        if len(why):
            why = why.assign(characteristic=[labelled(name, labels.get(name)) for name in why["characteristic"]])
            topics.append(Topic(f"Why scores differ by {attribute.name}", _WHY_SHEET, _causes(attribute, own, why)))
    return Section("Fairness: who is approved", topics, new_page=True)


def _opening(build: Build, figures: pd.DataFrame) -> Iterator[Block]:
    assert build.fairness
    baseline, chosen = build.fairness.baseline, build.config.cutoff.score is not None
    why = f"No cut-off has been chosen, so this is the score that approves about {USUAL_APPROVAL:.0%} of development."
    yield Paragraph(
        "This section compares how often the card would approve each group of people, and traces each gap to the "
        f"characteristics behind it. An applicant counts as approved with a score of "
        f"{build.card.units.text(baseline.cutoff)} or {build.card.units.say('more', 'less')}. "
        f"{'That is the cut-off chosen for this card.' if chosen else why} The figures are evidence for a review, and "
        "the thresholds are settings. Neither shows that the card complies with any law, or that it does not."
    )
    if not build.inference:
        yield Note("They cover applicants with a known outcome. Any who were refused in the past are not in them.")
    for attribute in baseline.attributes:
        own = figures[figures["attribute"] == attribute.name] if len(figures) else figures
        yield Paragraph(_verdict(own, baseline.min_air), f"By {attribute.name}.")
    if proxies := [one.message for one in build.findings if one.evidence.measure == "proxy AUC"]:
        yield Paragraph(" ".join(proxies), "Proxies.")
    elif build.drivers:
        limit = f"the threshold, an AUC of {build.config.fairness.max_proxy_auc:g}"
        yield Paragraph(f"No characteristic stands in for a group clearly enough to pass {limit}.", "Proxies.")


def _verdict(own: pd.DataFrame, least: float) -> str:
    others = own[own["p_value"].notna()] if len(own) else own
    if not len(others):
        return f"Nothing can be compared: that takes two groups of {FEWEST_ROWS} rows, and a reference with approvals."
    first = others[others["sample"] == others["sample"].iloc[0]]
    worst = first.loc[first["air"].idxmin()]
    theirs = own[own["sample"] == worst["sample"]].iloc[0]
    text = (
        f"In {worst['sample'].replace('_', ' ')}, {PERCENT(worst['approval_rate'])} of '{worst['group']}' are "
        f"approved, against {PERCENT(theirs['approval_rate'])} of "
        f"'{worst['reference']}': a ratio of {THREE_PLACES(worst['air'])}"
        f"{f', the lowest of the {len(first)} groups compared' * (len(first) > 1)}. Chance "
        f"{'is unlikely to' if worst['p_value'] < SIGNIFICANCE else 'could'} explain that difference. "
    )
    low = [f"'{name}'" for name in others.loc[others["air"] < least, "group"].unique()]
    if not low:
        return f"{text}No group is below the threshold of {least:g} in any sample."
    named = listed(low) if len(low) <= _MOST_LINES else counted(len(low), "group")
    return f"{text}Below the threshold of {least:g} in at least one sample: {named}."


def _terms(build: Build) -> list[Block]:
    limits, say = build.config.fairness, build.card.units.say
    terms = {
        "Ratio.": "The adverse impact ratio is a group’s approval rate divided by that of the reference group. At 1 "
        f"they are approved equally often; under {limits.min_air:g} is marked. The true ratio very likely lies "
        f"between 95% low and 95% high. A p value under {SIGNIFICANCE:g} says that chance alone would seldom give two "
        "rates so far apart; it does not say that the gap is large.",
        "Score gap.": "The standardised mean difference (SMD) is "
        + say("the group’s mean score less the reference’s, in ", "the reference’s mean score less the group’s, in ")
        + f"standard deviations of all scores. It needs no cut-off. Below −{limits.max_smd:g} is a finding.",
        "Accuracy.": "A good is a loan that did not go bad. AUC is how well the score ranks a group’s goods above its "
        "bads, from 0.5 for a coin to 1. PD is the bad rate that the card predicts: one above the true bad rate treats "
        "the group as riskier than it is. Goods refused is the share of its goods that fall "
        f"{say('below', 'above')} the cut-off.",
        "Points gap.": "A score is a sum of points, so a gap in mean score splits exactly over the characteristics, "
        "before any cap on the score. "
        + say("A negative gap costs the group points.", "A positive gap counts against the group."),
        "Proxy AUC.": "How well a characteristic alone tells the group from the reference, on rows that the guess was "
        f"not learned from: 0.5 is not at all, and 1 is perfectly. Above {limits.max_proxy_auc:g} is a finding, "
        "unless the rows are too few to rule out chance.",
        "Samples.": "The card was built on the development rows. Any other sample was held back, as a check. "
        f"(missing) holds those whose group is blank, and no group of under {FEWEST_ROWS} rows is shown.",
    }
    return [Paragraph(text, lead) for lead, text in terms.items()]


def _groups(build: Build, attribute: Attribute, own: pd.DataFrame) -> Iterator[Block]:
    least = build.config.fairness.min_air

    def reading(air: float, p_value: float, is_reference: bool) -> str:
        if is_reference or pd.isna(p_value):
            return "reference" * is_reference
        if p_value >= SIGNIFICANCE:
            return f"below {least:g}, may be chance" if air < least else "no clear gap"
        return f"below {least:g}" if air < least else "approved less" if air < 1 else "approved more"

    readings = map(reading, own["air"], own["p_value"], own["group"].map(level_key) == own["reference"].map(level_key))
    frame = own.assign(reading=list(readings))
    yield Paragraph(_account(build, attribute) + _covered(build, own))
    approval = "sample group rows approval_rate air air_low air_high p_value smd reading"
    yield tabulated(frame, approval, strong="air", grouped=True, smd="Score gap")
    accuracy = "sample group mean_score auc auc_low auc_high bad_rate bad_rate_low bad_rate_high mean_pd goods_refused"
    yield Paragraph("Is the card as accurate for each group? A PD outside the 95% range of the bad rate is off.")
    accuracy += " inferred_share" * bool((own["inferred_share"] > 0).any())
    yield tabulated(
        frame, accuracy, off_page="auc_low auc_high", grouped=True, bad_rate_low=PERCENT, bad_rate_high=PERCENT
    )


def _account(build: Build, attribute: Attribute) -> str:
    named = {one.name for one in build.config.attributes if one.reference is not None}
    rule = f", by default the most approved in development of the groups with {REFERENCE_SHARE:.0%} of the rows"
    text = f"The reference is '{attribute.reference}'{rule * (not named >= set(attribute.pair or [attribute.name]))}."
    if attribute.reference is None:
        text = "No known group is large enough to be the reference."
    if attribute.probabilities:
        text += (
            " Groups are estimated, not known: each applicant counts towards each by its probability. That tends to "
            "make gaps and proxies look smaller than they are."
        )
    read = set(map(level_key, build.card.readings))
    if attribute.column and level_key(attribute.column) in read:
        return f"{text} {attribute.column} is itself on the card, as an age may be, so it predicts its own groups."
    return text + f" The card does not read {listed(attribute.columns)}." * bool(attribute.columns)


def _covered(build: Build, own: pd.DataFrame) -> str:
    if not build.inference:
        return ""
    if not (own["inferred_share"] != 0).any():
        return " The file of rejects lacks it, so these figures cover accepted applicants only."
    return (
        " Approvals and scores cover accepts and rejects together. AUC, bad rate and PD are of the accepts, whose "
        "outcomes are known. Goods refused also counts the rejects, whose outcomes are inferred; the inferred share "
        "is their part of the group."
    )


def _chart(build: Build, attribute: Attribute, curves: pd.DataFrame) -> Iterator[Block]:
    assert build.fairness
    if not len(curves):
        return
    units, least, sample = build.card.units, build.config.fairness.min_air, curves["sample"].iloc[0]
    cutoff = units.printed(build.fairness.baseline.cutoff)
    enough = (curves["reference_approval_rate"] >= _LEAST_APPROVED) | (
        (curves["cutoff"] - cutoff) * units.per_point <= 0
    )
    curves = curves[(curves["sample"] == sample) & enough]
    lowest = curves.groupby("group", sort=False)["air"].mean().sort_values(kind="stable").index
    shown = curves[curves["group"].isin(lowest[:_MOST_LINES])]
    x = Axis.covering("Cut-off", min(shown["cutoff"].min(), cutoff), max(shown["cutoff"].max(), cutoff), SCORE)
    y = Axis.covering("Ratio", min(shown["air"].min(), least - 0.05), max(shown["air"].max(), 1), TWO_PLACES, 0.05)
    lines = [
        Line(str(name), own["cutoff"].tolist(), own["air"].tolist()) for name, own in shown.groupby("group", sort=False)
    ]
    lines.append(Line(f"Threshold, {least:g} (level)", [x.low, x.high], [least, least], "guide"))
    lines.append(Line(f"Cut-off, {SCORE(cutoff)} (upright)", [cutoff, cutoff], [y.low, y.high], "guide"))
    yield Charts([LineChart(f"Ratio to '{attribute.reference}' at every cut-off", x, y, lines, "beside")])
    some = f" These are the {_MOST_LINES} groups with the lowest ratios." * (len(lowest) > _MOST_LINES)
    yield Note(
        f"In {sample.replace('_', ' ')}, up to where {_LEAST_APPROVED:.0%} of the reference are approved. The higher "
        f"the cut-off, the {units.say('fewer', 'more')} are approved.{some} "
        "tables/fairness_cutoffs.csv has every group and sample."
    )


def _causes(attribute: Attribute, figures: pd.DataFrame, drivers: pd.DataFrame) -> list[Block]:
    first = drivers["sample"].iloc[0]
    lowest = figures[(figures["sample"] == first) & figures["group"].isin(drivers["group"])]
    explained = set(lowest.nsmallest(_MOST_EXPLAINED, "smd")["group"])
    whole, short, sentences = [], [], []
    for (group, sample), own in drivers.groupby(["group", "sample"], sort=False):
        title, gap = f"'{group}' against '{attribute.reference}', in {str(sample).replace('_', ' ')}", own["points_gap"]
        joint = {"characteristic": "All together", "points_gap": gap.sum(), "proxy_auc": own["joint_proxy_auc"].max()}
        whole.append(stacked([own, pd.DataFrame([joint])]).assign(comparison=title))
        if sample == first and group in explained:
            kept = gap.abs().rank(ascending=False, method="first") <= _MOST_CAUSES
            kept |= (own["proxy_auc"] == own["proxy_auc"].max()) | ((~kept).sum() <= 2)
            rest = [{"characteristic": f"The other {(~kept).sum()}", "points_gap": gap[~kept].sum()}] * (not kept.all())
            short.append(stacked([own[kept], pd.DataFrame([*rest, joint])]).assign(comparison=title))
            cause = own.iloc[int((gap * (gap.sum() or 1)).argmax())]
            sentences.append(
                f"'{group}' averages {ONE_PLACE(abs(gap.sum()))} points {'less' if gap.sum() < 0 else 'more'} than "
                f"'{attribute.reference}', and {'loses' if gap.sum() < 0 else 'gains'} most on "
                f"{cause['characteristic']}: {ONE_PLACE(abs(cause['points_gap']))}."
            )
    keys = "comparison characteristic points_gap proxy_auc"
    table = tabulated(stacked(whole), keys, strong="points_gap", grouped=True, abridged=stacked(short))
    segments = f"{SEGMENT} earns no points itself. A characteristic gives none outside its own segments."
    note = Note(
        segments * bool((drivers["characteristic"] == SEGMENT).any()),
        on_page="The workbook and tables/fairness_drivers.csv have every characteristic, group and sample.",
    )
    return [Paragraph(" ".join(sentences)), table, note]
