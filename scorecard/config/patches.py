"""A patch is a mapping like the YAML, laid over a config key by key. None takes a key away, restoring its default."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from scorecard.config.loading import parse_config
from scorecard.config.root import Config
from scorecard.values.levels import level_key

Patch = Mapping[str, Any]


def patched(config: Config, patch: Patch) -> Config:
    return parse_config(laid_over(config, patch))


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
    return next((known for known in holder if level_key(str(known)) == level_key(str(key))), key)
