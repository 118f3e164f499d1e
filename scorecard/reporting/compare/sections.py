"""The comparison report as plain data."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from scorecard.reporting.charts import Axis, BarChart, Bars, Line, LineChart
from scorecard.reporting.columns import columns_of
from scorecard.reporting.compare import wording
from scorecard.reporting.compare.groups import group_conclusions, groups_section
from scorecard.reporting.compare.points import changes_blocks, points_blocks
from scorecard.reporting.compare.tables import FIFTHS
from scorecard.reporting.document import (
    Block,
    Charts,
    Document,
    Figure,
    Figures,
    Note,
    Paragraph,
    Section,
    TableBlock,
    TableColumn,
    Topic,
)
from scorecard.reporting.formats import (
    FOUR_PLACES,
    MEAN_SCORE,
    P_VALUE,
    PD,
    PERCENT,
    SCORE,
    SIGNIFICANT,
    THREE_PLACES,
    TWO_PLACES,
    WHOLE,
    interval_text,
    percent,
)
from scorecard.reporting.printed import with_decimals
from scorecard.validation.comparison import Comparison, Pairs, Ranking
from scorecard.validation.discrimination import cumulative_shares
from scorecard.validation.fairness.sides import GroupChange
from scorecard.values.wording import in_words

Tables = Mapping[str, pd.DataFrame]
_MOST_POINTS = 150


def compare_document(run: Comparison, approval_rate: float, tables: Tables, groups: list[GroupChange]) -> Document:
    sections = [
        _summary(run, approval_rate, tables, groups),
        *([_power(run.known, tables)] if run.known else []),
        _swap_sets(run, tables),
        *(
            [groups_section(run, wording.rate_text(approval_rate), tables["fairness"], tables["fairness_changes"])]
            if groups
            else []
        ),
        _scores(run, tables),
        *([_points(tables)] if run.a.card and run.b.card else []),
    ]
    hashes = [f"{side.card.hash} ({letter})" for letter, side in (("A", run.a), ("B", run.b)) if side.card]
    title = f"{run.a.name} (A) and {run.b.name} (B)"
    decimals = max((side.card.units.decimals for side in (run.a, run.b) if side.card), default=0)
    return with_decimals(Document("Score comparison", title, ", ".join(hashes), sections), decimals)


def _summary(run: Comparison, rate: float, tables: Tables, groups: list[GroupChange]) -> Section:
    swapped = tables["swap_sets"].set_index("approval_rate")["swapped_share"][rate]
    if known := run.known:
        gap, interval = 2 * known.test.difference, interval_text(*(2 * end for end in known.test.interval))
        figures = [
            Figure("Gini of A", known.a.power.gini, THREE_PLACES, interval_text(*known.a.power.gini_interval)),
            Figure("Gini of B", known.b.power.gini, THREE_PLACES, interval_text(*known.b.power.gini_interval)),
            Figure("B less A", gap, THREE_PLACES, interval),
            Figure("p", known.test.p_value, P_VALUE, "DeLong’s paired test"),
        ]
    else:
        figures = [
            Figure("Rows", float(run.everyone.counts.rows.sum()), WHOLE, "with both scores"),
            Figure("Rank correlation", run.everyone.rank_correlation, THREE_PLACES, "Spearman’s"),
        ]
    figures.append(Figure("Swapped in", swapped, PERCENT, f"at {wording.rate_text(rate)} approval"))
    texts = [*wording.description(run), *wording.conclusions(run, rate), *group_conclusions(groups)]
    return Section("Summary", [Topic("", "Summary", [Figures(figures, headline=True), *map(Paragraph, texts)])])


def _power(known: Pairs, tables: Tables) -> Section:
    keys = "side name auc auc_low auc_high gini gini_low gini_high ks"
    columns = columns_of(
        keys, strong="auc gini", auc_low="95% from", auc_high="to", gini_low="95% from", gini_high="to"
    )
    if tables["performance"]["mean_pd"].notna().any():
        columns += columns_of("mean_pd bad_rate", mean_pd=PD, bad_rate=PD)
    test = known.test
    figures = [
        Figure("AUC of B less A", test.difference, FOUR_PLACES, interval_text(*test.interval)),
        Figure("Standard error", test.std_error, FOUR_PLACES),
        Figure("z", test.z, TWO_PLACES),
        Figure("p", test.p_value, P_VALUE, "DeLong’s paired test, two-sided"),
    ]
    note = Note(
        "Both scores are measured on the same rows, so their difference can be clear even where their own intervals "
        "overlap. A card is flattered by any rows that it was fitted on."
    )
    charts = Charts([_roc_chart(known), _bad_rate_chart(known)])
    blocks: list[Block] = [TableBlock(tables["performance"], columns), Figures(figures), note, charts]
    return Section("Ranking power", [Topic("", "Ranking power", blocks)])


def _swap_sets(run: Comparison, tables: Tables) -> Section:
    columns = columns_of(
        "approval_rate cutoff_a cutoff_b swapped_in swapped_share",
        cutoff_a=SCORE if run.a.card else SIGNIFICANT,
        cutoff_b=SCORE if run.b.card else SIGNIFICANT,
    )
    note = (
        "Those swapped in are approved by B and refused by A; those swapped out, the reverse. Rows tied at a cut-off "
        "are shared out, so that both sides approve exactly as many."
    )
    if run.known:
        columns += columns_of("bad_rate_in bad_rate_out bad_rate_a bad_rate_b", strong="bad_rate_in bad_rate_out")
        note += " Only rows with an outcome are counted."
    return Section("Swap sets", [Topic("", "Swap sets", [TableBlock(tables["swap_sets"], columns), Note(note)])])


def _scores(run: Comparison, tables: Tables) -> Section:
    spread = {"mean": "Mean", "std_dev": "Standard deviation", "p5": "5th percentile", "median": "Median"}
    columns = columns_of("side name higher_is")
    number = MEAN_SCORE if run.a.card and run.b.card else SIGNIFICANT
    columns += [TableColumn(key, heading, number) for key, heading in (spread | {"p95": "95th percentile"}).items()]
    if run.left_out:
        columns += columns_of("blank_rows")
    blocks: list[Block] = [TableBlock(tables["scores"], columns)]
    if run.a.card and run.b.card:
        if len(tables["score_shift"]):
            blocks.append(Charts([_shift_chart(tables["score_shift"])]))
        if run.a.card.pd_scale and run.b.card.pd_scale and run.a.card.pd_scale != run.b.card.pd_scale:
            blocks.append(Note("The cards map scores to PDs differently, so equal scores do not mean equal risk."))
    fifths = columns_of("fifth_a", *(TableColumn(f"b_{f}", f"{in_words(f)} under B", PERCENT) for f in FIFTHS))
    migration = tables["migration"]
    kept = sum(migration[f"b_{fifth}"][place] for place, fifth in enumerate(FIFTHS))
    ranks: list[Block] = [
        Paragraph(
            f"Ranked into fifths by each score, {PERCENT(kept)} of applicants stay in the same fifth. "
            f"Spearman’s rank correlation is {THREE_PLACES(run.everyone.rank_correlation)}."
        ),
        TableBlock(migration.assign(fifth_a=migration["fifth_a"].map(in_words)), fifths),
        Note("Each cell is a share of all applicants."),
    ]
    return Section("Shift in scores", [Topic("", "Scores", blocks), Topic("Shift in ranks", "Ranks", ranks)])


def _points(tables: Tables) -> Section:
    topics = [
        Topic("", "Characteristics", changes_blocks(tables["characteristics"])),
        Topic("Points side by side", "Points", points_blocks(tables["points_changes"])),
    ]
    return Section("Changes to the points table", topics)


def _roc_chart(known: Pairs) -> LineChart:
    lines = [_roc("A", known.a), _roc("B", known.b), Line("Chance", [0, 1], [0, 1], "guide")]
    return LineChart("ROC curves", Axis.of_shares("Goods refused"), Axis.of_shares("Bads refused"), lines)


def _bad_rate_chart(known: Pairs) -> LineChart:
    rates = np.linspace(0.1, 1, 19).tolist()
    swaps = [known.swap(rate) for rate in rates]
    a, b = [swap.approved_a.bad_rate for swap in swaps], [swap.approved_b.bad_rate for swap in swaps]
    y = Axis.covering("Bad rate", 0, max(a + b), percent(1), least_step=0.001)
    lines = [Line("A", rates, a), Line("B", rates, b)]
    return LineChart("Bad rate of the approved", Axis.of_shares("Approval rate"), y, lines)


def _shift_chart(shifts: pd.DataFrame) -> BarChart:
    width = int(shifts["shift_to"].iloc[0] - shifts["shift_from"].iloc[0]) + 1
    return BarChart(
        "How far each applicant’s score moves",
        "B’s score less A’s" + f", by the start of each band of {width} points" * (width > 1),
        [SCORE(start) for start in shifts["shift_from"]],
        Axis.of_shares("Share of applicants", shifts["share"].max()),
        [Bars("Applicants", shifts["share"].tolist())],
    )


def _roc(name: str, ranking: Ranking) -> Line:
    goods, bads = cumulative_shares(ranking.counts)
    # A column can have a score for every row. Keep points that are evenly spaced along the curve.
    kept = np.unique(np.searchsorted(goods + bads, np.linspace(0, 2, _MOST_POINTS)).clip(max=len(goods) - 1))
    return Line(name, [0, *goods[kept].tolist()], [0, *bads[kept].tolist()])
