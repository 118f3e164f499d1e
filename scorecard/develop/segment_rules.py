"""The rules of a config's segments, bound to the data, and what they inherit from the columns that they read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import inf

from scorecard.binning.columns import Candidate, ColumnBinner, nature_from
from scorecard.card.segments import SEGMENT, Segment
from scorecard.config.root import Config
from scorecard.counts.engine import Engine
from scorecard.counts.tallies import bounded_sample
from scorecard.data.applicants import Applicants
from scorecard.data.derived import Scope
from scorecard.data.typed.nature import Nature
from scorecard.errors import ConfigError
from scorecard.selection.screens import barred_by
from scorecard.validation.age_segments import AgeMove
from scorecard.validation.findings.finding import Evidence, Finding
from scorecard.values.expressions import call
from scorecard.values.levels import level_key

# A segment that starts this near to the age of the elderly, at 55, may be raised as a whole.
_NEARLY = 0.88


@dataclass(frozen=True)
class Rules:
    segments: tuple[Segment, ...] = ()
    age_moves: tuple[AgeMove, ...] = ()
    findings: tuple[Finding, ...] = ()


def rules_of(engine: Engine, config: Config, binner: ColumnBinner) -> Rules:
    if not config.segments:
        return Rules()
    scope, sample = Scope(engine.description, config), bounded_sample(engine)
    segments, read, findings = [], dict[str, Candidate](), list[Finding]()
    for name, own in config.segments.items():
        if own.where is None:
            segments.append(Segment(name))
            continue
        setting = f"segments.{name}.where"
        rule = scope.condition(setting, own.where)
        sources = binner.candidates(engine, config, scope.uses(own.where))
        unapproved = [one for one in sources if not one.settings.keep]
        nature = nature_from(name, Nature(), rule, sample, sources)
        barred = barred_by(nature, sources)
        if barred and any(barred_by(one.nature, [one]) for one in unapproved):
            raise ConfigError(f"{setting} cannot be used. {barred[1]} If a column is misjudged, set keep: true on it.")
        findings += _doubts(name, nature, barred)
        segments.append(Segment(name, rule, scope.formula(own.where)))
        read |= {one.name: one for one in sources}
    return Rules(tuple(segments), tuple(_age_moves(segments, list(read.values()), sample, config)), tuple(findings))


def _doubts(segment: str, nature: Nature, barred: tuple[str, str] | None) -> Iterator[Finding]:
    rule, one = f"The rule of the segment '{segment}'", Evidence("rules", 1)
    if barred:
        message = f"{rule} stands only by request. {barred[1]}"
        yield Finding("high", f"kept_{barred[0]}", message, "Have it approved and record why, or change the rule.", one)
    if nature.hindsight or nature.lenders_own:
        what = "a later time" if nature.hindsight else "a result of the lender's own decision"
        message, action = (
            f"{rule} reads a column whose name suggests {what}.",
            "Check that it was known at application.",
        )
        topic = "hindsight" if nature.hindsight else "lenders_own"
        yield Finding("high" if nature.hindsight else "medium", topic, message, action, one)
    if nature.proxy:
        message = f"{rule} reads {nature.proxy}, a possible proxy for race or national origin."
        yield Finding("medium", "proxy", message, "Have it reviewed for fair lending, or change the rule.", one)


def _age_moves(
    segments: Sequence[Segment], sources: Sequence[Candidate], sample: Applicants, config: Config
) -> Iterator[AgeMove]:
    ages = [one for one in sources if one.nature.age or one.nature.birth_date]
    rules = [segment.rule for segment in segments if segment.rule is not None]
    numbered = call("case", *(part for n, rule in enumerate(rules) for part in (rule, str(n))), str(len(rules)))
    if not ages or not (age := nature_from(SEGMENT, Nature(), numbered, sample, sources).age):
        return
    names, (least, most) = frozenset(one.name for one in ages), age.elderly_from
    told = (one for own in config.segments.values() for one in own.characteristics.items())
    enforced = any(one.settings.age_rule for one in ages)
    enforced |= any(own.age_rule and level_key(name) in map(level_key, names) for name, own in told)
    spans = {int(number): span for number, span in age.bands.items()}
    # Where development has nobody so old, they will come to the segment of its oldest.
    least = min(least, max(end for _, end in spans.values()) - 1e-9)
    for younger, older in permutations(sorted(spans), 2):
        # To get from one to the other, the rule of whichever comes first has to change its answer.
        by_age = names.intersection(rules[min(younger, older)].inputs)
        if by_age and spans[younger][0] < min(most, spans[older][1]) and spans[older][1] > least:
            elderly = spans[older][0] >= most * (_NEARLY if 0 < most < inf else 1)
            yield AgeMove(ages[0].name, names, younger, older, enforced, elderly)
