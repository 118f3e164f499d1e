"""Settings that hold an expression. Its grammar is checked here, and its names once the data is known."""

from typing import Annotated

from pydantic import AfterValidator

from scorecard.config.fields import Text
from scorecard.values.levels import level_key
from scorecard.values.parsing import Misplaced, parse

MAX_DERIVED = 200


def _parses(text: str) -> str:
    try:
        parse(text := text.strip())
    except Misplaced as error:
        raise ValueError(error.within(text).removesuffix(".")) from None
    return text


def _own_names(derived: dict[str, str]) -> dict[str, str]:
    if len(derived) > MAX_DERIVED:
        raise ValueError(f"is over the limit of {MAX_DERIVED} names")
    seen = set()
    for name in derived:
        if (key := level_key(name)) in seen:
            raise ValueError(f"has '{name}' twice (case and padding do not count)")
        if not key or key in ("(intercept)", "(score)", "(segment)"):
            raise ValueError(f"cannot have the name '{name}'")
        seen.add(key)
    return derived


ExpressionText = Annotated[Text, AfterValidator(_parses)]
Derive = Annotated[dict[Text, ExpressionText], AfterValidator(_own_names)]
