"""The card as one Python module that needs only the standard library."""

import re
from collections.abc import Iterator
from importlib.resources import files
from inspect import getsource
from string import Template

from scorecard.card.population import rule_bounds
from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.export.options import ExportOptions
from scorecard.values import levels, numbers
from scorecard.values.cell import number_as_level
from scorecard.values.labels import YES_OR_NO, matching_keys, outcome_key
from scorecard.version import __version__


def export(card: Scorecard, options: ExportOptions) -> str:
    reasons = ReasonOrder.of(card)
    # The toolkit's own source, so that the two cannot drift apart.
    grammar = "\n\n".join([*map(getsource, (levels, numbers)), getsource(number_as_level), getsource(outcome_key)])
    template = files("scorecard.templates").joinpath("export/python.txt").read_text(encoding="utf-8")
    return Template(template).substitute(
        version=__version__,
        name=repr(card.name),
        hash=repr(card.hash),
        score_min=card.score_min,
        score_max=card.score_max,
        scale=(float(card.pd_scale.offset), float(card.pd_scale.factor)) if card.pd_scale else (None, None),
        most_reasons=MOST_REASONS,
        reasons="\n".join(f"    {r.code, r.start, [c.name for c in r.characteristics]}," for r in reasons.reasons),
        wordings="\n".join(f"    {number}: {text!r}," for number, text in enumerate(reasons.texts)),
        grades="\n".join(f"    ({grade.score_from}, {grade.name!r})," for grade in card.grades),
        inputs="\n".join(
            f"    {n!r}: Reading{r.type, r.missing, r.decimal, r.codes}," for n, r in card.readings.items()
        ),
        table="\n".join(f"    {line}" for c in card.characteristics for line in _characteristic(card, c, reasons)),
        exclusions="\n".join(_exclusions(card)),
        grammar=re.sub("(?m)^from scorecard.*\n", "", grammar),
    )


def _characteristic(card: Scorecard, c: Characteristic, reasons: ReasonOrder) -> Iterator[str]:
    source = card.input_of(c)
    usual = f", usual={float(source.extremes.low), float(source.extremes.high)}" if source.extremes else ""
    yield f"Characteristic({c.name!r}, input={source.name!r}{usual}, rules=["
    for rule in c.bins.rules:
        wording = int(reasons.wordings[c.name][rule.row])
        operand = float(rule.number) if rule.test in ("equals", "below") else None
        shown = f"{{{', '.join(map(repr, rule.keys))}}}" if rule.keys else operand
        extras = f", wording={wording}" * (wording < len(reasons.texts)) + ", flag=True" * c.flagged[rule.row]
        yield f"    Rule({rule.test!r}, {shown}, points={c.points[rule.row]}{extras}),"
    yield "]),"


def _exclusions(card: Scorecard) -> Iterator[str]:
    for rule in card.exclusions:
        keys = [key for key in {*map(outcome_key, rule.values), *YES_OR_NO} if matching_keys(rule.values, {key})]
        kind, operand = ("category", sorted(keys)) if rule.values else ("number", rule_bounds(rule))
        yield f"    ({rule.column!r}, Reading{kind, card.source.file.missing + rule.codes, '.'}, {operand}),"
