"""The segments of a card as tables. The table `segments` is another thing: the values of `data.segment`."""

from dataclasses import asdict

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting import frames


def segment_rules(build: Build) -> pd.DataFrame:
    card, total = build.card, sum(segment.count for segment in build.card.segments)
    rows = [
        (segment.name, segment.where or "everyone else", segment.count / total, len(own), segment.intercept)
        for segment, own in zip(card.segments, card.by_segment, strict=False)
    ]
    return frames.frame_of(rows, "segment rule share characteristics intercept")


def segment_performance(build: Build) -> pd.DataFrame:
    by_segment = {name: frames.performance_frame(part.samples.values()) for name, part in build.parts.items()}
    return frames.stacked(own.assign(segment=name)[["segment", *own]] for name, own in by_segment.items())


def segment_gain(build: Build) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, build.segment_gains))


TABLES = (segment_rules, segment_performance, segment_gain)
