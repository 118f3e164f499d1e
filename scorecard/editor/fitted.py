"""The card of one text of the config, and the part of it that is on the screen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from scorecard.api.held_rows import HeldRows
from scorecard.arrays import Integers
from scorecard.binning.columns import Candidate
from scorecard.card.bins import Bins
from scorecard.card.characteristic import Characteristic
from scorecard.config.loading import load_config
from scorecard.config.root import Config
from scorecard.counts.table import Counts
from scorecard.counts.tallies import count
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, Applicants, Outcomes
from scorecard.develop.bench import Progress, quiet
from scorecard.develop.draft import Draft
from scorecard.errors import ConfigError, nearest
from scorecard.values.levels import level_key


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
        parts = self.draft.parts
        return {name: Scope(self, name, parts[name]) for name in parts} or {None: Scope(self, None, self.draft)}

    def scope(self, segment: str | None) -> "Scope":
        """By default the first."""
        if segment and segment not in self.scopes:
            raise ConfigError(f"The card has no segment '{segment}'.{nearest(segment, self.draft.parts)}")
        return self.scopes[segment or next(iter(self.scopes))]


class Scope:
    """One segment, or else the whole card."""

    def __init__(self, whole: Fitted, segment: str | None, draft: Draft) -> None:
        self.whole, self.segment, self.draft = whole, segment, draft
        self.fit, self.config = draft.fits[0], draft.config
        self.selection = self.fit.selection
        self.on_card: Mapping[str, Characteristic] = {c.name: c for c in draft.bare_card.characteristics}

    def find(self, name: str) -> Candidate | None:
        candidates = self.selection.candidates
        return candidates.get(name) or next((c for n, c in candidates.items() if level_key(n) == level_key(name)), None)

    def candidate(self, name: str) -> Candidate:
        if found := self.find(name):
            return found
        if decision := self.selection.decisions.get(name):
            raise ConfigError(f"{name} cannot be a characteristic. {decision.reason}")
        raise ConfigError(f"There is no candidate '{name}'.{nearest(name, self.selection.candidates)}")

    @cached_property
    def partitions(self) -> list[Applicants]:
        """With the rows of other segments left out."""
        by_identity = self.draft.engine.applicants.total(lambda part: {id(part): part})
        return list(by_identity.values())

    def tally(self, name: str, bins: Bins, group_of: Callable[[Outcomes], Integers], groups: int) -> list[Counts]:
        """Rows with a known outcome, in any bins of a column."""
        size, cells = len(bins), []
        for part in self.partitions:
            codes = group_of(part.outcomes).astype(np.intp) * size + bins.codes(part.columns, name)
            cells.append(count(codes, groups * size, part.outcomes))
        total = sum(cells[1:], cells[0])
        return [total[start : start + size] for start in range(0, len(total), size)]

    def by_sample(self, name: str, bins: Bins) -> list[Counts]:
        return self.tally(name, bins, lambda outcomes: outcomes.sample, LEFT_OUT + 1)[:LEFT_OUT]

    def development(self, name: str, bins: Bins) -> Counts:
        return self.by_sample(name, bins)[DEVELOPMENT]
