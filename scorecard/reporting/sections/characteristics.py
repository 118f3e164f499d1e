"""A chart and a table of the bins of each characteristic on the card."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from scorecard.arrays import Integers
from scorecard.binning.columns import Candidate
from scorecard.binning.crosses import Cross
from scorecard.binning.holding import Reversal, reversed_pairs
from scorecard.binning.woe import EVIDENCE_ROWS, BinTable
from scorecard.card.grid import Grid
from scorecard.develop.record import Build
from scorecard.reporting.charts import BinChart
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Charts, GridBlock, Note, Paragraph, Section, TableColumn, Topic
from scorecard.reporting.formats import FOUR_PLACES, PERCENT, SCORE, THREE_PLACES, WHOLE
from scorecard.reporting.sections.common import beside, count_columns, labelled, printed_points
from scorecard.reporting.tables import table_of
from scorecard.validation.samples import Group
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
_MOST_BINS_ACROSS = 12
_PERIODS_LEGEND = (
    "Each characteristic’s last table gives its bins’ bad rates by period, over all samples; a bin of under "
    f"{EVIDENCE_ROWS} rows is left empty. “2 > 3” means that bin 2, which was safer than its neighbour 3 in "
    "development, had the higher bad rate. A star marks a reversal that chance gives less than one time in twenty."
)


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
    opening: list[Block] = [Paragraph(text), *[Note(_PERIODS_LEGEND)] * (len(build.periods) > 1)]
    points = beside(printed_points(build), table_of(build, "bins_by_sample"), "rows bad_rate")
    columns = _columns(build, others, rebased)
    choices = dict(table_of(build, "overrides")[["characteristic", "override"]].to_numpy().tolist())
    by_name = points.groupby("characteristic", sort=False)
    topics = [_topic(build, str(name), rows, columns, choices) for name, rows in by_name]
    return Section("Characteristics", [Topic("", SHEET, opening), *topics, *_overrides(build)])


def _columns(build: Build, others: list[str], rebased: bool) -> list[str | TableColumn]:
    return [
        "number bin",
        *count_columns(build, bads_on_page=not (rebased or build.config.data.has_sampling_weights)),
        TableColumn("share", "Share", PERCENT, on_page=len(others) < 2),
        "bad_rate",
        *(TableColumn(f"{sample}_bad_rate", f"{in_words(sample)} bad rate", PERCENT) for sample in others),
        *(TableColumn(f"{sample}_rows", f"{in_words(sample)} rows", WHOLE, on_page=False) for sample in others),
        "woe iv points mark",
    ]


def _topic(
    build: Build, name: str, rows: pd.DataFrame, columns: list[str | TableColumn], choices: Mapping[str, str]
) -> Topic:
    candidate = build.trail.candidates[name]
    table, bins, expected = candidate.table, candidate.table.bins, candidate.settings.expect
    rows = rows.assign(number=range(1, len(rows) + 1))
    shape = _SHAPES[table.shape] + (" The analyst expected that." if expected == table.shape else "")
    if isinstance(candidate, Cross):
        shape = f"It crosses {candidate.sides[0].name} with {candidate.sides[1].name}."
    lowest, highest = rows["points"].min(), rows["points"].max()
    spread = f"It earns from {SCORE(lowest)} to {SCORE(highest)} points, a spread of {SCORE(highest - lowest)}."
    blocks: list[Block] = [
        Paragraph(f"{shape} {spread}", f"IV {THREE_PLACES(table.iv)}."),
        *_remark(candidate, choices),
        *(_grid(bins, rows["points"].to_numpy()) if isinstance(bins, Grid) else [_chart(name, rows, bins.in_order)]),
        tabulated(rows, *columns, strong="points", style="bins crossed" if isinstance(candidate, Cross) else "bins"),
        *map(Note, _on_levels(candidate)),
        *_by_period(name, table, build.periods),
    ]
    return Topic(labelled(candidate.name, candidate.settings.label), SHEET, blocks)


def _on_levels(candidate: Candidate) -> Iterator[str]:
    table, fine = candidate.table, candidate.fine
    if table.held_out:
        yield (
            "Its many levels were grouped by their outcomes, which flatters the development figures. Rows that had no "
            f"say in their own group prove an IV of {THREE_PLACES(table.held_out_iv)}; the points were fitted on those."
        )
    if isinstance(candidate, Cross) or table.bins.type == "number":
        return
    in_other = table.counts.rows[table.bins.other_row]
    if not in_other:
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


def _chart(name: str, rows: pd.DataFrame, in_order: bool) -> Charts:
    rows = rows[rows["count"] > 0]
    chart = BinChart(
        title=f"{name}: bad rate and share by bin",
        numbers=rows["number"].tolist(),
        labels=rows["bin"].tolist(),
        shares=rows["share"].tolist(),
        bad_rates=rows["bad_rate"].tolist(),
        overall_bad_rate=float(rows["bads"].sum() / rows["count"].sum()),
        joined=int(rows["kind"].isin(["range", "category"]).sum()) if in_order else 0,
    )
    return Charts([chart])


def _overrides(build: Build) -> list[Topic]:
    """Each choice of the analyst's that differs from the automatic one, with its reason and its cost."""
    frame = table_of(build, "overrides")
    if frame.empty:
        return []
    frame["reason"] = frame["reason"].fillna("None was recorded.")
    frame.loc[~frame["on_card"] & ~frame["override"].str.contains("off the card"), "override"] += "; not on the card"
    costs = (TableColumn(f"gini_cost_{s}", f"Cost in Gini: {in_words(s).lower()}", FOUR_PLACES) for s in build.samples)
    table = tabulated(frame, "characteristic override reason iv_cost own_gini_cost", *costs, off_page="own_gini_cost")
    note = Note(
        "A cost is the automatic figure less the chosen one, so a negative cost is a gain. For the Gini, the card "
        "was fitted again on known outcomes with that one characteristic as the automatic build has it, or "
        "without it where only the analyst’s choice holds it on the card."
        + " Each Gini is that of the characteristic’s own segment."
        * bool(build.parts)
    )
    return [Topic("Overrides", "Overrides", [table, note])]


def _grid(grid: Grid, points: Integers) -> list[Block]:
    """The grid of a cross, with the points in its cells."""
    down, across = grid.sides
    frame = pd.DataFrame(points[grid.table]).rename(columns=str).assign(bin=[slot.label for slot in down.bins.slots])
    columns = [TableColumn("bin", f"{down.name} ↓  {across.name} →")]
    columns += [TableColumn(str(row), slot.label, SCORE, strong=True) for row, slot in enumerate(across.bins.slots)]
    share = (points - points.min()) / (points.max() - points.min() or 1)
    note = Note(
        f"Find {down.name} down the side and {across.name} along the top, and take the points where they meet. "
        "Darker cells earn more. Thin cells and those of like risk are merged.",
        on_page="The table below has each cell under its number.",
    )
    return [GridBlock(frame, columns, cells=grid.cells, shades=tuple(map(_shade, share.tolist()))), note]


def _shade(share: float) -> str:
    """From nearly white to a blue that black can still be read on."""
    return "".join(f"{round(pale + share * (dark - pale)):02X}" for pale, dark in ((247, 143), (249, 172), (252, 208)))


def _by_period(name: str, table: BinTable, periods: Sequence[Group]) -> list[Block]:
    if len(periods) < 2:
        return []
    counts = [period.whole.by_bin[name] for period in periods]
    rates = pd.DataFrame([np.where(own.rows >= EVIDENCE_ROWS, own.bad_rate, np.nan) for own in counts])
    rates = rates.rename(columns=lambda row: f"Bin {row + 1}").dropna(axis=1, how="all")
    frame = rates.assign(
        period=[period.name for period in periods],
        reversed=[", ".join(map(_marked, reversed_pairs(table, own))) for own in counts],
    )
    bins = (TableColumn(key, key, PERCENT, on_page=rates.shape[1] <= _MOST_BINS_ACROSS) for key in rates.columns)
    return [tabulated(frame, "period", *bins, "reversed", style="by-period", period="Bad rate in")]


def _marked(pair: Reversal) -> str:
    return f"{pair.safer + 1}\N{NO-BREAK SPACE}>\N{NO-BREAK SPACE}{pair.riskier + 1}{'*' * pair.clear}"
