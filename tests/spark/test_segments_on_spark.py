import pandas as pd
import pytest

import scorecard
from tests.books import settings
from tests.develop.test_segments import SEGMENTS, two_books

pytestmark = pytest.mark.slow


def test_segments_give_the_card_and_the_gain_of_the_memory_engine(spark, tmp_path):
    two_books(3000).to_csv(tmp_path / "book.csv", index=False)
    config = settings({"path": tmp_path / "book.csv"}, segments=SEGMENTS, samples={"test": 0.3})
    on_spark, in_memory = (scorecard.Workbench(config | {"engine": engine}) for engine in ("spark", "memory"))
    with on_spark, in_memory:
        ours, expected = on_spark.build(), in_memory.build()
    assert ours.card.characteristics == expected.card.characteristics
    pd.testing.assert_frame_equal(ours.table("segment_gain"), expected.table("segment_gain"))
