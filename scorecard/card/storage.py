"""Opening a saved card, and its text."""

import json
import os
from pathlib import Path

from pydantic import ValidationError

from scorecard.card.formats import FORMAT_VERSION, adapter, fields_of, hash_of, migrated
from scorecard.card.scorecard import Scorecard
from scorecard.errors import CardError

MAX_CARD_BYTES = 50_000_000


def to_json(card: Scorecard) -> str:
    return json.dumps(card.saved_form, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def card_path(path: Path) -> Path:
    return path / "scorecard.json" if os.path.isdir(path) else path  # noqa: PTH112  (Path's may raise)


def load(path: str | Path) -> Scorecard:
    """Open a saved card: a `scorecard.json`, or the folder that holds one."""
    path = card_path(Path(path))
    try:
        with path.open("rb") as file:
            content = file.read(MAX_CARD_BYTES + 1)
    except OSError as error:
        raise CardError(f"Cannot read the card {path}: {error.strerror}.") from None
    if len(content) > MAX_CARD_BYTES:
        raise CardError(f"{path} is over the limit of 50 MB for a card.")
    return from_json(content, str(path))


def from_json(content: str | bytes, source: str = "The text") -> Scorecard:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise CardError(f"{source} is not a whole scorecard.json: {error}.") from None
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise CardError(f"{source} is not a scorecard.json: it has no valid format_version.")
    if version > FORMAT_VERSION:
        raise CardError(
            f"{source} has format version {version}, and this release reads up to {FORMAT_VERSION}. Upgrade scorecard."
        )

    def damaged(cause: str, place: str = "") -> CardError:
        return CardError(f"{source} is damaged{place and f' at {place}'}: {cause}. Restore it or build again.")

    saved = {key: value for key, value in document.items() if key not in ("format_version", "hash")}
    try:
        fields = migrated(saved, version)
        card, true_hash = adapter().validate_python(fields), hash_of(saved, version)
    except ValidationError as error:
        raise damaged(*_cause_and_place(error)) from None
    except KeyError as error:
        raise damaged("Field required", error.args[0]) from None
    except (TypeError, AttributeError, OverflowError, RecursionError):
        raise damaged("a field holds the wrong kind of value") from None
    if true_hash != document.get("hash"):
        raise CardError(
            f"{source} was changed after it was built: its content does not match its hash. "
            "Restore it, or make the change in the config and build again."
        )
    if fields_of(card) != fields:
        raise damaged(f"its fields are not those of format {version}")
    return Scorecard.opened(card, document)


def _cause_and_place(error: ValidationError) -> tuple[str, str]:
    """Bins are tried as a cross first, and that they are none is no fault."""
    found = error.errors()
    no_cross = [e["loc"][:-1] for e in found if e["type"] == "missing" and e["loc"][-2:] == ("Grid", "sides")]
    first = next(e for e in found if not any(e["loc"][: len(place)] == place for place in no_cross))
    place = (str(step) for step in first["loc"] if not str(step).endswith(("Grid", "Bins")))
    return first["msg"].removeprefix("Value error, "), ".".join(place)
