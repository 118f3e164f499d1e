"""The card, and what the edits have done to it, as the plain data of `static/types.d.ts`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from scorecard.arrays import Flags
from scorecard.card.segments import split_name
from scorecard.counts.table import ratio
from scorecard.data.applicants import SAMPLES
from scorecard.develop.draft import Draft
from scorecard.editor.bin_views import View, choices, figure, figures
from scorecard.editor.fitted import Fitted, Scope
from scorecard.validation.cutoffs import Cutoffs
from scorecard.validation.fairness.counts import approved_from
from scorecard.validation.fairness.figures import GroupFigures
from scorecard.validation.findings.finding import Finding
from scorecard.validation.samples import Sample
from scorecard.values.levels import level_key

_WORDS = {"cuts": "cuts by hand", "groups": "groups by hand", "sides": "cells by hand", "cells": "cells by hand"}
_WORDS |= {"order": "an order of levels", "join": "joined rows", "blanks": "neutral blanks", "points": "points by hand"}


def card_view(scope: Scope) -> View:
    config, card = scope.whole.given, scope.draft.bare_card
    return _size(scope) | {
        "name": config.card_name,
        "hash": scope.whole.draft.card.hash,
        "segments": [
            {"name": name, "where": own.where, "count": _size(scope.whole.scope(name))["count"]}
            for name, own in config.segments.items()
        ],
        "segment": scope.segment,
        "fixed": bool(scope.selection.fixed),
        "card": [_points(scope, name) for name in scope.on_card],
        "base_points": None if card.base_points is None else card.units.printed(card.base_points),
        "derived": [{"name": name, "expression": text} for name, text in config.derive.items()],
        "crosses": [{"name": name, "sides": list(sides)} for name, sides in config.crosses.items()],
        "document": config.document.model_dump(include={"purpose", "target_definition"}),
    }


def _size(scope: Scope) -> View:
    counts = scope.selection.candidates[next(iter(scope.on_card))].table.counts
    return {"count": float(counts.count.sum()), "bads": float(counts.bads.sum())}


def _points(scope: Scope, name: str) -> View:
    printed, one, units = scope.on_card[name], scope.selection.candidates[name], scope.config.scaling.units
    counts = one.table.counts
    lines = zip(printed.bins.slots, figures(counts.share), figures(counts.bad_rate), printed.rows, strict=True)
    rows = [
        {"label": slot.label, "share": share, "bad_rate": rate, "points": units.printed(row.points)}
        for slot, share, rate, row in lines
    ]
    return {"name": name, "rows": rows} | one.settings.model_dump(include={"label", "code", "wording"})


def _shown_samples(draft: Draft, held_back: bool) -> dict[str, Sample]:
    return {name: sample for name, sample in draft.samples.items() if held_back or name == "development"}


def findings_of(draft: Draft, held_back: bool) -> list[Finding]:
    found = draft.findings(held_back=held_back)
    untrue = {
        "no_test_sample": len(draft.samples) > 1 or bool(draft.config.samples.cross_validate),
        "no_out_of_time": "out_of_time" in draft.samples,
    }
    # The nearest spelling may be a level too rare to name.
    found = [replace(f, message=f.message.partition(" Did you")[0]) if f.topic == "absent_level" else f for f in found]
    return [finding for finding in found if not untrue.get(finding.topic)]


def findings_view(scope: Scope, now: list[Finding], at_start: list[Finding]) -> View:
    def key(finding: Finding) -> object:
        return finding.topic, finding.characteristic

    def view(finding: Finding, new: bool) -> View:
        segment, name = split_name(finding.characteristic or "", scope.whole.given.segments)
        own = {part: getattr(finding, part) for part in ("severity", "topic", "message", "action")}
        return own | {"characteristic": name if name and segment in (None, scope.segment) else None, "new": new}

    before, after = set(map(key, at_start)), set(map(key, now))
    return {
        "findings": [view(finding, key(finding) not in before) for finding in now],
        "resolved": [view(finding, False) for finding in at_start if key(finding) not in after],
    }


def effect_view(scope: Scope, start: Fitted, previous: Mapping[str, float], held_back: bool) -> View:
    before, draft, problem = scope_at(start, scope), scope.whole.draft, scope.fit.problem
    vif = dict(zip(problem.names, np.diag(problem.correlations.only(problem.names).inverse()), strict=True))
    tables, was = scope.selection.tables, before.selection.tables
    return {
        "gini": {
            name: {
                "now": figure(draft.gini[name]),
                "previous": figure(previous.get(name)),
                "start": figure(start.draft.gini.get(name)),
            }
            for name in _shown_samples(draft, held_back)
        },
        "ratios": _ratios_view(draft, start.draft, held_back),
        "wald": [
            {
                "term": term,
                "estimate": row.estimate,
                "std_error": figure(row.std_error),
                "chi2": figure(row.z and row.z**2),
                "p": figure(row.p_value),
                "vif": figure(vif.get(term)),
                "start": before.fit.wald[term].estimate if term in before.fit.wald else None,
            }
            for term, row in scope.fit.wald.items()
        ],
        "wald_gives_points": scope.config.model.method == "woe",
        "added": [name for name in tables if name not in was],
        "removed": [name for name in was if name not in tables],
        "rebinned": [name for name, table in tables.items() if name in was and not table.same_as(was[name])],
    }


def scope_at(start: Fitted, scope: Scope) -> Scope:
    """A new segment was taken from the last one."""
    return start.scopes.get(scope.segment) or list(start.scopes.values())[-1]


def cutoff_view(draft: Draft, held_back: bool) -> View:
    stakes, development = draft.config.cutoff, draft.applied["development"]
    tables = {name: Cutoffs.of(draft.applied[name]) for name in _shown_samples(draft, held_back)}
    scores, reached = development.scores, development.scores[development.by_score.count > 0]
    # Rounded outwards, so that the ends are nobody's score.
    units, best = draft.bare_card.units, tables["development"].most_profitable(stakes)
    ten, chosen = 10 * abs(units.per_point), draft.config.held_cutoff
    ends = [reached[0] // ten * ten, reached[-1] // ten * ten + ten, *([] if chosen is None else [chosen])]
    shown = (scores >= min(ends)) & (scores <= max(ends))
    shown[shown] = units.worth_listing(scores[shown])
    named = (chosen, best, draft.fairness.baseline.cutoff if draft.fairness else None)
    shown |= np.isin(scores, [score for score in named if score is not None])
    return stakes.model_dump(include={"score", "gain", "loss"}) | {
        "most_profitable": None if best is None else units.printed(best),
        "rises_with_risk": units.rises_with_risk,
        "reject_rate": draft.refused and draft.refused.inference.reject_rate,
        "groups": _ratio_curves(draft, shown, held_back),
        "scores": units.printed(scores[shown]).tolist(),
        "curves": {
            name: {
                "approval_rate": figures(table.approval_rate[shown]),
                "bad_rate": figures(table.bad_rate[shown]),
                "profit": figures(table.profit(stakes)[shown]),
            }
            for name, table in tables.items()
        },
    }


def overrides_view(scope: Scope, start: Fitted) -> list[View]:
    before, found = scope_at(start, scope).on_card, []
    for name, one in scope.selection.candidates.items():
        what = [_WORDS.get(key) or _rule(key, value) for key, value in choices(one).items()]
        if (name in scope.on_card) != (name in before):
            what.insert(0, "taken off the card" if name in before else "put on the card")
        elif one.settings.keep:
            what.insert(0, "kept on the card")
        if what or one.settings.reason:
            text = ", ".join(dict.fromkeys(what)) or "a reason alone"
            found.append({"name": name, "what": text[0].upper() + text[1:], "reason": one.settings.reason})
    return found


def _rule(key: str, value: Any) -> str:
    return f"{key.replace('_', ' ').replace('min ', 'least ').replace('max ', 'most ')} {value}"


def _ratios_view(draft: Draft, start: Draft, held_back: bool) -> View | None:
    if not draft.fairness:
        return None
    began = start.fairness.figures if start.fairness else ()
    rates = {(one.attribute, one.group, one.sample): one.approval_rate for one in began}

    def then(one: GroupFigures) -> float | None:
        """Against today's reference, which an edit can change where none is named."""
        own, theirs = (rates.get((one.attribute, name, one.sample)) for name in (one.group, one.reference))
        return own / theirs if own is not None and theirs else None

    groups = [
        names | {"air": {one.sample: {"now": figure(one.air), "start": then(one)} for one in rows}}
        for names, rows in _compared(draft, held_back)
    ]
    return {
        "cutoff": draft.bare_card.units.printed(draft.fairness.baseline.cutoff),
        "min_air": draft.config.fairness.min_air,
        "groups": groups,
    }


def _ratio_curves(draft: Draft, shown: Flags, held_back: bool) -> list[View]:
    def curve(one: GroupFigures) -> View:
        assert draft.fairness
        groups = draft.fairness.tally[one.attribute][SAMPLES.index(one.sample)]
        own, theirs = (approved_from(groups[level_key(name)].by_score)[shown] for name in (one.group, one.reference))
        return {"approval_rate": figures(own.round(4)), "air": figures(ratio(own, theirs).round(4))}

    return [names | {"curves": {one.sample: curve(one) for one in rows}} for names, rows in _compared(draft, held_back)]


def _compared(draft: Draft, held_back: bool) -> Iterator[tuple[View, list[GroupFigures]]]:
    """Each group of development but the references, with the samples in which it and its reference may be shown."""
    every = draft.fairness.figures if draft.fairness else ()
    with_reference = {(one.attribute, one.sample) for one in every if one.is_reference}
    found: dict[tuple[str, str], list[GroupFigures]] = {}
    for one in every:
        if not one.is_reference and (one.attribute, one.sample) in with_reference:
            if one.sample == "development":
                found[one.attribute, one.group] = [one]
            elif held_back:
                found.get((one.attribute, one.group), []).append(one)
    for (attribute, group), rows in found.items():
        yield {"attribute": attribute, "group": group, "reference": rows[0].reference}, rows
