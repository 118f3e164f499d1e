"""The data and its samples."""

import os
import re
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    WrapValidator,
    field_validator,
    model_validator,
)

from scorecard.card.population import PopulationRule
from scorecard.config.fields import Codes, ConfigSection, Keyword, Points, Rate, Share, SomeTexts, Text, Texts, as_list
from scorecard.config.locations import URL, location


def is_url(path: Path) -> bool:
    """Such as s3a://bucket/loans, which only Spark reads."""
    return URL.match(path.as_posix()) is not None


def _beside_the_config(path: Any, info: ValidationInfo) -> Any:
    """The context is the config's folder, where the config is a file."""
    if not isinstance(path, Path) or info.context is None:
        return path
    if "\0" in str(path):
        raise ValueError("holds a character that no path may")
    return path if is_url(path) else info.context / os.path.expanduser(path)  # noqa: PTH111  (Path's may raise)


Beside = AfterValidator(_beside_the_config)


def _as_typed(value: Any, as_path: Callable[[Any], Path]) -> Path:
    path = as_path(value)
    return location(value) if is_url(path) else path


def _as_url(value: Any, as_path: Callable[[Any], Path]) -> Path:
    if not isinstance(value, str | Path) or not is_url(as_path(value)):
        raise ValueError("must look like postgresql://user@host/database; a SQLite or DuckDB file goes under path")
    return location(value)


def _none_or_several(folds: int) -> int:
    if folds == 1:
        raise ValueError("needs at least 2 folds, or 0 for none")
    return folds


class FileOptions(ConfigSection):
    """How to read a file. Each is needed only where the file is ambiguous."""

    separator: Text | None = None
    """The character between the fields of a text file."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark."""
    encoding: Text | None = None
    """The encoding of a text file, by its Python name."""
    header_row: Annotated[int, Field(ge=1)] | None = None
    """The row that holds the column names, counted from 1."""
    sheet: Text | None = None
    """The sheet of a workbook that holds the data."""
    missing: Texts = ()
    """Values that mean blank, in every column."""
    date_format: Text | None = None
    """How the date column is written, such as %d/%m/%Y."""
    table: Text | None = None
    """The table or view of a database, with its schema if need be."""
    query: Text | None = None
    """One SELECT, in place of a table."""

    @model_validator(mode="after")
    def _table_or_query(self) -> Self:
        if self.table and self.query:
            raise ValueError("takes a table or a query, not both")
        return self


class Origin(FileOptions):
    """Where rows come from: a file, or a table or query of a database."""

    path: Annotated[Path, WrapValidator(_as_typed), Beside] | None = None
    """The file, relative to the config. It may be a SQLite or DuckDB database."""
    url: Annotated[Path, WrapValidator(_as_url)] | None = None
    """A database in place of path, such as postgresql://analyst@warehouse/risk."""

    @model_validator(mode="before")
    @classmethod
    def _a_file_is_a_path(cls, given: Any) -> Any:
        url = given.get("url") if isinstance(given, dict) and not given.get("path") else None
        is_file = isinstance(url, str) and URL.match(url) and not is_url(location(url))
        return given | {"path": url, "url": None} if is_file else given

    @model_validator(mode="after")
    def _path_or_url(self) -> Self:
        if self.path and self.url:
            raise ValueError("takes a path or a url, not both")
        return self

    @property
    def location(self) -> Path | None:
        """What `read_table` opens, with this section as its options."""
        return self.url or self.path


class Exclusion(ConfigSection):
    """Rows that are not part of the population."""

    column: Text
    """The column to look at."""
    values: Texts = ()
    """Leave out the rows with one of these values; "" is a blank."""
    start: Text | None = Field(None, alias="from")
    """Leave out the rows from this number or date on, itself included."""
    end: Text | None = Field(None, alias="to")
    """Leave out the rows up to this number or date, itself included."""
    reason: Text | None = None
    """Why; printed in the report."""

    @model_validator(mode="after")
    def _values_or_range(self) -> Self:
        if bool(self.values) == (self.start is not None or self.end is not None):
            raise ValueError(f"for '{self.column}' needs either values, or from and to (one of the two will do)")
        return self

    def description(self, *, name_values: bool = True) -> str:
        return PopulationRule(**dict(self)).description(name_values=name_values)


class DataConfig(Origin):
    """The past applicants and their outcome."""

    target: Text
    """The column that holds the outcome."""
    bad: SomeTexts
    """The outcome or outcomes that count as bad."""
    good: Texts = ()
    """The outcomes that count as good. Required when more than one other value occurs."""
    id: Text | None = None
    """The column that identifies an applicant. Rows with one id stay in one sample."""
    date: Text | None = None
    """The column with the date of application."""
    weight: Text | None = None
    """The column of row weights."""
    weight_kind: Annotated[Literal["sampling", "frequency"], Keyword] = "sampling"
    """Whether a weight undoes sampling, or counts identical rows."""
    segment: Text | None = None
    """A column by whose values performance is also reported."""
    include: Texts = ()
    """The only columns to consider."""
    exclude: Texts = ()
    """Columns never to consider."""
    exclude_rows: Annotated[tuple[Exclusion, ...], BeforeValidator(as_list)] = ()
    """Rules that leave rows out of the population, applied in order."""
    special: Codes = ()
    """Numbers or words that each get a bin of their own: in every number column, and in text that holds them."""

    @property
    def has_sampling_weights(self) -> bool:
        return self.weight is not None and self.weight_kind == "sampling"


class SamplesConfig(ConfigSection):
    """The split into development, test and out-of-time rows."""

    out_of_time: float | date = 0.2
    """With data.date: about this share of the latest rows, or their first day; 0 for none."""
    test: Share = 0.3
    """The share of the remaining rows held back for testing; 0 for none."""
    column: Text | None = None
    """A column that already says development, test or out_of_time."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    """Another seed draws another test sample."""
    cross_validate: Annotated[int, Field(ge=0, le=20), AfterValidator(_none_or_several)] = 0
    """Repeat the whole pipeline on this many folds of the development rows; 0 for none."""

    @field_validator("out_of_time", mode="before", json_schema_input_type=float | str)
    @classmethod
    def _share_or_day(cls, value: Any) -> float | date:
        text = str(value).strip()
        try:
            if 0 <= float(text) < 1:
                return float(text)
        except ValueError:
            pass
        if dotted := re.fullmatch(r"(\d\d)\.(\d\d)\.(\d{4})", text):
            text = "-".join(reversed(dotted.groups()))
        for day in (text[:10].replace("/", "-"), f"{text}-01", f"{text}-01-01"):
            try:
                return date.fromisoformat(day)
            except ValueError:
                continue
        raise ValueError(f"must be a share below 1 or a first day such as 2011-01-01, not '{text}'")


class RejectsConfig(Origin):
    """Reject inference."""

    method: Annotated[Literal["fuzzy", "hard_cutoff", "parcelling"], Keyword] = "fuzzy"
    """How rejects are given outcomes."""
    factor: Annotated[float, Field(gt=0, le=100)] | None = None
    """How many times as risky a reject is as an accept with its score; 2 for parcelling, else 1."""
    cutoff: Points | None = None
    """For hard_cutoff: rejects riskier than this score are bad. By default, as many as their PDs expect."""
    reject_rate: Rate | None = None
    """The true share of applicants who were refused; by default their share of the two files."""

    @property
    def risk_factor(self) -> float:
        return self.factor or (2.0 if self.method == "parcelling" else 1.0)


class SparkConfig(ConfigSection):
    """For engine: spark."""

    master: Text | None = None
    """Such as yarn or local[4]. An active SparkSession is used as it is."""
