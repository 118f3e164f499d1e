"""bins.yaml, read as part of the config."""

from pathlib import Path
from typing import Any

from pydantic import RootModel, model_validator

from scorecard.card.segments import split_name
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
    entries: dict[str | None, Characteristics] = {name: {} for name in (None, *config.segments)}
    for name, entry in read_yaml(config.bins, BinsFile).root.items():
        segment, plain = split_name(name, config.segments)
        entries[segment][plain] = entry
    common, segments = {level_key(name): own for name, own in config.characteristics.items()}, {}
    for segment, own in config.segments.items():
        start = {name: _without(entry, common.get(level_key(name))) for name, entry in entries[segment].items()}
        merged = _merged(start, own.characteristics, f"segments.{segment}.characteristics", config.bins)
        segments[segment] = own.model_copy(update={"characteristics": merged})
    merged = _merged(entries[None], config.characteristics, "characteristics", config.bins)
    return config.model_copy(update={"characteristics": merged, "segments": segments})


def _without(entry: CharacteristicConfig, common: CharacteristicConfig | None) -> CharacteristicConfig:
    """The config wins over the file, even where it speaks for all segments and the file for one."""
    taken = common.model_fields_set | ({"cells"} if common.sides else set()) if common else set()
    return CharacteristicConfig.model_validate(entry.model_dump(exclude_unset=True, exclude=taken))


def _merged(entries: Characteristics, chosen: Characteristics, place: str, file: Path) -> Characteristics:
    merged = dict(entries)
    names = {level_key(name): name for name in merged}
    for name, own in chosen.items():
        start = merged.pop(names.get(level_key(name), name), CharacteristicConfig())
        retyped = own.implied_type and start.implied_type not in (None, own.implied_type)
        other_type = KEYS_OF_NUMBERS | KEYS_OF_LEVELS | {"order"} if retyped else set()
        other_type |= {"cells"} if own.sides else set()
        settings = start.model_dump(exclude_unset=True, exclude=other_type) | own.model_dump(exclude_unset=True)
        merged[name] = validated(CharacteristicConfig, settings, f"{place}.{name} with {file.name}")
    return merged
