import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import yaml

import scorecard
from examples.make_loan_book import loan_book
from scorecard.api.score import score_file
from scorecard.config.data import FileOptions, SparkConfig
from scorecard.counts import tallies
from scorecard.spark.session import spark_errors
from scorecard.spark.sources import _runs
from tests.books import book, outcomes, settings
from tests.export.cards import PUBLIC_SETS, full_card, random_card
from tests.export.databases import Spark, assert_equals_python
from tests.export.proof import telling_rows

pytestmark = pytest.mark.slow

LOANS = {"target": "outcome", "bad": "default", "good": "repaid", "date": "applied_on", "special": [-9, 999]}


def assert_alike(on_spark, in_memory):
    assert on_spark.card.characteristics == in_memory.card.characteristics
    for name in ("selection", "performance", "stability", "waterfall", "outcomes", "periods", "segments", "folds"):
        ours, expected = (
            result.table(name).drop(columns="reason", errors="ignore") for result in (on_spark, in_memory)
        )
        pd.testing.assert_frame_equal(ours, expected, obj=name)
    assert on_spark.model.check.method == "score and Hessian"


def messy_loans():
    frame = loan_book(6000).drop(columns="application_id").astype({"income": object})
    frame["applied_on"] = frame.applied_on.dt.strftime("%d/%m/%Y")
    frame["utilisation"] = (frame.utilisation * 100).round().astype(int).astype(str) + "%"
    frame.loc[::50, "outcome"], frame.loc[::70, "income"], frame.loc[::9, "housing"] = "current", "NA", " RENT"
    return frame.assign(**{"": range(6000), "a.b `c`": frame.pop("age")})


def with_total(frame):
    return pd.concat([frame.astype(object), pd.DataFrame({frame.columns[0]: ["Total"]})], ignore_index=True)


@pytest.fixture
def small_splits(spark):
    spark.conf.set("spark.sql.files.maxPartitionBytes", 200_000)
    yield
    spark.conf.unset("spark.sql.files.maxPartitionBytes")


def test_a_messy_csv_without_ids_gives_the_card_of_the_memory_engine(spark, small_splits, tmp_path):
    with_total(messy_loans()).to_csv(tmp_path / "loans.csv", index=False, sep=";")
    rules = [{"column": "amount", "from": 30_000}]
    config = {"data": {"path": "loans.csv", **LOANS, "segment": "channel", "exclude_rows": rules}}
    results = []
    for engine in ("spark", "memory"):
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config | {"engine": engine}))
        results.append(scorecard.build(tmp_path / "config.yaml", tmp_path / engine))
    assert_alike(*results)
    assert (tmp_path / "spark/scorecard.json").read_bytes() == (tmp_path / "memory/scorecard.json").read_bytes()
    pd.testing.assert_frame_equal(*(result.table("columns") for result in results))
    assert results[0].card.exclusions
    assert "Left out 1 row of totals" in results[0].data.remarks[-1]
    assert not spark.sparkContext._jsc.getPersistentRDDs()


def test_a_folder_of_parquet_gives_the_same_card_when_cuts_come_from_a_sample(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(tallies, "SAMPLE_ROWS", 1500)
    frame = loan_book(8000).assign(row=np.arange(8000) + 500, w=np.random.default_rng(0).lognormal(0, 0.3, 8000))
    frame["means"] = pd.qcut(frame.income, 4, labels=["poor", "modest", "easy", "rich"])
    frame["income"] = frame.income.map("{:.0f}".format).mask(frame.index % 9 == 0, "NOHIT")
    for number, rows in enumerate((frame[:1000], frame[1000:5000], frame[5000:])):
        rows.assign(applied_on=rows.applied_on.dt.date).to_parquet(tmp_path / f"part{number}.parquet", index=False)
    config = {"data": {"path": tmp_path, **LOANS, "weight": "w"}, "model": {"method": "bins"}}
    config["characteristics"] = {"income": {"special": ["NOHIT"], "keep": True}, "means": {"keep": True}}
    assert_alike(scorecard.fit(None, config | {"engine": "spark"}), scorecard.fit(None, config))


def test_a_spark_frame_with_ids_gives_the_same_card_in_any_order(spark):
    frame = book().assign(id=lambda rows: "A" + rows.index.astype(str), n=np.resize([1, 2, 3], 3000))
    data = {"id": "id", "weight": "n", "weight_kind": "frequency"}
    config = settings(data, samples={"cross_validate": 2}, characteristics={"ratio": {"cuts": [0.5]}})
    assert_alike(scorecard.fit(spark.createDataFrame(frame).repartition(2), config), scorecard.fit(frame, config))


def test_the_number_of_jobs_does_not_grow_with_the_columns(spark):
    def jobs(columns):
        values = np.random.default_rng(0).normal(size=(4000, columns))
        frame = pd.DataFrame(values).add_prefix("x").assign(bad=outcomes(values.sum(axis=1) * 1.5 / columns**0.5 - 1))
        spark.sparkContext.setJobGroup(f"{columns}", "")
        scorecard.fit(spark.createDataFrame(frame), settings())
        return len(spark.sparkContext.statusTracker().getJobIdsForGroup(f"{columns}"))

    # Forty columns need elimination down to twenty, which refits twice however many there are.
    assert jobs(80) <= jobs(40) + 2 < 40


@pytest.mark.parametrize("seed", [0, 1])
def test_scores_equal_those_in_memory(spark, tmp_path, seed):
    card, rows = random_card(seed, awkward=True)
    rows = rows.rename(columns={"row": "key"}).rename(columns={"score": "Score "})
    expected = card.score(rows, points=True)
    scored = card.score(spark.createDataFrame(rows), points=True).toArrow()
    found = scored.select(range(scored.num_columns - expected.shape[1] + 1, scored.num_columns)).to_pandas()
    pd.testing.assert_frame_equal(found, expected.iloc[:, 1:])

    card.save(tmp_path / "scorecard.json")
    rows.to_parquet(tmp_path / "new.parquet")
    score_file(
        tmp_path, tmp_path / "new.parquet", tmp_path / "s.parquet", FileOptions(), points=True, spark=SparkConfig()
    )
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "s.parquet"), expected)


@pytest.fixture(scope="module")
def saved_card(tmp_path_factory):
    folder = tmp_path_factory.mktemp("card")
    scorecard.fit(book().replace({"own": "café"}), settings()).card.save(folder / "scorecard.json")
    return folder


def test_scoring_a_file_gives_the_rows_and_summary_of_the_memory_engine(spark, saved_card, tmp_path):
    rows = book(400).replace({"own": "café"})
    rows.iloc[7, 2] = "boat"
    text = rows[:200].to_csv(index=False) + "Total,,,\n,,,\n" + rows[200:].to_csv(index=False, header=False)
    (tmp_path / "new.csv").write_bytes(text.encode("cp1252"))
    on_spark, in_memory = (
        score_file(saved_card, tmp_path / "new.csv", tmp_path / name, FileOptions(), spark=engine)
        for name, engine in (("s.parquet", SparkConfig()), ("m.parquet", None))
    )
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "s.parquet"), pd.read_parquet(tmp_path / "m.parquet"))
    in_memory.remarks["non-applicants"] = in_memory.remarks["non-applicants"].replace("line 202", "row 201")
    assert on_spark == in_memory
    with pytest.raises(scorecard.ScorecardError, match="seems not to be cp1251"):
        score_file(
            saved_card,
            tmp_path / "new.csv",
            tmp_path / "x.parquet",
            FileOptions(encoding="cp1251"),
            spark=SparkConfig(),
        )


def test_doubt_about_a_decimal_mark_crosses_batches(spark, small_splits, saved_card, tmp_path):
    rows = book(600).assign(note="x" * 500).replace({"own": "café"})
    rows[rows.columns[1]] = ["1,200", *["900"] * 598, "900,5"]
    rows.to_csv(tmp_path / "new.csv", index=False)
    with pytest.raises(scorecard.ScorecardError, match=r"row 1, .*'1,200' could be.*another value in the column"):
        score_file(saved_card, tmp_path / "new.csv", tmp_path / "s.parquet", FileOptions(), spark=SparkConfig())


def test_monitoring_gives_the_tables_of_the_memory_engine(spark, small_splits, tmp_path):
    config = {"data": LOANS, "fairness": {"groups": ["sex"]}}
    card = scorecard.fit(loan_book(6000).assign(sex=["female", "male"] * 3000), config).card
    loan_book(5000, 1).assign(sex=["female", "male", "male", None] * 1250).to_csv(tmp_path / "new.csv", index=False)
    on_spark = scorecard.monitor(card, tmp_path / "new.csv", outcomes_until="2024-06-30", spark=SparkConfig())
    in_memory = scorecard.monitor(card, tmp_path / "new.csv", outcomes_until="2024-06-30")
    for name, table in in_memory.tables.items():
        pd.testing.assert_frame_equal(on_spark.tables[name], table, obj=name)
    assert on_spark.run.data == in_memory.run.data


def test_monitoring_refuses_a_lost_percent_sign(spark):
    frame = book().assign(ratio=(book().ratio * 100).round())
    card = scorecard.fit(frame.assign(ratio=frame.ratio.astype(str) + "%"), settings()).card
    with pytest.raises(scorecard.ScorecardError, match=r"column 'ratio'.*Add the sign"):
        scorecard.monitor(card, spark.createDataFrame(frame))


def test_lending_club_gives_the_card_of_the_memory_engine(spark, shared):
    config = json.loads((shared / "data/datasets.json").read_text())["lending_club"]
    config["data"]["path"] = shared / "data" / config["data"]["path"]
    assert_alike(scorecard.fit(None, config | {"engine": "spark"}), scorecard.fit(None, config))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [*lines[:2000], "0.5,100,own,maybe", *lines[2000:]], "'maybe' \\(1 row\\)"),
        (lambda lines: [*lines[:2000], "0.5,lots,own,1", *lines[2000:]], "'lots' is not a number"),
        (lambda lines: [*lines[:2000], "0.5,100", *lines[2000:]], "Spark failed on book.csv.*0.5,100"),
        (lambda lines: lines[:1], "no rows"),
        (lambda lines: ["A title", *lines], "does not support rows above the header"),
    ],
)
def test_bad_input_is_our_error(spark, tmp_path, damage, cause):
    (tmp_path / "book.csv").write_text("\n".join(damage(book().to_csv(index=False).splitlines())))
    with pytest.raises(scorecard.ScorecardError, match=cause):
        scorecard.fit(None, settings({"path": tmp_path / "book.csv"}, engine="spark"))


@pytest.mark.parametrize(
    ("failing", "cause"),
    [
        (lambda _: __import__("no_such_package"), "executors has no module 'no_such_package'.*PYSPARK_PYTHON"),
        (lambda _: 1 / 0, "Spark failed on book: ZeroDivisionError: division by zero"),
    ],
)
def test_a_failure_on_an_executor_names_its_cause(spark, failing, cause):
    with pytest.raises(scorecard.ScorecardError, match=cause), spark_errors("book"):
        spark.sparkContext.parallelize([1], 1).map(failing).collect()
    with pytest.raises(scorecard.ScorecardError, match=cause), spark_errors("book"):
        spark.range(1).mapInArrow(lambda rows: map(failing, rows), "id long").collect()


def test_a_jvm_out_of_memory_names_the_setting(spark):
    with pytest.raises(scorecard.ScorecardError, match=r"Raise spark\.driver\.memory"), spark_errors("book"):
        spark._jvm.java.nio.ByteBuffer.allocate(2**31 - 1)


def test_a_wide_table_is_cut_into_small_batches():
    split = {"file": ["a"] * 2500, "start": [0] * 2500}
    runs = _runs(iter([pa.record_batch({"x": range(2500)} | split)]), 1000)
    assert [sum(map(len, pieces)) for _, pieces in runs] == [1000, 1000, 500]


def test_what_the_engine_does_not_support_is_refused_by_name(spark, tmp_path):
    book(50).to_excel(tmp_path / "book.xlsx")
    with pytest.raises(scorecard.ScorecardError, match=r"does not support book\.xlsx"):
        scorecard.fit(None, settings({"path": tmp_path / "book.xlsx"}, engine="spark"))
    with pytest.raises(scorecard.ScorecardError, match="does not support rejects"):
        scorecard.fit(spark.createDataFrame(book(50)), settings(), rejects=book(50))


@pytest.mark.parametrize(("seed", "awkward"), [(1, False), (0, True)])
def test_the_spark_sql_export_equals_python(spark, seed, awkward):
    assert_equals_python(Spark(spark), *random_card(seed, awkward))


@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_the_spark_sql_export_equals_python_on_the_public_sets(spark, shared, name):
    assert_equals_python(Spark(spark), *telling_rows(shared, name))


def test_derived_characteristics_are_built_and_scored_as_in_memory(spark):
    frame = loan_book(4000).astype({"applied_on": str, "first_credit_on": str, "income": float})
    derive = {"ratio": "amount / income", "on_file": "months_between(first_credit_on, applied_on)"}
    config = {"data": LOANS | {"id": "application_id", "exclude": ["amount"]}, "derive": derive}
    config["selection"] = {"fixed": [*derive, "utilisation"]}
    rows, in_memory = spark.createDataFrame(frame), scorecard.fit(frame, config)
    assert_alike(scorecard.fit(rows, config), in_memory)
    scores = in_memory.card.score(rows).toArrow()["score"].to_pylist()
    assert scores == in_memory.card.score(frame)["score"].tolist()


def test_the_spark_sql_export_equals_python_with_segments_formulas_and_crosses(spark):
    assert_equals_python(Spark(spark), *full_card())


def test_rows_with_no_score_are_counted_as_in_memory(spark, small_splits, tmp_path):
    table = pd.DataFrame({"characteristic": "home", "bin": ["own", "rent"], "points": [30, 10]})
    table.to_csv(tmp_path / "table.csv", index=False)
    rows = book(3000).assign(home=["own", "rent", "rent"] * 900 + ["boat"] * 300, note="x" * 800)
    rows.to_csv(tmp_path / "new.csv", index=False)
    card = scorecard.import_card(tmp_path / "table.csv", baseline=rows).card
    card.save(tmp_path / "scorecard.json")
    on_spark, in_memory = (
        score_file(tmp_path, tmp_path / "new.csv", tmp_path / name, FileOptions(), spark=engine)
        for name, engine in (("s.parquet", SparkConfig()), ("m.parquet", None))
    )
    assert on_spark == in_memory
    assert on_spark.unscored == 300
    # The last batch has no row with a score.
    on_spark, in_memory = (scorecard.monitor(card, tmp_path / "new.csv", spark=one) for one in (SparkConfig(), None))
    assert on_spark.run.data == in_memory.run.data
