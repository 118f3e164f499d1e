"""What the words of a name or a level say. The words themselves are in `words.toml`."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache, reduce
from importlib.resources import files
from operator import getitem
from typing import Any

# Longer text is prose, not a name.
_LONGEST = 200


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads((files("scorecard") / "words.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=1024)
def words(name: str) -> str:
    """`CODE_GÉNERO`, `codeGenero` and `code.genero2` all give "code genero"."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name[:_LONGEST]) if not unicodedata.combining(c))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", plain)
    return " ".join(re.findall(r"[^\W\d_]+", spaced.casefold()))


def any_of(patterns: list[str]) -> str:
    """One pattern, in which every space may be left out."""
    return f"(?:{'|'.join(patterns).replace(' ', ' ?')})"


def says(name: str, phrases: str) -> bool:
    """Whether the name holds the pattern as whole words. Chinese has no spaces, so it counts anywhere."""
    return re.search(rf"(?<![a-z])(?:{phrases})(?![a-z])", words(name)) is not None


def is_about(name: str, *topic: str) -> bool:
    """Whether the name speaks of a table of `words.toml`, such as ("prohibited", "sex")."""
    # A topic's whole pattern is slow to compile, and most names hold none of its words.
    return bool(_bare_words(*topic).search(words(name)) and topic_pattern(*topic).search(words(name)))


def _table(topic: tuple[str, ...]) -> dict[str, Any]:
    return reduce(getitem, topic, vocabulary())


@cache
def _bare_words(*topic: str) -> re.Pattern[str]:
    return re.compile(any_of([*_table(topic).get("anywhere", ()), *_table(topic).get("alone", ())]))


@cache
def topic_pattern(*topic: str) -> re.Pattern[str]:
    table, common = _table(topic), vocabulary()["common"]
    filler, forms = any_of(common["fillers"]), []
    if "anywhere" in table:
        forms.append(rf"(?<![a-z]){filler}{{0,2}}{any_of(table['anywhere'])}{filler}{{0,2}}(?![a-z])")
    if "alone" in table:
        beside = rf"(?:{filler}| |\b{any_of(common['links'])}\b){{0,10}}"
        forms.append(rf"^{beside}{any_of(table['alone'])}{beside}$")
    unless = rf"^(?!.*(?<![a-z]){any_of(table['unless'])}(?![a-z])).*?" if "unless" in table else ""
    return re.compile(f"{unless}(?:{'|'.join(forms)})")
