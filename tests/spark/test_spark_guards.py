import numpy as np
import pytest
import yaml

import scorecard
from examples.make_loan_book import loan_book
from tests.books import status

pytestmark = pytest.mark.slow


def test_spark_keeps_the_same_columns_off_the_card_and_obeys_the_age_rule(spark, tmp_path):
    random, loans = np.random.default_rng(0), loan_book(3000)
    frame = loans[["outcome", "income"]].assign(
        DAYS_BIRTH=-365 * loans.age,
        x7=random.choice(["Male", "Female"], 3000),
        x8=random.integers(44_000, 45_000, 3000),
        x9=random.integers(1, 5000, 3000).cumsum(),
    )
    frame.to_parquet(tmp_path / "loans.parquet")
    config = {
        "data": {"path": "loans.parquet", "target": "outcome", "bad": "default", "good": "repaid"},
        "characteristics": {"DAYS_BIRTH": {"age_rule": True, "keep": True, "cuts": [-24_000, -11_000]}},
    }
    for engine in ("spark", "memory"):
        (tmp_path / f"{engine}.yaml").write_text(yaml.safe_dump(config | {"engine": engine}))
    on_spark, in_memory = (scorecard.build(tmp_path / f"{engine}.yaml") for engine in ("spark", "memory"))
    assert on_spark.card.characteristics == in_memory.card.characteristics
    assert [status(on_spark)[name] for name in ("x7", "x8", "x9")] == ["prohibited", "unusable", "unusable"]
    assert "age_points_raised" in [finding.topic for finding in on_spark.findings]
