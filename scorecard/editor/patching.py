"""Where in the config an edit belongs, given segments and a bins file."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from scorecard.card.segments import name_in
from scorecard.config.bins_file import BinsFile
from scorecard.config.editing import edited
from scorecard.config.loading import read_yaml, settings_of
from scorecard.config.patches import Patch, as_spelt, entry_of, in_place_of, in_segment, laid_over, of_column
from scorecard.editor.fitted import Fitted, Scope
from scorecard.editor.opened import Opened
from scorecard.values.numbers import parse_number


def typed_number(given: Any) -> float:
    """As a cell of the data would be read, so that 12,500 and $12500 will do."""
    number = parse_number(str(given)).value(".")
    if not isfinite(number):
        raise ValueError(f"'{str(given)[:60]}' is not a number")
    return number


Number = Annotated[float, BeforeValidator(typed_number)]
NumberOrNone = Annotated[float | None, BeforeValidator(lambda v: None if v in (None, "") else typed_number(v))]
Words = Annotated[str | None, BeforeValidator(lambda v: (v.strip() or None) if isinstance(v, str) else v)]
Name = Annotated[str, BeforeValidator(lambda v: v.strip() if isinstance(v, str) else v)]


@dataclass(frozen=True)
class Edit:
    title: str
    patches: Sequence[Patch]
    name: str | None = None
    of_the_model: bool = True
    """If so, the list of characteristics is fixed first."""
    notice: str | None = None


Action = Callable[..., Edit]


def rewritten(text: str, patches: Sequence[Patch]) -> str:
    settings, needed = settings_of(text), []
    for patch in patches:
        if own := _tidy(settings, patch):
            settings = laid_over(settings, own)
            needed.append(own)
    return edited(text, *needed) if needed else text


def _tidy(settings: Any, patch: Patch, place: tuple[str, ...] = ()) -> dict[str, Any]:
    """Without what changes nothing, and without leaving an empty entry behind."""
    settings, needed = settings if isinstance(settings, Mapping) else {}, dict[str, Any]()
    for key, change in patch.items():
        held = settings.get(as_spelt(key, settings))
        if isinstance(change, Mapping):
            change = _tidy(held, change, (*place, key))
            # A segment with no settings is still a segment.
            if place != ("segments",):
                if not change:
                    continue
                change = change if laid_over(held, change) else None
        if change is not None or as_spelt(key, settings) in settings:
            needed[key] = change
    return needed


def set_keys(settings: BaseModel) -> dict[str, Any]:
    return settings.model_dump(exclude_unset=True, exclude_none=True)


def changing(one: Opened, title: str, changes: Mapping[str, Any], gone: Collection[int] = ()) -> Edit:
    """Points that were set for a bin go with it. `gone` has the rows of such bins."""
    notice, points = None, one.without("points", gone)
    if points != one.settings.points:
        notice, changes = "The bins that changed have their fitted points again.", {**changes, "points": points}
    return Edit(title, choosing(one.scope, one.name, changes), one.name, notice=notice)


def choosing(scope: Scope, name: str, changes: Mapping[str, Any]) -> list[Patch]:
    """Makes these the settings of one column in one segment. None takes one away, wherever it comes from."""
    config, segment = scope.whole.draft.config, scope.segment
    gone = {key for key, value in changes.items() if value is None or value == {}}
    patches = without_bins_file(scope.whole, name, gone)
    common = entry_of(config.characteristics, name)
    if segment and (shared := {key: value for key, value in set_keys(common).items() if key in gone}):
        # The other segments keep what all had in common, and the column is still read in the same way.
        kind = {"type": common.implied_type} if shared.keys() & {"cuts", "groups", "order"} else {}
        patches.append(of_column(None, name, dict.fromkeys(shared) | kind))
        for other, own in config.segments.items():
            mine = entry_of(own.characteristics, name).model_fields_set
            if other != segment and (kept := {key: value for key, value in shared.items() if key not in mine}):
                patches.append(of_column(other, name, kept))
    now = scope.candidate(name).settings
    whole = {key: in_place_of(getattr(now, key), value) for key, value in changes.items() if isinstance(value, Mapping)}
    return [*patches, of_column(segment, name, {**changes, **whole})]


def without_bins_file(fitted: Fitted, name: str, keys: set[str]) -> list[Patch]:
    """A config cannot unsay what its bins file says. To take such a key away, the file's entries move into it."""
    config = fitted.draft.config
    if not config.bins or not keys:
        return []
    entries = read_yaml(config.bins, BinsFile).root
    if not any(keys & entry_of(entries, name_in(one, name)).model_fields_set for one in (None, *config.segments)):
        return []
    holders = {None: config.characteristics} | {one: own.characteristics for one, own in config.segments.items()}
    moved = ({"characteristics": {n: set_keys(entry) for n, entry in held.items()}} for held in holders.values())
    return [{"bins": None}, *map(in_segment, holders, moved)]
