"""Changes to a config file that keep the analyst's comments, order and spelling."""

import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import SingleQuotedScalarString
from yaml import CBaseLoader, load
from yaml import YAMLError as Unreadable

from scorecard.config.data import is_url
from scorecard.config.loading import read_text
from scorecard.config.locations import Url, as_seen_from, location
from scorecard.config.patches import Patch, as_spelt
from scorecard.config.review import DocumentConfig
from scorecard.errors import ConfigError
from scorecard.passwords import without_passwords

_PATHS = (("data", "path"), ("history", "path"), ("rejects", "path"), ("document", "word"), ("bins",), ("output",))
_COMMENT = re.compile(r"""(?:[^#'"]|'[^']*'|"[^"]*"|(?<=\S)#)*+(#.*)""")


class ConfigText:
    """A config file as it was when it was opened."""

    def __init__(self, text: str, folder: Path) -> None:
        self._text, self._folder = text.replace("\r\n", "\n"), folder
        self._line_end = "\r\n" if "\r\n" in text else "\n"

    @classmethod
    def read(cls, path: Path) -> "ConfigText":
        return cls(read_text(path), path.parent)

    def edited(self, patch: Patch, folder: Path | None = None) -> str:
        """With a patch. A copy for `folder` has relative paths that name the same files from there, and no password."""
        yaml = _round_trip(self._text)
        try:
            document = yaml.load(self._text) or CommentedMap()
        except YAMLError as error:
            raise ConfigError(f"The config cannot be rewritten: {' '.join(str(error).split())}") from None
        _edit(document, patch)
        if folder and folder.resolve() != self._folder.resolve():
            for *sections, key in _PATHS:
                holder = document.get(sections[0]) if sections else document
                if isinstance(holder, Mapping) and (given := holder.get(key)) and _is_relative(str(given)):
                    if key == "word" and not DocumentConfig(word=given).template:
                        continue
                    _edit(holder, {key: as_seen_from(folder, self._folder / str(given))})
        for holder in document.values() if folder else ():
            for key in {"path", "url"} & set(holder if isinstance(holder, Mapping) else ()):
                given = location(typed := str(holder[key]))
                if isinstance(given, Url) and str(given) != typed:
                    _edit(holder, {key: str(given)})
                elif folder and is_url(Path(typed)) and not is_url(given):
                    _edit(holder, {key: None} | {"path": as_seen_from(folder, self._folder / given)})
        yaml.dump(document, text := StringIO())
        edited = _with_comments(self._text, text.getvalue())
        return (without_passwords(edited) if folder else edited).replace("\n", self._line_end)


def _with_comments(before: str, after: str) -> str:
    """ruamel hangs a comment on the value above it. So it would go with that value, or be parted from the key below."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    lines: list[str] = []
    for change, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        place = len(lines)
        while change == "insert" and place and _is_outside(lines[place - 1], new[first]):
            place -= 1
        lines[place:place] = new[first:last]
        for line in old[start:end] if change != "equal" else ():
            if (found := _COMMENT.match(line)) and after.count(found[1]) < before.count(found[1]):
                lines.append(f"{' ' * _indent(line)}{found[1]}\n")
    # A line of a long text may look like a comment, or be blank.
    with suppress(Unreadable):
        if load("".join(lines), CBaseLoader) == load(after, CBaseLoader):
            return "".join(lines)
    return after


def _is_outside(line: str, of: str) -> bool:
    return _indent(of) > 0 and (not line.strip() or (line.lstrip().startswith("#") and _indent(line) < _indent(of)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _is_relative(path: str) -> bool:
    return not (path.startswith("~") or path.lower() == "null" or Path(path).is_absolute() or is_url(Path(path)))


class _AllText(VersionedResolver):
    """As the config's own reader has it, so that `bad: 01` and `1.50` are written back as they were typed."""

    def add_version_implicit_resolver(self, version: Any, tag: Any, regexp: Any, first: Any) -> None:
        if tag.endswith(":merge"):
            super().add_version_implicit_resolver(version, tag, regexp, first)


def _round_trip(text: str) -> YAML:
    yaml = YAML()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _AllText, True, sys.maxsize
    key = re.search(r"^[^\s#].*:.*\n(?:\s*(?:#.*)?\n)*( +)[^\s#-]", text, re.MULTILINE)
    dash = re.search(r"^( *)[^\s#].*\n(?:\s*(?:#.*)?\n)*\1( *)- ", text, re.MULTILINE)
    offset = len(dash[2]) if dash else 2
    yaml.indent(mapping=len(key[1]) if key else 2, sequence=offset + 2, offset=offset)
    return yaml


def _edit(holder: Any, patch: Patch) -> None:
    """A new key goes last, or before a key that the patch names with no change: the order of segments matters."""
    mark = next((key for key, change in patch.items() if change == {} and key in holder), None)
    for key, change in patch.items():
        key = as_spelt(key, holder)
        if mark is not None and key not in holder:
            holder.insert(list(holder).index(mark), key, None)
        if change is None:
            holder.pop(key, None)
        elif isinstance(change, Mapping):
            section = holder.get(key)
            if not isinstance(section, Mapping) or not section:
                holder[key] = CommentedMap()
            elif section.anchor.value:  # type: ignore[attr-defined]
                # Another key may be an alias of it, and must not change.
                holder[key] = CommentedMap(section)
            _edit(holder[key], change)
        elif (gone := _only_removed(holder.get(key), change)) is not None:
            del holder[key][gone]
        else:
            holder[key] = _node(change)


def _only_removed(items: Any, change: Any) -> int | None:
    """The one item that a list loses. The others then keep their lines, and the comments on them."""
    if not (isinstance(items, CommentedSeq) and isinstance(change, list | tuple) and change) or items.anchor.value:
        return None
    return next((n for n in range(len(items)) if [*list(items)[:n], *list(items)[n + 1 :]] == list(change)), None)


def _node(value: Any) -> Any:
    if isinstance(value, list | tuple):
        items = CommentedSeq(map(_node, value))
        items.fa.set_flow_style()
        return items
    if isinstance(value, Mapping):
        return CommentedMap({key: _node(item) for key, item in value.items()})
    if isinstance(value, str):
        # The config's reader is stricter than ruamel about ? and : in a list.
        quoted = value.lower() in ("", "~", "null") or (value.isprintable() and re.search("[?:]", value))
        return SingleQuotedScalarString(value) if quoted else value
    return str(value).lower() if isinstance(value, bool) else str(value)
