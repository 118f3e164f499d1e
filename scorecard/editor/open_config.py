"""A config file under edit: its history, the card of its present text, and the files on disk behind them."""

import secrets
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from scorecard.api.held_rows import HeldRows
from scorecard.config.loading import read_text
from scorecard.config.root import Config
from scorecard.develop.bench import Progress
from scorecard.editor.bin_views import figure
from scorecard.editor.fitted import Fitted
from scorecard.editor.history import EditLog, Step, draft_of
from scorecard.editor.patching import rewritten
from scorecard.errors import ConfigError, ScorecardError
from scorecard.io.output import exists, write_files
from scorecard.passwords import with_passwords_of


class ConflictError(ScorecardError):
    """Going on would lose what was done elsewhere. `kind` is "stale" for another tab, and "disk" for the file."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class OpenConfig:
    def __init__(self, path: Path, progress: Progress) -> None:
        self.path, self._rows = path, HeldRows(None, None, keep_cells=True)
        self.history = EditLog.of(read_text(path))
        self.notice: str | None = None
        """Something to tell the analyst once."""
        if not self._recover(progress):
            self.start = self.now = Fitted.of(self.history.text, path, self._rows, progress)
        self.previous_gini: Mapping[str, float] = {}
        self._inputs = _stamps(self.now.given)

    @property
    def held_back_seen(self) -> bool:
        return self.now.given.document.held_back_seen

    def fitted(self, text: str) -> Fitted:
        return Fitted.of(text, self.path, self._rows)

    def go(self, history: EditLog, *, seen: bool = False) -> None:
        """To the present step of a history. Nothing changes until the card is made, and the step is safe on disk."""
        # As the file would be read back.
        text = history.text.replace("\u00a0", " ")
        if seen or self.held_back_seen:
            text = rewritten(text, [{"document": {"held_back_seen": True}}])
        fitted = self.fitted(text)
        history = history.amended(text=text, gini=figure(fitted.draft.gini["development"]))
        history.keep(self.path)
        if fitted.given.inputs != self.now.given.inputs:
            self._inputs = _stamps(fitted.given)
        self.history, self.previous_gini, self.now = history, self.now.draft.gini, fitted

    def undo(self) -> None:
        if not self.history.position:
            raise ConfigError("There is nothing to undo.")
        self.go(self.history.at(self.history.position - 1))

    def redo(self) -> None:
        if not self.history.can_redo:
            raise ConfigError("There is nothing to redo.")
        self.go(self.history.at(self.history.position + 1))

    def save(self, overwrite: bool = False) -> None:
        changed = self.changed_on_disk()
        if changed and not overwrite:
            message = f"{changed[0].name} has changed on disk since it was read. Reload it, or save over it."
            raise ConflictError("disk", message)
        if set(changed) - {self.path}:
            self._with_fresh_rows(self.history)
        if self.history.unsaved or self.path in changed:
            target = self.path.resolve()
            mode = target.stat().st_mode if exists(target) else None
            write_files({target: self.now.text.encode()})
            if mode:
                target.chmod(mode)
        self.history = self.history.model_copy(update={"saved": self.now.text})
        self.history.keep(self.path)

    def reload(self) -> None:
        text = read_text(self.path)
        history = self.history.model_copy(update={"saved": text})
        history = history if text == self.now.text else history.then(Step(title=f"Reload {self.path.name}", text=text))
        (self._with_fresh_rows if set(self.changed_on_disk()) - {self.path} else self.go)(history)

    def changed_on_disk(self) -> list[Path]:
        try:
            same = read_text(self.path) == self.history.saved
        except ConfigError:
            same = False
        return [self.path] * (not same) + [path for path, stamp in self._inputs.items() if _stamp(path) != stamp]

    def close(self) -> None:
        self._rows.close()

    def _with_fresh_rows(self, history: EditLog) -> None:
        held, self._rows = self._rows, HeldRows(None, None, keep_cells=True)
        try:
            self.go(history)
        except ScorecardError:
            self._rows = held
            raise
        self._inputs = _stamps(self.now.given)

    def _recover(self, progress: Progress) -> bool:
        """Whether unsaved edits were brought back."""
        draft, on_disk = draft_of(self.path), self.history.text
        if not exists(draft):
            return False
        try:
            history = EditLog.model_validate_json(draft.read_bytes()).rewritten(partial(with_passwords_of, on_disk))
            if history.text == on_disk:
                return False
            self.start = Fitted.of(history.steps[0].text, self.path, self._rows, progress)
            self.now = Fitted.of(history.text, self.path, self._rows, progress)
        except (ValidationError, ScorecardError) as error:
            # If the config fails too, the fault is not the draft's, which then stays for the next try.
            Fitted.of(on_disk, self.path, self._rows, progress)
            aside = draft.replace(self.path.with_name(f"{self.path.name}.unsaved-{secrets.token_hex(3)}.json"))
            why = str(error) if isinstance(error, ScorecardError) else "Their file is damaged."
            self.notice = f"Unsaved edits could not be brought back, and are in {aside.name}. {why}"
            return False
        self.history, self.notice = history, "Your unsaved edits were brought back."
        return True


def _stamps(config: Config) -> dict[Path, object]:
    return {path: _stamp(path) for path in config.inputs}


def _stamp(path: Path) -> object:
    return (path.stat().st_mtime_ns, path.stat().st_size) if exists(path) else None
