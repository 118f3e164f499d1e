"""The card's JSON form."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from scorecard.card.scorecard import Scorecard
from scorecard.errors import CardError, OutputError
from scorecard.io.output import exists, write_files

FORMAT_VERSION = 1
MAX_CARD_BYTES = 50_000_000


def to_json(card: Scorecard) -> str:
    document = {"format_version": FORMAT_VERSION, "hash": card.hash, **_content(card)}
    return json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def card_hash(card: Scorecard) -> str:
    return hashlib.sha256(json.dumps(_content(card), sort_keys=True).encode()).hexdigest()


def save(card: Scorecard, path: str | Path) -> None:
    path = Path(path)
    if path.name == "scorecard.json" and exists(path.with_name("report.html")):
        raise OutputError(f"{path} belongs to the reports beside it, which describe that card. Choose another path.")
    write_files({path: to_json(card).encode()})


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
    try:
        card = _adapter().validate_python(document)
    except ValidationError as error:
        first = error.errors()[0]
        place, cause = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        raise CardError(f"{source} is damaged{place and f' at {place}'}: {cause}. Restore it or build again.") from None
    if card.hash != document.get("hash"):
        raise CardError(
            f"{source} was changed after it was built: its content does not match its hash. "
            "Restore it, or make the change in the config and build again."
        )
    return card


def _content(card: Scorecard) -> dict[str, Any]:
    # Leaving defaults out lets a later release add a field without changing an old card's hash.
    content: dict[str, Any] = _adapter().dump_python(card, mode="json", exclude_defaults=True, by_alias=True)
    return content


@cache
def _adapter() -> TypeAdapter[Scorecard]:
    return TypeAdapter(Scorecard)
