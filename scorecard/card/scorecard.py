"""The Scorecard: frozen data that scores without the development rows, the config or statsmodels."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scorecard.card.characteristic import Characteristic, Row
from scorecard.card.content import CardContent
from scorecard.card.formats import Json, saved_form
from scorecard.card.scale import Grade
from scorecard.card.single import ScoredApplicant, SingleScorer

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["Characteristic", "Grade", "Row", "Scorecard"]


@dataclass(frozen=True, repr=False)
class Scorecard(CardContent):
    def __repr__(self) -> str:
        return f"<Scorecard {self.name!r}: {len(self.characteristics)} characteristics, hash {self.hash[:12]}>"

    @classmethod
    def opened(cls, content: CardContent, saved: Json) -> Scorecard:
        """It keeps the form that it was saved in, and so its hash. A card made from it by `replace` does not."""
        card = cls(**vars(content))
        vars(card)["saved_form"] = saved
        return card

    @cached_property
    def saved_form(self) -> Json:
        return saved_form(self)

    @property
    def hash(self) -> str:
        """SHA-256 of everything in the card."""
        return str(self.saved_form["hash"])

    def score(self, frame: DataFrame, *, points: bool = False, accept_drift: bool = False) -> DataFrame:
        """Score each row of a data frame, on its index. A broken feed is refused unless `accept_drift` is set."""
        from scorecard.api.score import score_frame

        return score_frame(self, frame, points=points, accept_drift=accept_drift)

    def score_one(self, applicant: Mapping[str, Any]) -> ScoredApplicant:
        """Score one applicant, as a batch would. Safe to call from many threads."""
        return self._single(applicant)

    @cached_property
    def _single(self) -> SingleScorer:
        return SingleScorer(self)

    def __getstate__(self) -> dict[str, Any]:
        """The scorer is made of closures, which cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name != "_single"}

    def save(self, path: str | Path) -> None:
        from scorecard.io.card_file import save_card

        save_card(self, Path(path))
