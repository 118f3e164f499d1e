"""bins.yaml, read as part of the config."""

from typing import Any

from pydantic import RootModel, model_validator

from scorecard.config.characteristics import CharacteristicConfig, Characteristics
from scorecard.config.loading import read_yaml, validated
from scorecard.config.root import Config
from scorecard.values.levels import level_key

KEYS_OF_NUMBERS, KEYS_OF_LEVELS = {"cuts", "special", "type"}, {"groups", "special", "type"}


class BinsFile(RootModel[Characteristics]):
    @model_validator(mode="before")
    @classmethod
    def _with_or_without_its_heading(cls, given: Any) -> Any:
        inner = given["characteristics"] if isinstance(given, dict) and list(given) == ["characteristics"] else None
        return inner if isinstance(inner, dict) and not inner.keys() & {"cuts", "groups", "order", "cells"} else given


def with_bins_file(config: Config) -> Config:
    """The config with its `bins` file merged in. Key by key, `characteristics` wins."""
    if config.bins is None:
        return config
    merged = dict(read_yaml(config.bins, BinsFile).root)
    names = {level_key(name): name for name in merged}
    for name, own in config.characteristics.items():
        start = merged.pop(names.get(level_key(name), name), CharacteristicConfig())
        retyped = own.implied_type and start.implied_type not in (None, own.implied_type)
        other_type = KEYS_OF_NUMBERS | KEYS_OF_LEVELS | {"order"} if retyped else set()
        other_type |= {"cells"} if own.sides else set()
        settings = start.model_dump(exclude_unset=True, exclude=other_type) | own.model_dump(exclude_unset=True)
        merged[name] = validated(CharacteristicConfig, settings, f"characteristics.{name} with {config.bins.name}")
    return config.model_copy(update={"characteristics": merged})
