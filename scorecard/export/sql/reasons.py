"""The reasons in SQL: the rank and the wording of each, and then the lowest ranks, one step each."""

from collections.abc import Mapping

from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.export.sql.stages import Stage, Step
from scorecard.export.sql.syntax import case, listed, lowest, string


def rank_reasons(stage: Stage, order: ReasonOrder, stems: Mapping[str, str], outside: Mapping[str, str]) -> Step:
    """Add the columns that rank them, and return the results in terms of those.

    They use each characteristic's `_points`, and its `_wording` if it has several. `outside` holds, by segment, the
    test that an applicant is in another.
    """
    dialect, wording_at = stage.dialect, {}
    for reason in order.reasons:
        own, stem = reason.characteristics, stems[reason.characteristics[0].name]
        points = listed((f"{stems[c.name]}_points" for c in own), " +")
        rank = f"{order.step} * ({points}) {'-' if reason.start < 0 else '+'} {abs(reason.start)}"
        rank = stage.add(f"{stem}_rank", case([(outside[reason.segment], 0)], rank) if reason.segment else rank)
        each = {f"{stems[c.name]}_wording" if (only := order.only_wording(c)) is None else str(only) for c in own}
        wording = lowest(dialect, sorted(each))
        wording_at[rank] = stage.add(f"{stem}_wording", wording) if len(each) > 1 else wording
    left, wordings = list(wording_at), []
    for place in range(1, MOST_REASONS + 1):
        rank = stage.add(f"rank_{place}", lowest(dialect, left))
        wordings.append(stage.add(f"wording_{place}", case([(f"{rank} < 0", case(wording_at.items(), of=rank))], -1)))
        left = [f"CASE WHEN {own} > {rank} THEN {own} ELSE 0 END" for own in wording_at]

    def said(wording: str, texts: tuple[str, ...]) -> str:
        text = case(((str(n), string(dialect, text)) for n, text in enumerate(texts)), "''", wording)
        return case([("score IS NOT NULL", text)])

    kinds = {"reason": order.texts} | ({"reason_code": order.codes} if order.coded else {})
    return {f"{kind}_{n}": said(own, texts) for kind, texts in kinds.items() for n, own in enumerate(wordings, start=1)}
