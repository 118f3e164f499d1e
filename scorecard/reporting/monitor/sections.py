"""The monitoring report as plain data."""

import pandas as pd

from scorecard.reporting.blocks import bands_chart, findings_block
from scorecard.reporting.charts import Axis, BarChart, Bars
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Charts, Document, Figure, Figures, Note, Paragraph, Section, Topic
from scorecard.reporting.formats import P_VALUE, PD, SCORE, THREE_PLACES, TWO_PLACES, WHOLE, interval_text
from scorecard.reporting.frames import Tables
from scorecard.reporting.printed import with_decimals
from scorecard.validation.fairness.counts import FEWEST_ROWS
from scorecard.validation.fairness.watch import LEAST_FALL, WATCH_P
from scorecard.validation.monitoring import AUC_WATCH_P, Monitoring
from scorecard.values.wording import counted, in_words, sample_phrase


def monitor_document(run: Monitoring, tables: Tables) -> Document:
    sections = [
        _summary(run, tables),
        _stability(run, tables),
        *([_periods(run, tables)] if run.periods else []),
        _performance(run, tables),
        *([_groups(run, tables["fairness"])] if run.groups else []),
        _bins(run, tables),
    ]
    document = Document("Scorecard monitoring", run.card.name, run.card.hash, sections)
    return with_decimals(document, run.card.units.decimals)


def _summary(run: Monitoring, tables: Tables) -> Section:
    score, data = tables["stability"].iloc[0], run.data
    known = run.known.by_score.rows.sum() if run.known else 0
    figures = [
        Figure("Overall", in_words(run.level), remark="the worst alarm"),
        Figure("Rows", float(run.new.by_score.rows.sum()), WHOLE, f"{known:,.0f} with an outcome"),
        Figure("PSI of the score", score["psi"], THREE_PLACES, score["verdict"]),
        Figure("Mean points", score["points_shift"], TWO_PLACES, "change from development"),
        Figure("Gini", run.known.discrimination.gini if run.known else None, THREE_PLACES, "rows with an outcome"),
    ]
    text = f"The rows of {data.source} are compared with the card’s development sample."
    text += f" They are weighted by {run.card.source.weight}." * data.weighted
    if run.card.source.weight and not data.weighted:
        text += f" They have no column {run.card.source.weight}, so each counts once."
    if not run.known:
        text += f" None has an outcome{run.under_target}, so performance was not tested."
    if data.outcomes_until:
        text += f" The outcomes of {counted(data.too_young, 'loan')} after {data.outcomes_until} are too young to use."
    opening = Topic("", "Summary", [Figures(figures, headline=True), Paragraph(" ".join([text, *data.notes]))])
    return Section("Summary", [opening, Topic("Findings", "Findings", [findings_block(tables["findings"])])])


def _stability(run: Monitoring, tables: Tables) -> Section:
    limits, bands = run.card.known_baseline.limits, tables["score_bands"]
    shares = {"Development": bands["development_share"], "Now": bands["share"]}
    chart = bands_chart("Applicants over the tenths of the development scores", bands, "Share of applicants", shares)
    keys = "characteristic psi critical verdict points_shift"
    table = tabulated(tables["stability"], keys, strong="psi", points_shift="Change in mean points")
    note = Note(
        f"Below {limits.watch:g} the verdict is stable, from {limits.watch:g} watch, and from {limits.shift:g} "
        "shift; it is inconclusive where chance alone could give the PSI. The characteristics’ changes in mean "
        "points add up to that of the score, before the cap."
    )
    keys = "characteristic development_blank_share blank_share development_unseen_share unseen_share"
    blanks = tabulated(tables["blanks"], keys, strong="blank_share unseen_share", blank_share="Blank now")
    topics = [Topic("", "Stability", [table, note, chart]), Topic("Blanks and unseen levels", "Blanks", [blanks])]
    return Section("Stability", topics)


def _periods(run: Monitoring, tables: Tables) -> Section:
    periods, by_period = tables["periods"], tables["stability_by_period"]
    of_outcomes = "bad_rate mean_pd gini" if run.known else ""
    of_score = tabulated(periods, "period rows mean_score psi critical verdict", of_outcomes, strong="psi")
    axis = Axis.covering("PSI", 0, max(periods["psi"].max(), run.card.known_baseline.limits.watch), TWO_PLACES, 0.01)
    chart = BarChart(
        "PSI of the score", "Period", periods["period"].tolist(), axis, [Bars("PSI", periods["psi"].tolist())]
    )
    order = {name: place for place, name in enumerate(by_period["characteristic"].unique())}
    by_period = by_period.sort_values("characteristic", key=lambda names: names.map(order), kind="stable")
    moved = by_period[by_period["verdict"].isin(["watch", "shift"])]
    note = Note(
        "With so many tests a few pass by chance, so a period raises a finding only if it stands out at 1% over all "
        "of them together.",
        on_page="The page lists the periods with a verdict of watch or shift; the workbook lists all.",
    )
    keys = "characteristic period psi critical verdict"
    table = tabulated(by_period, keys, strong="psi", grouped=True, abridged=moved)
    whole = Topic("", "Periods", [of_score, Charts([chart])])
    return Section("By period", [whole, Topic("Each characteristic", "Stability by period", [table, note])])


def _performance(run: Monitoring, tables: Tables) -> Section:
    if not run.known:
        text = f"No row has a good or bad outcome{run.under_target}, so performance was not tested."
        return Section.of("Performance", [Paragraph(text)])
    now, then = tables["performance"].iloc[0], run.card.known_baseline
    figures = [
        Figure("Bad rate", now["bad_rate"], PD, f"{now['bads']:,.0f} bads in {counted(now['rows'], 'row')}"),
        Figure("Mean PD", now["mean_pd"], PD),
        Figure("AUC now", now["auc"], THREE_PLACES, interval_text(now["auc_low"], now["auc_high"])),
        Figure("AUC of the card", then.auc, THREE_PLACES, f"in {sample_phrase(then.auc_sample)}"),
    ][: None if then.auc_sample else -1]
    if test := run.auc_test:
        figures += [
            Figure("Has the AUC fallen? p", test.p_value, P_VALUE, f"an alarm below {AUC_WATCH_P:g}"),
            Figure("The same in the ECB’s form", test.ecb_p_value, P_VALUE, "for information only"),
        ]
    note = Note(
        "The test allows for chance in both AUCs. The ECB’s form takes the development AUC as a constant, and so "
        "raises false alarms."
    )
    topics = [Topic("", "Performance", [Figures(figures), note])]
    if run.card.grades:
        keys = "grade score_from score_to rows bads tested_pd bad_rate jeffreys_p"
        table = tabulated(tables["grades"], keys, strong="bad_rate", bad_rate=PD)
        topics.append(Topic("Grades", "Grades", [table, Note("A small Jeffreys p means that the PD is too low.")]))
    return Section("Performance", topics)


def _bins(run: Monitoring, tables: Tables) -> Section:
    keys = "characteristic bin points development_share share"
    if run.known:
        keys += " development_bad_rate bad_rate" if run.card.known_baseline.auc_sample else " bad_rate"
    table = tabulated(tables["bins"], keys, grouped=True, share="Share now", bad_rate="Bad rate now")
    return Section("Bins, then and now", [Topic("", "Bins", [table])], new_page=True)


def _groups(run: Monitoring, frame: pd.DataFrame) -> Section:
    baseline, units = run.card.fairness, run.card.units
    assert baseline
    text = (
        f"An applicant who scores {SCORE(units.printed(baseline.cutoff))} or {units.say('more', 'less')} counts as "
        "approved, as in development. A group’s adverse impact ratio is its approval rate over that of the "
        "reference group."
    )
    table = tabulated(
        frame.assign(verdict=frame["verdict"].mask(frame["group"] == frame["reference"], "reference")),
        "attribute group rows development_approval_rate approval_rate development_air air air_low air_high",
        "fall_p_value verdict",
        strong="air",
        grouped=True,
        approval_rate="Approved now",
        air="Ratio now",
    )
    note = Note(
        f"The test allows for chance in both samples. A fall that stands out at {WATCH_P:.0%} over all groups together "
        f"is an alarm if it is of {LEAST_FALL:g} or more, or ends below {baseline.min_air:g}. Groups of under "
        f"{FEWEST_ROWS} rows are not shown."
    )
    title = "Scores and outcomes by group" if run.known else "Scores by group"
    of_outcomes = "auc bad_rate mean_pd goods_refused" if run.known else ""
    scores = tabulated(frame, "attribute group mean_score smd", of_outcomes, grouped=True)
    topics = [Topic("", "Fairness", [Paragraph(text), table, note]), Topic(title, "Fairness", [scores])]
    return Section("Who is approved", topics)
