"""`scorecard.Editor`. The config's text is the only state: an action rewrites it, and all else follows."""

import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from difflib import unified_diff
from functools import cache, lru_cache, partial
from pathlib import Path
from threading import RLock
from typing import Any, Self

from pydantic import ConfigDict, ValidationError, validate_call

from scorecard.api.held_rows import HeldRows
from scorecard.card.scorecard import Scorecard
from scorecard.config.loading import read_text
from scorecard.config.patches import Patch, fixing, in_segment
from scorecard.config.root import Config
from scorecard.develop.bench import Progress, quiet
from scorecard.editor import bin_edits, card_edits, card_views
from scorecard.editor.additions import Additions
from scorecard.editor.bin_views import View, candidate_view, characteristic_view, figure
from scorecard.editor.fitted import Fitted, Scope
from scorecard.editor.history import History, Step, draft_of
from scorecard.editor.jobs import Job
from scorecard.editor.patching import Edit, rewritten
from scorecard.errors import ConfigError, ScorecardError, nearest
from scorecard.io.output import exists, write_files
from scorecard.passwords import with_passwords_of, without_passwords

_EDITS = {action.__name__: action for action in (*bin_edits.ACTIONS, *card_edits.ACTIONS)}
_COMMANDS = (
    "undo",
    "redo",
    "save",
    "reload",
    "show_held_back",
    "suggest",
    "take_suggestion",
    "leave_suggestion",
    "build",
)


class ConflictError(ScorecardError):
    """Going on would lose what was done elsewhere. `kind` is "stale" for another tab, and "disk" for the file."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Editor:
    """A config file under edit. An action that is refused raises `ScorecardError`, and changes nothing."""

    def __init__(self, config: str | Path, *, progress: Progress = quiet) -> None:
        self.path, self.revision = Path(config).absolute(), 0
        self._lock, self._rows, self._additions = RLock(), HeldRows(None, None, keep_cells=True), Additions()
        self._findings = lru_cache(3)(card_views.findings_of)
        self._notice: str | None = None
        self._shown = self._report_opened = False
        self._previous: Mapping[str, float] = {}
        self._jobs, self._left, self._report_key = {"suggest": Job(), "build": Job()}, set[int](), ""
        self._history = History.of(read_text(self.path))
        if not self._recover(progress):
            self._start = self._now = Fitted.of(self._history.text, self.path, self._rows, progress)
        self._inputs = _stamps(self._now.given)

    @property
    def text(self) -> str:
        """What a save would write."""
        return self._now.text

    @property
    def card(self) -> Scorecard:
        return self._now.draft.card

    @property
    def unsaved(self) -> bool:
        return self._history.unsaved

    def act(self, action: str, /, *, segment: str | None = None, **arguments: Any) -> None:
        """Any `Action` of docs/editor.md, such as `act("merge", name="income", rows=[0, 1])`."""
        with self._lock:
            if action in _EDITS:
                self._apply(_called(action, _EDITS[action], self._now.scope(segment), arguments))
            elif action in _COMMANDS:
                _called(action, getattr(Editor, f"_{action}"), self, arguments)
            else:
                raise ConfigError(f"There is no action '{action}'.{nearest(action, [*_EDITS, *_COMMANDS])}")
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
            now, start, shown = self._now, self._start, self._shown
            scope, config = now.scopes.get(segment) or now.scope(None), now.given
            before, adds, one = card_views.scope_at(start, scope), self._additions.of(scope), scope.find(name or "")
            findings = self._findings(now.draft, shown), self._findings(start.draft, shown)
            notice, self._notice = self._notice, None
            return self.pulse() | {
                "name": config.card_name,
                "file": self.path.name,
                "hash": now.draft.card.hash,
                "unsaved": self.unsaved,
                "notice": notice,
                "held_back": {"shown": shown, "seen": self._seen, "samples": list(now.draft.samples)[1:]},
                **_size(scope),
                "segments": [
                    {"name": own, "where": rule.where, "count": _size(now.scope(own))["count"]}
                    for own, rule in config.segments.items()
                ],
                "segment": scope.segment,
                "fixed": bool(scope.config.selection.fixed),
                "candidates": [candidate_view(scope, decision, before, adds) for decision in scope.selection.trail],
                "effect": card_views.effect_view(scope, start, self._previous, shown)
                | card_views.findings_view(scope, *findings),
                "card": card_views.points_view(scope),
                "base_points": card_views.base_view(scope),
                "cutoff": card_views.cutoff_view(now.draft, shown),
                "derived": [{"name": own, "expression": text} for own, text in config.derive.items()],
                "crosses": [{"name": own, "sides": list(sides)} for own, sides in config.crosses.items()],
                "document": config.document.model_dump(include={"purpose", "target_definition"}),
                "suggestions": self._suggestions(),
                "record": self._record() | {"overrides": card_views.overrides_view(scope, start)},
                "characteristic": one and characteristic_view(scope, one, held_back=shown),
            }

    def preview(self, action: str, /, *, segment: str | None = None, **arguments: Any) -> View:
        """The candidate that "derive" or "cross" would make, before it is on the card."""
        if action not in ("derive", "cross"):
            raise ConfigError("Only derive and cross have a preview.")
        with self._lock, self._without_lines():
            edit = _called(action, _EDITS[action], self._now.scope(segment), arguments)
            scope = self._fitted(rewritten(self.text, [*self._now.draft.held_still, edit.patches[0]])).scope(segment)
            one = scope.candidate(edit.name)
            return {
                "candidate": candidate_view(
                    scope, scope.selection.decisions[one.name], None, self._additions.of(scope)
                ),
                "characteristic": characteristic_view(scope, one, held_back=False),
            }

    def pulse(self) -> View:
        """Never waits for an edit."""
        build = self._jobs["build"]
        built = {key: build.report.get(key) for key in ("folder", "hash")}
        built["report"] = built["folder"] and f"/report/{self._report_key}"
        return {
            "revision": self.revision,
            "changed_on_disk": bool(self._changed_on_disk()),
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
        self._rows.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _undo(self) -> None:
        if not self._history.position:
            raise ConfigError("There is nothing to undo.")
        self._go(self._history.at(self._history.position - 1))

    def _redo(self) -> None:
        if self._history.position + 1 == len(self._history.steps):
            raise ConfigError("There is nothing to redo.")
        self._go(self._history.at(self._history.position + 1))

    def _save(self, overwrite: bool = False) -> None:
        changed = self._changed_on_disk()
        if changed and not overwrite:
            message = f"{changed[0].name} has changed on disk since it was read. Reload it, or save over it."
            raise ConflictError("disk", message)
        if set(changed) - {self.path}:
            self._with_fresh_rows(self._history)
        if self.unsaved or self.path in changed:
            target = self.path.resolve()
            mode = target.stat().st_mode if exists(target) else None
            write_files({target: self.text.encode()})
            if mode:
                target.chmod(mode)
        self._history = self._history.model_copy(update={"saved": self.text})
        self._history.keep(self.path)

    def _reload(self) -> None:
        text = read_text(self.path)
        history = self._history.model_copy(update={"saved": text})
        history = history if text == self.text else history.then(Step(title=f"Reload {self.path.name}", text=text))
        (self._with_fresh_rows if set(self._changed_on_disk()) - {self.path} else self._go)(history)

    def _show_held_back(self, show: bool) -> None:
        if show and len(self._now.draft.samples) == 1:
            raise ConfigError("No rows are held back. Set samples.test in the config.")
        if show and not self._seen:
            previous = self._previous
            self._go(self._history, seen=True)
            self._previous = previous
        self._shown = show

    def _suggest(self) -> None:
        if self._jobs["suggest"].view["status"] == "running":
            return
        # The search cannot add to a fixed list, so what is on the card is kept instead.
        patches: list[Patch] = [{"selection": {"fixed": None}}]
        for one in self._now.scopes.values():
            if one.config.selection.fixed:
                kept = {"characteristics": {name: {"keep": True} for name in one.on_card}}
                patches += [fixing(one.segment, None), in_segment(one.segment, kept)]
        self._jobs["suggest"] = Job({"job": "suggest", "path": str(self.path), "text": self.text, "patches": patches})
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
        if self._jobs["build"].view["status"] == "running":
            raise ConfigError("A build is running. Wait for it to end.")
        self._save()
        self._report_key = secrets.token_urlsafe(24)
        self._jobs["build"] = Job({"job": "build", "path": str(self.path), "hash": self._now.draft.card.hash})

    @property
    def _seen(self) -> bool:
        return self._now.given.document.held_back_seen

    def _fitted(self, text: str) -> Fitted:
        return Fitted.of(text, self.path, self._rows)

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
            self._notice = edit.notice or "That changes nothing."
            return
        if edit.of_the_model and (still := self._now.draft.held_still):
            text = rewritten(self.text, [*still, *edit.patches])
        had_bins_file = self._now.given.bins
        step = Step(title=edit.title, text=text, name=edit.name)
        with self._without_lines():
            self._go(self._history.then(step), seen=edit.of_the_model and self._report_opened)
        self._notice = edit.notice
        if had_bins_file and not self._now.given.bins:
            self._notice = f"The entries of {had_bins_file.name} have moved into the config, which no longer names it."

    def _go(self, history: History, *, seen: bool = False) -> None:
        """Nothing changes until the card is made, and the step is safe on disk."""
        # As the file would be read back.
        text = history.text.replace("\u00a0", " ")
        if seen or self._seen:
            text = rewritten(text, [{"document": {"held_back_seen": True}}])
        fitted = self._fitted(text)
        history = history.amended(text=text, gini=figure(fitted.draft.gini["development"]))
        history.keep(self.path)
        if fitted.given.inputs != self._now.given.inputs:
            self._inputs = _stamps(fitted.given)
        self._history, self._previous, self._now = history, self._now.draft.gini, fitted

    def _with_fresh_rows(self, history: History) -> None:
        held, self._rows = self._rows, HeldRows(None, None, keep_cells=True)
        try:
            self._go(history)
        except ScorecardError:
            self._rows = held
            raise
        self._inputs = _stamps(self._now.given)

    def _recover(self, progress: Progress) -> bool:
        """Whether unsaved edits were brought back."""
        draft, on_disk = draft_of(self.path), self._history.text
        if not exists(draft):
            return False
        try:
            history = History.model_validate_json(draft.read_bytes()).rewritten(partial(with_passwords_of, on_disk))
            if history.text == on_disk:
                return False
            self._start = Fitted.of(history.steps[0].text, self.path, self._rows, progress)
            self._now = Fitted.of(history.text, self.path, self._rows, progress)
        except (ValidationError, ScorecardError) as error:
            # If the config fails too, the fault is not the draft's, which then stays for the next try.
            Fitted.of(on_disk, self.path, self._rows, progress)
            aside = draft.replace(self.path.with_name(f"{self.path.name}.unsaved-{secrets.token_hex(3)}.json"))
            why = str(error) if isinstance(error, ScorecardError) else "Their file is damaged."
            self._notice = f"Unsaved edits could not be brought back, and are in {aside.name}. {why}"
            return False
        self._history, self._notice = history, "Your unsaved edits were brought back."
        return True

    def _changed_on_disk(self) -> list[Path]:
        try:
            same = read_text(self.path) == self._history.saved
        except ConfigError:
            same = False
        return [self.path] * (not same) + [path for path, stamp in self._inputs.items() if _stamp(path) != stamp]

    def _proposal(self, number: int) -> dict[str, Any]:
        proposals: list[dict[str, Any]] = self._jobs["suggest"].report.get("proposals", [])
        if not 0 <= number < len(proposals):
            raise ConfigError(f"There is no suggestion {number}.")
        return proposals[number]

    def _suggestions(self) -> list[View]:
        done = {step.title for step in self._history.steps[: self._history.position + 1]}
        return [
            {"id": number, "title": one["title"], "gain": one["gain"]}
            | {"status": "taken" if one["title"] in done else "left" if number in self._left else "open"}
            for number, one in enumerate(self._jobs["suggest"].report.get("proposals", []))
        ]

    def _record(self) -> View:
        history = self._history
        saved, edited = (without_passwords(text).splitlines() for text in (history.saved, self.text))
        diff = unified_diff(saved, edited, "on disk", "edited", lineterm="")
        return {
            "steps": [
                step.model_dump(exclude={"text"}) | {"done": number <= history.position}
                for number, step in enumerate(history.steps[1:], start=1)
            ],
            "can_undo": history.position > 0,
            "can_redo": history.position + 1 < len(history.steps),
            "diff": "\n".join(diff),
        }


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


def _size(scope: Scope) -> View:
    counts = next(iter(scope.selection.tables.values())).counts
    return {"count": float(counts.count.sum()), "bads": float(counts.bads.sum())}


def _stamps(config: Config) -> dict[Path, object]:
    return {path: _stamp(path) for path in config.inputs}


def _stamp(path: Path) -> object:
    return (path.stat().st_mtime_ns, path.stat().st_size) if exists(path) else None
