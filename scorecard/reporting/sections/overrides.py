"""Each choice of the analyst's that differs from the automatic one, with its reason and its cost."""

from scorecard.develop.record import Build
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Note, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import FOUR_PLACES
from scorecard.reporting.tables import table_of
from scorecard.values.wording import in_words


def topics(build: Build) -> list[Topic]:
    frame = table_of(build, "overrides")
    if frame.empty:
        return []
    frame["reason"] = frame["reason"].fillna("None was recorded.")
    frame["override"] += frame["on_card"].map({True: "", False: "; not on the card"})
    columns = columns_of(
        "characteristic override reason iv_cost own_gini_cost",
        *(
            TableColumn(f"gini_cost_{name}", f"Cost in Gini: {in_words(name).lower()}", FOUR_PLACES)
            for name in build.samples
        ),
        off_page="own_gini_cost",
    )
    note = Note(
        "A cost is the automatic figure less the chosen one, so a negative cost is a gain. For the Gini, the card "
        "was fitted again on known outcomes with that one characteristic as the automatic build has it, or "
        "without it where only keep: true holds it on the card."
    )
    blocks: list[Block] = [TableBlock(frame, columns), note]
    return [Topic("Overrides", "Overrides", blocks)]
