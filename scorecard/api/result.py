"""What `build` and `fit` return."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import pandas as pd

from scorecard.develop.record import Build
from scorecard.io.output import Content
from scorecard.reporting import tables
from scorecard.reporting.bins_file import bins_files, bins_text, ignored_edits
from scorecard.reporting.document import Document
from scorecard.reporting.folder import write_report
from scorecard.values.wording import counted


class Result(Build):
    """A card with the record of its build. Each table is a fresh data frame, free to change."""

    @classmethod
    def of(cls, build: Build) -> Self:
        return cls(**vars(build))

    def __repr__(self) -> str:
        gini = ", ".join(f"{name} {sample.discrimination.gini:.3f}" for name, sample in self.samples.items())
        size = counted(len(self.card.characteristics), "characteristic")
        return f"<Result {self.card.name!r}: {size}; Gini {gini}; {counted(len(self.findings), 'finding')}>"

    def _repr_html_(self) -> str:
        """A notebook shows the report, with its tables and plots."""
        from scorecard.reporting.html.page import to_fragment
        from scorecard.reporting.sections import build_document

        return to_fragment(build_document(self))

    @property
    def points(self) -> pd.DataFrame:
        return self.table("points")

    @property
    def coefficients(self) -> pd.DataFrame:
        return self.table("coefficients")

    @property
    def selection(self) -> pd.DataFrame:
        return self.table("selection")

    @property
    def performance(self) -> pd.DataFrame:
        return self.table("performance")

    @property
    def stability(self) -> pd.DataFrame:
        return self.table("stability")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table that a build writes, by the name of its file."""
        return tables.all_tables(self)

    def table(self, name: str) -> pd.DataFrame:
        return tables.published(self, name)

    def save(self, folder: str | Path) -> list[Path]:
        """Write the card, both reports and the tables into a folder. Returns the main paths."""
        paths = self.write(Path(folder), self.config.inputs, {})
        for warning in ignored_edits(Path(folder), self.config.bins):
            logging.getLogger("scorecard").warning(warning)
        return paths

    def write(self, folder: Path, inputs: Sequence[Path], also: Mapping[Path, Content]) -> list[Path]:
        """As `save`, with further files that appear together with the folder's."""
        from scorecard.reporting.sections import build_document

        on_card = [self.trail.candidates[name] for name in self.card.bins]
        also = {**bins_files(folder, bins_text(on_card, self.config.bins), inputs), **also}
        frames = dict.fromkeys(tables.TABLES) | self.tables
        document, word = build_document(self), folder / "report.docx"
        beside = {word: self._in_word(document) if self.config.document.word else None}
        page, *paths = write_report(folder, "report", document, frames, inputs, build=self, beside=beside, also=also)
        return [page, word, *paths] if beside[word] else [page, *paths]

    def _in_word(self, document: Document) -> bytes:
        from scorecard.reporting.word.writer import to_word

        return to_word(document, self.config.document.template)
