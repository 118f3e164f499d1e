"""Writing bins.yaml: the card's bins in a form that the analyst can edit and build from."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from scorecard.binning.columns import Candidate
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.config.bins_file import KEYS_OF_LEVELS, KEYS_OF_NUMBERS, BinsFile
from scorecard.config.characteristics import KEYS_OF_A_GRID
from scorecard.config.loading import read_yaml
from scorecard.config.yaml_text import flow
from scorecard.io.output import Content, exists, is_input
from scorecard.values.levels import level_key
from scorecard.values.order import grade_order, plain_order

_INTRODUCTION = """\
# The bins of the card. To change them, edit this file, name it under `bins:` in the config, and build again.
# An entry takes every key of `characteristics`, such as `join: {missing: 30}`, `keep: true` and `reason`.
"""
_FINGERPRINT = "# A build replaces this file only while it is unedited: "


def bins_text(on_card: Sequence[Candidate], started_from: Path | None) -> str:
    """The bins on the card, and every edit of the file that the build started from."""
    earlier = read_yaml(started_from, BinsFile).root if started_from else {}
    names = {level_key(candidate.name): candidate.name for candidate in on_card}
    entries = {names.get(level_key(n), n): own.model_dump(exclude_defaults=True) for n, own in earlier.items()}
    for candidate in on_card:
        bins, own = candidate.table.bins, entries.pop(candidate.name, {})
        own = {key: value for key, value in own.items() if key not in KEYS_OF_NUMBERS | KEYS_OF_LEVELS | KEYS_OF_A_GRID}
        own |= candidate.settings.model_dump(include={"join", "blanks", "points"}, exclude_defaults=True)
        # The codes of data.special are left to the config, so that a change there takes effect.
        special = candidate.settings.model_dump(include={"special"}, exclude_none=True) | _arrangement(candidate)
        entries[candidate.name] = as_settings(bins) | special | own
    text = _INTRODUCTION + "".join(line + "\n" for name, own in entries.items() for line in _entry(name, own))
    return f"{_FINGERPRINT}{_digest(text)}\n{text}"


def as_settings(bins: Bins) -> dict[str, Any]:
    if isinstance(bins, Grid):
        return {
            "sides": {side.name: as_settings(side.bins) for side in bins.sides},
            "cells": (bins.table + 1).tolist(),
        }
    return {"groups": bins.groups} if bins.type == "category" else {"cuts": bins.cuts}


def _arrangement(candidate: Candidate) -> dict[str, Any]:
    """The levels that stand apart, and an order that the levels themselves do not show."""
    bins = candidate.table.bins
    levels = tuple(chain(*bins.groups))
    order = {"order": levels} if bins.ordered and levels not in (plain_order(levels), grade_order(levels)) else {}
    return order | ({"special": bins.text_codes} if bins.ordered and bins.text_codes else {})


def _entry(name: str, settings: Mapping[str, Any]) -> Iterator[str]:
    yield f"\n{flow(name)}:"
    for key, value in settings.items():
        if key == "sides":
            yield "  sides:"
            for side, own in value.items():
                yield f"    {flow(side)}: {flow({k: v for k, v in own.items() if v is not None})}"
        elif key in ("groups", "cells") and value:
            yield f"  {key}:"
            yield from (f"    - {flow(group)}" for group in value)
        else:
            yield f"  {key}: {flow(value)}"


def bins_files(folder: Path, text: str, inputs: Sequence[Path]) -> dict[Path, Content]:
    """The first of bins.yaml, bins.new.yaml, bins.new2.yaml, ... that is neither an input nor edited."""

    def is_ours(path: Path) -> bool:
        return not exists(path) or not (is_edited(path) or is_input(path, inputs))

    names = (f"bins{'' if n == 0 else '.new' if n == 1 else f'.new{n}'}.yaml" for n in count())
    path, stale = next(folder / name for name in names if is_ours(folder / name)), folder / "bins.new.yaml"
    return {path: text.encode()} | ({stale: None} if path != stale and exists(stale) and is_ours(stale) else {})


def ignored_edits(folder: Path, used: Path | None) -> list[str]:
    """A warning for each edited bins file in the folder, but for the one that the build used and copies of it."""
    found = [path for path in folder.glob("bins*.yaml") if re.fullmatch(r"bins(\.new\d*)?", path.stem)]
    instead = f"names {used} under `bins:`" if used else "does not name it"
    return [
        f"Warning: {path} has been edited, but this build ignored it, because the config {instead}. "
        "To build from it, give its path under `bins:` in the config."
        for path in sorted(found)
        if path.is_file() and is_edited(path) and not (used and exists(used) and used.read_bytes() == path.read_bytes())
    ]


def is_edited(path: Path) -> bool:
    try:
        first, _, rest = path.read_text(encoding="utf-8-sig").partition("\n")
    except (OSError, UnicodeError):
        return True
    return first != _FINGERPRINT + _digest(rest)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
