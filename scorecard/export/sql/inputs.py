"""The steps that read all of a card's inputs side by side."""

from scorecard.card.scorecard import Scorecard
from scorecard.export.sql import names
from scorecard.export.sql.dates import read_date
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.levels import read_level
from scorecard.export.sql.numbers import read_number
from scorecard.export.sql.rules import Read
from scorecard.export.sql.syntax import Step, among, kept, strings
from scorecard.values.expressions import Call, Constant, nodes
from scorecard.values.levels import level_key

# Two columns may be compared on any letter, but SQLite needs a REPLACE for each: these are Latin, Greek and Cyrillic.
_ALPHABETS = "".join(map(chr, (*range(0xC0, 0x180), *range(0x386, 0x3CF), *range(0x400, 0x460)))).lower()


def read_inputs(dialect: Dialect, card: Scorecard) -> tuple[list[Step], dict[str, Read]]:
    """The steps, and the value of each input after them."""

    def cell(name: str) -> str:
        # SQLite would take an unknown name for a string, were it not qualified.
        return f"t.{names.column(dialect, name)}"

    reads, chains = {}, []
    for position, (name, reading) in enumerate(card.readings.items(), start=1):
        source = dialect, reading, cell(name), names.stem(name, position)
        if reading.type == "category":
            read = read_level(*source, *_needs(dialect, card, name))
        else:
            read = (read_number if reading.type == "number" else read_date)(*source)
        chains.append(read.steps)
        if codes := [level_key(code) for code in reading.codes]:
            as_level = read_level(*source, codes)
            unread = f"{read.unread} AND NOT {among(as_level.key, strings(dialect, codes))}"
            read = read._replace(key=as_level.key, unread=unread)
            chains.append(as_level.steps)
        reads[name] = read
    steps = []
    for depth in range(max(map(len, chains))):
        step = kept("id") if depth else {"id": cell(card.source.id) if card.source.id else dialect.row_number}
        for chain in chains:
            step |= chain[depth] if depth < len(chain) else kept(*chain[-1])
        steps.append(step)
    return steps, reads


def _needs(dialect: Dialect, card: Scorecard, name: str) -> tuple[list[str], bool]:
    """The keys that a category may be compared with, and whether levels that none of them names matter too."""
    sides = [side for side in card.sides if name in side.expression.inputs]
    rules = [segment.rule for segment in card.segments if segment.rule and name in segment.rule.inputs]
    within = [node for tree in (*(side.expression for side in sides), *rules) for node in nodes(tree)]
    keys = [key for side in sides for key in side.bins.row_of_level]
    keys += [level_key(node.value) for node in within if isinstance(node, Constant) and isinstance(node.value, str)]
    calls = [node for node in within if isinstance(node, Call) and name in node.inputs]
    compared = any(one.operator == "equal" and all(side.inputs for side in one.arguments) for one in calls)
    if compared:
        keys.append(f"σ i{_ALPHABETS if dialect.lowers_ascii_only else ''}")
    return list(dict.fromkeys(keys)), compared or any(one.operator == "left" for one in calls)
