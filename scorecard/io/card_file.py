"""Writing a card to a file of its own."""

from pathlib import Path

from scorecard.card.scorecard import Scorecard
from scorecard.card.storage import to_json
from scorecard.errors import OutputError
from scorecard.io.output import exists, write_files


def save_card(card: Scorecard, path: Path) -> None:
    if path.name == "scorecard.json" and exists(path.with_name("report.html")):
        raise OutputError(f"{path} belongs to the reports beside it, which describe that card. Choose another path.")
    write_files({path: to_json(card).encode()})
