"""The points table, and all that is needed to work out an applicant's score, grade and reasons by hand."""

from math import ceil

import numpy as np
import pandas as pd

from scorecard.binning.woe import DOUBT_ERRORS, EVIDENCE_ROWS, TRUSTED_ROWS
from scorecard.card.reasons import MOST_REASONS, by_code
from scorecard.card.scorecard import Scorecard
from scorecard.develop.record import Build
from scorecard.reporting.charts import round_step
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Equation, Note, Paragraph, Section, TableBlock, Topic
from scorecard.reporting.formats import EXACT, PD, SCORE, TWO_PLACES
from scorecard.reporting.sections import segments
from scorecard.reporting.sections.common import (
    BY_HAND,
    FEW_ROWS,
    HALF_ADDED,
    NO_EVIDENCE,
    count_columns,
    labelled,
    printed_points,
)
from scorecard.reporting.tables import table_of
from scorecard.values.expressions import Call, nodes
from scorecard.values.tolerance import DECIMALS
from scorecard.values.wording import counted, listed, number_text, sample_phrase

SHEET = "Points"
_WHOLE = "a bin such as “3 to 4” includes both ends, and a fraction goes with the whole number below it: 4.9 with 4."


def section(build: Build) -> Section:
    topics = [
        Topic("", SHEET, _points(build)),
        Topic("From points to a score and a PD", "Scale", _scale(build)),
        _grades(build),
        _reasons(build),
    ]
    return Section("Points table", topics, new_page=True)


def _points(build: Build) -> list[Block]:
    card = build.card
    lowest, highest = card.units.ends(card.score_min, card.score_max)
    table = tabulated(
        with_labels(build),
        "characteristic bin points lower upper",
        *count_columns(build, bads_on_page=False),
        "bad_rate woe mark",
        strong="points",
        off_page="lower upper",
        grouped=True,
        style="points",
    )
    fallbacks = {"worst": "its characteristic’s worst WoE", "neutral": "a neutral WoE of 0"}
    fallback = " or, by its segment, ".join(dict.fromkeys(fallbacks[fit.config.binning.unknown] for fit in build.fits))
    return [
        *_formulas(card),
        *segments.rules(build),
        Paragraph(
            "For each characteristic, find the one bin that holds the applicant’s value, and add up the points"
            f"{', starting from the base points' * card.has_base_points}. "
            f"A total under {SCORE(lowest)} counts as {SCORE(lowest)}, and one over {SCORE(highest)} as "
            f"{SCORE(highest)}. That is the score."
        ),
        table,
        Note(
            "“3 to under 5” includes 3 and excludes 5; the cuts are exact as printed. A special code "
            "takes its own row, not a range. Levels are separated by semicolons and match whatever their case. A blank "
            "takes (missing), and a level that is not listed takes (other). Counts are of the development sample."
        ),
        *_reading(build),
        Note(
            f"A row marked “{NO_EVIDENCE}” had under {EVIDENCE_ROWS} development rows, too few for a WoE of its own. "
            f"It is given {fallback}, and scoring flags the applicant."
        ),
        *dict.fromkeys(note for fit in build.fits for note in _adjustments(fit, fallback)),
    ]


def _adjustments(build: Build, fallback: str) -> list[Note]:
    """The other marks, where the table has them."""
    tables, rules = build.trail.tables.values(), build.config.bin_rules
    small = (
        f"A row marked “{FEW_ROWS}” is a blank, special or (other) row that falls short of {TRUSTED_ROWS} rows"
        f"{' with a known outcome' if build.inference else ''}, {100 * rules.usual_share:g}% of development, or "
        f"{counted(rules.usual_bads, 'bad')} and as many goods. Its bad rate may be luck, so its WoE is lowered by "
        f"{DOUBT_ERRORS} standard errors, but not below {fallback}."
    )
    half = f"A row marked “{HALF_ADDED}” has no goods or no bads, so half of each is added before its WoE is taken."
    shown = {small: any(t.lowered.any() for t in tables), half: any(t.one_outcome.any() for t in tables)}
    by_hand = (
        f"A row marked “{BY_HAND}” has the analyst’s points in place of the fitted ones, so they do not follow from "
        "its WoE. Every score, and every figure of performance, uses the points as printed."
    )
    shown[by_hand] = any(c.by_hand for c in build.card.characteristics)
    return [Note(text) for text, applies in shown.items() if applies]


def _reading(build: Build) -> list[Note]:
    """Where a cell of the data is not taken as it is written."""
    on_card = build.card.sides
    percents = [one.name for one in build.card.inputs if one.reading.percent]
    truths = [c.name for c in on_card if len(c.bins.row_of_level) > sum(map(len, c.bins.levels_by_row.values()))]
    wholes = [c.name for c in on_card if c.bins.reads_whole and len(c.bins.cuts) > 1]
    tokens = [f"“{token}”" for token in build.config.data.missing]
    crosses = list(dict.fromkeys(c.plain_name for c in build.card.characteristics if len(c.sides) > 1))
    sentences = [
        f"In {listed(crosses)}, take the one row whose two parts, either side of “&”, both hold." if crosses else "",
        f"In {listed(list(dict.fromkeys(wholes)))}, {_WHOLE}" if wholes else "",
        f"In {listed(percents)}, a percentage is read as a fraction: 25% is 0.25." if percents else "",
        f"In {listed(truths)}, 1 counts as True and 0 as False." if truths else "",
        f"These values count as blank: {listed(tokens)}." if tokens else "",
    ]
    return [Note(sentence) for sentence in sentences if sentence]


def with_labels(build: Build) -> pd.DataFrame:
    names = {c.name: labelled(c.name, c.label) for c in build.card.characteristics}
    frame = printed_points(build)
    frame = frame.assign(characteristic=frame["characteristic"].map(names))
    bases = table_of(build, "points").head(len(build.card.base_rows)).assign(mark="")
    return pd.concat([bases, frame], ignore_index=True) if len(bases) else frame


def _scale(build: Build) -> list[Block]:
    card, rules, units = build.card, build.config.scaling, build.card.units
    if rules.method == "odds":
        scale = (
            f"A score of {EXACT(rules.base_score)} means odds of {EXACT(rules.base_odds)} goods to 1 bad, and every "
            f"{EXACT(rules.pdo)} points {units.say('double', 'halve')} the odds."
        )
    else:
        scale = (
            f"The {'fitted ' * any(c.by_hand for c in card.characteristics)}points are stretched"
            f" so that the totals run {units.span(card.score_min, card.score_max, 'from exactly')}. "
            f"As a result, every {TWO_PLACES(units.size(card.known_scale.pdo))} points "
            f"{units.say('double', 'halve')} the odds."
        )
    offset, factor = units.signed(card.known_scale)
    shifted = f"score {'−' if offset >= 0 else '+'} {abs(offset):.9g}"
    return [
        Paragraph(f"{scale} The probability of default (PD) follows from the score alone:", "The scale."),
        Equation(f"PD = 1 / (1 + exp(({shifted}) / {factor:.9g}))".replace("/ -", "/ −")),
        Paragraph(_example(card), "An example."),
        Paragraph(_cap(build), "The cap."),
        _ladder(card),
    ]


def _example(card: Scorecard) -> str:
    """An invented applicant, because a report holds no real one."""
    earned = [int(c.points[np.argmax([row.rows for row in c.observed])]) for c in card.by_segment[0]]
    earned = card.bases[:1] * card.has_base_points + earned
    whose = f" of {card.segments[0].name}" if card.segments else ""
    total = sum(earned)
    score = min(max(total, card.score_min), card.score_max)

    def written(held: int) -> str:
        return card.units.text(held).replace("-", "−")

    terms = " + ".join(map(written, earned)).replace("+ −", "− ")
    addition = f"{terms} = {written(total)}" if len(earned) > 1 else terms
    capped = "" if score == total else f", which is capped to {written(score)}"
    return (
        f"An applicant in the bin with the most rows of every characteristic{whose} earns {addition} points{capped}. "
        f"The PD is {PD(float(card.pd(score)))}."
    )


def _cap(build: Build) -> str:
    card = build.card
    lowest, highest = card.units.ends(*card.total_range)
    least, most = card.units.ends(card.score_min, card.score_max)
    text = f"The table allows totals from {SCORE(lowest)} to {SCORE(highest)}"
    cap = f"the cap of {SCORE(least)} to {SCORE(most)}"
    if least <= lowest and highest <= most:
        return f"{text}, so {cap} can touch no applicant."
    touched = [
        f"{counted(s.raised_to_min + s.lowered_to_max, 'row')} of {sample_phrase(name)} "
        f"({s.raised_to_min:,.0f} {card.units.say('raised', 'lowered')}, "
        f"{s.lowered_to_max:,.0f} {card.units.say('lowered', 'raised')})"
        for name, s in build.samples.items()
        if s.raised_to_min or s.lowered_to_max
    ]
    return f"{text}, and {cap} touches {listed(touched) or 'no row of any sample'}."


def _ladder(card: Scorecard) -> TableBlock:
    step = int(round_step(card.score_max - card.score_min, 12))
    scores = sorted({card.score_min, *range(ceil(card.score_min / step) * step, card.score_max, step), card.score_max})
    # Odds beyond this say nothing that the PD does not, and can run to hundreds of digits.
    odds = [value if (value := card.known_scale.odds(score)) < 1e9 else None for score in scores]
    frame = pd.DataFrame({"score": card.units.printed(np.array(scores)), "odds": odds, "pd": card.pd(scores)})
    return tabulated(frame.sort_values("score"), "score odds pd", style="narrow")


def _grades(build: Build) -> Topic:
    frame = table_of(build, "grades").head(len(build.card.grades))
    table = tabulated(frame, "grade score_from score_to pd_from pd_to", strong="grade")
    origin = "come from the master scale in the config" if build.config.grades else "are equal steps in the log-odds"
    on_card = {grade.name for grade in build.card.grades}
    unreached = ", ".join(grade.name for grade in build.config.grades if grade.name not in on_card)
    text = f"The grades {origin}. Both ends of a range of scores are included."
    text += f" No score reaches {unreached}." if unreached else ""
    return Topic("From a score to a grade", "Grades", [Paragraph(text), table])


def _reasons(build: Build) -> Topic:
    cutoff, characteristics = build.config.cutoff, build.card.characteristics
    worse, better = (build.card.units.say(*words) for words in (("below", "above"), ("above", "below")))
    peers = f"at or just {better} the cut-off of {SCORE(cutoff.score)}" if cutoff.reasons == "cutoff" else "as a whole"
    peers += ", within its segment" * bool(build.parts)
    code = "code" if any(c.code for c in characteristics) else ""
    opening = Paragraph(
        f"A characteristic’s par is the average of its points among development applicants {peers}. An applicant’s "
        f"reasons are the characteristics, at most {MOST_REASONS}, on which they are furthest {worse} par. One at or "
        f"{better} par is no reason, and the order of the table settles a tie."
    )
    frame = table_of(build, "reasons").fillna({"code": ""})
    table = tabulated(frame, f"characteristic par_points largest_shortfall {code} wording", strong="par_points")
    unworded = Note("Where the config gives no wording, the reason is the column’s name, which may not suit a letter.")
    notes = [] if all(c.wording for c in characteristics) else [unworded]
    blocks: list[Block] = [opening, table, *notes]
    if len(by_code(characteristics)) < len(characteristics):
        shared = (
            "Characteristics that share a code are one reason: their points together are measured against their pars "
            f"together. The one that is furthest {worse} its own par words it."
        )
        blocks.insert(1, Paragraph(shared))
    if len(own := table_of(build, "reasons_by_bin").query("shortfall > 0")):
        by_bin = tabulated(own, "characteristic bin shortfall wording")
        blocks += [Paragraph(f"These rows are {worse} par, and have a wording of their own."), by_bin]
    return Topic("From points to reason codes", "Reason codes", blocks)


def _formulas(card: Scorecard) -> list[Block]:
    """How to work out the derived values that the table takes."""
    if not card.formulas:
        return []
    frame = pd.DataFrame([(one.name, one.text) for one in card.formulas], columns=["derived", "formula"])
    return [
        Paragraph("First work out these values from the applicant’s own."),
        tabulated(frame, "derived formula"),
        Note(" ".join(_conventions(card))),
    ]


def _conventions(card: Scorecard) -> list[str]:
    trees = [side.expression for side in card.sides if card.formula_of(side.name)]
    trees += [segment.rule for segment in card.segments if segment.rule]
    used = {node.operator for tree in trees for node in nodes(tree) if isinstance(node, Call)}
    read = {name for tree in trees for name in tree.inputs}
    codes = [
        f"{' or '.join(own)} in {one.name}"
        for one in card.inputs
        if one.name in read and (own := [*map(number_text, one.special), *one.reading.codes])
    ]
    unless = ", unless coalesce or CASE replaces it" if used & {"coalesce", "case"} else ""
    sentences = {
        f"A blank makes the result blank{unless}.": True,
        "A division by zero is blank.": "divide" in used,
        f"A special code counts as blank, except where = or IN names it: {listed(codes)}.": bool(codes),
        "A duration runs from the first date to the second, in completed units.": bool(used & {"days", "months"}),
        f"Work to {DECIMALS} decimals.": any(side.bins.computed for side in card.sides),
    }
    for one in card.inputs:
        century = (
            f"In {one.name}, a year of two digits is from {one.reading.first_year} to {one.reading.first_year + 99}."
        )
        sentences[century] = "%y" in (one.reading.date_format or "")
    return [sentence for sentence, applies in sentences.items() if applies]
