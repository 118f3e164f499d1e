"""What a reviewer should know before trusting the card, the most serious first."""

from scorecard.develop.record import Build
from scorecard.reporting.document import Note, Section, Topic
from scorecard.reporting.findings_table import findings_blocks
from scorecard.reporting.tables import table_of

_CHECKED = Note(
    "A finding with no threshold is reported whatever its figure. The checks cover signs, leaks and suspect IV, "
    "prohibited bases and the age rule, a drop in Gini, calibration, drift, WoE orders that reverse, unexpected "
    "shapes, thin bins, concentration and the cap."
)


def section(build: Build) -> Section:
    return Section("Findings", [Topic("", "Findings", [*findings_blocks(table_of(build, "findings")), _CHECKED])])
