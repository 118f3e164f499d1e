"""The reasons in SQL: the rank and the wording of each, and then the lowest ranks, one step each."""

from collections.abc import Mapping

from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.syntax import Step, case, listed, string

# SQLite takes 127 arguments.
_MOST_ARGUMENTS = 100


def rank_reasons(dialect: Dialect, order: ReasonOrder, stems: Mapping[str, str]) -> tuple[list[Step], Step]:
    """The columns that each step adds, and the results in terms of them.

    The first step is on each characteristic's `_points`, and its `_wording` if it has several.
    """
    first: Step = {}
    wording_at: Step = {}
    for reason in order.reasons:
        own, stem = reason.characteristics, stems[reason.characteristics[0].name]
        points = listed((f"{stems[c.name]}_points" for c in own), " +")
        first[f"{stem}_rank"] = f"{order.step} * ({points}) {'-' if reason.start < 0 else '+'} {abs(reason.start)}"
        each = {f"{stems[c.name]}_wording" if (only := order.only_wording(c)) is None else str(only) for c in own}
        wording = _lowest(dialect, sorted(each)) if len(each) > 1 else min(each)
        if not wording.isdigit():
            first[f"{stem}_wording"], wording = wording, f"{stem}_wording"
        wording_at[f"{stem}_rank"] = wording
    places = range(1, MOST_REASONS + 1)
    ranks = [{f"rank_{n}": _lowest(dialect, list(wording_at), f"rank_{n - 1}" if n > 1 else None)} for n in places]
    last = {f"wording_{n}": case([(f"rank_{n} < 0", case(wording_at.items(), of=f"rank_{n}"))], -1) for n in places}

    def said(place: int, texts: tuple[str, ...]) -> str:
        text = case(((str(n), string(dialect, text)) for n, text in enumerate(texts)), "''", f"wording_{place}")
        return case([("score IS NOT NULL", text)])

    results = {f"reason_{place}": said(place, order.texts) for place in places}
    results |= {f"reason_code_{place}": said(place, order.codes) for place in places if order.coded}
    return [first, *ranks, last], results


def _lowest(dialect: Dialect, ranks: list[str], above: str | None = None) -> str:
    if dialect.least is None:
        rows, where = listed(f"({rank})" for rank in ranks), f" WHERE r > {above}" if above else ""
        return f"(SELECT COALESCE(MIN(r), 0) FROM (VALUES {rows}) AS ranks (r){where})"
    terms = [f"CASE WHEN {rank} > {above} THEN {rank} ELSE 0 END" for rank in ranks] if above else ranks
    while len(terms) > 1:
        terms = [f"{dialect.least}(\n  {listed(terms[:_MOST_ARGUMENTS])}\n)", *terms[_MOST_ARGUMENTS:]]
    return terms[0]
