"""The comparison report as plain data."""

from collections.abc import Mapping

import pandas as pd

from scorecard.reporting.compare import wording
from scorecard.reporting.compare.charts import bad_rate_chart, roc_chart, shift_chart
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
    P_VALUE,
    PD,
    PERCENT,
    SCORE,
    SIGNIFICANT,
    THREE_PLACES,
    TWO_PLACES,
    WHOLE,
    interval_text,
)
from scorecard.validation.comparison import Pairs
from scorecard.validation.sides import Comparison
from scorecard.values.wording import in_words

Tables = Mapping[str, pd.DataFrame]


def compare_document(run: Comparison, approval_rate: float, tables: Tables) -> Document:
    sections = [
        _summary(run, approval_rate, tables),
        *([_power(run.known, tables)] if run.known else []),
        _swap_sets(run, tables),
        _scores(run, tables),
        *([_points(tables)] if run.a.card and run.b.card else []),
    ]
    hashes = [f"{side.card.hash} ({letter})" for letter, side in (("A", run.a), ("B", run.b)) if side.card]
    title = f"{run.a.name} (A) and {run.b.name} (B)"
    return Document("Score comparison", title, ", ".join(hashes), sections)


def _summary(run: Comparison, rate: float, tables: Tables) -> Section:
    swapped = tables["swap_sets"].set_index("approval_rate")["swapped_share"][rate]
    if known := run.known:
        figures = [
            Figure("Gini of A", known.a.power.gini, THREE_PLACES, interval_text(*known.a.power.gini_interval)),
            Figure("Gini of B", known.b.power.gini, THREE_PLACES, interval_text(*known.b.power.gini_interval)),
            Figure(
                "B less A",
                2 * known.test.difference,
                THREE_PLACES,
                interval_text(*(2 * x for x in known.test.interval)),
            ),
            Figure("p", known.test.p_value, P_VALUE, "DeLong’s paired test"),
        ]
    else:
        figures = [
            Figure("Rows", float(run.everyone.counts.rows.sum()), WHOLE, "with both scores"),
            Figure("Rank correlation", run.everyone.rank_correlation, THREE_PLACES, "Spearman’s"),
        ]
    figures.append(Figure("Swapped in", swapped, PERCENT, f"at {wording.rate_text(rate)} approval"))
    texts = [*wording.description(run), *wording.conclusions(run, rate)]
    return Section("Summary", [Topic("", "Summary", [Figures(figures, headline=True), *map(Paragraph, texts)])])


def _power(known: Pairs, tables: Tables) -> Section:
    columns = [TableColumn("side", "Side"), TableColumn("name", "Score")]
    for key, heading in (("auc", "AUC"), ("gini", "Gini")):
        columns.append(TableColumn(key, heading, THREE_PLACES, strong=True))
        columns += [TableColumn(f"{key}_low", "95% from", THREE_PLACES), TableColumn(f"{key}_high", "to", THREE_PLACES)]
    columns.append(TableColumn("ks", "KS", THREE_PLACES))
    if tables["performance"]["mean_pd"].notna().any():
        columns += [TableColumn("mean_pd", "Mean PD", PD), TableColumn("bad_rate", "Bad rate", PD)]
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
    charts = Charts([roc_chart(known), bad_rate_chart(known)])
    blocks: list[Block] = [TableBlock(tables["performance"], columns), Figures(figures), note, charts]
    return Section("Ranking power", [Topic("", "Ranking power", blocks)])


def _swap_sets(run: Comparison, tables: Tables) -> Section:
    columns = [
        TableColumn("approval_rate", "Approval rate", PERCENT),
        TableColumn("cutoff_a", "A’s cut-off", SCORE if run.a.card else SIGNIFICANT),
        TableColumn("cutoff_b", "B’s cut-off", SCORE if run.b.card else SIGNIFICANT),
        TableColumn("swapped_in", "Swapped each way", WHOLE),
        TableColumn("swapped_share", "Share of applicants", PERCENT),
    ]
    note = (
        "Those swapped in are approved by B and refused by A; those swapped out, the reverse. Rows tied at a cut-off "
        "are shared out, so that both sides approve exactly as many."
    )
    if run.known:
        columns += [
            TableColumn("bad_rate_in", "Bad rate, swapped in", PERCENT, strong=True),
            TableColumn("bad_rate_out", "Bad rate, swapped out", PERCENT, strong=True),
            TableColumn("bad_rate_a", "Bad rate, A approves", PD),
            TableColumn("bad_rate_b", "Bad rate, B approves", PD),
        ]
        note += " Only rows with an outcome are counted."
    return Section("Swap sets", [Topic("", "Swap sets", [TableBlock(tables["swap_sets"], columns), Note(note)])])


def _scores(run: Comparison, tables: Tables) -> Section:
    spread = {"mean": "Mean", "std_dev": "Standard deviation", "p5": "5th percentile", "median": "Median"}
    columns = [TableColumn("side", "Side"), TableColumn("name", "Score"), TableColumn("higher_is", "Higher is")]
    number = SCORE if run.a.card and run.b.card else SIGNIFICANT
    columns += [TableColumn(key, heading, number) for key, heading in (spread | {"p95": "95th percentile"}).items()]
    if run.left_out:
        columns.append(TableColumn("blank_rows", "Blank rows", WHOLE))
    blocks: list[Block] = [TableBlock(tables["scores"], columns)]
    if run.a.card and run.b.card:
        blocks.append(Charts([shift_chart(tables["score_shift"])]))
        if run.a.card.pd_scale and run.b.card.pd_scale and run.a.card.pd_scale != run.b.card.pd_scale:
            blocks.append(Note("The cards map scores to PDs differently, so equal scores do not mean equal risk."))
    fifths = [
        TableColumn("fifth_a", "Fifth under A"),
        *(TableColumn(f"b_{f}", f"{in_words(f)} under B", PERCENT) for f in FIFTHS),
    ]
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
