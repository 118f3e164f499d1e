"""`scorecard.Editor`. The config's text is the only state: an action rewrites it, and all else follows."""

import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from threading import RLock
from typing import Any, Self

from pydantic import ConfigDict, ValidationError, validate_call

from scorecard.card.scorecard import Scorecard
from scorecard.config.patches import fixing, of_column
from scorecard.develop.bench import Progress, quiet
from scorecard.editor import bin_edits, card_edits, card_views, setting_edits
from scorecard.editor.additions import Additions
from scorecard.editor.bin_views import View, candidate_view, characteristic_view
from scorecard.editor.fitted import Fitted, Scope
from scorecard.editor.history import Step
from scorecard.editor.jobs import Job
from scorecard.editor.open_config import ConflictError, OpenConfig
from scorecard.editor.opened import Opened
from scorecard.editor.patching import Edit, rewritten
from scorecard.errors import ConfigError, ScorecardError, nearest

_OF_A_CANDIDATE = {action.__name__: action for action in (*bin_edits.ACTIONS, *setting_edits.ACTIONS)}
_OF_THE_CARD = {action.__name__: action for action in card_edits.ACTIONS}
_OF_THE_FILE = ("undo", "redo", "save", "reload")
_OF_THE_EDITOR = ("show_held_back", "suggest", "take_suggestion", "leave_suggestion", "build")


class Editor:
    """A config file under edit. An action that is refused raises `ScorecardError`, and changes nothing."""

    def __init__(self, config: str | Path, *, progress: Progress = quiet) -> None:
        self.path, self.revision = Path(config).absolute(), 0
        self._file, self._lock, self._additions = OpenConfig(self.path, progress), RLock(), Additions()
        self._findings = lru_cache(3)(card_views.findings_of)
        self._shown = self._report_opened = False
        self._jobs, self._left, self._report_key = {"suggest": Job(), "build": Job()}, set[int](), ""

    @property
    def text(self) -> str:
        """What a save would write."""
        return self._now.text

    @property
    def card(self) -> Scorecard:
        return self._now.draft.card

    @property
    def unsaved(self) -> bool:
        return self._file.history.unsaved

    def act(self, action: str, /, *, segment: str | None = None, **arguments: Any) -> None:
        """Any `Action` of docs/editor.md, such as `act("merge", name="income", rows=[0, 1])`."""
        with self._lock:
            if action in _OF_A_CANDIDATE:
                scope, name = self._now.scope(segment), {"name": arguments.pop("name")} if "name" in arguments else {}
                one = Opened(scope, _called(action, Scope.candidate, scope, name))
                self._apply(_called(action, _OF_A_CANDIDATE[action], one, arguments))
            elif action in _OF_THE_CARD:
                self._apply(_called(action, _OF_THE_CARD[action], self._now.scope(segment), arguments))
            elif action in _OF_THE_FILE:
                _called(action, getattr(OpenConfig, action), self._file, arguments)
            elif action in _OF_THE_EDITOR:
                _called(action, getattr(Editor, f"_{action}"), self, arguments)
            else:
                known = [*_OF_A_CANDIDATE, *_OF_THE_CARD, *_OF_THE_FILE, *_OF_THE_EDITOR]
                raise ConfigError(f"There is no action '{action}'.{nearest(action, known)}")
            self.revision += 1

    def answer(self, revision: int, action: Mapping[str, Any], segment: str | None, name: str | None) -> View:
        """Act for a page that shows `revision`, and give its next state."""
        with self._lock:
            if revision != self.revision:
                raise ConflictError(
                    "stale", "The card was changed in another tab. Look at it as it is now, and try again."
                )
            arguments = {key: value for key, value in action.items() if key not in ("type", "segment")}
            self.act(str(action.get("type")), segment=segment, **arguments)
            return self.state(name, segment)

    def state(self, name: str | None = None, segment: str | None = None) -> View:
        """All that the screen shows. A name or a segment that an edit has taken away is passed over."""
        with self._lock:
            file, now, start, shown = self._file, self._now, self._file.start, self._shown
            scope = now.scopes.get(segment) or now.scope(None)
            before, adds, one = card_views.scope_at(start, scope), self._additions.of(scope), scope.find(name or "")
            findings = self._findings(now.draft, shown), self._findings(start.draft, shown)
            notice, file.notice = file.notice, None
            return {
                **self.pulse(),
                **card_views.card_view(scope),
                "file": self.path.name,
                "unsaved": self.unsaved,
                "notice": notice,
                "held_back": {"shown": shown, "seen": file.held_back_seen, "samples": list(now.draft.samples)[1:]},
                "candidates": [candidate_view(scope, decision, before, adds) for decision in scope.selection.trail],
                "effect": card_views.effect_view(scope, start, file.previous_gini, shown)
                | card_views.findings_view(scope, *findings),
                "cutoff": card_views.cutoff_view(now.draft, shown),
                "suggestions": self._suggestions(),
                "record": file.history.view | {"overrides": card_views.overrides_view(scope, start)},
                "characteristic": one and characteristic_view(Opened(scope, one), held_back=shown),
            }

    def preview(self, action: str, /, *, segment: str | None = None, **arguments: Any) -> View:
        """The candidate that "derive" or "cross" would make, before it is on the card."""
        if action not in ("derive", "cross"):
            raise ConfigError("Only derive and cross have a preview.")
        with self._lock, self._without_lines():
            edit = _called(action, _OF_THE_CARD[action], self._now.scope(segment), arguments)
            text = rewritten(self.text, [*self._now.draft.held_still, edit.patches[0]])
            scope = self._file.fitted(text).scope(segment)
            one, adds = Opened(scope, scope.candidate(edit.name)), self._additions.of(scope)
            return {
                "candidate": candidate_view(scope, scope.selection.decisions[one.name], None, adds),
                "characteristic": characteristic_view(one, held_back=False),
            }

    def pulse(self) -> View:
        """Never waits for an edit."""
        build = self._jobs["build"]
        built = {key: build.report.get(key) for key in ("folder", "hash")}
        built["report"] = built["folder"] and f"/report/{self._report_key}"
        return {
            "revision": self.revision,
            "changed_on_disk": bool(self._file.changed_on_disk()),
            "jobs": {"suggest": self._jobs["suggest"].view, "build": build.view | built},
        }

    def report(self, key: str) -> Path | None:
        """The page of the last build. It has held-back figures, so the next edit of the model records them as seen."""
        folder = self._jobs["build"].report.get("folder")
        if not folder or not secrets.compare_digest(key.encode(), self._report_key.encode()):
            return None
        self._report_opened = True
        return Path(folder) / "report.html"

    def wait(self) -> None:
        """Until "build" and "suggest" have ended."""
        for job in self._jobs.values():
            job.wait()

    def close(self) -> None:
        for job in self._jobs.values():
            job.stop()
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _show_held_back(self, show: bool) -> None:
        file = self._file
        if show and len(self._now.draft.samples) == 1:
            raise ConfigError("No rows are held back. Set samples.test in the config.")
        if show and not file.held_back_seen:
            previous = file.previous_gini
            file.go(file.history, seen=True)
            file.previous_gini = previous
        self._shown = show

    def _suggest(self) -> None:
        if self._jobs["suggest"].running:
            return
        # The search cannot add to a fixed list, so what is on the card is kept instead.
        patches = [fixing(None, None)]
        for one in self._now.scopes.values():
            if one.selection.fixed:
                kept = (of_column(one.segment, name, {"keep": True}) for name in one.on_card)
                patches += [fixing(one.segment, None), *kept]
        self._jobs["suggest"] = Job({"job": "suggest", "path": str(self.path), "text": rewritten(self.text, patches)})
        self._left.clear()

    def _take_suggestion(self, id: int) -> None:
        proposal = self._proposal(id)
        try:
            self._apply(card_edits.suggested(self._now.scope(None), proposal["title"], proposal["patch"]))
        except ScorecardError as error:
            if any(one["status"] != "taken" for one in self._suggestions()[:id]):
                raise ConfigError(f"{error} It may build on a suggestion above it: take that first.") from None
            raise
        self._left.discard(id)

    def _leave_suggestion(self, id: int) -> None:
        self._proposal(id)
        self._left.add(id)

    def _build(self) -> None:
        if self._jobs["build"].running:
            raise ConfigError("A build is running. Wait for it to end.")
        self._file.save()
        self._report_key = secrets.token_urlsafe(24)
        self._jobs["build"] = Job({"job": "build", "path": str(self.path), "hash": self.card.hash})

    @property
    def _now(self) -> Fitted:
        return self._file.now

    @contextmanager
    def _without_lines(self) -> Iterator[None]:
        """An error's line is of a text that nobody has seen."""
        try:
            yield
        except ConfigError as error:
            raise ConfigError(re.sub(rf"^{re.escape(self.path.name)}(, line \d+)?: ", "", str(error))) from None

    def _apply(self, edit: Edit) -> None:
        text = rewritten(self.text, edit.patches)
        if text == self.text:
            self._file.notice = edit.notice or "That changes nothing."
            return
        if edit.of_the_model and (still := self._now.draft.held_still):
            text = rewritten(self.text, [*still, *edit.patches])
        bins_file, step = self._now.given.bins, Step(title=edit.title, text=text, name=edit.name)
        with self._without_lines():
            self._file.go(self._file.history.then(step), seen=edit.of_the_model and self._report_opened)
        self._file.notice = edit.notice
        if bins_file and not self._now.given.bins:
            self._file.notice = f"The entries of {bins_file.name} have moved into the config, which no longer names it."

    def _proposal(self, number: int) -> dict[str, Any]:
        proposals: list[dict[str, Any]] = self._jobs["suggest"].report.get("proposals", [])
        if not 0 <= number < len(proposals):
            raise ConfigError(f"There is no suggestion {number}.")
        return proposals[number]

    def _suggestions(self) -> list[View]:
        done = {step.title for step in self._file.history.steps[: self._file.history.position + 1]}
        return [
            {"id": number, "title": one["title"], "gain": one["gain"]}
            | {"status": "taken" if one["title"] in done else "left" if number in self._left else "open"}
            for number, one in enumerate(self._jobs["suggest"].report.get("proposals", []))
        ]


@cache
def _checking(function: Callable[..., Any]) -> Callable[..., Any]:
    return validate_call(config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))(function)


def _called(action: str, function: Callable[..., Any], first: object, arguments: Mapping[str, Any]) -> Any:
    try:
        return _checking(function)(first, **arguments)
    except ValidationError as error:
        detail = error.errors()[0]
        if detail["type"] == "value_error":
            raise ConfigError(f"{detail['msg'].removeprefix('Value error, ')}.") from None
        raise ConfigError(f"{action}: {detail['loc'][0]}: {detail['msg'].lower()}.") from None
