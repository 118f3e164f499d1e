"""From the whole numbers and the names that a card holds to those that its reports print."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from scorecard.card.segments import Segment, split_name
from scorecard.card.units import Units
from scorecard.reporting.document import Block, Document, TableBlock
from scorecard.reporting.formats import MEAN_SCORE, SCORE, score_format

_SIGNED = {
    "points", "fitted_points", "par_points", "points_shift", "points_gap", "score", "cutoff", "ks_score", "mean_score",
    "mean_score_if_blank", "score_from", "score_to", "score_min", "score_max",
}  # fmt: skip
_SIZES = {"shortfall", "largest_shortfall"}
_ENDS = (("score_from", "score_to"), ("score_min", "score_max"), ("raised_to_min", "lowered_to_max"))


def as_printed(frame: pd.DataFrame, units: Units) -> pd.DataFrame:
    """Every table passes through here once. A column is known for points or a score by its key."""
    if units.plain:
        return frame
    frame = frame.assign(
        **{key: units.printed(frame[key]) for key in _SIGNED.intersection(frame.columns)},
        **{key: units.size(frame[key]) for key in _SIZES.intersection(frame.columns)},
    )
    for low, high in _ENDS:
        if units.rises_with_risk and low in frame and high in frame:
            frame = frame.assign(**{low: frame[high], high: frame[low]})
    return frame


def with_decimals(document: Document, decimals: int) -> Document:
    """So that a column of points lines up on the decimal point."""
    aligned = dict.fromkeys((SCORE, MEAN_SCORE), score_format(decimals))

    def block(one: Block) -> Block:
        if not decimals or not isinstance(one, TableBlock):
            return one
        return replace(one, columns=[replace(c, format=aligned.get(c.format, c.format)) for c in one.columns])

    sections = [
        replace(section, topics=[replace(topic, blocks=list(map(block, topic.blocks))) for topic in section.topics])
        for section in document.sections
    ]
    return replace(document, sections=sections)


def with_segment_column(frame: pd.DataFrame, segments: Sequence[Segment], key: str = "characteristic") -> pd.DataFrame:
    """In published tables a segment is a column of its own, the last, and not a part of the characteristic's name."""
    if not segments or key not in frame or "segment" in frame:
        return frame
    names = [segment.name for segment in segments]
    split = [split_name(name, names) if isinstance(name, str) else (None, name) for name in frame[key]]
    both = pd.DataFrame(split, frame.index, ["segment", key])
    return frame.assign(**{key: both[key]}, segment=both["segment"])
