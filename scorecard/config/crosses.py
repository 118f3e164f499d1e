"""Pairs of characteristics that are binned as one grid."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from scorecard.config.fields import Text
from scorecard.values.levels import level_key


def _a_pair(given: Any) -> Any:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise ValueError("must list two columns, such as [age, home]")
    return given


def _each_once(crosses: dict[str, tuple[str, str]]) -> dict[str, tuple[str, str]]:
    names, pairs = [level_key(name) for name in crosses], dict[frozenset[str], str]()
    for name, sides in crosses.items():
        keys = frozenset(map(level_key, sides))
        if not level_key(name) or names.count(level_key(name)) > 1:
            raise ValueError(f"needs a name of its own for each cross, which '{name}' is not")
        if len(keys) < 2:
            raise ValueError(f"crosses '{sides[0]}' with itself in {name}")
        if level_key(name) in keys:
            raise ValueError(f"gives the cross {name} the name of one of its sides")
        if keys & set(names):
            raise ValueError(f"has a cross as a side of {name}, but a side is a column or a derived name")
        if pairs.setdefault(keys, name) != name:
            raise ValueError(f"has the same two sides in {pairs[keys]} and {name}")
    return crosses


Crosses = Annotated[dict[Text, Annotated[tuple[Text, Text], BeforeValidator(_a_pair)]], AfterValidator(_each_once)]
