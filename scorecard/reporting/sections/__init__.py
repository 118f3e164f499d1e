"""The sections of a build's report. Each is a function from the Build to plain data."""

from scorecard.develop.record import Build
from scorecard.reporting.document import Document
from scorecard.reporting.history.sections import history_section
from scorecard.reporting.printed import with_decimals
from scorecard.reporting.sections import (
    calibration,
    characteristics,
    cutoffs,
    data,
    discrimination,
    fairness,
    fit,
    lineage,
    method,
    points,
    rejects,
    segments,
    selection,
    stability,
    summary,
)

SECTIONS = (
    summary.section,
    summary.findings,
    data.section,
    history_section,
    method.section,
    points.section,
    segments.section,
    characteristics.section,
    segments.for_each(selection.section),
    segments.for_each(fit.section),
    rejects.section,
    discrimination.section,
    calibration.section,
    stability.section,
    cutoffs.section,
    fairness.section,
    lineage.section,
)


def build_document(build: Build) -> Document:
    sections = [section for make in SECTIONS if (section := make(build))]
    document = Document(
        "Model development document", build.card.name, build.card.hash, sections, first_sheet=points.SHEET
    )
    return with_decimals(document, build.card.units.decimals)
