"""Findings about what went into the card."""

from collections.abc import Iterator

from scorecard.card.scorecard import Scorecard
from scorecard.data.description import LACKING, DataDescription
from scorecard.errors import nearest
from scorecard.selection.trail import Selection
from scorecard.validation.findings.finding import Evidence, Finding, Severity
from scorecard.validation.samples import Sample
from scorecard.values.labels import matching_keys, outcome_key
from scorecard.values.names import is_about
from scorecard.values.wording import quoted_list

SUSPECT_IV = 0.5


def swapped_labels(development: Sample) -> Iterator[Finding]:
    rate = float(development.overall.counts.bad_rate[0])
    if rate > 0.5:
        message = f"Bads are the majority ({rate:.1%} of development): the labels may be swapped."
        action = "Check that data.bad names the bad outcome."
        yield Finding("high", "bad_majority", message, action, Evidence("bad rate", rate, 0.5))


def overruled(selection: Selection) -> Iterator[Finding]:
    for name, failed in selection.overruled.items():
        severity: Severity = "high" if failed.status in ("prohibited", "leak") else "low"
        message = f"{name} is on the card by request. {failed.reason}"
        action = "Have it approved and record why, or remove keep: true or its place in selection.fixed."
        yield Finding(severity, f"kept_{failed.status}", message, action, Evidence("IV", failed.iv or 0.0), name)


def hindsight(selection: Selection) -> Iterator[Finding]:
    action = "If it was not, add it to data.exclude: no test can tell."
    for name, table in selection.tables.items():
        question = f"Was {name} known at application?"
        nature = selection.candidates[name].nature
        if nature.hindsight:
            message = f"{question} Its name suggests a later time; its IV is {table.iv:.2f}."
            yield Finding("high", "hindsight", message, action, Evidence("IV", table.iv), name)
        elif nature.lenders_own:
            message = f"{question} Its name suggests a result of the lender's own decision; its IV is {table.iv:.2f}."
            yield Finding("medium", "lenders_own", message, action, Evidence("IV", table.iv), name)
        elif table.iv > SUSPECT_IV:
            message = f"{question} Its IV is {table.iv:.2f}, above {SUSPECT_IV}."
            yield Finding("medium", "suspect_iv", message, action, Evidence("IV", table.iv, SUSPECT_IV), name)


def proxies(selection: Selection) -> Iterator[Finding]:
    for name, table in selection.tables.items():
        if proxy := selection.candidates[name].nature.proxy:
            message = f"{name} is {proxy}, a possible proxy for race or national origin."
            action = "Have it reviewed for fair lending, or exclude it."
            yield Finding("medium", "proxy", message, action, Evidence("IV", table.iv), name)


def numbers_in_disguise(data: DataDescription) -> Iterator[Finding]:
    for column in data.columns:
        if column.numbers_in_disguise and not is_about(column.name, "proxy", "a postcode"):
            message = f"{column.name} was read as {column.read_as}, but each is a number with zeros in front or a unit."
            action = "If its order matters, remove any unit and set type: number. If not, set type: category."
            yield Finding("medium", "numbers_as_text", message, action, Evidence("columns", 1), column.name)


def unmatched_values(card: Scorecard, data: DataDescription, selection: Selection) -> Iterator[Finding]:
    """What the analyst typed and no row has: most often a slip of the pen."""
    for name, candidate in selection.candidates.items():
        if absent := candidate.absent_levels:
            hint = nearest(absent[0], [level for group in candidate.fine.bins.groups for level in group])
            message = f"The groups of {name} name {quoted_list(absent)}, which no development row has.{hint}"
            action = "Check the spelling and the brackets. To move blanks, use join."
            yield Finding("medium", "absent_level", message, action, Evidence("levels", len(absent), 0), name)
    present = {outcome_key(outcome.value) for outcome in data.outcome_values}
    if absent := tuple(value for value in card.source.bad if not matching_keys([value], present)):
        message = f"data.bad names {quoted_list(absent)}, which no row has."
        yield Finding("medium", "absent_outcome", message, "Check the spelling.", Evidence("values", len(absent), 0))


def left_out(data: DataDescription, selection: Selection) -> Iterator[Finding]:
    for decision in selection.trail:
        if decision.status in ("leak", "prohibited"):
            name, iv = decision.characteristic, Evidence("IV", decision.iv or 0.0)
            action = "Nothing, unless it was misjudged: keep: true overrules."
            yield Finding("low", decision.status, f"{name} was left out. {decision.reason}", action, iv, name)
    for column in data.columns:
        if column.reason.startswith(LACKING):
            message, gap = f"{column.name} cannot be used. {column.reason}", Evidence("columns", 1)
            yield Finding("low", "rejects_lack_it", message, "Record it for all applicants.", gap, column.name)
        if days := column.placeholders:
            message = f"{column.name} holds {quoted_list(days)}, which may stand for no date, but counts as a real one."
            action = f"If it means blank, list it under data.missing: [{', '.join(days)}]."
            yield Finding("high", "placeholder_date", message, action, Evidence("days", len(days), 0), column.name)
        if column.missing_tokens:
            tokens = ", ".join(f"'{token}' ({cells:,})" for token, cells in column.missing_tokens.items())
            message, action = f"In {column.name} these were read as blank: {tokens}.", "Check that they mean missing."
            cells = Evidence("cells", sum(column.missing_tokens.values()))
            yield Finding("low", "missing_tokens", message, action, cells, column.name)
    for topic, (message, action, count) in data.history.doubts.items() if data.history else ():
        yield Finding("low" if topic == "history_gaps" else "medium", topic, message, action, Evidence("count", count))
    if repeats := data.repeats:
        action = "Check whether they are one applicant's accounts, or copies made by a join."
        severity: Severity = "medium" if repeats.split else "low"
        yield Finding(severity, "repeated_rows", repeats.account, action, Evidence("rows", repeats.rows))
    for step in data.left_out:
        rows = Evidence("rows", step.rows)
        if step.rows:
            message = f"{step.reason}: {step.rows:,} of {data.rows_read:,} rows were left out."
            yield Finding("low", "rows_left_out", message, "Check that they do not belong in the population.", rows)
        else:
            message = f"A rule of data.exclude_rows leaves out no row: {step.reason}."
            yield Finding("medium", "idle_exclusion", message, "Check the rule's spelling.", rows)
