"""What it takes to repeat the build, and a place to sign it off."""

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Paragraph, Section, TableBlock, TableColumn, Topic
from scorecard.reporting.tables import table_of

_ITEMS = {
    "data": "Data",
    "data_sha256": "SHA-256 of the data",
    "config": "Config",
    "config_sha256": "SHA-256 of the config",
    "bins": "Bins file",
    "bins_sha256": "SHA-256 of the bins file",
    "history": "History",
    "history_sha256": "SHA-256 of the history",
    "rejects": "Rejects",
    "rejects_sha256": "SHA-256 of the rejects",
    "card_sha256": "SHA-256 of the card",
    "seed": "Seed",
}
_ROLES = ("Developer", "Validator", "Model owner")
_ROOM = " " * 20 + "\n\n"
"""Makes a cell of the workbook large enough to write in."""


def section(build: Build) -> Section:
    settings = tabulated(table_of(build, "settings"), "setting value", style="pairs")
    topics = [
        Topic("", "Lineage", _lineage(build)),
        Topic("Settings that differ from the defaults", "Lineage", [settings]),
        Topic("Sign-off", "Sign-off", _sign_off(build)),
    ]
    return Section("Lineage and sign-off", topics)


def _lineage(build: Build) -> list[Block]:
    frame = table_of(build, "lineage")
    frame["item"] = [_ITEMS.get(item, f"Version of {item}") for item in frame["item"]]
    frame["value"] = frame["value"].fillna("none: it was given in Python")
    return [
        Paragraph("The same data, config and versions give the same card, and so the same hash."),
        tabulated(frame, "item value", style="pairs"),
    ]


def _sign_off(build: Build) -> list[Block]:
    frame = pd.DataFrame(
        {"Role": _ROLES, **dict.fromkeys(["Name", "Decision and conditions", "Signature"], _ROOM), "Date": ""}
    )
    return [
        Paragraph(f"These signatures apply only to the card whose hash begins {build.card.hash[:12]}."),
        TableBlock(frame, [TableColumn(heading, heading) for heading in frame.columns], style="sign-off"),
    ]
