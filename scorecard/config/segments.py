"""Parts of the population that each get a points table of their own."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from scorecard.config.characteristics import Characteristics
from scorecard.config.fields import ConfigSection, ExpressionText, Text, own_names
from scorecard.config.modelling import BinningConfig, ModelConfig, SelectionConfig

MAX_SEGMENTS = 20


class SegmentConfig(ConfigSection):
    """Who is in a segment, and the settings that lie over the common ones there."""

    where: ExpressionText | None = None
    """A condition, such as months_on_file < 24. The last segment has none."""
    reason: Text | None = None
    """Why it has a table of its own; printed in the report."""
    characteristics: Characteristics = Field(default_factory=dict)
    binning: BinningConfig = BinningConfig()
    selection: SelectionConfig = SelectionConfig()
    model: ModelConfig = ModelConfig()

    @model_validator(mode="after")
    def _one_population(self) -> Self:
        if self.model.population_bad_rate is not None:
            raise ValueError(
                "has a population_bad_rate, which is of all segments together. Move it to the common model"
            )
        return self


def _everyone_in_one(segments: dict[str, SegmentConfig]) -> dict[str, SegmentConfig]:
    if not segments:
        return segments
    *first, last = segments
    if segments[last].where:
        raise ValueError(
            f"leaves out whoever matches no rule. After '{last}', add one without where, such as others: {{}}"
        )
    if not first:
        raise ValueError(f"has only '{last}'. Before it, add a segment with a where")
    if open_ended := [name for name in first if not segments[name].where]:
        raise ValueError(f"needs a where for '{open_ended[0]}': only the last segment takes the rest")
    return segments


Segments = Annotated[
    dict[Text, Annotated[SegmentConfig, BeforeValidator(lambda entry: entry or {})]],
    Field(max_length=MAX_SEGMENTS),
    own_names(MAX_SEGMENTS),
    AfterValidator(_everyone_in_one),
]
