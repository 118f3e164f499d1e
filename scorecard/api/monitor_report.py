"""The result of monitoring, for Python users and for the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from scorecard.reporting.folder import write_report
from scorecard.reporting.monitor.sections import monitor_document
from scorecard.reporting.monitor.tables import monitor_tables
from scorecard.validation.findings.finding import Finding
from scorecard.validation.monitoring import Monitoring


@dataclass(frozen=True, repr=False)
class MonitorReport:
    run: Monitoring
    inputs: Sequence[Path] = ()

    def __repr__(self) -> str:
        return f"<MonitorReport {self.run.card.name!r}: {self.level}>"

    @property
    def level(self) -> str:
        """The worst alarm: "stable", "watch" or "shift"."""
        return self.run.level

    @property
    def findings(self) -> list[Finding]:
        return self.run.findings

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return monitor_tables(self.run)

    def save(self, folder: str | Path) -> list[Path]:
        tables = self.tables
        with_rows = {name: table if len(table) else None for name, table in tables.items()}
        return write_report(Path(folder), "monitor", monitor_document(self.run, tables), with_rows, self.inputs)
