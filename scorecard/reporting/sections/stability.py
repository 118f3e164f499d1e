"""The population stability index of the score and of each characteristic."""

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.blocks import bands_chart
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Note, Paragraph, Section, TableColumn, Topic
from scorecard.reporting.formats import PERCENT
from scorecard.reporting.sections.common import beside, by_sample, printed_points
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
    development = bands[bands["sample"] == "development"]
    shares = {name: rows["share"] for name, rows in by_sample(bands).items()}
    return [
        Paragraph(
            "The population stability index (PSI) measures how far a sample has moved from development. It adds up "
            "(a−e)·ln(a/e) over the bins of a characteristic, or over the bands of the score, where e is the "
            "share in development and a the share in the other sample."
        ),
        bands_chart("Each sample over the bands of the score", development, "Share of the sample", shares),
        tabulated(frame, "sample characteristic psi critical points_shift verdict", strong="psi", grouped=True),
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
    frame = beside(printed_points(build), table_of(build, "bins_by_sample"), "share")
    frame = frame[frame["characteristic"].isin(moved)]
    table = tabulated(frame, "characteristic bin points", *_of_samples(build, "share"), grouped=True)
    return [Topic("The bins of the characteristics that moved", "Bins that moved", [table])]


def _distribution(build: Build, bands: pd.DataFrame) -> Topic:
    """The samples stand side by side, because they share their bands."""
    frame = beside(bands[bands["sample"] == "development"], bands, "share bad_rate")
    table = tabulated(frame, "score_from score_to", *_of_samples(build, "share"), *_of_samples(build, "bad_rate"))
    note = Note(
        "The bands are the tenths of the development sample, with tied scores kept together; both ends are included. "
        "The bad rate should fall from each band to the next."
    )
    return Topic("Score distribution", "Score distribution", [table, note])


def _of_samples(build: Build, figure: str) -> list[TableColumn]:
    return [TableColumn(f"{name}_{figure}", in_words(f"{name}_{figure}"), PERCENT) for name in build.samples]


def _periods(build: Build) -> list[Topic]:
    if not build.periods:
        return []
    table = tabulated(table_of(build, "periods"), "period rows mean_score psi critical verdict", strong="psi")
    note = Note("Each period’s rows, of all samples, are set against the whole of development.")
    return [Topic("PSI of the score by period", "PSI by period", [table, note])]
