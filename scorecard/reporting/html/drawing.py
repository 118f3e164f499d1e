"""The way to a page's charts. They are plain lists, so only the process that draws them has to load matplotlib."""

from collections.abc import Sequence

from scorecard.reporting.charts import Chart


def drawn(blocks: Sequence[Sequence[Chart]]) -> list[list[str]]:
    from scorecard.reporting.html.svg import to_svgs

    return to_svgs(blocks)
