"""The whole pipeline, cross-validated."""

from scorecard.develop.record import Build
from scorecard.reporting.document import Block, Paragraph, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import PERCENT, THREE_PLACES, WHOLE
from scorecard.reporting.tables import table_of


def topics(build: Build) -> list[Topic]:
    if not (folds := build.folds):
        return []
    text = (
        f"Binning, selection and the fit were repeated {len(folds.ginis)} times, each without one fold of the "
        "development rows, and the card was measured on that fold. Manual bins were not chosen again, so any gain "
        "from tuning them by eye is still in these figures."
    )
    text += " Reject inference was not repeated." * bool(build.inference)
    text += " A fold that gave no card counts as a Gini of 0." * (not all(folds.characteristics))
    lead = f"Gini {THREE_PLACES(folds.mean)}, with a standard deviation of {THREE_PLACES(folds.spread)} over the folds."
    each = [
        TableColumn("fold", "Fold", WHOLE),
        TableColumn("gini", "Gini", THREE_PLACES, strong=True),
        TableColumn("characteristics", "Characteristics", WHOLE),
    ]
    choices = table_of(build, "fold_choices")
    chosen = [
        TableColumn("characteristic", "Characteristic"),
        TableColumn("times_chosen", "Times chosen", WHOLE),
        TableColumn("share", "Share of folds", PERCENT, strong=True),
        TableColumn("on_card", "On this card"),
    ]
    blocks: list[Block] = [
        Paragraph(text, lead),
        TableBlock(table_of(build, "folds"), each, style="narrow"),
        TableBlock(choices.assign(on_card=choices["on_card"].map({True: "yes", False: "no"})), chosen),
    ]
    return [Topic("Cross-validation", "Cross-validation", blocks)]
