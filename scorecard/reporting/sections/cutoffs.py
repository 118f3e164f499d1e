"""What approving from each score would do, and the cut-offs that stand out."""

from dataclasses import replace

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, Line, LineChart, round_step
from scorecard.reporting.columns import columns_of
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import EXACT, PERCENT, SCORE, SIGNIFICANT, Format, decimals
from scorecard.reporting.sections import blanks, swap_set
from scorecard.reporting.sections.common import count_format, named_samples, sternest_sample
from scorecard.reporting.tables import table_of
from scorecard.values.wording import in_words, sample_phrase

SHEET = "Cut-offs"
_MOST_STEPS = 20
_CURVE_POINTS = 80
_ACCEPTS = (
    "Outcomes are known only for applicants who were accepted, so these figures show what refusing some of them would "
    "have done. They say nothing of those who were refused, and among all who apply the approval and bad rates will "
    "differ."
)
_ALL = (
    "These figures cover all who applied: each sample has its share of the rejects. Approval rates need no outcome. "
    "All else rests in part on the rejects’ inferred outcomes, which are an assumption, so the tables also give the "
    "share of the approved whose outcome is inferred, and the bad rate of the rest."
)
_INFERRED = (
    TableColumn("inferred_share", "Approved, outcome inferred", PERCENT),
    TableColumn("known_bad_rate", "Bad rate, known only", PERCENT),
)
_RULES = {
    "chosen": "The chosen cut-off",
    "most_profitable": "The most profitable in development",
    "break_even": "Break-even by the card’s PD",
    "ks": "The widest KS gap in development",
    "as_today": "Today’s approval rate",
    "approve_all": "No cut-off",
}


def section(build: Build) -> Section:
    every, choices = table_of(build, "cutoffs"), table_of(build, "cutoff_choices")
    side = build.card.units.say("above", "below")
    opening = Paragraph(f"An applicant at or {side} the cut-off is approved. {_ALL if build.inference else _ACCEPTS}")
    inferred = ", with inferred outcomes" * bool(build.inference)
    topics = [
        Topic("", SHEET, [opening, *_verdict(build, choices), _choices(build, choices), _charts(build, every)]),
        Topic(f"Confusion matrix at {SCORE(choices['cutoff'].iloc[0])}{inferred}", SHEET, [_confusion(build, choices)]),
        *([swap_set.topic(build, _RULES)] if build.inference else []),
        Topic("Each cut-off", "Every cut-off", _every(build, every)),
        blanks.topic(build),
    ]
    return Section("Cut-offs", topics)


def _verdict(build: Build, choices: pd.DataFrame) -> list[Block]:
    stakes, sample = build.config.cutoff, sternest_sample(build).name
    rows = {row["rule"]: row for row in choices[choices["sample"] == sample].to_dict("records")}
    money, blocks = _money(build), list[Block]()

    def effect(rule: str) -> str:
        row = rows[rule]
        text = f"In {sample_phrase(sample)} it approves {PERCENT(row['approval_rate'])}"
        rate = "a partly inferred bad rate" if row.get("inferred_share") else "a bad rate"
        return f"{text}, with {rate} of {PERCENT(row['bad_rate'])}" if row["approval_rate"] else text

    if stakes.score is not None:
        blocks.append(Paragraph(f"{effect('chosen')}.", f"The chosen cut-off is {SCORE(stakes.score)}."))
    if stakes.gain is None or stakes.loss is None:
        unset = "No gain and loss were given (cutoff.gain, cutoff.loss), so no cut-off is called best."
        return [*blocks, Paragraph(unset)]
    best = rows["most_profitable"]
    even = (
        f"{build.card.units.say('from', 'up to')} a score of {SCORE(rows['break_even']['cutoff'])}"
        if "break_even" in rows
        else "at no score"
    )
    text = (
        f"It was chosen on development, with a gain of {EXACT(stakes.gain)} on a good loan and a loss of "
        f"{EXACT(stakes.loss)} on a bad one. {effect('most_profitable')}, and earns {money(best['profit'])} for each "
        f"applicant, against {money(rows['approve_all']['profit'])} with no cut-off. A loan breaks even at a PD of "
        f"{PERCENT(stakes.gain / (stakes.gain + stakes.loss))}, so by the card’s PD it pays {even}."
    )
    return [*blocks, Paragraph(text, f"The most profitable cut-off is {SCORE(best['cutoff'])}.")]


def _choices(build: Build, choices: pd.DataFrame) -> TableBlock:
    columns = columns_of("rule sample", *_columns(build, counts=False))
    return TableBlock(
        named_samples(choices).assign(rule=choices["rule"].map(_RULES)), columns, grouped=True, style="by-sample"
    )


def _confusion(build: Build, choices: pd.DataFrame) -> TableBlock:
    cells = [
        (in_words(row["sample"]), in_words(outcome), row[f"{outcome}_approved"], row[f"{outcome}_refused"])
        for row in choices.head(len(build.samples)).to_dict("records")
        for outcome in ("goods", "bads")
    ]
    columns = columns_of("sample outcome approved refused", approved=count_format(build), refused=count_format(build))
    frame = pd.DataFrame(cells, columns=[column.key for column in columns])
    return TableBlock(frame, columns, grouped=True, style="narrow")


def _every(build: Build, every: pd.DataFrame) -> list[Block]:
    sample, frame = sternest_sample(build).name, named_samples(every)
    units = build.card.units
    held = (every["cutoff"] * units.per_point).round()
    step = int(round_step(max((held.max() - held.min()) / _MOST_STEPS, 1)))
    shown = frame[(every["sample"] == sample) & (held % step == 0)]
    weighted = " Counts are weighted." if build.config.data.has_sampling_weights else ""
    return [
        TableBlock(
            frame, [TableColumn("sample", "Sample"), *_columns(build, counts=True)], grouped=True, abridged=shown
        ),
        Note(
            "Precision is the share of the refused who were bad, recall the share of the bads who were refused, and F1 "
            f"their harmonic mean.{weighted}",
            on_page=f"The page shows one sample in steps of {SCORE(units.size(step))}; the workbook and "
            f"tables/cutoffs.csv have {'finer steps' if units.decimals else 'every score'} in every sample.",
        ),
    ]


def _columns(build: Build, *, counts: bool) -> list[TableColumn]:
    cells = ("goods_approved", "bads_approved", "goods_refused", "bads_refused") if counts else ()
    return columns_of(
        "cutoff approval_rate bad_rate",
        *(_INFERRED if build.inference else ()),
        *(TableColumn(cell, in_words(cell), count_format(build)) for cell in cells),
        "precision recall f1",
        *([TableColumn("profit", "Profit per applicant", _money(build))] if build.config.cutoff.gain else []),
        strong="cutoff",
        off_page="precision f1" * bool(build.inference),
        bad_rate="Bad rate of approved",
    )


def _charts(build: Build, every: pd.DataFrame) -> Charts:
    samples = {
        in_words(str(name)): rows.iloc[:: len(rows) // _CURVE_POINTS + 1]
        for name, rows in every.groupby("sample", sort=False)
    }

    def lines(x: str, y: str) -> list[Line]:
        drawn = {name: rows.dropna(subset=y) for name, rows in samples.items()}
        return [Line(name, rows[x].tolist(), rows[y].tolist()) for name, rows in drawn.items()]

    risks = lines("approval_rate", "bad_rate")
    title = "Bad rate of the approved" + ", partly inferred" * bool(build.inference)
    y = Axis.of_shares(title, max(max(line.y) for line in risks))
    charts = [LineChart("What more approvals cost", Axis.of_shares("Approval rate"), y, risks, legend="upper left")]
    x = Axis.covering("Cut-off", every["cutoff"].min(), every["cutoff"].max(), SCORE)
    if gain := build.config.cutoff.gain:
        low, high = min(every["profit"].min(), 0), max(every["profit"].max(), 0)
        # Room above the curves keeps the legend clear of them.
        y = Axis.covering("Profit per applicant", low, high + (high - low) / 4, SIGNIFICANT, least_step=gain / 100)
        charts.append(LineChart("Profit by cut-off", x, y, lines("cutoff", "profit"), legend="upper left"))
    else:
        refused = [Line(a.name, a.x, [1 - share for share in a.y]) for a in lines("cutoff", "approval_rate")]
        chart = LineChart("Refusals by cut-off", x, Axis.of_shares("Refused"), refused, legend="upper left")
        charts.append(replace(chart, legend="upper right") if build.card.units.rises_with_risk else chart)
    return Charts(charts)


def _money(build: Build) -> Format:
    """Stakes may be sums of money, or shares of a loan."""
    return decimals(2 if (build.config.cutoff.gain or 0) >= 10 else 4)
