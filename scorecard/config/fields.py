"""The kinds of value that settings take, as people write them."""

from collections.abc import Mapping
from math import inf, isfinite, isnan
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    PlainSerializer,
    model_validator,
)

from scorecard.values.codes import number_codes, text_codes
from scorecard.values.labels import repeated
from scorecard.values.levels import level_key, level_text
from scorecard.values.numbers import parse_number
from scorecard.values.parsing import Misplaced, parse


def _as_text(value: Any) -> Any:
    """Let a Python caller write `bad: 1` or `bad: True` where YAML would give text."""
    return value if isinstance(value, dict | list | tuple | set) or value is None else str(value)


def as_list(value: Any) -> Any:
    if isinstance(value, str | dict) or not hasattr(value, "__iter__"):
        return [value]
    return list(value)


def as_keyword(value: Any) -> Any:
    return value.strip().lower().replace("-", "_").replace(" ", "_") if isinstance(value, str) else value


def _not_empty(values: tuple[str, ...]) -> tuple[str, ...]:
    if not values:
        raise ValueError("needs at least one value")
    return values


def _whole_if_it_is(number: float) -> float:
    return int(number) if number.is_integer() else number


Points = Annotated[
    float, Field(ge=-100_000, le=100_000), AfterValidator(_whole_if_it_is), PlainSerializer(lambda points: points)
]
"""Points or a score, as the card prints them."""


def _as_code(value: Any) -> float | str:
    try:
        number = float(value)
    except (TypeError, ValueError):
        if not isinstance(value, str) or not level_text(value):
            raise ValueError("must be a number or a word, such as -9 or NOHIT") from None
        if not isnan(parse_number(value).value(".")):
            raise ValueError(f"must be written as a plain number, not as {value}") from None
        return level_text(value)
    if not isfinite(number):
        raise ValueError("must be a finite number")
    return number


def _each_once(codes: tuple[float | str, ...]) -> tuple[float | str, ...]:
    texts = {level_key(code): code for code in text_codes(codes)}
    return (*sorted(set(number_codes(codes))), *(texts[key] for key in sorted(texts)))


def own_names(most: float = inf) -> BeforeValidator:
    """For entries that the analyst names. Too many are refused before any is read."""

    def check(entries: Any) -> Any:
        names = list(map(str, entries)) if isinstance(entries, Mapping) else []
        if len(names) > most:
            raise ValueError(f"is over the limit of {most} names")
        if twice := repeated(names):
            first = next(name for name in names if level_key(name) == twice[0])
            raise ValueError(f"has '{first}' twice (case and padding do not count)")
        if unfit := [name for name in names if level_key(name) in ("", "(intercept)", "(score)", "(segment)")]:
            raise ValueError(f"cannot have the name '{unfit[0]}'")
        return entries

    return BeforeValidator(check)


def _parses(text: str) -> str:
    try:
        parse(text := text.strip())
    except Misplaced as error:
        raise ValueError(error.within(text).removesuffix(".")) from None
    return text


Keyword = BeforeValidator(as_keyword)
Scalar = str | float | bool
Text = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=Scalar)]
ExpressionText = Annotated[Text, AfterValidator(_parses)]
"""Its grammar is checked here, and its names once the data is known."""
Texts = Annotated[tuple[Text, ...], BeforeValidator(as_list, json_schema_input_type=Scalar | list[Scalar])]
SomeTexts = Annotated[Texts, AfterValidator(_not_empty)]
Numbers = Annotated[
    tuple[FiniteFloat, ...], Field(fail_fast=True), BeforeValidator(as_list, json_schema_input_type=float | list[float])
]
Code = Annotated[FiniteFloat | str, BeforeValidator(_as_code, json_schema_input_type=float | str)]
Codes = Annotated[
    tuple[Code, ...],
    Field(fail_fast=True),
    BeforeValidator(as_list, json_schema_input_type=float | str | list[float | str]),
    AfterValidator(_each_once),
]
Positive = Annotated[float, Field(gt=0)]
NotNegative = Annotated[float, Field(ge=0)]
UpToOne = Annotated[float, Field(gt=0, le=1)]
Share = Annotated[float, Field(ge=0, lt=1)]
Rate = Annotated[float, Field(ge=1e-6, le=1 - 1e-6)]


class ConfigSection(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, given: Any) -> Any:
        if not isinstance(given, dict) or all(value is not None for value in given.values()):
            return given
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {key: value for key, value in given.items() if value is not None or key not in known}

    def over(self, common: Self) -> Self:
        """The common section, with the keys that this one sets."""
        return common.model_copy(update={key: getattr(self, key) for key in self.model_fields_set})
