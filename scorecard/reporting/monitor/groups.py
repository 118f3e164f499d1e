"""Who is approved among the new rows, against development."""

from dataclasses import asdict

import pandas as pd

from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Note, Paragraph, Section, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import P_VALUE, PERCENT, SCORE, THREE_PLACES, TWO_PLACES
from scorecard.validation.fairness.counts import FEWEST_ROWS
from scorecard.validation.fairness.watch import LEAST_FALL, WATCH_P
from scorecard.validation.monitoring import Monitoring


def groups_table(run: Monitoring) -> pd.DataFrame:
    then = {f"development_{name}": name for name in ("approval_rate", "air")}
    frame = pd.DataFrame(
        asdict(one.now)
        | {column: getattr(one.then, name, None) for column, name in then.items()}
        | {"fall_p_value": one.fall_p_value, "verdict": one.verdict}
        for one in run.groups
    )
    return frame.astype(dict.fromkeys(then, float)).drop(columns="inferred_share") if len(frame) else frame


def groups_section(run: Monitoring, frame: pd.DataFrame) -> Section:
    baseline, units = run.card.fairness, run.card.units
    assert baseline
    text = (
        f"An applicant who scores {SCORE(units.printed(baseline.cutoff))} or {units.say('more', 'less')} counts as "
        "approved, as in development. A group’s adverse impact ratio is its approval rate over that of the "
        "reference group."
    )
    columns = columns_of(
        "attribute group rows",
        TableColumn("development_approval_rate", "Approved then", PERCENT),
        TableColumn("approval_rate", "Approved now", PERCENT),
        TableColumn("development_air", "Ratio then", THREE_PLACES),
        TableColumn("air", "Ratio now", THREE_PLACES, strong=True),
        "air_low air_high",
        TableColumn("fall_p_value", "Has it fallen? p", P_VALUE),
        "verdict",
    )
    note = Note(
        f"The test allows for chance in both samples. A fall that stands out at {WATCH_P:.0%} over all groups together "
        f"is an alarm if it is of {LEAST_FALL:g} or more, or ends below {baseline.min_air:g}. Groups of under "
        f"{FEWEST_ROWS} rows are not shown."
    )
    shown = frame.assign(verdict=frame["verdict"].mask(frame["group"] == frame["reference"], "reference"))
    blocks: list[Block] = [Paragraph(text), TableBlock(shown, columns, grouped=True), note]
    more = columns_of("attribute group mean_score", TableColumn("smd", "Gap in standard deviations", TWO_PLACES))
    if run.known:
        more += columns_of("auc bad_rate mean_pd goods_refused")
    title = "Scores and outcomes by group" if run.known else "Scores by group"
    topics = [Topic("", "Fairness", blocks), Topic(title, "Fairness", [TableBlock(frame, more, grouped=True)])]
    return Section("Who is approved", topics)
