"""Who is approved under each side."""

from dataclasses import asdict

import pandas as pd

from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Note, Paragraph, Section, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import PERCENT, THREE_PLACES, TWO_PLACES
from scorecard.reporting.frames import frame_of
from scorecard.validation.comparison import Comparison
from scorecard.validation.fairness.counts import FEWEST_ROWS
from scorecard.validation.fairness.sides import GroupChange

_CHANGES = "attribute group reference rows approval_rate_a approval_rate_b air_a air_b change change_low change_high"


def group_tables(groups: list[GroupChange]) -> dict[str, pd.DataFrame]:
    figures = pd.DataFrame(asdict(side) for one in groups for side in (one.a, one.b))
    changes = (
        (
            *(one.a.attribute, one.a.group, one.a.reference, one.a.rows, one.a.approval_rate, one.b.approval_rate),
            *(one.a.air, one.b.air, one.change, one.change - one.margin, one.change + one.margin),
        )
        for one in groups
    )
    return {
        "fairness": figures.rename(columns={"sample": "side"}).drop(columns="inferred_share", errors="ignore"),
        "fairness_changes": frame_of(changes, _CHANGES),
    }


def group_conclusions(groups: list[GroupChange]) -> list[str]:
    """On the lowest ratio under either side."""
    if not (others := [one for one in groups if one.margin >= 0]):
        return []
    one = min(others, key=lambda one: min(one.a.air, one.b.air))
    verdict = "that chance could explain" if abs(one.change) <= one.margin else "beyond chance"
    return [
        f"The lowest adverse impact ratio is that of {one.a.group} to {one.a.reference}, by {one.a.attribute}: "
        f"{THREE_PLACES(one.a.air)} under A and {THREE_PLACES(one.b.air)} under B"
        + (f", a difference {verdict}." if one.change else ".")
    ]


def groups_section(run: Comparison, rate: str, figures: pd.DataFrame, changes: pd.DataFrame) -> Section:
    text = (
        f"Both sides approve {rate} of the rows, so neither looks fairer by approving more. A group’s adverse impact "
        "ratio is its approval rate over that of the reference group, which comes first and is the same for both."
    )
    columns = columns_of(
        "attribute group rows",
        *(TableColumn(f"approval_rate_{side.lower()}", f"Approved by {side}", PERCENT) for side in "AB"),
        *(TableColumn(f"air_{side.lower()}", f"Ratio under {side}", THREE_PLACES, strong=True) for side in "AB"),
        TableColumn("change", "B less A", THREE_PLACES),
        TableColumn("change_low", "95% low", THREE_PLACES),
        TableColumn("change_high", "95% high", THREE_PLACES),
    )
    each = columns_of(
        "attribute group side",
        TableColumn("air", "Ratio", THREE_PLACES, strong=True),
        "air_low air_high",
        TableColumn("smd", "Gap in standard deviations", TWO_PLACES),
    )
    if run.known:
        each += columns_of("auc bad_rate", *["mean_pd"] * bool(run.a.card or run.b.card), "goods_refused")
    note = Note(f"Rows with and without an outcome are counted. Groups of under {FEWEST_ROWS} rows are not shown.")
    topics = [
        Topic("", "Fairness", [Paragraph(text), TableBlock(changes, columns, grouped=True), note]),
        Topic("Each group under each side", "Fairness", [TableBlock(figures, each, grouped=True)]),
    ]
    return Section("Who is approved", topics)
