"""What a reviewer should know before trusting the card, the most serious first."""

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Note, Paragraph, Section, TableBlock, Topic
from scorecard.reporting.formats import SIGNIFICANT
from scorecard.reporting.tables import table_of

_CHECKED = Note(
    "A finding with no threshold is reported whatever its figure. The checks cover signs, leaks and suspect IV, "
    "prohibited bases and the age rule, a drop in Gini, calibration, drift, WoE orders that reverse, unexpected "
    "shapes, thin bins, concentration and the cap."
)


def section(build: Build) -> Section:
    return Section("Findings", [Topic("", "Findings", [*findings_blocks(table_of(build, "findings")), _CHECKED])])


def findings_blocks(frame: pd.DataFrame) -> list[Block]:
    if frame.empty:
        return [Paragraph("The checks found nothing to report.")]
    columns = columns_of("severity number message measure figure threshold action", strong="figure", number=SIGNIFICANT)
    frame = frame.assign(severity=frame["severity"].str.capitalize() + " severity", number=frame.index + 1)
    return [TableBlock(frame, columns, grouped=True, style="findings")]
