"""In published tables a segment is a column of its own, the last, and not a part of the characteristic's name."""

from collections.abc import Sequence

import pandas as pd

from scorecard.card.segments import Segment, split_name


def with_segment_column(frame: pd.DataFrame, segments: Sequence[Segment], key: str = "characteristic") -> pd.DataFrame:
    if not segments or key not in frame or "segment" in frame:
        return frame
    names = [segment.name for segment in segments]
    split = [split_name(name, names) if isinstance(name, str) else (None, name) for name in frame[key]]
    both = pd.DataFrame(split, frame.index, ["segment", key])
    return frame.assign(**{key: both[key]}, segment=both["segment"])
