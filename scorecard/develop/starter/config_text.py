"""A proposal as short, commented YAML."""

import textwrap
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from scorecard.config.locations import URL
from scorecard.config.yaml_text import comment, flow
from scorecard.develop.starter.proposal import Proposal
from scorecard.values.codes import text_codes

QUESTION = "QUESTION:"
_OWN_OUTPUTS = (
    "Does the lender set these in deciding? Then they echo the old decision, and a new applicant has none. "
    "Remove from this list any that the applicant brings."
)


def config_text(proposal: Proposal, data_path: str) -> str:
    schema = Path(str(files("scorecard") / "config.schema.json")).as_uri()
    lines = [
        f"# yaml-language-server: $schema={schema}",
        '# A first config from `scorecard init`. Check each line marked "guess".',
        "data:",
        *(f"  {line}" for line in _data(proposal, data_path)),
        *_characteristics(proposal),
    ]
    return "\n".join(lines) + "\n"


def _guess(setting: str, why: str) -> str:
    return f"{setting}  {comment(f'guess: {why}')}"


def _data(proposal: Proposal, data_path: str) -> Iterator[str]:
    yield f"{'url' if URL.match(data_path) else 'path'}: {flow(data_path)}"
    yield from (f"{key}: {flow(value)}" for key, value in proposal.file_options.items())
    yield f"target: {flow(proposal.target)}"
    yield from _outcome(proposal)
    if proposal.id:
        yield _guess(f"id: {flow(proposal.id)}", "it identifies the rows")
    if proposal.date_trouble:
        yield from _paragraph(f"guess: the date of application, but not usable yet. {proposal.date_trouble}")
        yield comment(f"date: {flow(proposal.date)}")
    elif proposal.date:
        yield _guess(f"date: {flow(proposal.date)}", "the date of application; the latest 20% are held out of time")
    if proposal.weight:
        yield _guess(f"weight: {flow(proposal.weight)}", "from its name")
        if proposal.frequency:
            yield _guess("weight_kind: frequency", "it counts identical rows")
    if proposal.special:
        yield _guess(f"special: {flow(proposal.special)}", "spikes far from the other values, in most columns")
    yield from _exclusions(proposal)


def _direction_question(proposal: Proposal) -> str:
    return (
        f"{QUESTION} Is {flow(proposal.outcome.bad[0])} the bad outcome? Neither the target's name nor its values "
        "say, and if it is not, the card will run backwards. Correct data.bad, or give init --bad."
    )


def _outcome(proposal: Proposal) -> Iterator[str]:
    outcome = proposal.outcome
    if not outcome.why:
        yield from _paragraph(_direction_question(proposal))
    for key, values in {"bad": outcome.bad, **({"good": outcome.good} if len(outcome.counts) > 2 else {})}.items():
        rows = sum(outcome.counts[value] for value in values)
        rest = "the other rows are left out" if outcome.neither else "all the rest"
        why = (outcome.why or "the rarer outcome") if key == "bad" else rest
        share = rows / sum(outcome.counts.values())
        setting, note = f"{key}: {flow(values if len(values) > 1 else values[0])}", f"{why}; {rows:,} rows, {share:.1%}"
        yield f"{setting}  {comment(note)}" if outcome.told and key == "bad" else _guess(setting, note)
    if outcome.neither:
        yield from _paragraph("Left out: " + ", ".join(f"{v} ({outcome.counts[v]:,})" for v in outcome.neither))


def _exclusions(proposal: Proposal) -> Iterator[str]:
    if proposal.leaks or proposal.unreadable or proposal.lenders_own:
        yield "exclude:"
    for name, why in proposal.leaks.items():
        yield _guess(f"  - {flow(name)}", why)
    for name, error in proposal.unreadable.items():
        yield from (f"  {line}" for line in _paragraph(error))
        yield _guess(f"  - {flow(name)}", "left out until it can be read")
    if proposal.lenders_own:
        yield from (f"  {line}" for line in _paragraph(f"{QUESTION} {_OWN_OUTPUTS}"))
    for name, iv in proposal.lenders_own.items():
        yield _guess(f"  - {flow(name)}", f"the lender's own output (IV {iv:.2f})")
    if proposal.suspects:
        strong = ", ".join(f"{name} (IV {iv:.2f})" for name, iv in proposal.suspects.items())
        yield from _paragraph(f"Very strong, so exclude any that was not known at application: {strong}")


def _characteristics(proposal: Proposal) -> Iterator[str]:
    if proposal.own_special:
        yield "characteristics:"
    for name, codes in proposal.own_special.items():
        yield f"  {flow(name)}:"
        why = "words among the numbers" if text_codes(codes) else "a spike far from the other values"
        yield _guess(f"    special: {flow(codes)}", why)


def _paragraph(text: str) -> list[str]:
    return [comment(line) for line in textwrap.wrap(text, 110)]
