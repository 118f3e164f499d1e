"""The monitoring report as plain data."""

from collections.abc import Mapping

import pandas as pd

from scorecard.reporting.charts import Axis, BarChart, Bars
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Charts, Document, Figure, Figures, Note, Paragraph, Section, TableBlock, Topic
from scorecard.reporting.formats import P_VALUE, PD, SCORE, THREE_PLACES, TWO_PLACES, WHOLE, interval_text
from scorecard.reporting.monitor.groups import groups_section
from scorecard.reporting.printed import with_decimals
from scorecard.reporting.sections.findings import findings_blocks
from scorecard.validation.monitoring import AUC_WATCH_P, Monitoring
from scorecard.values.wording import counted, in_words, sample_phrase

Tables = Mapping[str, pd.DataFrame]


def monitor_document(run: Monitoring, tables: Tables) -> Document:
    sections = [
        _summary(run, tables),
        _stability(run, tables),
        *([_periods(run, tables)] if run.periods else []),
        _performance(run, tables),
        *([groups_section(run, tables["fairness"])] if run.groups else []),
        _bins(run, tables),
    ]
    return with_decimals(
        Document("Scorecard monitoring", run.card.name, run.card.hash, sections), run.card.units.decimals
    )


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
    return Section("Summary", [opening, Topic("Findings", "Findings", findings_blocks(tables["findings"]))])


def _stability(run: Monitoring, tables: Tables) -> Section:
    limits, bands = run.card.known_baseline.limits, tables["score_bands"]
    chart = BarChart(
        "Applicants over the tenths of the development scores",
        "Score",
        [f"{SCORE(low)}–{SCORE(high)}" for low, high in zip(bands["score_from"], bands["score_to"], strict=True)],
        Axis.of_shares("Share of applicants", max(bands["share"].max(), bands["development_share"].max())),
        [Bars("Development", bands["development_share"].tolist()), Bars("Now", bands["share"].tolist())],
    )
    columns = columns_of(
        "characteristic psi critical verdict points_shift", strong="psi", points_shift="Change in mean points"
    )
    note = Note(
        f"Below {limits.watch:g} the verdict is stable, from {limits.watch:g} watch, and from {limits.shift:g} "
        "shift; it is inconclusive where chance alone could give the PSI. The characteristics’ changes in mean "
        "points add up to that of the score, before the cap."
    )
    blanks = columns_of(
        "characteristic development_blank_share blank_share development_unseen_share unseen_share",
        strong="blank_share unseen_share",
        blank_share="Blank now",
    )
    topics = [
        Topic("", "Stability", [TableBlock(tables["stability"], columns), note, Charts([chart])]),
        Topic("Blanks and unseen levels", "Blanks", [TableBlock(tables["blanks"], blanks)]),
    ]
    return Section("Stability", topics)


def _periods(run: Monitoring, tables: Tables) -> Section:
    periods, by_period = tables["periods"], tables["stability_by_period"]
    columns = columns_of("period rows mean_score psi critical verdict", strong="psi")
    if run.known:
        columns += columns_of("bad_rate mean_pd gini")
    axis = Axis.covering("PSI", 0, max(periods["psi"].max(), run.card.known_baseline.limits.watch), TWO_PLACES, 0.01)
    chart = BarChart(
        "PSI of the score", "Period", periods["period"].tolist(), axis, [Bars("PSI", periods["psi"].tolist())]
    )
    each = columns_of("characteristic period psi critical verdict", strong="psi")
    order = {name: place for place, name in enumerate(by_period["characteristic"].unique())}
    by_period = by_period.sort_values("characteristic", key=lambda names: names.map(order), kind="stable")
    moved = by_period[by_period["verdict"].isin(["watch", "shift"])]
    note = Note(
        "With so many tests a few pass by chance, so a period raises a finding only if it stands out at 1% over all "
        "of them together.",
        on_page="The page lists the periods with a verdict of watch or shift; the workbook lists all.",
    )
    table = TableBlock(by_period, each, grouped=True, abridged=moved)
    whole = Topic("", "Periods", [TableBlock(periods, columns), Charts([chart])])
    return Section("By period", [whole, Topic("Each characteristic", "Stability by period", [table, note])])


def _performance(run: Monitoring, tables: Tables) -> Section:
    if not run.known:
        text = f"No row has a good or bad outcome{run.under_target}, so performance was not tested."
        return Section("Performance", [Topic("", "Performance", [Paragraph(text)])])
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
    columns = columns_of(
        "grade score_from score_to rows bads tested_pd bad_rate jeffreys_p", strong="bad_rate", bad_rate=PD
    )
    grades = TableBlock(tables["grades"], columns), Note("A small Jeffreys p means that the PD is too low.")
    topics = [Topic("", "Performance", [Figures(figures), note]), Topic("Grades", "Grades", grades)]
    return Section("Performance", topics if run.card.grades else topics[:1])


def _bins(run: Monitoring, tables: Tables) -> Section:
    keys = "characteristic bin points development_share share"
    if run.known:
        keys += " development_bad_rate bad_rate" if run.card.known_baseline.auc_sample else " bad_rate"
    columns = columns_of(keys, development_share="Share in development", share="Share now", bad_rate="Bad rate now")
    return Section(
        "Bins, then and now", [Topic("", "Bins", [TableBlock(tables["bins"], columns, grouped=True)])], new_page=True
    )
