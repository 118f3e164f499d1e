"""The reasons in SQL: a rank for each characteristic's points, and then the lowest ranks, one step each."""

from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.scorecard import Scorecard
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.syntax import Step, among, case, listed, string

# SQLite takes 127 arguments.
_MOST_ARGUMENTS = 100


def rank_reasons(dialect: Dialect, card: Scorecard, stems: list[str]) -> tuple[list[Step], Step]:
    """The columns that each step adds, and the wording of each reason in terms of them."""
    order = ReasonOrder.of(card)
    none = len(order.texts)
    ranks: Step = {}
    worded: dict[str, list[str]] = {}
    for characteristic, stem in zip(card.characteristics, stems, strict=True):
        # Rows with equal points have neighbouring ranks, so one of them stands for all.
        rows = zip(characteristic.points.tolist(), order.ranks[characteristic.name].tolist(), strict=True)
        rank_of = {points: rank for points, rank in sorted(rows) if rank < none}
        ranks[f"{stem}_rank"] = case(((str(points), rank) for points, rank in rank_of.items()), none, f"{stem}_points")
        for rank in rank_of.values():
            worded.setdefault(order.texts[rank], []).append(str(rank))
    steps, reasons = [ranks], {}
    for place in range(1, MOST_REASONS + 1):
        before = f"rank_{place - 1}" if place > 1 else None
        steps.append({f"rank_{place}": _lowest(dialect, list(ranks), before, none)})
        wordings = [(among(f"rank_{place}", own), string(dialect, text)) for text, own in worded.items()]
        reasons[f"reason_{place}"] = case([("score IS NULL", "NULL"), *wordings], "''")
    return steps, reasons


def _lowest(dialect: Dialect, ranks: list[str], above: str | None, none: int) -> str:
    if dialect.least is None:
        rows, where = listed(f"({rank})" for rank in ranks), f" WHERE r > {above}" if above else ""
        return f"(SELECT COALESCE(MIN(r), {none}) FROM (VALUES {rows}) AS ranks (r){where})"
    terms = [f"CASE WHEN {rank} > {above} THEN {rank} ELSE {none} END" for rank in ranks] if above else ranks
    while len(terms) > 1:
        terms = [f"{dialect.least}(\n  {listed(terms[:_MOST_ARGUMENTS])}\n)", *terms[_MOST_ARGUMENTS:]]
    return terms[0]
