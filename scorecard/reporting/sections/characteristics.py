"""A chart and a table of the bins of each characteristic on the card."""

from collections.abc import Iterator, Mapping

import pandas as pd

from scorecard.binning.columns import Candidate
from scorecard.binning.crosses import Cross
from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.develop.record import Build
from scorecard.reporting.charts import BinChart
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import FOUR_PLACES, PERCENT, SCORE, THREE_PLACES, WHOLE
from scorecard.reporting.sections import periods
from scorecard.reporting.sections.common import count_columns, labelled, printed_points
from scorecard.reporting.sections.crosses import grid_blocks
from scorecard.reporting.tables import table_of
from scorecard.values.levels import level_key
from scorecard.values.wording import counted, in_words

SHEET = "Characteristics"
_MOST_NAMED = 100
_SHAPES = {
    "increasing": "The bad rate rises with the value.",
    "decreasing": "The bad rate falls as the value rises.",
    "u": "The bad rate is U-shaped: it falls and then rises.",
    "inverted_u": "The bad rate is an inverted U: it rises and then falls.",
    "free": "The bad rate rises and falls, with no single shape.",
    "flat": "The bad rate does not change with the value.",
    "groups": "Its levels have no order, and are grouped.",
}


def section(build: Build) -> Section:
    others = list(build.samples)[1:]
    held_back = (
        ", except the bad rates of the other samples. Those should keep the same order from bin to bin; the workbook "
        "gives the rows behind them"
    )
    text = f"All figures are of the development sample{held_back if others else ''}."
    rebased = bool(others and (build.inference or build.config.model.population_bad_rate))
    if rebased:
        basis = "count accepted applicants only" if build.inference else "weigh the goods up to the population"
        text += f" The bad rates named after a sample {basis}; the first is the one behind the WoE."
        others = list(build.samples)
    opening: list[Block] = [Paragraph(text), *[Note(periods.LEGEND)] * (len(build.periods) > 1)]
    points, by_sample = printed_points(build), table_of(build, "bins_by_sample")
    for sample in others:
        bins = by_sample[by_sample["sample"] == sample]
        points[f"{sample}_rows"], points[f"{sample}_bad_rate"] = bins["rows"].to_numpy(), bins["bad_rate"].to_numpy()
    columns = _columns(build, others, rebased)
    choices = dict(table_of(build, "overrides")[["characteristic", "override"]].to_numpy().tolist())
    by_name = points.groupby("characteristic", sort=False)
    topics = [_topic(build, str(name), rows, columns, choices) for name, rows in by_name]
    return Section("Characteristics", [Topic("", SHEET, opening), *topics, *_overrides(build)])


def _columns(build: Build, others: list[str], rebased: bool) -> list[TableColumn]:
    return columns_of(
        "number bin",
        *count_columns(build, bads_on_page=not (rebased or build.config.data.has_sampling_weights)),
        TableColumn("share", "Share", PERCENT, on_page=len(others) < 2),
        "bad_rate",
        *(TableColumn(f"{sample}_bad_rate", f"{in_words(sample)} bad rate", PERCENT) for sample in others),
        *(TableColumn(f"{sample}_rows", f"{in_words(sample)} rows", WHOLE, on_page=False) for sample in others),
        "woe iv points mark",
        strong="points",
    )


def _topic(
    build: Build, name: str, rows: pd.DataFrame, columns: list[TableColumn], choices: Mapping[str, str]
) -> Topic:
    candidate = build.trail.candidates[name]
    table, expected = candidate.table, candidate.settings.expect
    rows = rows.assign(number=range(1, len(rows) + 1))
    shape = _SHAPES[table.shape] + (" The analyst expected that." if expected == table.shape else "")
    if isinstance(candidate, Cross):
        shape = f"It crosses {candidate.sides[0].name} with {candidate.sides[1].name}."
    lowest, highest = rows["points"].min(), rows["points"].max()
    spread = f"It earns from {SCORE(lowest)} to {SCORE(highest)} points, a spread of {SCORE(highest - lowest)}."
    blocks: list[Block] = [
        Paragraph(f"{shape} {spread}", f"IV {THREE_PLACES(table.iv)}."),
        *_remark(candidate, choices),
        *(
            grid_blocks(table.bins, rows["points"].to_numpy())
            or [Charts([_chart(candidate.name, rows, table.bins.in_order)])]
        ),
        TableBlock(rows, columns, style="bins crossed" if isinstance(candidate, Cross) else "bins"),
        *map(Note, _on_levels(candidate)),
        *periods.by_period(name, table, build.periods),
    ]
    return Topic(labelled(candidate.name, candidate.settings.label), SHEET, blocks)


def _on_levels(candidate: Candidate) -> Iterator[str]:
    table, fine = candidate.table, candidate.fine
    if table.held_out:
        yield (
            "Its many levels were grouped by their outcomes, which flatters the development figures. Rows that had no "
            f"say in their own group prove an IV of {THREE_PLACES(table.held_out_iv)}; the points were fitted on those."
        )
    if (
        isinstance(candidate, Cross)
        or table.bins.type == "number"
        or not (in_other := table.counts.rows[table.bins.other_row])
    ):
        return
    sizes = {
        "; ".join(group): rows
        for group, rows in zip(fine.bins.groups, fine.counts.rows, strict=False)
        if rows >= EVIDENCE_ROWS and not any(level_key(level) in table.bins.row_of_level for level in group)
    }
    named = sorted(sizes, key=lambda level: -sizes[level])[:_MOST_NAMED]
    parts = [f"{level} ({WHOLE(sizes[level])} rows)" for level in named]
    if rest := round(in_other - sum(sizes[level] for level in named)):
        parts.append(f"{counted(rest, 'row')} of {'rarer levels' if named else 'levels too rare to print'}")
    if parts:
        yield f"(other) holds {', '.join(parts)}. Any new level goes there too."


def _remark(candidate: Candidate, choices: Mapping[str, str]) -> list[Block]:
    reason = " ".join((candidate.settings.reason or "").split())
    if choice := choices.get(candidate.name):
        why = f"Reason: {reason}" if reason else "No reason was recorded."
        return [Paragraph(f"{choice[:1].upper()}{choice[1:]}. {why}", "Override.")]
    return [Paragraph(reason, "Analyst’s note.")] if reason else []


def _chart(name: str, rows: pd.DataFrame, in_order: bool) -> BinChart:
    rows = rows[rows["count"] > 0]
    return BinChart(
        title=f"{name}: bad rate and share by bin",
        numbers=rows["number"].tolist(),
        labels=rows["bin"].tolist(),
        shares=rows["share"].tolist(),
        bad_rates=rows["bad_rate"].tolist(),
        overall_bad_rate=float(rows["bads"].sum() / rows["count"].sum()),
        joined=int(rows["kind"].isin(["range", "category"]).sum()) if in_order else 0,
    )


def _overrides(build: Build) -> list[Topic]:
    """Each choice of the analyst's that differs from the automatic one, with its reason and its cost."""
    frame = table_of(build, "overrides")
    if frame.empty:
        return []
    frame["reason"] = frame["reason"].fillna("None was recorded.")
    frame.loc[~frame["on_card"] & ~frame["override"].str.contains("off the card"), "override"] += "; not on the card"
    columns = columns_of(
        "characteristic override reason iv_cost own_gini_cost",
        *(
            TableColumn(f"gini_cost_{name}", f"Cost in Gini: {in_words(name).lower()}", FOUR_PLACES)
            for name in build.samples
        ),
        off_page="own_gini_cost",
    )
    note = Note(
        "A cost is the automatic figure less the chosen one, so a negative cost is a gain. For the Gini, the card "
        "was fitted again on known outcomes with that one characteristic as the automatic build has it, or "
        "without it where only the analyst’s choice holds it on the card."
        + " Each Gini is that of the characteristic’s own segment."
        * bool(build.parts)
    )
    return [Topic("Overrides", "Overrides", [TableBlock(frame, columns), note])]
