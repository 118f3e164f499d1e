"""What the analyst can do to the card as a whole. Each action is a function from the card to an `Edit`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.patches import Patch, fixing, of_column
from scorecard.editor.fitted import Scope
from scorecard.editor.patching import Action, Edit, Name, NumberOrNone, Words, choosing, set_keys, without_bins_file
from scorecard.errors import ConfigError
from scorecard.values.levels import level_key

_AS_IT_IS: Any = object()


def put_on(scope: Scope, /, name: str) -> Edit:
    excluded = scope.config.data.exclude
    if len(rest := [one for one in excluded if level_key(one) != level_key(name)]) < len(excluded):
        patches = [{"data": {"exclude": rest or None}}, _with(scope, name)]
        return Edit(f"Put {name} on the card", patches, name, notice=f"{name} is no longer in data.exclude.")
    name = scope.candidate(name).name
    return Edit(f"Put {name} on the card", [] if name in scope.on_card else [_with(scope, name)], name)


def take_off(scope: Scope, /, name: str) -> Edit:
    name = scope.candidate(name).name
    patches = [_without(scope, name), *choosing(scope, name, {"keep": None})] if name in scope.on_card else []
    return Edit(f"Take {name} off the card", patches, name)


def select_automatically(scope: Scope, /) -> Edit:
    patches: list[Patch] = [fixing(None, None)]
    patches += [
        fixing(one.segment, one.draft.listed)
        for one in scope.whole.scopes.values()
        if one is not scope and one.config.selection.fixed
    ]
    return Edit("Select the characteristics automatically", [*patches, fixing(scope.segment, None)], of_the_model=False)


def describe(
    scope: Scope,
    /,
    name: str,
    label: Words = _AS_IT_IS,
    reason: Words = _AS_IT_IS,
    wording: Words = _AS_IT_IS,
    code: Words = _AS_IT_IS,
) -> Edit:
    """The reason for an override is of one segment. The other words are of all."""
    one, changes = scope.candidate(name), _given(label=label, reason=reason, wording=wording, code=code)
    common = {key: value for key, value in changes.items() if scope.segment and key != "reason" and value}
    patches = choosing(scope, one.name, {key: value for key, value in changes.items() if key not in common})
    patches += [of_column(scope.segment, one.name, dict.fromkeys(common))]
    patches += [{"characteristics": {one.name: common}}]
    return Edit(f"Write the {' and '.join(changes)} of {one.name}", patches, one.name, of_the_model=False)


def derive(scope: Scope, /, name: Name, expression: Name) -> Edit:
    if not scope.config.derives(name):
        _check_new(scope, name)
    patches = [{"derive": {name: expression}}, _with(scope, name)]
    return Edit(f"Derive {name} as {expression}", patches, name)


def cross(scope: Scope, /, name: Name, sides: tuple[str, str]) -> Edit:
    _check_new(scope, name)
    return Edit(f"Cross {sides[0]} with {sides[1]}", [{"crosses": {name: sides}}, _with(scope, name)], name)


def remove(scope: Scope, /, name: str) -> Edit:
    config, data, key = scope.config, scope.draft.engine.description, level_key(name)
    if not config.derives(name) and key not in map(level_key, config.crosses):
        raise ConfigError(f"{name} is neither derived nor a cross. Take it off the card instead.")
    users = [one for one, profile in data.derived.items() if key in map(level_key, profile.uses)]
    if users := users + [one for one, sides in config.crosses.items() if key in map(level_key, sides)]:
        raise ConfigError(f"{users[0]} is made from {name}. Remove that first.")
    patches = without_bins_file(scope.whole, name, set(CharacteristicConfig.model_fields))
    for one in scope.whole.scopes.values():
        patches += [_without(one, name), of_column(one.segment, name, None)]
    common: dict[str, Any] = {section: {name: None} for section in ("derive", "crosses", "characteristics")}
    return Edit(f"Remove {name}", [*patches, common | ({"selection": {"fixed": None}} if scope.segment else {})])


def add_segment(scope: Scope, /, name: Name, where: Name, rest: Name = "others") -> Edit:
    """It starts with the characteristics of the segment that it is taken from."""
    source = list(scope.whole.scopes.values())[-1]
    last = source.segment or rest or "others"
    if not name or level_key(name) in map(level_key, [last, *scope.whole.given.segments]):
        raise ConfigError(f"A segment is already called '{name}'." if name else "Give the segment a name.")
    own = {"where": where} | ({"selection": {"fixed": source.draft.listed}} if source.segment else {})
    return Edit(f"Add the segment {name}, where {where}", [{"segments": {name: own, last: {}}}])


def remove_segment(scope: Scope, /, name: str) -> Edit:
    fitted = scope.whole
    segments, name = fitted.draft.config.segments, fitted.scope(name).segment or ""
    if not name:
        raise ConfigError("The card has no segments.")
    *others, last = (one for one in segments if one != name)
    patches = without_bins_file(fitted, next(iter(fitted.scope(name).on_card)), set(CharacteristicConfig.model_fields))
    if others:
        return Edit(f"Remove the segment {name}", [*patches, {"segments": {name: None, last: {"where": None}}}])
    own = set_keys(segments[last]) | {"where": None, "segments": None}
    return Edit(f"Remove the segment {name}", [*patches, own, fixing(None, fitted.scope(last).draft.listed)])


def set_cutoff(
    scope: Scope, /, score: NumberOrNone = _AS_IT_IS, gain: NumberOrNone = _AS_IT_IS, loss: NumberOrNone = _AS_IT_IS
) -> Edit:
    changes, (low, high) = _given(score=score, gain=gain, loss=loss), scope.config.scaling.range
    if changes.get("score") is not None and not low <= changes["score"] <= high:
        raise ConfigError(f"The cut-off must lie within the card's scores, from {low} to {high}.")
    words = [f"{key} {'none' if value is None else format(value, 'g')}" for key, value in changes.items()]
    return Edit(f"Set the cut-off: {', '.join(words)}", [{"cutoff": changes}], of_the_model=False)


def set_document(scope: Scope, /, purpose: Words = _AS_IT_IS, target_definition: Words = _AS_IT_IS) -> Edit:
    changes = _given(purpose=purpose, target_definition=target_definition)
    return Edit(f"Write the {' and '.join(changes).replace('_', ' ')}", [{"document": changes}], of_the_model=False)


ACTIONS: Sequence[Action] = (
    put_on, take_off, select_automatically, describe, derive, cross, remove, add_segment, remove_segment, set_cutoff,
    set_document,
)  # fmt: skip


def suggested(scope: Scope, title: str, patch: Patch) -> Edit:
    """What a proposal adds goes on the card in every segment, which is how its gain was measured."""
    if "segments" in patch and scope.segment:
        raise ConfigError("The card has segments already. Remove them first.")
    edit, name = Edit(title, [patch]), next(iter(patch.get("derive") or patch.get("crosses") or ()), None)
    if name is None:
        return edit
    _check_new(scope, name)
    return replace(edit, name=name, patches=[patch, *(_with(one, name) for one in scope.whole.scopes.values())])


def _given(**changes: Any) -> dict[str, Any]:
    return {key: value for key, value in changes.items() if value is not _AS_IT_IS}


def _with(scope: Scope, name: str) -> Patch:
    names = scope.draft.listed
    return fixing(scope.segment, names if level_key(name) in map(level_key, names) else [*names, name])


def _without(scope: Scope, name: str) -> Patch:
    if not (names := [one for one in scope.draft.listed if level_key(one) != level_key(name)]):
        raise ConfigError(f"{name} is the only characteristic on the card. Put another on first.")
    return fixing(scope.segment, names)


def _check_new(scope: Scope, name: str) -> None:
    taken = [*(column.name for column in scope.draft.engine.description.columns), *scope.config.crosses]
    if not name or level_key(name) in map(level_key, taken):
        raise ConfigError(f"The name '{name}' is taken. Choose another." if name else "Give it a name.")
