"""What several reports show in the same way."""

from collections.abc import Iterable, Mapping

import pandas as pd

from scorecard.reporting.charts import BarChart
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Charts, Paragraph
from scorecard.reporting.formats import SCORE, SIGNIFICANT


def findings_block(frame: pd.DataFrame) -> Block:
    if frame.empty:
        return Paragraph("The checks found nothing to report.")
    frame = frame.assign(severity=frame["severity"].str.capitalize() + " severity", number=frame.index + 1)
    keys = "severity number message measure figure threshold action"
    return tabulated(frame, keys, strong="figure", grouped=True, style="findings", number=SIGNIFICANT)


def bands_chart(title: str, bands: pd.DataFrame, y_title: str, shares: Mapping[str, Iterable[float]]) -> Charts:
    labels = [f"{SCORE(low)}–{SCORE(high)}" for low, high in zip(bands["score_from"], bands["score_to"], strict=True)]
    return Charts([BarChart.of_shares(title, "Score", labels, y_title, shares)])
