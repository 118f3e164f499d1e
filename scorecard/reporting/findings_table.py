"""Findings as every report prints them."""

import pandas as pd

from scorecard.reporting.document import Block, Paragraph, TableBlock, TableColumn
from scorecard.reporting.formats import SIGNIFICANT


def findings_blocks(frame: pd.DataFrame) -> list[Block]:
    if frame.empty:
        return [Paragraph("The checks found nothing to report.")]
    columns = [
        TableColumn("severity", "Severity"),
        TableColumn("number", "No.", SIGNIFICANT),
        TableColumn("message", "Finding"),
        TableColumn("measure", "Measure"),
        TableColumn("figure", "Figure", SIGNIFICANT, strong=True),
        TableColumn("threshold", "Threshold", SIGNIFICANT),
        TableColumn("action", "What to do"),
    ]
    frame = frame.assign(severity=frame["severity"].str.capitalize() + " severity", number=frame.index + 1)
    return [TableBlock(frame, columns, grouped=True, style="findings")]
