"""`scorecard.Workbench`: the data loaded once, and a card for any config."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import pandas as pd

from scorecard.api.held_rows import HeldRows, with_rejects_section
from scorecard.api.result import Result
from scorecard.binning.columns import Candidate
from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import name_in
from scorecard.config.loading import load_config, parse_config
from scorecard.config.patches import as_spelt, laid_over
from scorecard.config.root import Config
from scorecard.develop.bench import BenchFor, Progress, quiet
from scorecard.develop.draft import Draft
from scorecard.develop.lineage import Lineage
from scorecard.develop.pipeline import develop
from scorecard.errors import ConfigError, nearest
from scorecard.reporting.printed import as_printed, with_segment_column
from scorecard.reporting.tables.model_tables import bin_counts, points_table
from scorecard.validation.findings.finding import Finding
from scorecard.values.wording import counted, listed

AnyConfig = str | Path | Mapping[str, Any] | Config


def opened(config: AnyConfig, rejects: pd.DataFrame | None) -> tuple[Config, Path | None]:
    """With its file, if it has one."""
    if isinstance(config, str | Path):
        return with_rejects_section(load_config(Path(config)), rejects), Path(config)
    return with_rejects_section(parse_config(config), rejects), None


@contextmanager
def benches(config: Config, frame: Any, rejects: pd.DataFrame | None, progress: Progress) -> Iterator[BenchFor]:
    """For a search, which reads the data once and says nothing of each refit."""
    with closing(HeldRows(frame, rejects, keep_cells=True)) as rows:
        rows.bench_for(config, progress)
        yield partial(rows.bench_for, progress=quiet)


class Refit:
    """A card with the figures to judge an edit by. `Workbench.build` validates it."""

    def __init__(self, draft: Draft, config: Config) -> None:
        self._draft = draft
        self.config = config
        """Builds this card. Hand it back to the workbench to go on from here."""
        self.gini = dict(draft.gini)
        """By sample."""

    def __repr__(self) -> str:
        gini = ", ".join(f"{name} {gini:.3f}" for name, gini in self.gini.items())
        return f"<Refit {self.config.card_name!r}: {counted(len(self.characteristics), 'characteristic')}; Gini {gini}>"

    @property
    def card(self) -> Scorecard:
        return self._draft.card

    @property
    def characteristics(self) -> list[str]:
        return list(self._draft.bare_card.bins)

    @property
    def coefficients(self) -> pd.DataFrame:
        """The Wald table."""
        fits = self._draft.fits
        rows = [asdict(row) | {"term": name_in(fit.segment, term)} for fit in fits for term, row in fit.wald.items()]
        return with_segment_column(pd.DataFrame(rows), self._draft.bare_card.segments, "term")

    @property
    def selection(self) -> pd.DataFrame:
        """Why each column is on the card, or is not."""
        table = pd.DataFrame(map(asdict, self._draft.selection.trail))
        return with_segment_column(table, self._draft.bare_card.segments)

    @property
    def points(self) -> pd.DataFrame:
        """The points table, as a build gives it."""
        table = points_table(self.card, self._draft.selection, self.config)
        return with_segment_column(as_printed(table, self.card.units), self.card.segments)

    @cached_property
    def findings(self) -> list[Finding]:
        """Those of a build, but for any that need further cards: the folds, and a single card in place of segments."""
        return self._draft.findings()

    def bins(self, name: str, segment: str | None = None) -> pd.DataFrame:
        """Of any usable column, on the card or not, with their development counts."""
        table = self._candidate(name, segment).table
        return bin_counts(name, table.bins, table.counts).assign(woe=table.woe, iv=table.iv_parts)

    def fine_classes(self, name: str, segment: str | None = None) -> pd.DataFrame:
        """Those that its automatic bins were merged from."""
        fine = self._candidate(name, segment).fine
        return bin_counts(name, fine.bins, fine.counts)

    def _candidate(self, name: str, segment: str | None) -> Candidate:
        if segment not in self._draft.by_segment:
            names = list(self._draft.parts)
            raise ConfigError(f"Name one of the segments {listed(names)}." if names else "The card has no segments.")
        candidates = self._draft.by_segment[segment].selection.candidates
        if found := candidates.get(as_spelt(name, candidates)):
            return found
        raise ConfigError(f"No usable column is called '{name}'.{nearest(name, list(candidates))}")


class Workbench:
    """Gives the card that `scorecard build` would give for a config, doing again only what that config changes.

    `fit` and `build` take a whole config, sections to lay over it, or both. With no config they take the workbench's
    own, which no call changes.
    """

    def __init__(
        self,
        config: AnyConfig,
        frame: pd.DataFrame | None = None,
        *,
        rejects: pd.DataFrame | None = None,
        history: pd.DataFrame | None = None,
        progress: Progress = quiet,
    ) -> None:
        """`config` is a file, or a mapping like the YAML. Without a pandas or Spark frame, data.path is read."""
        self._refused, self._progress = rejects, progress
        self.config, self._lineage = self._opened(config)
        self._rows = HeldRows(frame, rejects, keep_cells=True, history=history)
        self._rows.bench_for(self.config, progress)

    def fit(self, config: AnyConfig | None = None, /, **sections: Any) -> Refit:
        given, _ = self._edited(config, sections)
        return Refit(self._rows.bench_for(given, self._progress).draft(self._progress), given)

    def build(self, config: AnyConfig | None = None, /, **sections: Any) -> Result:
        """With all the validation, and reports to save."""
        given, lineage = self._edited(config, sections)
        bench = self._rows.bench_for(given, self._progress)
        return Result.of(develop(bench, lineage or Lineage.of(given, None), self._progress))

    def close(self) -> None:
        """Let go of the rows, and of what Spark has cached."""
        self._rows.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _opened(self, config: AnyConfig) -> tuple[Config, Lineage | None]:
        """With the lineage of a file, taken while the file is as it was read."""
        given, path = opened(config, self._refused)
        return given, Lineage.of(given, path) if path else None

    def _edited(self, config: AnyConfig | None, sections: Mapping[str, Any]) -> tuple[Config, Lineage | None]:
        start, lineage = (self.config, self._lineage) if config is None else self._opened(config)
        return self._opened(laid_over(start, sections)) if sections else (start, lineage)
