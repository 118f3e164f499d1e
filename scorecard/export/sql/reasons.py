"""The reasons in SQL: the rank and the wording of each, and then the lowest ranks, one step each."""

from collections.abc import Mapping

from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.syntax import Step, case, listed, lowest, string


def rank_reasons(
    dialect: Dialect, order: ReasonOrder, stems: Mapping[str, str], outside: Mapping[str, str]
) -> tuple[list[Step], Step]:
    """The columns that each step adds, and the results in terms of them.

    The first step is on each characteristic's `_points`, and its `_wording` if it has several. `outside` holds,
    by segment, the test that an applicant is in another.
    """
    first: Step = {}
    wording_at: Step = {}
    for reason in order.reasons:
        own, stem = reason.characteristics, stems[reason.characteristics[0].name]
        points = listed((f"{stems[c.name]}_points" for c in own), " +")
        rank = f"{order.step} * ({points}) {'-' if reason.start < 0 else '+'} {abs(reason.start)}"
        first[f"{stem}_rank"] = case([(outside[reason.segment], 0)], rank) if reason.segment else rank
        each = {f"{stems[c.name]}_wording" if (only := order.only_wording(c)) is None else str(only) for c in own}
        wording = lowest(dialect, sorted(each))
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


def _lowest(dialect: Dialect, ranks: list[str], above: str | None) -> str:
    return lowest(dialect, [f"CASE WHEN {r} > {above} THEN {r} ELSE 0 END" for r in ranks] if above else ranks)
