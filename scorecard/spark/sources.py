"""A Spark data frame, Parquet or CSV, as numbered Arrow batches."""

import codecs
import pickle
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scorecard.card.source import FileHabits
from scorecard.config.data import DataConfig, FileOptions, is_url
from scorecard.config.locations import Url, location
from scorecard.data.population.non_applicants import Place
from scorecard.data.population.steps import running_starts
from scorecard.errors import ConfigError, DataError
from scorecard.io.files import arrow_table, opened
from scorecard.io.table import UNNAMED, Table, check_width
from scorecard.io.text.encoding import remark_on
from scorecard.io.text.layout import detect_layout, one_character, records
from scorecard.io.text.streams import open_text
from scorecard.spark.parquet import PLACE, read_parquet
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.session import classic, session, spark_errors
from scorecard.values.levels import level_key

BATCH_CELLS = 1_000_000
"""The JVM holds several copies of a batch as it passes, and Spark's default heap is 1 GB."""


@dataclass(frozen=True)
class Batch:
    place: Place
    """The file, the offset of its split, Spark's partition and the batch within it."""
    cells: pa.Table
    source: "SparkSource"
    """Without its frame, which cannot leave the driver."""
    first_row: int = 0
    """For messages."""

    def table(self) -> Table:
        source = self.source
        # A column with no name would come and go from batch to batch, as it is empty or not.
        names = [name or UNNAMED.format(n) for n, name in enumerate(map(str.strip, self.cells.column_names), start=1)]
        table = arrow_table(source.name, self.cells.rename_columns(names), source.options, self.first_row)
        table.separator, table.encoding = source.separator, source.encoding
        table.remarks |= remark_on(source.name, source.encoding)
        return table


@dataclass(frozen=True)
class SparkSource:
    frame: Any
    headers: Sequence[str]
    name: str
    options: FileOptions
    is_file: bool = False
    """If so, the last columns of the frame say where each row is stored."""
    assumed_utf8: bool = False
    separator: str | None = None
    encoding: str = "utf-8"
    local_parquet: Path | None = None

    @classmethod
    def of(
        cls, data: Any, options: FileOptions, wanted: Sequence[str], master: str | None, remembered: FileHabits
    ) -> Self:
        """`data` is a Spark data frame or a path."""
        if not isinstance(data, str | Path):
            return cls(classic(data), data.columns, "Spark data frame", options)
        path = location(data)
        local = _local(path)
        with spark_errors(path.name):
            if _is_parquet(path, local):
                frame = read_parquet(session(master), spark_path(path), local, path.name, _needed(options, wanted))
                return cls(frame, frame.columns[: -len(PLACE)], path.name, options, is_file=True, local_parquet=local)
            settings, headers = _csv_settings(local, options, wanted, remembered)
            spark, encoding = session(master), settings["encoding"]
            settings["encoding"] = _charset(spark, encoding, path.name)
            frame = spark.read.options(**settings).csv(spark_path(path))
            return cls(
                frame.select("*", *PLACE),
                headers or frame.columns,
                path.name,
                options,
                is_file=True,
                assumed_utf8=local is None and options.encoding is None,
                separator=settings["sep"],
                encoding=encoding,
            )

    def _no_rows(self) -> Batch:
        cells = pa.table([pa.array([], pa.string())] * len(self.headers), names=list(self.headers))
        return Batch(("", -1, 0, 0), cells, replace(self, frame=None))

    def headers_only(self) -> Table:
        return self._no_rows().table()

    @contextmanager
    def batches(self, keep_empty_rows: bool = False) -> Iterator[SparkPartitions[Batch]]:
        from pyspark.sql import functions

        check_width(self.name, len(self.headers))
        # By position, since a header may hold any character.
        frame = self.frame.toDF(*(f"c{n}" for n in range(len(self.frame.columns))))
        where = frame.columns[-len(PLACE) :] if self.is_file else [functions.lit(""), functions.lit(0)]
        frame = frame.select(*frame.columns[: len(self.headers)], *where)
        packer = partial(_packed, replace(self, frame=None), keep_empty_rows)
        with spark_errors(self.name):
            blobs = frame.mapInArrow(packer, "batch binary").rdd.map(lambda row: pickle.loads(row[0]))
            # One batch of no rows, so that even an empty source has headers to check and a total to give.
            no_rows = self._no_rows()
            blobs = blobs if blobs.getNumPartitions() else blobs.context.parallelize([], 1)
            whole = blobs.mapPartitionsWithIndex(lambda index, part: chain([no_rows] * (index == 0), part))
        with closing(SparkPartitions[Batch](whole, self.name).kept()) as batches:
            starts = running_starts(batches.total(lambda batch: {batch.place: len(batch.cells)}))
            yield batches.view(lambda batch: replace(batch, first_row=starts[batch.place]))


def _packed(source: SparkSource, keep_empty_rows: bool, stream: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Runs on the executors, and joins Spark's small Arrow batches into ours."""
    from pyspark import TaskContext

    context, width = TaskContext.get(), len(source.headers)
    for number, (split, pieces) in enumerate(_runs(stream, max(BATCH_CELLS // width, 1))):
        cells = pa.Table.from_batches(pieces).select(range(width)).rename_columns(list(source.headers))
        if source.assumed_utf8 and any(pc.any(pc.match_substring(one, "\ufffd")).as_py() for one in cells):
            raise DataError(f"{source.name} is not UTF-8 text. Name its encoding in data.encoding or --encoding.")
        if not keep_empty_rows and source.is_file:
            cells = cells.filter(reduce(pc.or_, (column.is_valid() for column in cells.columns)))
        place = (*split, context.partitionId() if context else 0, number)
        yield pa.record_batch([[pickle.dumps(Batch(place, cells.combine_chunks(), source))]], ["batch"])


def _runs(stream: Iterator[pa.RecordBatch], rows: int) -> Iterator[tuple[tuple[str, int], list[pa.RecordBatch]]]:
    """About `rows` rows at a time, all from one split of one file."""
    split, pieces = ("", 0), list[pa.RecordBatch]()
    for batch in filter(len, stream):
        files, starts = batch.columns[-2:]
        changes = np.diff(files.dictionary_encode().indices.to_numpy()) | np.diff(starts.to_numpy())
        edges = sorted({*range(0, len(batch), rows), *(np.flatnonzero(changes) + 1).tolist(), len(batch)})
        for first, end in pairwise(edges):
            here = (files[first].as_py(), starts[first].as_py())
            if pieces and (here != split or sum(map(len, pieces)) >= rows):
                yield split, pieces
                pieces = []
            split = here
            pieces.append(batch[first:end])
    if pieces:
        yield split, pieces


def spark_path(path: Path) -> str:
    if not is_url(path):
        return str(path.resolve())
    if isinstance(path, Url):
        return path.typed or path.as_posix()
    if path.parts[0] in ("file:", "dbfs:"):
        return path.as_posix()
    # A caller's own Path has folded the two slashes before the host into one.
    return path.as_posix().replace(":/", "://", 1)


def _local(path: Path) -> Path | None:
    """The data as this computer sees it, unless only Spark can."""
    if not is_url(path):
        return path
    file = Path(re.sub("^file:(//(?=/))?", "", path.as_posix()))
    return file if not is_url(file) and (file.is_file() or any(file.rglob("*.parquet"))) else None


def _needed(options: FileOptions, wanted: Sequence[str]) -> Callable[[str], bool]:
    """Which columns every file of a folder must hold: in a build, all that could go on the card."""
    named = set(map(level_key, wanted))
    if not isinstance(options, DataConfig):
        return lambda name: level_key(name) in named
    excluded = set(map(level_key, options.exclude))
    return lambda name: level_key(name) not in excluded


def _charset(spark: Any, encoding: str, source: str) -> str:
    """Java's name for an encoding of Python's."""
    try:
        name = codecs.lookup(encoding).name.replace("_", "-").removesuffix("-sig")
    except LookupError:
        name = encoding
    # To Java, these code pages by the name of cp are IBM's.
    name = re.sub("^cp(?=874|932|949|950)", "ms", re.sub("-(?=[lb]e$)", "", name))
    if not (re.fullmatch(r"[A-Za-z0-9][\w.:+-]*", name) and spark._jvm.java.nio.charset.Charset.isSupported(name)):
        raise ConfigError(f"engine: spark cannot read {source} in the encoding '{encoding}'. Save it as UTF-8.")
    if name != "utf-8":
        # Or Spark 4 takes only a handful. It is looked up again by each job, so it has to stay set.
        spark.conf.set("spark.sql.legacy.javaCharsets", "true")
    return name


def _is_parquet(path: Path, local: Path | None) -> bool:
    if local is None:
        return not re.search(r"\.(csv|tsv|txt)(\.\w+)?$", path.name.lower())
    with opened(local) as kind:
        if kind not in ("Parquet", "text") or path.suffix.lower() in (".zip", ".xz"):
            raise ConfigError(
                f"engine: spark does not support {path.name}: it reads Parquet, and CSV that is plain, gzip or bzip2."
            )
        return kind == "Parquet"


def _is_wide(encoding: str) -> bool:
    return re.match("utf.?(16|32)", encoding.lower()) is not None


def _csv_settings(
    path: Path | None, options: FileOptions, wanted: Sequence[str], remembered: FileHabits
) -> tuple[dict[str, Any], Sequence[str]]:
    """Every field is read as text and typed by our own rules. A row of the wrong length stops the job."""
    settings = {"header": True, "escape": '"', "mode": "FAILFAST", "sep": one_character(options.separator or ",")}
    settings["encoding"] = options.encoding or "utf-8"
    if path is None:
        return settings | {"multiLine": _is_wide(options.encoding or "")}, ()
    with opened(path):
        layout = detect_layout(path, options, wanted, remembered)
        with open_text(path, layout.encoding) as text:
            broken = any(row.last_line > row.first_line for row in islice(records(text, layout.separator), 10_000))
    if layout.lines_before_data > 1:
        raise ConfigError(f"engine: spark does not support rows above the header, and {path.name} has some.")
    # A file with line breaks inside values, or in UTF-16, cannot be split between tasks.
    return settings | {
        "sep": layout.separator,
        "encoding": layout.encoding,
        "multiLine": broken or _is_wide(layout.encoding),
    }, layout.headers
