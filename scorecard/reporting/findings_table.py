"""Findings as every report prints them."""

import pandas as pd

from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Paragraph, TableBlock
from scorecard.reporting.formats import SIGNIFICANT


def findings_blocks(frame: pd.DataFrame) -> list[Block]:
    if frame.empty:
        return [Paragraph("The checks found nothing to report.")]
    columns = columns_of("severity number message measure figure threshold action", strong="figure", number=SIGNIFICANT)
    frame = frame.assign(severity=frame["severity"].str.capitalize() + " severity", number=frame.index + 1)
    return [TableBlock(frame, columns, grouped=True, style="findings")]
