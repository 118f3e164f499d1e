"""The whole pipeline, cross-validated."""

from scorecard.develop.record import Build
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Paragraph, TableBlock, Topic
from scorecard.reporting.formats import THREE_PLACES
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
    choices = table_of(build, "fold_choices")
    chosen = columns_of("characteristic times_chosen share on_card", strong="share", share="Share of folds")
    blocks: list[Block] = [
        Paragraph(text, lead),
        TableBlock(table_of(build, "folds"), columns_of("fold gini characteristics", strong="gini"), style="narrow"),
        TableBlock(choices.assign(on_card=choices["on_card"].map({True: "yes", False: "no"})), chosen),
    ]
    return [Topic("Cross-validation", "Cross-validation", blocks)]
