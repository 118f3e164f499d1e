"""The card of one text of the config, and the part of it that is on the screen."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from scorecard.api.held_rows import HeldRows
from scorecard.binning.columns import Candidate
from scorecard.card.characteristic import Characteristic
from scorecard.config.loading import load_config
from scorecard.config.patches import as_spelt
from scorecard.config.root import Config
from scorecard.counts.memory import MemoryEngine
from scorecard.counts.segments import SegmentEngine
from scorecard.data.applicants import Applicants
from scorecard.develop.bench import Progress, quiet
from scorecard.develop.draft import Draft
from scorecard.errors import ConfigError, nearest


@dataclass(frozen=True, eq=False)
class Fitted:
    text: str
    given: Config
    """As the text has it. The draft's config has the bins file merged in."""
    draft: Draft

    @classmethod
    def of(cls, text: str, path: Path, rows: HeldRows, progress: Progress = quiet) -> Self:
        given = load_config(path, text)
        if given.engine == "spark":
            raise ConfigError(
                "The editor refits after each edit, so it holds the rows in memory and cannot use engine: spark. "
                "Edit a copy of the config on a sample, with engine: memory. Then put back data.path and engine."
            )
        draft = rows.bench_for(given, progress).draft(progress)
        # A config may be refused as late as this.
        _ = draft.card
        return cls(text, given, draft)

    @cached_property
    def scopes(self) -> dict[str | None, "Scope"]:
        return {segment: Scope(self, segment, part) for segment, part in self.draft.by_segment.items()}

    def scope(self, segment: str | None) -> "Scope":
        """By default the first."""
        if segment and segment not in self.scopes:
            raise ConfigError(f"The card has no segment '{segment}'.{nearest(segment, self.draft.parts)}")
        return self.scopes[segment or next(iter(self.scopes))]


class Scope:
    """One segment, or else the whole card."""

    def __init__(self, whole: Fitted, segment: str | None, draft: Draft) -> None:
        self.whole, self.segment, self.draft = whole, segment, draft
        self.fit, self.config, self.selection = draft.fits[0], draft.config, draft.selection
        self.on_card: Mapping[str, Characteristic] = {c.name: c for c in draft.bare_card.characteristics}

    @cached_property
    def rows(self) -> Applicants:
        """With those of other segments left out."""
        whole, own = self.whole.draft.engine, self.draft.engine
        assert isinstance(whole, MemoryEngine)
        return own.split(whole.everyone) if isinstance(own, SegmentEngine) else whole.everyone

    def find(self, name: str) -> Candidate | None:
        return self.selection.candidates.get(as_spelt(name, self.selection.candidates))

    def candidate(self, name: str) -> Candidate:
        if found := self.find(name):
            return found
        if decision := self.selection.decisions.get(name):
            raise ConfigError(f"{name} cannot be a characteristic. {decision.reason}")
        raise ConfigError(f"There is no candidate '{name}'.{nearest(name, self.selection.candidates)}")
