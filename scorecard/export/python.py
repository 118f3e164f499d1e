"""The card as one Python module that needs only the standard library."""

import ast
import inspect
from collections.abc import Iterator
from importlib.resources import files
from string import Template

from scorecard.card.bins import TRUTHS
from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.export.options import ExportOptions
from scorecard.values import levels, numbers
from scorecard.version import __version__


def export(card: Scorecard, options: ExportOptions) -> str:
    reasons = ReasonOrder.of(card)
    imports, grammar = _grammar()
    template = files("scorecard.templates").joinpath("export/python.txt").read_text(encoding="utf-8")
    return Template(template).substitute(
        version=__version__,
        imports=imports,
        name=repr(card.name),
        hash=repr(card.hash),
        score_min=card.score_min,
        score_max=card.score_max,
        offset=float(card.pd_scale.offset),
        factor=float(card.pd_scale.factor),
        most_reasons=MOST_REASONS,
        grades="\n".join(f"    ({grade.score_from}, {grade.name!r})," for grade in card.grades),
        table="\n".join(f"    {line}" for c in card.characteristics for line in _characteristic(c, reasons)),
        grammar=grammar,
    )


def _characteristic(characteristic: Characteristic, reasons: ReasonOrder) -> Iterator[str]:
    bins, reading = characteristic.bins, characteristic.reading

    def row(position: int) -> str:
        rank = int(reasons.ranks[characteristic.name][position])
        reason = f", reason_rank={rank + 1}" * (rank < len(reasons.texts))
        return f"Row({characteristic.rows[position].points}{reason}{', flag=True' * characteristic.flagged[position]})"

    def listed(name: str, values: tuple[object, ...], first: int = 0) -> Iterator[str]:
        yield f"    {name}=[" + "]," * (not values)
        yield from (f"        ({value!r}, {row(position)})," for position, value in enumerate(values, start=first))
        yield from ["    ],"] * bool(values)

    yield "Number(" if bins.type == "number" else "Category("
    yield f"    name={characteristic.name!r},"
    yield f"    reason={characteristic.reason!r},"
    if bins.type == "number":
        yield from listed("under", tuple(map(float, bins.cuts)))
        yield f"    otherwise={row(len(bins.cuts))},"
        yield from listed("special", tuple(map(float, bins.special)), bins.ordinary)
        yield f"    decimal={reading.decimal!r},"
    else:
        digits = [[key for key in bins.keys_of(n) if key in TRUTHS] for n in range(bins.ordinary)]
        groups = ([*dict.fromkeys([*group, *also])] for group, also in zip(bins.groups, digits, strict=True))
        yield from listed("groups", tuple(groups))
        yield f"    otherwise={row(bins.ordinary)},"
    yield f"    missing={row(bins.missing_row)},"
    yield f"    missing_tokens={reading.missing!r},"
    yield "),"


def _grammar() -> tuple[str, str]:
    """The imports and the source of the toolkit's own readers of levels and numbers, so the two cannot drift apart."""
    source = inspect.getsource(numbers)
    imports = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
    standard = [line for line in map(ast.unparse, imports) if not line.startswith("from scorecard")]
    whole_number = levels._WHOLE_NUMBER_WITH_ZEROS.pattern
    parts = [
        f"SPACES = {levels.SPACES!r}\n_WHOLE_NUMBER_WITH_ZEROS = re.compile({whole_number!r})",
        inspect.getsource(levels.level_text),
        inspect.getsource(levels.level_key),
        "\n".join(source.split("\n")[imports[-1].end_lineno :]),
    ]
    return "\n".join(standard), "\n\n\n".join(part.strip() for part in parts)
