"""The opening: the result, and what a reviewer should know before trusting it."""

from collections import Counter

from scorecard.develop.record import Build
from scorecard.reporting.blocks import findings_block
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Figure, Figures, Note, Paragraph, Section
from scorecard.reporting.formats import THREE_PLACES, WHOLE
from scorecard.reporting.sections import segments
from scorecard.reporting.sections.common import sternest_sample
from scorecard.reporting.tables import table_of
from scorecard.validation.stability import SCORE
from scorecard.values.wording import counted, in_words, listed

_CHECKED = Note(
    "A finding with no threshold is reported whatever its figure. The checks cover signs, leaks and suspect IV, "
    "prohibited bases and the age rule, a drop in Gini, calibration, drift, WoE orders that reverse, unexpected "
    "shapes, thin bins, concentration and the cap."
)


def section(build: Build) -> Section:
    samples = table_of(build, "performance")
    bad_rate = "Weighted bad rate" if build.config.data.has_sampling_weights else "Bad rate"
    blocks: list[Block] = [
        _headline(build),
        Paragraph(_the_card(build)),
        *([segments.verdict(build)] if build.parts else []),
        Paragraph(_the_data(build)),
        tabulated(samples, "sample rows bads bad_rate mean_pd gini ks", strong="gini", bad_rate=bad_rate),
        *_own_words(build),
        Paragraph(_tally(build), "Findings."),
    ]
    return Section.of("Summary", blocks)


def findings(build: Build) -> Section:
    return Section.of("Findings", [findings_block(table_of(build, "findings")), _CHECKED])


def _headline(build: Build) -> Figures:
    sample = sternest_sample(build)
    power, where = sample.discrimination, in_words(sample.name).lower()
    drift = [row for row in build.psi if row.characteristic == SCORE and row.sample == "out_of_time"]
    psi, verdict = (drift[0].psi, f"out of time: {drift[0].verdict}") if drift else (None, "not tested over time")
    columns = len(build.fits[0].trail.decisions)
    figures = [
        Figure("Gini", power.gini, THREE_PLACES, where),
        Figure("AUC", power.auc, THREE_PLACES, where),
        Figure("KS", power.ks, THREE_PLACES, where),
        Figure("PSI of the score", psi, THREE_PLACES, verdict),
        Figure("Characteristics", len(build.card.by_plain_name), WHOLE, f"of {columns:,} columns"),
    ]
    return Figures(figures, headline=True)


def _the_card(build: Build) -> str:
    card, units = build.card, build.card.units
    text = (
        f"This card adds up {'' if units.decimals else 'whole '}points for "
        f"{counted(len(card.by_plain_name), 'characteristic')} "
        f"to a score {units.span(card.score_min, card.score_max)}. "
        f"A higher score means a {units.say('lower', 'higher')} risk: every "
        f"{units.size(card.known_scale.pdo):.4g} points {units.say('double', 'halve')} the odds of a good outcome."
    )
    if build.parts:
        text += f" It has a points table for each of the segments {listed(list(build.parts))}, all on that one scale."
    if sternest_sample(build).name == "development":
        text += " No held-back sample has both goods and bads, so these figures flatter the card."
    return text


def _the_data(build: Build) -> str:
    data, source = build.data, build.card.source
    origin = "a data frame" if data.source == "data frame" else data.source
    left_out = sum(step.rows for step in data.left_out)
    sentences = [
        f"It was built from {counted(data.rows_read, 'row')} of {origin}",
        f", less {left_out:,} that were left out." if left_out else ".",
        f" {source.history.sentence}"
        if source.history
        else f" An applicant is bad where {source.target} is {' or '.join(f'“{value}”' for value in source.bad)}.",
        f" Out of time starts on {data.out_of_time_from.isoformat()}." if data.out_of_time_from else "",
        f" Rows are weighted by {source.weight} ({build.config.data.weight_kind} weights)." if source.weight else "",
    ]
    return "".join(sentences)


def _own_words(build: Build) -> list[Block]:
    own = build.config.document
    asked = {"purpose": own.purpose, "target_definition": own.target_definition}
    blocks: list[Block] = [Paragraph(text.strip(), f"{in_words(key)}.") for key, text in asked.items() if text]
    blocks += [Paragraph(note.strip(), "Analyst’s note.") for note in own.notes]
    if own.held_back_seen:
        seen = (
            "They were shown while the card was edited, so they may have guided its choices. The figures of the "
            "held-back samples may therefore flatter it."
        )
        blocks.append(Paragraph(seen, "Held-back figures were seen."))
    choices = {"the cut-off": build.config.cutoff.reason}
    choices |= {f"the segment {name}": segment.reason for name, segment in build.config.segments.items()}
    blocks += [Paragraph(text.strip(), f"Reason for {what}.") for what, text in choices.items() if text]
    if absent := [key for key, text in asked.items() if not text]:
        names, keys = " or ".join(map(in_words, absent)).lower(), ", ".join(f"document.{key}" for key in absent)
        blocks.append(Paragraph(f"The analyst has stated no {names} ({keys})."))
    return blocks


def _tally(build: Build) -> str:
    counts = Counter(finding.severity for finding in build.findings)
    if not counts:
        return "There are none."
    return f"By severity, {listed([f'{count} {severity}' for severity, count in counts.items()])}."
