"""The texts that the config has had, and the file in which they outlive a crash."""

from collections.abc import Callable
from difflib import unified_diff
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator

from scorecard.io.output import write_files
from scorecard.passwords import without_passwords


class Step(BaseModel):
    model_config = ConfigDict(frozen=True)

    title: str
    text: str
    name: str | None = None
    gini: float | None = None


class EditLog(BaseModel):
    model_config = ConfigDict(frozen=True)

    saved: str
    """The text on disk that the edits go on from."""
    steps: tuple[Step, ...]
    """The first is where the analyst began."""
    position: int = 0

    @model_validator(mode="after")
    def _at_a_step(self) -> Self:
        if not 0 <= self.position < len(self.steps):
            raise ValueError("is at no step")
        return self

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(saved=text, steps=(Step(title="", text=text),))

    @property
    def text(self) -> str:
        return self.steps[self.position].text

    @property
    def unsaved(self) -> bool:
        return self.text != self.saved

    @property
    def can_redo(self) -> bool:
        return self.position + 1 < len(self.steps)

    @property
    def view(self) -> dict[str, object]:
        saved, edited = (without_passwords(text).splitlines() for text in (self.saved, self.text))
        return {
            "steps": [
                step.model_dump(exclude={"text"}) | {"done": number <= self.position}
                for number, step in enumerate(self.steps[1:], start=1)
            ],
            "can_undo": self.position > 0,
            "can_redo": self.can_redo,
            "diff": "\n".join(unified_diff(saved, edited, "on disk", "edited", lineterm="")),
        }

    def then(self, step: Step) -> Self:
        steps = (*self.steps[: self.position + 1], step)
        return self.model_copy(update={"steps": steps, "position": len(steps) - 1})

    def at(self, position: int) -> Self:
        return self.model_copy(update={"position": position})

    def amended(self, **changes: object) -> Self:
        """With the present step changed."""
        steps = tuple(s.model_copy(update=changes) if n == self.position else s for n, s in enumerate(self.steps))
        return self.model_copy(update={"steps": steps})

    def rewritten(self, change: Callable[[str], str]) -> Self:
        steps = tuple(step.model_copy(update={"text": change(step.text)}) for step in self.steps)
        return self.model_copy(update={"saved": change(self.saved), "steps": steps})

    def keep(self, config: Path) -> None:
        draft = self.rewritten(without_passwords)
        write_files({draft_of(config): draft.model_dump_json().encode() if self.unsaved else None})


def draft_of(config: Path) -> Path:
    return config.with_name(f".{config.name}.draft")
