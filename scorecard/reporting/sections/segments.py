"""Who is in each segment, how each performs, and whether segmenting pays."""

from collections.abc import Callable
from dataclasses import replace

from scorecard.develop.record import Build
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Note, Paragraph, Section, Topic
from scorecard.reporting.tables import table_of

SHEET = "Card segments"
Maker = Callable[[Build], Section]


def section(build: Build) -> Section | None:
    if not build.parts:
        return None
    opening = Paragraph(
        "Each segment has its own bins, selection and model. All share one scale and one set of grades, so a score "
        "means the same odds in every segment, and the mean PD of each should be near its bad rate."
    )
    keys = "segment sample rows bads bad_rate mean_pd mean_score gini gini_low gini_high"
    table = tabulated(table_of(build, "segment_performance"), keys, strong="gini", grouped=True)
    note = Note("A Gini within a segment leaves out what the split itself tells, so it is often below the card’s.")
    topics = [Topic("", SHEET, [opening, table, note]), Topic("Does segmenting pay?", SHEET, _against_single(build))]
    return Section("Segments", topics)


def verdict(build: Build) -> Paragraph:
    if build.segment_gains:
        return Paragraph(build.segment_gains[-1].account, build.segment_gains[-1].verdict)
    why = "No held-back sample has both goods and bads, or the common settings give no single card."
    return Paragraph(why, "Whether segmenting pays was not tested.")


def _against_single(build: Build) -> list[Block]:
    if not build.segment_gains:
        return [verdict(build)]
    frame, keys = table_of(build, "segment_gain"), "sample rows single_gini gini gain gain_low gain_high p_value"
    table = tabulated(frame, keys, strong="gain", single_gini="Single card", gini="Segmented", p_value="p")
    note = Note(
        "The single card was built on the same development rows, from the same config without its segments. Both "
        "score the same held-back rows, and DeLong’s paired test compares them."
    )
    return [verdict(build), table, note]


def rules(build: Build) -> list[Block]:
    """For whoever scores by hand."""
    if not build.parts:
        return []
    text = (
        "It is the first whose rule is true; a rule that a blank leaves undecided is not true. Use only that "
        "segment’s characteristics."
    )
    frame = table_of(build, "segment_rules")
    table = tabulated(frame, "segment rule share characteristics", strong="segment", share="Share of development")
    return [Paragraph(text, "Find the applicant’s segment."), table]


def for_each(make: Maker) -> Maker:
    """A section about a fit, given once for each segment."""

    def repeated(build: Build) -> Section:
        sections = {name: make(part) for name, part in build.parts.items()}
        topics = [
            replace(topic, title=f"{name}: {topic.title}" if topic.title else f"Segment {name}")
            for name, own in sections.items()
            for topic in own.topics
        ]
        return replace(next(iter(sections.values())), topics=topics) if sections else make(build)

    return repeated
