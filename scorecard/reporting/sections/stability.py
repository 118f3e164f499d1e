"""The population stability index of the score and of each characteristic."""

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, BarChart, Bars
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import PERCENT, SCORE
from scorecard.reporting.sections.common import named_samples, printed_points
from scorecard.reporting.tables import table_of
from scorecard.values.wording import in_words


def section(build: Build) -> Section:
    bands = table_of(build, "score_bands")
    blocks = [*_untested(build), *(_psi(build, bands) if build.psi else [])]
    topics = [Topic("", "Stability", blocks), *_movers(build), _distribution(build, bands), *_periods(build)]
    return Section("Stability", topics)


def _untested(build: Build) -> list[Block]:
    if "out_of_time" in build.samples:
        return []
    why = (
        "There is no out-of-time sample. A test sample drawn at random is stable by construction, so its figures "
        "say nothing about later applicants."
        if build.psi
        else "There is no sample to compare with development."
    )
    return [Paragraph(why, "Stability over time was not tested.")]


def _psi(build: Build, bands: pd.DataFrame) -> list[Block]:
    limits, frame = build.config.stability, table_of(build, "stability")
    # Out of time comes first: it is the one that can show a change.
    frame = frame.sort_values("sample", kind="stable")
    columns = columns_of("sample characteristic psi critical points_shift verdict", strong="psi")
    return [
        Paragraph(
            "The population stability index (PSI) measures how far a sample has moved from development. It adds up "
            "(a−e)·ln(a/e) over the bins of a characteristic, or over the bands of the score, where e is the "
            "share in development and a the share in the other sample."
        ),
        Charts([_chart(bands)]),
        TableBlock(named_samples(frame), columns, grouped=True),
        Note(
            f"Below {limits.watch:g} the verdict is stable, from {limits.watch:g} watch, and from {limits.shift:g} "
            "shift. Two samples of these sizes from one population exceed the critical value 5% of the time, so a "
            f"PSI that reaches {limits.watch:g} but not the critical value is inconclusive. The points shift is "
            "the change in mean points from development; the characteristics’ shifts add up to the score’s, before the "
            "cap."
        ),
    ]


def _movers(build: Build) -> list[Topic]:
    """Which bins are behind each PSI that is a finding."""
    moved = {row.characteristic for row in build.psi if row.verdict in ("watch", "shift")}
    if not moved & {characteristic.name for characteristic in build.card.characteristics}:
        return []
    frame, bins = printed_points(build), table_of(build, "bins_by_sample")
    columns = columns_of("characteristic bin points")
    for name in build.samples:
        frame[name] = bins.loc[bins["sample"] == name, "share"].to_numpy()
        columns.append(TableColumn(name, in_words(f"{name}_share"), PERCENT))
    table = TableBlock(frame[frame["characteristic"].isin(moved)], columns, grouped=True)
    return [Topic("The bins of the characteristics that moved", "Bins that moved", [table])]


def _distribution(build: Build, bands: pd.DataFrame) -> Topic:
    """The samples stand side by side, because they share their bands."""
    frame = bands.loc[bands["sample"] == "development", ["score_from", "score_to"]]
    columns = columns_of("score_from score_to")
    for figure in ("share", "bad_rate"):
        for name in build.samples:
            frame[f"{name}_{figure}"] = bands.loc[bands["sample"] == name, figure].to_numpy()
            columns.append(TableColumn(f"{name}_{figure}", in_words(f"{name}_{figure}"), PERCENT))
    note = Note(
        "The bands are the tenths of the development sample, with tied scores kept together; both ends are included. "
        "The bad rate should fall from each band to the next."
    )
    return Topic("Score distribution", "Score distribution", [TableBlock(frame, columns), note])


def _periods(build: Build) -> list[Topic]:
    if not build.periods:
        return []
    columns = columns_of("period rows mean_score psi critical verdict", strong="psi")
    note = Note("Each period’s rows, of all samples, are set against the whole of development.")
    return [
        Topic("PSI of the score by period", "PSI by period", [TableBlock(table_of(build, "periods"), columns), note])
    ]


def _chart(bands: pd.DataFrame) -> BarChart:
    first = bands[bands["sample"] == "development"]
    return BarChart(
        "Each sample over the bands of the score",
        "Score",
        [f"{SCORE(low)}–{SCORE(high)}" for low, high in zip(first["score_from"], first["score_to"], strict=True)],
        Axis.of_shares("Share of the sample", bands["share"].max()),
        [Bars(in_words(str(name)), rows["share"].tolist()) for name, rows in bands.groupby("sample", sort=False)],
    )
