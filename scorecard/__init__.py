"""Credit scorecards whose printed points table is the model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from scorecard.errors import ScorecardError as ScorecardError
from scorecard.version import __version__ as __version__

if TYPE_CHECKING:
    from scorecard.api.alternatives import alternatives as alternatives
    from scorecard.api.build import build as build
    from scorecard.api.build import fit as fit
    from scorecard.api.compare import compare as compare
    from scorecard.api.export import export_card as export_card
    from scorecard.api.history import history as history
    from scorecard.api.importing import import_card as import_card
    from scorecard.api.monitor import monitor as monitor
    from scorecard.api.recalibrate import recalibrate as recalibrate
    from scorecard.api.result import Result as Result
    from scorecard.api.suggest import suggest as suggest
    from scorecard.api.workbench import Workbench as Workbench
    from scorecard.card.scorecard import Scorecard as Scorecard
    from scorecard.card.storage import load as load
    from scorecard.editor.session import Editor as Editor

# Imported on first use, so that `--help` and a scoring service do not pay for the fitting code.
_HOMES = {
    "Editor": "scorecard.editor.session",
    "Result": "scorecard.api.result",
    "Scorecard": "scorecard.card.scorecard",
    "Workbench": "scorecard.api.workbench",
    "alternatives": "scorecard.api.alternatives",
    "build": "scorecard.api.build",
    "compare": "scorecard.api.compare",
    "export_card": "scorecard.api.export",
    "fit": "scorecard.api.build",
    "import_card": "scorecard.api.importing",
    "history": "scorecard.api.history",
    "load": "scorecard.card.storage",
    "monitor": "scorecard.api.monitor",
    "recalibrate": "scorecard.api.recalibrate",
    "suggest": "scorecard.api.suggest",
}
__all__ = sorted([*_HOMES, "ScorecardError"])


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'scorecard' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
