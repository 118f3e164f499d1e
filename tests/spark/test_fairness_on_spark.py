import pandas as pd
import pytest

import scorecard
from tests.books import book, settings

pytestmark = pytest.mark.slow


def test_groups_have_the_figures_of_the_memory_engine(spark, tmp_path):
    frame = book(3000).eval("p = ratio / 2")
    frame.assign(sex=["f", "m", None] * 1000).to_csv(tmp_path / "book.csv", index=False)
    fairness = {"groups": {"sex": {}, "race": {"probabilities": ["p"]}}, "pairs": [["sex", "race"]]}
    config = settings({"path": tmp_path / "book.csv"}, fairness=fairness, samples={"test": 0.3})
    on_spark, in_memory = (scorecard.Workbench(config | {"engine": engine}) for engine in ("spark", "memory"))
    with on_spark, in_memory:
        ours, expected = on_spark.build(), in_memory.build()
    assert ours.card.fairness == expected.card.fairness
    for name in ("fairness", "fairness_drivers"):
        pd.testing.assert_frame_equal(ours.table(name), expected.table(name))
