"""Reading new data as the card's own data was read."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from unicodedata import is_normalized, normalize

import pandas as pd

from scorecard.arrays import Flags
from scorecard.card.scorecard import Scorecard
from scorecard.card.storage import card_path, load
from scorecard.config.data import FileOptions
from scorecard.config.locations import location
from scorecard.data.population.non_applicants import RowsAside, non_applicants
from scorecard.errors import ConfigError
from scorecard.io.files import read_table
from scorecard.io.table import Table, is_spark_frame
from scorecard.io.text.encoding import check_encoding
from scorecard.values.expressions import Name
from scorecard.values.levels import level_key
from scorecard.values.wording import quoted


def open_card(card: Scorecard | str | Path) -> tuple[Scorecard, list[Path]]:
    """The card, and the file that it came from."""
    return (card, []) if isinstance(card, Scorecard) else (load(card), [card_path(Path(card))])


def open_data(
    cards: Sequence[Scorecard], data: pd.DataFrame | str | Path, flags: FileOptions, columns: Sequence[str] = ()
) -> tuple[Table, list[Path]]:
    """The data, and the file that it came from. Without a card, `columns` mark its header row and its sheet."""
    if isinstance(data, str | Path):
        path = location(data)
        return read_new_file(cards[0], path, flags) if cards else read_table(path, flags, columns), [path]
    if is_spark_frame(data):
        raise ConfigError("engine: spark does not support compare or recalibrate. Pass a sample as a pandas frame.")
    if flags.table or flags.query:
        raise ConfigError("A table or a query needs a database: pass its URL or file in place of the data frame.")
    return Table.from_frame(data, flags), []


def read_new_file(card: Scorecard, path: Path, flags: FileOptions) -> Table:
    """The flags say how to read it. What the card remembers settles only what the file leaves open."""
    source = card.source
    labels = [name for name in (source.id, source.date) if name]
    return read_table(path, flags, list(card.readings), remembered=source.file, as_written=labels, keep_empty_rows=True)


def real_rows(card: Scorecard, table: Table, *, more_rows: bool = False) -> Flags:
    """The rows that are applicants. A wholly empty row is spacing, unless it can be one of whom nothing is known."""
    empty = table.empty_rows()
    has_more_than_the_card = len(table.names) > len(card.inputs)
    rows = ~empty if has_more_than_the_card and (more_rows or not empty.all()) else empty | True
    headers = [header for name in card.readings if (header := table.find(name))]
    levels: dict[str, set[str]] = {}
    for side in card.sides:
        header = table.find(side.expression.name) if isinstance(side.expression, Name) else None
        if header and side.bins.row_of_level:
            levels.setdefault(header, set()).update(side.bins.row_of_level)
    _check_spellings(card, table, levels)
    aside = non_applicants(table, headers, table.find(card.source.id or ""), levels)
    if not more_rows:
        table.remarks |= RowsAside.of(table, aside).remarks
    return rows & ~aside


def _check_spellings(card: Scorecard, table: Table, levels: Mapping[str, Collection[str]]) -> None:
    """Under a wrong encoding, or with accents stored in another way, the card's levels would score as unseen ones."""
    source, encoding = card.source, table.encoding
    outcomes = {header: source.bad + source.good} if (header := table.find(source.target)) else {}
    for header, names in {**levels, **outcomes}.items():
        known = [*names, *source.file.missing, *table.options.missing]
        if all(map(str.isascii, known)):
            continue
        texts, keys = table.cells_as_written(header).texts.to_pylist(), set(map(level_key, known))
        if table.separator is not None:
            check_encoding(table.source, encoding, texts, known, named=bool(table.options.encoding))
        twins = {normalize(form, key) for key in keys for form in ("NFC", "NFD")} - keys
        if twin := next((text for text in texts if level_key(text) in twins), None):
            table.remarks["accents"] = (
                f"Column '{header}' holds {quoted(twin)} with its accents stored in another way than the card's, so it "
                f"is read as a new value. Convert the text to Unicode {'NFD' if is_normalized('NFC', twin) else 'NFC'}."
            )
