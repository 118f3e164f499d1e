"""The result of a comparison, for Python users and for the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from scorecard.reporting.compare import wording
from scorecard.reporting.compare.sections import compare_document
from scorecard.reporting.compare.tables import compare_tables
from scorecard.reporting.folder import write_report
from scorecard.validation.comparison import PairedTest
from scorecard.validation.sides import Comparison


@dataclass(frozen=True, repr=False)
class CompareReport:
    run: Comparison
    approval_rate: float
    inputs: Sequence[Path] = ()

    def __repr__(self) -> str:
        return f"<CompareReport of {self.run.a.name!r} and {self.run.b.name!r}: {wording.verdict(self.run)}>"

    @property
    def test(self) -> PairedTest | None:
        """DeLong's paired test, where there are outcomes."""
        return self.run.known.test if self.run.known else None

    @property
    def description(self) -> list[str]:
        return wording.description(self.run)

    @property
    def conclusions(self) -> list[str]:
        return wording.conclusions(self.run, self.approval_rate)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return compare_tables(self.run, self.approval_rate)

    def save(self, folder: str | Path) -> list[Path]:
        tables = self.tables
        with_rows = {name: table if len(table) else None for name, table in tables.items()}
        document = compare_document(self.run, self.approval_rate, tables)
        return write_report(Path(folder), "compare", document, with_rows, self.inputs)
