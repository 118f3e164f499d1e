"""What was read, as tables."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from scorecard.config.locations import Url
from scorecard.develop.lineage import versions
from scorecard.develop.record import Build
from scorecard.reporting.frames import frame_of
from scorecard.values.wording import in_words, number_text


def waterfall(build: Build) -> pd.DataFrame:
    data = build.data
    samples = [(in_words(name), s.by_score.rows.sum(), s.by_score.bad_rows.sum()) for name, s in build.samples.items()]
    rows = [
        ("Read", data.rows_read, data.bads_read),
        *((f"Left out: {step.reason}", step.rows, step.bads) for step in data.left_out),
        ("Modelled", sum(rows for _, rows, _ in samples), sum(bads for _, _, bads in samples)),
        *samples,
    ]
    frame = frame_of(rows, "step rows bads")
    return frame.assign(bad_rate=frame["bads"] / frame["rows"])


def columns(build: Build) -> pd.DataFrame:
    rows = [
        (
            *(column.name, column.role, column.reading and column.reading.type, column.read_as, column.blank_share),
            ", ".join(f"{token} ({cells:,})" for token, cells in column.missing_tokens.items()),
        )
        for column in build.data.columns
    ]
    return frame_of(rows, "column role type read_as blank_share missing_tokens", floats="blank_share")


def lineage(build: Build) -> pd.DataFrame:
    items = {
        "data": build.data.source,
        "data_sha256": build.data.sha256,
        "config": build.lineage.config_file,
        "config_sha256": build.lineage.config_sha256,
        **{
            item: value
            for key, (name, sha256) in build.lineage.further.items()
            for item, value in ((key, name), (f"{key}_sha256", sha256))
        },
        "card_sha256": build.card.hash,
        "seed": str(build.config.samples.seed),
        **versions(),
    }
    return frame_of(items.items(), "item value")


def settings(build: Build) -> pd.DataFrame:
    """Those that differ from the defaults, less the analyst's prose and the place of the output."""
    # The waterfall gives the rules of exclude_rows, whose values may be names or ids.
    hidden: dict[str, Any] = {"output": True, "document": True, "data": {"exclude_rows"}}
    given = build.config.model_dump(by_alias=True, exclude_defaults=True, exclude=hidden)
    return frame_of(_flattened(given), "setting value")


def _flattened(given: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in given.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", _written(value)


def _written(value: object) -> str:
    match value:
        case Url():
            return value.last_name
        case Path():
            return value.name  # The folder belongs to one machine, and may name its user.
        case dict():
            return "{" + ", ".join(f"{key}: {_written(item)}" for key, item in value.items()) + "}"
        case tuple() | list():
            return f"[{', '.join(map(_written, value))}]"
        case bool():
            return str(value).lower()
        case float():
            return number_text(value)
        case str() if not value or "," in value:
            return f'"{value}"'
    return str(value)
