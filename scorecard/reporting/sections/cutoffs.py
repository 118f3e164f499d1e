"""What approving from each score would do, and the cut-offs that stand out."""

from dataclasses import replace

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.charts import Axis, Line, LineChart, round_step
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Charts, Note, Paragraph, Section, TableBlock, TableColumn, Topic
from scorecard.reporting.formats import EXACT, ONE_PLACE, PERCENT, SCORE, SIGNIFICANT, Format, decimals
from scorecard.reporting.frames import frame_of
from scorecard.reporting.sections.common import by_sample, count_format, sternest_sample
from scorecard.reporting.tables import table_of
from scorecard.validation.cutoffs import USUAL_APPROVAL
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
    by_rule = _table(build, choices.assign(rule=choices["rule"].map(_RULES)), "rule sample")
    topics = [
        Topic("", SHEET, [opening, *_verdict(build, choices), by_rule, _charts(build, every)]),
        Topic(f"Confusion matrix at {SCORE(choices['cutoff'].iloc[0])}{inferred}", SHEET, [_confusion(build, choices)]),
        *([_swap_set(build)] if build.inference else []),
        Topic("Each cut-off", "Every cut-off", _every(build, every)),
        _if_blank(build),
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


def _confusion(build: Build, choices: pd.DataFrame) -> TableBlock:
    cells = [
        (row["sample"], outcome, row[f"{outcome}_approved"], row[f"{outcome}_refused"])
        for row in choices.head(len(build.samples)).to_dict("records")
        for outcome in ("goods", "bads")
    ]
    keys, count = "sample outcome approved refused", count_format(build)
    return tabulated(frame_of(cells, keys), keys, grouped=True, style="narrow", approved=count, refused=count)


def _every(build: Build, every: pd.DataFrame) -> list[Block]:
    sample, units = sternest_sample(build).name, build.card.units
    held = (every["cutoff"] * units.per_point).round()
    step = int(round_step(held.max() - held.min(), _MOST_STEPS))
    shown = every[(every["sample"] == sample) & (held % step == 0)]
    weighted = " Counts are weighted." if build.config.data.has_sampling_weights else ""
    return [
        _table(build, every, "sample", shown),
        Note(
            "Precision is the share of the refused who were bad, recall the share of the bads who were refused, and F1 "
            f"their harmonic mean.{weighted}",
            on_page=f"The page shows one sample in steps of {SCORE(units.size(step))}; the workbook and "
            f"tables/cutoffs.csv have {'finer steps' if units.decimals else 'every score'} in every sample.",
        ),
    ]


def _table(build: Build, frame: pd.DataFrame, first: str, shown: pd.DataFrame | None = None) -> TableBlock:
    """Of a few chosen cut-offs; or of every one, with its counts, of which the page has those `shown`."""
    cells = ("goods_approved", "bads_approved", "goods_refused", "bads_refused") if shown is not None else ()
    return tabulated(
        frame,
        f"{first} cutoff approval_rate bad_rate",
        "inferred_share known_bad_rate" if build.inference else "",
        *(TableColumn(cell, in_words(cell), count_format(build)) for cell in cells),
        "precision recall f1 profit" if build.config.cutoff.gain else "precision recall f1",
        strong="cutoff",
        off_page="precision f1" if build.inference else "",
        grouped=True,
        abridged=shown,
        style="by-sample" if shown is None else "",
        bad_rate="Bad rate of approved",
        inferred_share="Approved, outcome inferred",
        profit=_money(build),
    )


def _charts(build: Build, every: pd.DataFrame) -> Charts:
    samples = {name: rows.iloc[:: len(rows) // _CURVE_POINTS + 1] for name, rows in by_sample(every).items()}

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


def _swap_set(build: Build) -> Topic:
    """The card's decisions against today's, among all who applied."""
    frame, sample = table_of(build, "swap_set"), sternest_sample(build).name
    today = frame[(frame["rule"] == "as_today") & (frame["sample"] == sample)]
    sets = {row["set"]: row for row in today.to_dict("records")}
    text = f"A cut-off of {SCORE(today['cutoff'].iloc[0])} comes nearest to today’s approval rate in development. "
    text += f"In {sample_phrase(sample)} it "
    swaps = [("swaps out", "accepted", sets["swapped_out"]), ("swaps in", "refused", sets["swapped_in"])]
    text += ". It ".join(
        f"{verb} {PERCENT(row['share'])} of all applicants, who are {now} today"
        + (f" ({row['outcomes']} bad rate {PERCENT(row['bad_rate'])})" if row["count"] else "")
        for verb, now, row in swaps
    )
    frame["rule"] = frame["rule"].map(_RULES)
    keys = "rule sample cutoff set count share bad_rate outcomes"
    note = Note(
        "The bad rate of those swapped in is inferred from their scores, so it favours the card: whatever else led "
        "to their refusal is not in it, beyond rejects.factor.",
        on_page="The page shows one sample; the workbook and tables/swap_set.csv have all.",
    )
    table = tabulated(frame, keys, grouped=True, abridged=frame[frame["sample"] == sample], count=count_format(build))
    return Topic("Swap set against today’s decisions", "Swap set", [Paragraph(f"{text}."), table, note])


def _if_blank(build: Build) -> Topic:
    frame = table_of(build, "if_blank")
    frame["change"] = frame["mean_score_if_blank"] - frame["mean_score"]
    table = tabulated(
        frame,
        "sample input mean_score mean_score_if_blank change approval_rate approval_rate_if_blank",
        strong="change approval_rate_if_blank",
        grouped=True,
        abridged=frame[frame["sample"] == "development"],
        input="Blank input",
        mean_score=ONE_PLACE,
        mean_score_if_blank=ONE_PLACE,
        change=ONE_PLACE,
    )
    usual = f", which approves about {USUAL_APPROVAL:.0%} of development" if build.config.cutoff.score is None else ""
    text = (
        "Each row scores the same applicants with one input emptied, as when a bureau is down or a question is "
        f"skipped; (all) empties every input. The cut-off is {SCORE(frame['cutoff'].iloc[0])}{usual}. Where "
        "approvals rise, make sure that the input cannot be withheld."
    )
    return Topic("If an input goes blank", "If blank", [Paragraph(text), table])
