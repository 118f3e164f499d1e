import pandas as pd
import pytest

import scorecard
from tests.books import settings
from tests.data.test_repeats import applicants

pytestmark = pytest.mark.slow


def test_repeats_in_other_partitions_give_the_card_of_the_memory_engine(spark):
    once = applicants(3000, noise=2)
    frame = pd.concat([once, once[:2000], once[:500]], ignore_index=True).assign(id=range(5500))
    config = settings({"id": "id"}, samples={"test": 0.3})
    on_spark, in_memory = (scorecard.fit(rows, config) for rows in (spark.createDataFrame(frame).repartition(2), frame))
    assert on_spark.data.repeats == in_memory.data.repeats
    assert on_spark.data.repeats.groups == 2000
    assert on_spark.card.characteristics == in_memory.card.characteristics
    pd.testing.assert_frame_equal(on_spark.table("performance"), in_memory.table("performance"))
