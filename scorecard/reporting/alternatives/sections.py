"""The report of a search for a fairer card, as plain data."""

from math import nan

import numpy as np
import pandas as pd

from scorecard.data.applicants import SAMPLES
from scorecard.develop.fairer.search import LEAST_GAIN, MOST_CHANGES, MOST_COST, Search
from scorecard.develop.fairer.standing import STEADY_ROWS
from scorecard.develop.lineage import Lineage
from scorecard.reporting.alternatives.tables import FAIRER, MIXED, UNPROVEN, file_of
from scorecard.reporting.alternatives.wording import conclusion, group_phrase, harm
from scorecard.reporting.charts import Axis, Line, LineChart, Role
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Charts, Document, Figure, Figures, Note, Paragraph, Section, TableColumn
from scorecard.reporting.formats import PD, THREE_PLACES, TWO_PLACES, WHOLE
from scorecard.reporting.frames import Tables
from scorecard.values.wording import in_words, listed, sample_phrase

_LOWEST, _CHANGE = "Lowest ratio", TableColumn("change", "Change")


def alternatives_document(found: Search, tables: Tables, lineage: Lineage) -> Document:
    table, groups = (_numbered(tables[name], found) for name in ("alternatives", "alternatives_by_group"))
    sections = {
        "Summary": _summary(found, table),
        "Frontier": _frontier(found, table),
        "Every group": _every_group(found, groups),
        "All that was tried": _all_tried(found, table),
        "Method": _method(found, lineage),
    }
    parts = [Section.of(title, blocks) for title, blocks in sections.items()]
    return Document("Search for a fairer card", found.card.name, found.card.hash, parts)


def _numbered(table: pd.DataFrame, found: Search) -> pd.DataFrame:
    numbers = {file_of(one): number for number, one in enumerate(found.frontier, start=1)}
    return table.assign(number=[str(numbers.get(name, "")) for name in table["config"]])


def _with_intervals(table: pd.DataFrame, *keys: str) -> pd.DataFrame:
    def text(low: float, high: float) -> str:
        return "" if np.isnan(low) else f"{THREE_PLACES(low)} to {THREE_PLACES(high)}"

    return table.assign(**{f"{key}_95": list(map(text, table[f"{key}_low"], table[f"{key}_high"])) for key in keys})


def _summary(found: Search, table: pd.DataFrame) -> list[Block]:
    current, sample = table.iloc[0], sample_phrase(SAMPLES[found.sample])
    figures = [
        Figure(f"{_LOWEST} now", current["air"], THREE_PLACES, f"{current['attribute']}: {current['group']}"),
        Figure("Gini now", current["gini"], THREE_PLACES, f"on {sample}"),
        Figure("Alternatives tried", len(found.tried), WHOLE, f"{len(found.frontier)} on the frontier"),
        Figure("Shown to be fairer", int((table["verdict"] == FAIRER).sum()), WHOLE, "at the same approval rate"),
    ]
    start, answer, *rest = conclusion(found)
    return [Figures(figures, headline=True), Paragraph(start), Paragraph("", answer), *map(Paragraph, rest)]


def _frontier(found: Search, table: pd.DataFrame) -> list[Block]:
    own = _with_intervals(table[: 1 + len(found.frontier)], "air", "air_gain", "gini", "gini_cost")
    keys = "air air_95 air_gain air_gain_95 verdict"
    fairness = tabulated(own, "number", _CHANGE, keys, strong="air", air=_LOWEST, air_gain="Gain")
    cost = tabulated(
        own.assign(config=["The current card", *own["config"][1:]]),
        "number config gini gini_95 gini_cost gini_cost_95 bad_rate",
        strong="gini_cost",
        gini_cost="Cost in Gini",
        bad_rate=("Bad rate of the approved", PD),
    )
    text = (
        "The frontier holds the alternatives that no other beats, on development, in both Gini and the lowest ratio. "
        f"The tables give their figures on {sample_phrase(SAMPLES[found.sample])}."
    )
    note = (
        f"Gain is the rise in the ratio of {group_phrase(found.target)}, the lowest on development. “{FAIRER}”: that "
        "gain is beyond chance, and the lowest ratio rises. The test allows for the number of alternatives judged, "
        "so it is stricter than the interval. "
        f"“{MIXED}”: the same, but another group’s ratio falls. “{UNPROVEN}”: these rows cannot tell it from no gain."
    )
    return [
        Paragraph(text if found.frontier else "No alternative is on the frontier beside the current card."),
        Charts(_charts(table, own, SAMPLES[found.sample])),
        fairness,
        *[Note(note)] * bool(found.frontier),
        cost,
    ]


def _charts(table: pd.DataFrame, own: pd.DataFrame, sample: str) -> list[LineChart]:
    def chart(title: str, *lines: Line) -> LineChart:
        x, y = (np.concatenate([getattr(line, side) for line in lines]) for side in "xy")
        across = Axis.covering(f"{_LOWEST}, at the same approval rate", np.nanmin(x), np.nanmax(x), TWO_PLACES, 0.01)
        # The lowest third is left to the legend.
        low, high = np.nanmin(y), np.nanmax(y)
        up = Axis.covering("Gini", max(low - (high - low) / 3, min(low, 0)), high, TWO_PLACES, 0.01)
        return LineChart(title, across, up, [line for line in lines if len(line.x)])

    def dots(name: str, rows: pd.DataFrame, prefix: str, role: Role) -> Line:
        return Line(name, rows[f"{prefix}air"].tolist(), rows[f"{prefix}gini"].tolist(), role)

    # A cross for each card. NaN lifts the pen.
    x, y = (
        own.assign(gap=nan)[keys.split()].to_numpy(float).ravel().tolist()
        for keys in ("air_low air_high gap air air gap", "gini gini gap gini_low gini_high gap")
    )
    return [
        chart(
            "Development, where they were chosen",
            dots("Others tried", table[len(own) :].dropna(subset="development_air"), "development_", "cloud"),
            dots("Frontier", own, "development_", "points"),
            dots("Current card", own[:1], "development_", "points"),
        ),
        chart(
            f"{in_words(sample)}, where they are judged",
            Line("95% intervals", x, y, "guide"),
            dots("Frontier", own, "", "points"),
            dots("Current card", own[:1], "", "points"),
        ),
    ]


def _every_group(found: Search, groups: pd.DataFrame) -> list[Block]:
    shown = groups[groups["config"].notna() | (groups["change"] == found.current.text)]
    shown = _with_intervals(shown[shown["sample"] == SAMPLES[found.sample]], "air", "air_gain")
    shown["card"] = [f"{n}. {text}" if n else text for n, text in zip(shown["number"], shown["change"], strict=True)]
    shown["air_gain"] = shown["air_gain"].where(shown["air_gain_low"].notna())
    keys = "card attribute group count approval_rate air air_95 air_gain air_gain_95"
    table = tabulated(shown, keys, strong="air", grouped=True, count="Applicants", air_gain="Change")
    harms = [Paragraph(harm(one), f"Alternative {n}.") for n, one in enumerate(found.frontier, 1) if one.harmed]
    text = f"What each card does to each group on {sample_phrase(SAMPLES[found.sample])}. A reference’s ratio is 1."
    note = Note("tables/alternatives_by_group.csv has these figures for every alternative and every sample.")
    return [Paragraph(text), *harms, table, note]


def _all_tried(found: Search, table: pd.DataFrame) -> list[Block]:
    sample = in_words(SAMPLES[found.sample])
    tried = tabulated(
        table,
        "number",
        _CHANGE,
        "development_gini development_air gini air attribute group verdict card_hash",
        off_page="verdict card_hash",
        development_air="Development ratio",
        gini=f"{sample} Gini",
        air=f"{sample} ratio",
        group="Lowest group",
    )
    failed = table.dropna(subset="note")
    text = (
        "Each row is a whole card, with its lowest ratio. Those with a number are on the frontier. To pick another by "
        "its held-back figures would be to pick by chance."
    )
    notes = [Note(f"{change}: not built. {why}") for change, why in zip(failed["change"], failed["note"], strict=True)]
    return [Paragraph(text), tried, *notes]


def _method(found: Search, lineage: Lineage) -> list[Block]:
    yardstick = found.yardstick
    paragraphs = {
        "The ratio.": "The adverse impact ratio is a group’s approval rate over its reference’s. The references are "
        f"{listed([group_phrase(one) for one in yardstick.references.items() if one[1]])}, for every card. A group of "
        f"under {STEADY_ROWS} development rows counts as the lowest only if its gap is beyond chance.",
        "The approval rate.": f"On each sample, every card approves the share that the current card does at "
        f"{yardstick.cutoff_text}. Applicants who tie at a card’s cut-off are each approved in part, "
        "to make that exact.",
        "The changes.": "Each characteristic was dropped. Those that add most to the lowest group’s gap were also "
        "swapped for their best substitutes, coarsened, and shrunk towards their mean points. The best results were "
        f"changed again, up to {MOST_CHANGES} times, while a gap remained and the Gini had lost under {MOST_COST:.0%}. "
        f"Each change had to add {LEAST_GAIN} to the lowest ratio. Of near neighbours on the frontier, the one with "
        "the higher Gini was kept.",
        "The substitutes.": f"These could come in: {listed(found.substitutes) or 'none'}. No group’s column, age, "
        "prohibited basis, known proxy or leak could, nor a column that the config leaves out. No card reads a "
        "person’s group.",
        "The limits.": "The search is not exhaustive, so a fairer card may exist that it did not find. This record "
        "is evidence, and no opinion on what the law requires.",
    }
    if found.with_rejects:
        paragraphs["Rejects."] = (
            "The Gini is of known outcomes. Approval rates cover rejects too, and bad rates their inferred outcomes."
        )
    pairs = [Figure("Config", lineage.config_file or "given in Python"), Figure("Its SHA-256", lineage.config_sha256)]
    return [*(Paragraph(text, lead) for lead, text in paragraphs.items()), Figures(pairs)]
