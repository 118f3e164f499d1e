"""What a blank in each input does to scores and approvals."""

from scorecard.develop.record import Build
from scorecard.reporting.document import Paragraph, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import PERCENT, SCORE, decimals
from scorecard.reporting.sections.common import named_samples
from scorecard.reporting.tables import table_of
from scorecard.validation.blanks import USUAL_APPROVAL


def topic(build: Build) -> Topic:
    frame = table_of(build, "if_blank")
    shown = named_samples(frame.assign(change=frame["mean_score_if_blank"] - frame["mean_score"]))
    columns = [
        TableColumn("sample", "Sample"),
        TableColumn("input", "Blank input"),
        TableColumn("mean_score", "Mean score", decimals(1)),
        TableColumn("mean_score_if_blank", "Mean score if blank", decimals(1)),
        TableColumn("change", "Change", decimals(1), strong=True),
        TableColumn("approval_rate", "Approval rate", PERCENT),
        TableColumn("approval_rate_if_blank", "Approval rate if blank", PERCENT, strong=True),
    ]
    usual = f", which approves about {USUAL_APPROVAL:.0%} of development" if build.config.cutoff.score is None else ""
    text = (
        "Each row scores the same applicants with one input emptied, as when a bureau is down or a question is "
        f"skipped; (all) empties every input. The cut-off is {SCORE(frame['cutoff'].iloc[0])}{usual}. Where "
        "approvals rise, make sure that the input cannot be withheld."
    )
    table = TableBlock(shown, columns, grouped=True, abridged=shown[frame["sample"] == "development"])
    return Topic("If an input goes blank", "If blank", [Paragraph(text), table])
