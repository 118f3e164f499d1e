"""The separator and the header of a text file."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee
from pathlib import Path
from statistics import mode

from scorecard.card.source import FileHabits
from scorecard.config.data import FileOptions
from scorecard.errors import ConfigError, DataError
from scorecard.io.header import ROWS_SEARCHED, Header, count_matches, find_header, looks_like_data
from scorecard.io.table import check_width
from scorecard.io.text.encoding import check_encoding, encoding_of, remark_on
from scorecard.io.text.streams import open_text
from scorecard.values.levels import SPACES
from scorecard.values.wording import quoted, quoted_list

SEPARATORS = (",", ";", "\t", "|")
_SEPARATOR_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}
_HEAD_CHARACTERS = 1 << 18

# The default of 128 KiB would refuse a long comment that pyarrow reads.
csv.field_size_limit(max(csv.field_size_limit(), 1 << 30))


@dataclass(frozen=True)
class TextLayout:
    path: Path
    encoding: str
    separator: str
    headers: tuple[str, ...]
    """An empty name stands for a column that has none."""
    named: int
    """The headers up to the last that has a name."""
    width: int
    """The fields in a usual row: more than the headers where rows end in separators."""
    lines_before_data: int
    rows_start_with_words: bool
    """Whether the first column holds spaces, so that a row that is cut off there could pass for a note."""
    remarks: dict[str, str]
    """As those of a `Table`. Reading the rows adds to them."""


@dataclass(frozen=True)
class Record:
    first_line: int
    last_line: int
    fields: list[str]
    lines: list[str]

    @property
    def is_empty(self) -> bool:
        return not last_filled(self.fields)


def records(lines: Iterable[str], separator: str, lines_before: int = 0, *, strict: bool = False) -> Iterator[Record]:
    """Rows with their line numbers, which pyarrow does not give."""
    lines, as_written = tee(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)
    done = 0
    for fields in reader:
        own = list(islice(as_written, reader.line_num - done))
        yield Record(lines_before + done + 1, lines_before + reader.line_num, fields, own)
        done = reader.line_num


def detect_layout(path: Path, options: FileOptions, wanted: Sequence[str], remembered: FileHabits) -> TextLayout:
    encoding = options.encoding or encoding_of(path, remembered.encoding)
    lines = _head(path, encoding, options.header_row or 0)
    if "\0" in "".join(lines[:1]):
        raise DataError(
            f"{path.name} is not a text file, or not in {encoding}. "
            "Name its encoding in data.encoding, or save it as CSV, xlsx or Parquet."
        )
    trials: list[tuple[tuple[int, ...], str, Record, list[str], list[list[str]]]] = []
    possible = [options.separator] if options.separator else filter(None, [remembered.separator, *SEPARATORS, " "])
    for separator in dict.fromkeys(map(one_character, possible)):
        rows = list(records(lines, separator))
        if all(row.is_empty for row in rows):
            raise DataError(f"{path.name} is empty.")
        header = _header(rows, options.header_row, wanted, path)
        top = rows[header.row]
        names = top.fields[: last_filled(top.fields)]
        below = [row.fields for row in rows[header.row + 1 :] if not row.is_empty]
        regular = sum(len(fields) == len(top.fields) for fields in below)
        # Spaces also part words and line up columns, so they separate only where they make an even table.
        if separator == " " and trials and not (all(names) and regular > 0.9 * len(below)):
            continue
        rank = (header.matches, len(names) > 1, separator != " ", regular, len(names))
        trials.append((rank, separator, top, names, below))
    (matches, *_), separator, top, names, below = max(trials, key=lambda trial: trial[0])
    check_width(path.name, len(names))
    check_encoding(path.name, encoding, names, wanted, named=bool(options.encoding))
    if not matches:
        _check_header(path, names, below, wanted, options)
    # An unnamed column counts where the header has a place for it.
    width = max(len(names), mode(map(len, below)) if below else 0)
    starts = [fields[0] for fields in below if len(fields) >= len(names)]
    words = any(" " in start.strip(SPACES) for start in starts)
    headers, remarks = tuple(top.fields[:width]), remark_on(path.name, encoding)
    return TextLayout(path, encoding, separator, headers, len(names), width, top.last_line, words, remarks)


def _check_header(
    path: Path, names: list[str], below: list[list[str]], wanted: Sequence[str], options: FileOptions
) -> None:
    """Why a header holds none of the wanted names, where the file itself shows the cause."""
    if options.header_row is None and looks_like_data(names, below):
        raise DataError(
            f"{path.name} seems to have no header: its first row holds values, such as {quoted_list(names[:3])}. "
            "Add a first line that names the columns, or set data.header_row if those are their names."
        )
    parts = re.split(r"[^\w.]+", " ".join(names))
    if len(names) == 1 and len(parts) > 1 and count_matches(parts, wanted):
        raise DataError(
            f"{path.name} reads as one column, {quoted(names[0])}. Name the one character between its fields in "
            "data.separator (--separator when scoring), or save it as CSV if spaces line its columns up."
        )


def _head(path: Path, encoding: str, header_row: int) -> list[str]:
    """Enough lines to find the header in, but few where each is very long."""
    with open_text(path, encoding) as text:
        lines = list(islice(text, header_row + 10))
        size = sum(map(len, lines))
        for line in text:
            if size > _HEAD_CHARACTERS or (len(lines) >= header_row + ROWS_SEARCHED and line.strip()):
                break
            lines.append(line)
            size += len(line)
    return lines


def _header(rows: list[Record], header_row: int | None, wanted: Sequence[str], path: Path) -> Header:
    if header_row is None:
        return find_header([row.fields for row in rows], wanted)
    for position, row in enumerate(rows):
        if row.first_line <= header_row <= row.last_line and not row.is_empty:
            return Header(position, count_matches(row.fields, wanted))
    raise ConfigError(f"data.header_row is {header_row}, but {path.name} has nothing on that line.")


def last_filled(fields: Sequence[str]) -> int:
    """Counted from 1, and 0 where all are blank."""
    return next((n for n in range(len(fields), 0, -1) if fields[n - 1].strip(SPACES)), 0)


def one_character(separator: str) -> str:
    separator = _SEPARATOR_NAMED.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise ConfigError(f"data.separator must be one character, such as ; or tab, not '{separator}'.")
    return separator
