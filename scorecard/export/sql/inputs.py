"""The steps that read all of a card's inputs side by side."""

from scorecard.card.scorecard import Scorecard
from scorecard.export.grammar import constants_around, nodes_around
from scorecard.export.sql import names
from scorecard.export.sql.dates import read_date
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.levels import read_level
from scorecard.export.sql.numbers import read_number
from scorecard.export.sql.stages import SqlValue, Stage
from scorecard.export.sql.syntax import among_texts
from scorecard.values.expressions import Call
from scorecard.values.levels import level_key

# Two columns may be compared on any letter, but SQLite needs a REPLACE for each: these are Latin, Greek and Cyrillic.
_ALPHABETS = "".join(map(chr, (*range(0xC0, 0x180), *range(0x386, 0x3CF), *range(0x400, 0x460)))).lower()


def read_inputs(stage: Stage, card: Scorecard) -> dict[str, SqlValue]:
    """Add the column `id`, and those that hold each input."""
    dialect, reads = stage.dialect, {}

    def cell(name: str) -> str:
        # SQLite would take an unknown name for a string, were it not qualified.
        return f"t.{names.column(dialect, name)}"

    stage.add("id", cell(card.source.id) if card.source.id else dialect.row_number, on_table=True)
    for position, (name, reading) in enumerate(card.readings.items(), start=1):
        source = stage, reading, cell(name), names.stem(name, position)
        if reading.type == "category":
            read = read_level(*source, *_needs(dialect, card, name))
        else:
            read = (read_number if reading.type == "number" else read_date)(*source)
        if codes := [level_key(code) for code in reading.codes]:
            key = read_level(*source, codes).key
            is_code = among_texts(dialect, key, codes)
            read = SqlValue(f"{read.blank} OR {is_code}", read.number, key, f"{read.unread} AND NOT {is_code}")
        reads[name] = read
    return reads


def _needs(dialect: Dialect, card: Scorecard, name: str) -> tuple[list[str], bool]:
    """The keys that a category may be compared with, and whether levels that none of them names matter too."""
    keys = [key for side in card.sides if name in side.expression.inputs for key in side.bins.row_of_level]
    keys += map(level_key, constants_around(card, name))
    calls = [node for node in nodes_around(card, name) if isinstance(node, Call) and name in node.inputs]
    compared = any(one.operator == "equal" and all(side.inputs for side in one.arguments) for one in calls)
    if compared:
        keys.append(f"σ i{_ALPHABETS if dialect.lowers_ascii_only else ''}")
    return list(dict.fromkeys(keys)), compared or any(one.operator == "left" for one in calls)
