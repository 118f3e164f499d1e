"""Parquet on Spark, which left to itself reads every file of a folder by the schema of one."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial, reduce
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scorecard.errors import DataError
from scorecard.io.parquet import all_names, column_keys, lacking, parquet_files, refuse_versioned_table
from scorecard.values.levels import level_key

PLACE = ("_metadata.file_path", "_metadata.file_block_start")

_WHOLE = {"tinyint", "smallint", "int", "bigint"}
_FOOTERS_AT_ONCE = 16


def read_parquet(spark: Any, url: str, local: Path | None, source: str, needed: Callable[[str], bool]) -> Any:
    """The columns, and then `PLACE`. `needed` says which columns no file may lack."""
    hadoop = _Hadoop(spark)
    if local is None:
        refuse_versioned_table(source, [url], hadoop.holds)
    # Spark would pass over a subfolder that is not named like a partition.
    within = local and local.is_dir() and [file.relative_to(local).as_posix() for file in parquet_files(local)]
    with _partitions_as_text(spark):
        reader = spark.read.option("basePath", url) if within else spark.read
        frame = reader.parquet(*([posixpath.join(url, file) for file in within] if within else [url]))
        by_schema = hadoop.by_schema(frame.inputFiles(), source)
        files = [file for group in by_schema for file in group]
        if local is None and len(files) > 1:
            refuse_versioned_table(source, set(map(posixpath.dirname, files)), hadoop.holds)
        if (len(by_schema) <= 1 and len(files) == len(frame.inputFiles())) or not files:
            return frame.select("*", *PLACE)
        frames = {group[0]: spark.read.option("basePath", url).parquet(*group) for group in by_schema}
    return _stacked(frames, source, needed)


def with_stored_orders(cells: pa.Table, local: Path) -> pa.Table:
    """Spark reads an ordered category as plain text. The first file that has rows gives the order back."""
    for path in parquet_files(local) if local.is_dir() else [local]:
        with pq.ParquetFile(path) as file:
            if file.metadata.num_rows:
                ordered = [field.name for field in file.schema_arrow if getattr(field.type, "ordered", False)]
                first = next(file.iter_batches(1, columns=ordered))
                break
    else:
        return cells
    orders = {level_key(name): first[name].dictionary for name in ordered}
    for position, name in enumerate(cells.column_names):
        if (order := orders.get(level_key(name))) is not None:
            column = cells.column(position).combine_chunks()
            levels = pc.unique(pa.concat_arrays([order.cast(column.type), column.drop_null()]))
            category = pa.DictionaryArray.from_arrays(pc.index_in(column, levels), levels, ordered=True)
            cells = cells.set_column(position, name, category)
    return cells


class _Hadoop:
    """Files as Spark sees them, wherever they are."""

    def __init__(self, spark: Any) -> None:
        self._settings = spark._jsparkSession.sessionState().newHadoopConf()
        self._path, self._uri = spark._jvm.org.apache.hadoop.fs.Path, spark._jvm.java.net.URI
        parquet = spark._jvm.org.apache.parquet.hadoop
        self._open, self._file = parquet.ParquetFileReader.open, parquet.util.HadoopInputFile.fromPath

    def holds(self, folder: str, pattern: str) -> bool:
        path = self._path(posixpath.join(folder, pattern))
        return bool(path.getFileSystem(self._settings).globStatus(path))

    def by_schema(self, uris: Sequence[str], source: str) -> list[list[str]]:
        """The files that hold rows, in groups that store their columns alike."""
        groups: dict[str, list[str]] = {}
        with ThreadPoolExecutor(_FOOTERS_AT_ONCE) as pool:
            for file, schema, rows in sorted(pool.map(partial(self._footer, source=source), uris)):
                if rows:
                    groups.setdefault(schema, []).append(file)
        return list(groups.values())

    def _footer(self, uri: str, source: str) -> tuple[str, str, int]:
        path = self._path(self._uri(uri))
        reader = self._open(self._file(path, self._settings))
        try:
            about, rows = reader.getFileMetaData(), reader.getRecordCount()
        finally:
            reader.close()
        if '"period[' in (about.getKeyValueMetaData().get("pandas") or ""):
            raise DataError(f"{source} has a column of pandas periods, which Spark takes for numbers. Store dates.")
        return path.toString(), about.getSchema().toString(), rows


@contextmanager
def _partitions_as_text(spark: Any) -> Iterator[None]:
    """So that branch=01 is not branch 1."""
    setting = "spark.sql.sources.partitionColumnTypeInference.enabled"
    before = spark.conf.get(setting)
    spark.conf.set(setting, "false")
    try:
        yield
    finally:
        spark.conf.set(setting, before)


def _stacked(frames: dict[str, Any], source: str, needed: Callable[[str], bool]) -> Any:
    """One frame from several, each named by a file of its own, with columns matched as the memory engine does."""
    from pyspark.sql import functions

    held = {file: column_keys(frame.columns) for file, frame in frames.items()}
    names = all_names(held.values())
    lacking(source, held, list(filter(needed, names.values())))
    types = {file: dict(zip(held[file], frames[file].dtypes, strict=True)) for file in held}
    common = {
        key: _common_type(source, name, {own[key][1]: file for file, own in types.items() if key in own})
        for key, name in names.items()
    }

    def aligned(file: str) -> Any:
        numbered = {key: f"c{n}" for n, key in enumerate(held[file])}
        frame = frames[file].select("*", *PLACE).toDF(*numbered.values(), "file", "start")
        columns = []
        for key, kind in common.items():
            column = frame[numbered[key]] if key in numbered else functions.lit(None)
            # By way of the shortest decimal, so that 0.35 stays on a cut at 0.35.
            narrow = key in numbered and types[file][key][1] == "float"
            columns.append((column.cast("string") if narrow else column).cast(kind))
        return frame.select(*columns, "file", "start")

    return reduce(lambda left, right: left.union(right), map(aligned, frames)).toDF(*names.values(), "file", "start")


def _common_type(source: str, name: str, file_of_type: dict[str, str]) -> str:
    kinds = [kind for kind in file_of_type if kind != "void"] or ["string"]
    if len(kinds) == 1:
        return kinds[0]
    if _WHOLE.issuperset(kinds):
        return "bigint"
    if all(kind in _WHOLE or kind.startswith(("float", "double", "decimal")) for kind in kinds):
        return "double"
    stored = ", and ".join(f"as {kind} in {posixpath.basename(file_of_type[kind])}" for kind in kinds)
    raise DataError(f"{source} stores the column '{name}' {stored}. On Spark, give it one type in every file.")
