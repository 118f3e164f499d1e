"""The card's decisions against today's, among all who applied."""

from scorecard.develop.record import Build
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Note, Paragraph, TableBlock, Topic
from scorecard.reporting.formats import PERCENT, SCORE
from scorecard.reporting.sections.common import count_format, named_samples, sternest_sample
from scorecard.reporting.tables import table_of
from scorecard.values.wording import in_words, sample_phrase


def topic(build: Build, rules: dict[str, str]) -> Topic:
    frame, sample = table_of(build, "swap_set"), sternest_sample(build).name
    today = frame[(frame["rule"] == "as_today") & (frame["sample"] == sample)]
    sets = {row["set"]: row for row in today.to_dict("records")}
    text = f"A cut-off of {SCORE(today['cutoff'].iloc[0])} comes nearest to today’s approval rate in development. "
    text += f"In {sample_phrase(sample)} it "
    text += ". It ".join(
        f"{verb} {PERCENT(row['share'])} of all applicants, who are {now} today"
        + (f" ({row['outcomes']} bad rate {PERCENT(row['bad_rate'])})" if row["count"] else "")
        for verb, now, row in (
            ("swaps out", "accepted", sets["swapped_out"]),
            ("swaps in", "refused", sets["swapped_in"]),
        )
    )
    shown = named_samples(frame).assign(
        rule=frame["rule"].map(rules), **{key: frame[key].map(in_words) for key in ("set", "outcomes")}
    )
    columns = columns_of("rule sample cutoff set count share bad_rate outcomes", count=count_format(build))
    note = Note(
        "The bad rate of those swapped in is inferred from their scores, so it favours the card: whatever else led "
        "to their refusal is not in it, beyond rejects.factor.",
        on_page="The page shows one sample; the workbook and tables/swap_set.csv have all.",
    )
    table = TableBlock(shown, columns, grouped=True, abridged=shown[frame["sample"] == sample])
    return Topic("Swap set against today’s decisions", "Swap set", [Paragraph(f"{text}."), table, note])
