"""A patch is a mapping like the YAML, laid over a config key by key. None takes a key away, restoring its default."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from pydantic import BaseModel

from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.loading import parse_config
from scorecard.config.root import Config
from scorecard.values.levels import level_key

Patch = Mapping[str, Any]


def patched(config: Config, *patches: Patch) -> Config:
    return parse_config(reduce(laid_over, patches, config))


def in_segment(segment: str | None, patch: Patch) -> Patch:
    """None stands for the settings that all have in common."""
    return {"segments": {segment: patch}} if segment else patch


def fixing(segment: str | None, names: Sequence[str] | None) -> Patch:
    return in_segment(segment, {"selection": {"fixed": names}})


def of_column(segment: str | None, name: str, settings: Patch | None) -> Patch:
    return in_segment(segment, {"characteristics": {name: settings}})


def in_place_of(old: Iterable[str], new: Patch) -> Patch:
    """Leaves a mapping that has the `old` keys with just the new ones."""
    return {key: None for key in old if as_spelt(key, new) not in new} | dict(new)


def entry_of(entries: Mapping[str, CharacteristicConfig], name: str) -> CharacteristicConfig:
    return entries.get(as_spelt(name, entries), CharacteristicConfig())


def laid_over(start: Any, patch: Any) -> Any:
    """The settings of a config, or of a mapping, with a patch."""
    if not isinstance(patch, Mapping):
        return patch
    if isinstance(start, BaseModel):
        fields = type(start).model_fields
        start = {fields[key].alias or key: getattr(start, key) for key in fields if key in start.model_fields_set}
    merged = dict(start) if isinstance(start, Mapping) else {}
    for key, change in patch.items():
        key = as_spelt(key, merged)
        if change is None:
            merged.pop(key, None)
        else:
            merged[key] = laid_over(merged.get(key), change)
    return merged


def as_spelt(key: Any, holder: Mapping[Any, Any]) -> Any:
    if key in holder:
        return key
    return next((known for known in holder if level_key(str(known)) == level_key(str(key))), key)
