"""The comparison report as plain data."""

import numpy as np
import pandas as pd

from scorecard.reporting.charts import Axis, BarChart, Line, LineChart
from scorecard.reporting.columns import tabulated
from scorecard.reporting.compare import wording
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
from scorecard.reporting.frames import Tables
from scorecard.reporting.printed import with_decimals
from scorecard.validation.comparison import Comparison, Pairs, Ranking
from scorecard.validation.discrimination import cumulative_shares
from scorecard.validation.fairness.counts import FEWEST_ROWS
from scorecard.validation.fairness.sides import GroupChange
from scorecard.values.wording import in_words

_MOST_POINTS = 150
_SPREAD = {"mean": "Mean", "std_dev": "Standard deviation"}
_SPREAD |= {"p5": "5th percentile", "median": "Median", "p95": "95th percentile"}


def compare_document(run: Comparison, approval_rate: float, tables: Tables, groups: list[GroupChange]) -> Document:
    sections = [
        _summary(run, approval_rate, tables, groups),
        *([_power(run.known, tables)] if run.known else []),
        _swap_sets(run, tables),
        *([_groups(run, approval_rate, tables)] if groups else []),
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
    texts = [*wording.description(run), *wording.conclusions(run, rate, groups)]
    return Section.of("Summary", [Figures(figures, headline=True), *map(Paragraph, texts)])


def _power(known: Pairs, tables: Tables) -> Section:
    table = tabulated(
        tables["performance"],
        "side name auc auc_low auc_high gini gini_low gini_high ks",
        "mean_pd bad_rate" if tables["performance"]["mean_pd"].notna().any() else "",
        strong="auc gini",
        auc_low="95% from",
        auc_high="to",
        gini_low="95% from",
        gini_high="to",
        mean_pd=PD,
        bad_rate=PD,
    )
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
    return Section.of("Ranking power", [table, Figures(figures), note, charts])


def _swap_sets(run: Comparison, tables: Tables) -> Section:
    table = tabulated(
        tables["swap_sets"],
        "approval_rate cutoff_a cutoff_b swapped_in swapped_share",
        "bad_rate_in bad_rate_out bad_rate_a bad_rate_b" if run.known else "",
        strong="bad_rate_in bad_rate_out",
        cutoff_a=SCORE if run.a.card else SIGNIFICANT,
        cutoff_b=SCORE if run.b.card else SIGNIFICANT,
    )
    note = (
        "Those swapped in are approved by B and refused by A; those swapped out, the reverse. Rows tied at a cut-off "
        "are shared out, so that both sides approve exactly as many."
    )
    if run.known:
        note += " Only rows with an outcome are counted."
    return Section.of("Swap sets", [table, Note(note)])


def _scores(run: Comparison, tables: Tables) -> Section:
    number = MEAN_SCORE if run.a.card and run.b.card else SIGNIFICANT
    spread = (TableColumn(key, heading, number) for key, heading in _SPREAD.items())
    blanks = "blank_rows" if run.left_out else ""
    blocks: list[Block] = [tabulated(tables["scores"], "side name higher_is", *spread, blanks)]
    if run.a.card and run.b.card:
        if len(tables["score_shift"]):
            blocks.append(Charts([_shift_chart(tables["score_shift"])]))
        if run.a.card.pd_scale and run.b.card.pd_scale and run.a.card.pd_scale != run.b.card.pd_scale:
            blocks.append(Note("The cards map scores to PDs differently, so equal scores do not mean equal risk."))
    fifths = (TableColumn(f"b_{fifth}", f"{in_words(fifth)} under B", PERCENT) for fifth in FIFTHS)
    migration = tables["migration"]
    kept = sum(migration[f"b_{fifth}"][place] for place, fifth in enumerate(FIFTHS))
    ranks: list[Block] = [
        Paragraph(
            f"Ranked into fifths by each score, {PERCENT(kept)} of applicants stay in the same fifth. "
            f"Spearman’s rank correlation is {THREE_PLACES(run.everyone.rank_correlation)}."
        ),
        tabulated(migration, "fifth_a", *fifths),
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
    a, b = [swap.bad_rate_a for swap in swaps], [swap.bad_rate_b for swap in swaps]
    y = Axis.covering("Bad rate", 0, max(a + b), percent(1), least_step=0.001)
    lines = [Line("A", rates, a), Line("B", rates, b)]
    return LineChart("Bad rate of the approved", Axis.of_shares("Approval rate"), y, lines)


def _shift_chart(shifts: pd.DataFrame) -> BarChart:
    width = int(shifts["shift_to"].iloc[0] - shifts["shift_from"].iloc[0]) + 1
    return BarChart.of_shares(
        "How far each applicant’s score moves",
        "B’s score less A’s" + f", by the start of each band of {width} points" * (width > 1),
        [SCORE(start) for start in shifts["shift_from"]],
        "Share of applicants",
        {"Applicants": shifts["share"]},
    )


def _roc(name: str, ranking: Ranking) -> Line:
    goods, bads = cumulative_shares(ranking.counts)
    # A column can have a score for every row. Keep points that are evenly spaced along the curve.
    kept = np.unique(np.searchsorted(goods + bads, np.linspace(0, 2, _MOST_POINTS)).clip(max=len(goods) - 1))
    return Line(name, [0, *goods[kept].tolist()], [0, *bads[kept].tolist()])


def _groups(run: Comparison, approval_rate: float, tables: Tables) -> Section:
    rate = wording.rate_text(approval_rate)
    text = (
        f"Both sides approve {rate} of the rows, so neither looks fairer by approving more. A group’s adverse impact "
        "ratio is its approval rate over that of the reference group, which comes first and is the same for both."
    )
    changes = tabulated(
        tables["fairness_changes"],
        "attribute group rows approval_rate_a approval_rate_b air_a air_b change change_low change_high",
        strong="air_a air_b",
        grouped=True,
        change=("B less A", THREE_PLACES),
        change_low=THREE_PLACES,
        change_high=THREE_PLACES,
    )
    keys = "attribute group side air air_low air_high smd"
    if run.known:
        keys += " auc bad_rate mean_pd goods_refused" if run.a.card or run.b.card else " auc bad_rate goods_refused"
    note = Note(f"Rows with and without an outcome are counted. Groups of under {FEWEST_ROWS} rows are not shown.")
    topics = [
        Topic("", "Fairness", [Paragraph(text), changes, note]),
        Topic(
            "Each group under each side", "Fairness", [tabulated(tables["fairness"], keys, strong="air", grouped=True)]
        ),
    ]
    return Section("Who is approved", topics)
