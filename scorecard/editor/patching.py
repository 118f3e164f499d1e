"""Where in the config an edit belongs, given segments and a bins file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, BeforeValidator

from scorecard.card.segments import name_in
from scorecard.config.bins_file import BinsFile
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.editing import ConfigText
from scorecard.config.loading import read_yaml
from scorecard.config.patches import Patch, as_spelt, laid_over
from scorecard.editor.fitted import Fitted, Scope
from scorecard.values.levels import level_key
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
    for patch in patches:
        if needed := _tidy(yaml.load(text, yaml.CBaseLoader), patch):
            text = ConfigText(text, Path()).edited(needed)
    return text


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
        if change is not None or held is not None:
            needed[key] = _as_typed(change)
    return needed


def _as_typed(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_typed(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def in_segment(segment: str | None, patch: Patch) -> Patch:
    return {"segments": {segment: patch}} if segment else patch


def on_the_card(scope: Scope, names: Sequence[str] | None) -> Patch:
    return in_segment(scope.segment, {"selection": {"fixed": names}})


def listed(scope: Scope) -> list[str]:
    """The characteristics on the card, in the order that the config has them."""
    return [scope.candidate(name).name for name in scope.config.selection.fixed] or list(scope.on_card)


def held_still(fitted: Fitted) -> list[Patch]:
    """So that no characteristic comes or goes uninvited."""
    return [on_the_card(one, listed(one)) for one in fitted.scopes.values() if not one.config.selection.fixed]


def set_keys(settings: BaseModel) -> dict[str, Any]:
    return settings.model_dump(exclude_unset=True, exclude_none=True)


def entry_of(entries: Mapping[str, CharacteristicConfig], name: str) -> CharacteristicConfig:
    return entries.get(as_spelt(name, entries), CharacteristicConfig())


def choosing(scope: Scope, name: str, changes: Mapping[str, Any]) -> list[Patch]:
    """Makes these the settings of one column in one segment. None takes one away, wherever it comes from."""
    config, segment = scope.whole.draft.config, scope.segment
    gone = {key for key, value in changes.items() if value is None or value == {}}
    patches = without_bins_file(scope.whole, name, gone)
    common = entry_of(config.characteristics, name)
    if segment and (shared := {key: value for key, value in set_keys(common).items() if key in gone}):
        # The other segments keep what all had in common, and the column is still read in the same way.
        kind = {"type": common.implied_type} if shared.keys() & {"cuts", "groups", "order"} else {}
        patches.append({"characteristics": {name: dict.fromkeys(shared) | kind}})
        for other, own in config.segments.items():
            mine = entry_of(own.characteristics, name).model_fields_set
            if other != segment and (kept := {key: value for key, value in shared.items() if key not in mine}):
                patches.append(in_segment(other, {"characteristics": {name: kept}}))
    now, replaced = scope.candidate(name).settings, dict(changes)
    for key, value in changes.items():
        if isinstance(value, Mapping):
            keys = set(map(level_key, value))
            replaced[key] = {old: None for old in getattr(now, key) if level_key(old) not in keys} | dict(value)
    return [*patches, in_segment(segment, {"characteristics": {name: replaced}})]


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
