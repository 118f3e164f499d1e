"""How the card is judged, graded and described."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from scorecard.config.data import Beside
from scorecard.config.fields import ConfigSection, Keyword, Points, Positive, Text, Texts, UpToOne


class StabilityConfig(ConfigSection):
    """The PSI at which a verdict changes."""

    watch: Positive = 0.10
    """Below this PSI the verdict is stable."""
    shift: Positive = 0.25
    """From this PSI the verdict is shift."""

    @model_validator(mode="after")
    def _watch_comes_first(self) -> Self:
        if self.watch > self.shift:
            raise ValueError(f"has watch ({self.watch:g}) above shift ({self.shift:g})")
        return self


class DocumentConfig(ConfigSection):
    """The analyst's own words, printed in the report."""

    purpose: Text | None = None
    """What the card is for: the product, the decision and the applicants."""
    target_definition: Text | None = None
    """What makes a loan bad, and over what time."""
    notes: Texts = ()
    """Anything else that a reviewer should know, one paragraph each."""
    held_back_seen: bool = False
    """Held-back figures were shown while the card was edited, and the report says so."""
    word: Annotated[bool | Path, Field(union_mode="left_to_right"), Beside] = False
    """Also write report.docx: true, or the path of a .docx whose styles it takes, relative to the config."""

    @property
    def template(self) -> Path | None:
        return self.word if isinstance(self.word, Path) else None


class GradeConfig(ConfigSection):
    """One grade of a master scale. The worst may leave its bound off, and takes the rest."""

    name: Text
    """As it is printed."""
    max_pd: UpToOne | None = None
    """The highest PD in the grade."""
    min_score: Points | None = None
    """Or the lowest score in the grade."""
    max_score: Points | None = None
    """Or the highest, on a score that rises with risk."""
    pd: Annotated[float, Field(gt=0, lt=1)] | None = None
    """The PD that the grade is tested against; by default the mean PD of its rows."""

    @property
    def worst_score(self) -> float | None:
        return self.max_score if self.min_score is None else self.min_score


def one_scale(grades: tuple[GradeConfig, ...]) -> tuple[GradeConfig, ...]:
    if any(grade.max_pd is not None for grade in grades) and any(grade.worst_score is not None for grade in grades):
        raise ValueError("must all have max_pd or all have min_score, not some of each")
    for what, values in (("name", [g.name for g in grades]), ("bound", [(g.max_pd, g.worst_score) for g in grades])):
        if len(set(values)) < len(values):
            raise ValueError(f"has two grades with the same {what}")
    return grades


class CutoffConfig(ConfigSection):
    """The lending decision that the card will serve."""

    gain: Positive | None = None
    """The gain on a good loan."""
    loss: Positive | None = None
    """The loss on a bad loan, as a positive amount."""
    score: Points | None = None
    """The riskiest score that is approved, if it has been chosen."""
    reason: Text | None = None
    """Why that score was chosen; printed in the report."""
    reasons: Annotated[Literal["average", "cutoff"], Keyword] = "average"
    """Measure reasons for refusal against all applicants, or those at or just above the cut-off."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.gain is None) != (self.loss is None):
            raise ValueError("needs both gain and loss, or neither")
        if self.reasons == "cutoff" and self.score is None:
            raise ValueError("needs a score for reasons: cutoff")
        return self
