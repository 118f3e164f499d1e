import pandas as pd
import pytest

from scorecard.config.data import FileOptions
from scorecard.config.loading import load_config
from scorecard.config.locations import location
from scorecard.errors import ScorecardError
from scorecard.spark.sources import SparkSource, spark_path

pytestmark = pytest.mark.slow


def source(data, wanted=(), **options):
    return SparkSource.of(data, FileOptions(**options), wanted, None, FileOptions())


def rows(found):
    with found.batches() as batches:
        ordered = sorted(batches.gathered(), key=lambda batch: batch.place)
        return [list(row.values()) for batch in ordered for row in batch.cells.to_pylist()]


@pytest.mark.parametrize("url", ["hdfs:///data/loans", "hdfs://node:8020/x", "dbfs:/mnt/x", "s3a://b/x", "file:///x"])
def test_a_url_reaches_spark_as_typed(tmp_path, url):
    (tmp_path / "config.yaml").write_text(f"data: {{path: '{url}', target: y, bad: 1}}\nengine: spark")
    assert spark_path(load_config(tmp_path / "config.yaml").data.path) == spark_path(location(url)) == url


def test_spark_connect_is_refused_by_name(tmp_path, monkeypatch):
    pytest.importorskip("pyspark")
    monkeypatch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
    (tmp_path / "a.csv").write_text("age,y\n30,1\n")
    with pytest.raises(ScorecardError, match="does not support Spark Connect"):
        source(tmp_path / "a.csv", ["y"])


def test_files_that_differ_keep_their_values(spark, tmp_path):
    frames = {
        "01": pd.DataFrame({"income": [1], "ratio": pd.array([0.35], "float32")}),
        "02": pd.DataFrame({"ratio": [0.1], "Income": [2.5], "extra": ["x"]}),
    }
    for branch, frame in frames.items():
        (tmp_path / f"my loans/branch={branch}").mkdir(parents=True)
        frame.to_parquet(tmp_path / f"my loans/branch={branch}/part.parquet")
    url = f"file://{tmp_path}/my loans"
    assert rows(source(url, ["income"])) == [[1, 0.35, "01", None], [2.5, 0.1, "02", "x"]]
    assert spark.conf.get("spark.sql.sources.partitionColumnTypeInference.enabled") == "true"
    with pytest.raises(ScorecardError, match="has no column 'extra'"):
        source(url, ["extra"])
    (tmp_path / "my loans/_delta_log").mkdir()
    for named in (url, f"{url}/*/*.parquet"):  # Only Spark can list the second.
        with pytest.raises(ScorecardError, match="Delta table"):
            source(named)


def test_subfolders_are_read_and_partitions_stay_text(spark, tmp_path):
    for folder, age in (("plain", 30), ("plain/later", 40), ("parts/branch=01", 50)):
        (tmp_path / folder).mkdir(parents=True)
        pd.DataFrame({"age": [age]}).to_parquet(tmp_path / folder / "a.parquet")
    assert rows(source(tmp_path / "plain")) == [[30], [40]]
    assert rows(source(tmp_path / "parts")) == [[50, "01"]]


@pytest.mark.parametrize(("encoding", "city"), [("cp1252", "Zürich €"), ("gb18030", "北京市")])
def test_a_csv_need_not_be_utf8(spark, tmp_path, encoding, city):
    (tmp_path / "a.csv").write_bytes(f"city,y\n{city},1\n".encode(encoding))
    assert rows(source(tmp_path / "a.csv", ["y"], encoding=encoding)) == [[city, "1"]]
    with pytest.raises(ScorecardError, match=r"not UTF-8.*data\.encoding"):
        rows(source(f"file://{tmp_path}/*.csv"))
