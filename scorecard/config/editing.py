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

from scorecard.config.locations import Url, as_seen_from, location
from scorecard.config.patches import Patch, as_spelt
from scorecard.config.review import DocumentConfig
from scorecard.errors import ConfigError
from scorecard.passwords import without_passwords

_PLACES = (
    *((section, key) for section in ("data", "history", "rejects") for key in ("path", "url")),
    ("document", "word"),
    (None, "bins"),
    (None, "output"),
)
_COMMENT = re.compile(r"""(?:[^#'"]|'[^']*'|"[^"]*"|(?<=\S)#)*+(#.*)""")


def edited(text: str, *patches: Patch) -> str:
    yaml, document = _opened(text)
    for patch in patches:
        _edit(document, patch)
    return _written(yaml, document, text)


def moved(text: str, origin: Path, folder: Path) -> str:
    """A copy for another folder. Its relative paths name the same files from there, and it has no password."""
    yaml, document = _opened(text)
    holders = ((document.get(section) if section else document, key) for section, key in _PLACES)
    # All are read before any is changed, since one section may be an alias of another.
    places = [(own, key, str(own[key])) for own, key in holders if isinstance(own, Mapping) and own.get(key)]
    for holder, key, typed in places:
        if (changed := _from_folder(key, typed, origin, folder)) != typed:
            _edit(holder, {key: changed})
    return without_passwords(_written(yaml, document, text))


def _from_folder(key: str, typed: Any, origin: Path, folder: Path) -> str:
    if isinstance(given := location(typed), Url):
        return str(given)
    scheme, slashes, path = typed.rpartition(":///")  # Of a SQLite or DuckDB file.
    is_path = path.lower() != "null" and (key != "word" or DocumentConfig(word=typed).template)
    stays = path.startswith("~") or given.is_absolute() or folder.resolve() == origin.resolve()
    return f"{scheme}{slashes}{as_seen_from(folder, origin / given)}" if is_path and not stays else str(typed)


def _written(yaml: YAML, document: Any, before: str) -> str:
    yaml.dump(document, after := StringIO())
    text = _with_comments(before.replace("\r\n", "\n"), after.getvalue())
    return text.replace("\n", "\r\n") if "\r\n" in before else text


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


class _AllText(VersionedResolver):
    """As the config's own reader has it, so that `bad: 01` and `1.50` are written back as they were typed."""

    def add_version_implicit_resolver(self, version: Any, tag: Any, regexp: Any, first: Any) -> None:
        if tag.endswith(":merge"):
            super().add_version_implicit_resolver(version, tag, regexp, first)


def _opened(text: str) -> tuple[YAML, Any]:
    """A writer that indents as the text does, and the text's settings."""
    yaml, text = YAML(), text.replace("\r\n", "\n")
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _AllText, True, sys.maxsize
    key = re.search(r"^[^\s#].*:.*\n(?:\s*(?:#.*)?\n)*( +)[^\s#-]", text, re.MULTILINE)
    dash = re.search(r"^( *)[^\s#].*\n(?:\s*(?:#.*)?\n)*\1( *)- ", text, re.MULTILINE)
    offset = len(dash[2]) if dash else 2
    yaml.indent(mapping=len(key[1]) if key else 2, sequence=offset + 2, offset=offset)
    try:
        return yaml, yaml.load(text) or CommentedMap()
    except YAMLError as error:
        raise ConfigError(f"The config cannot be rewritten: {' '.join(str(error).split())}") from None


def _edit(holder: Any, patch: Patch) -> None:
    """A new key goes last, or before a key that the patch names with no change: the order of segments matters."""
    mark = next((key for key, change in patch.items() if change == {} and key in holder), None)
    for key, change in patch.items():
        key = as_spelt(key, holder)
        if mark is not None and key not in holder:
            holder.insert(list(holder).index(mark), key, None)
        if _is_shared(holder.get(key)):
            holder[key] = _copied(holder[key])
        if change is None:
            holder.pop(key, None)
        elif isinstance(change, Mapping):
            section = holder.get(key)
            if not isinstance(section, Mapping) or not section:
                holder[key] = CommentedMap()
            _edit(holder[key], change)
        elif (gone := _only_removed(holder.get(key), change)) is not None:
            del holder[key][gone]
        else:
            holder[key] = _node(change)


def _is_shared(node: Any) -> bool:
    """With other keys, which must not change: through an alias of it, or a merge into it."""
    return isinstance(node, CommentedMap | CommentedSeq) and bool(node.anchor.value or getattr(node, "merge", None))


def _copied(node: Any) -> Any:
    if not isinstance(node, CommentedMap | CommentedSeq):
        return node
    is_list = isinstance(node, CommentedSeq)
    copy: Any = CommentedSeq(map(_copied, node)) if is_list else CommentedMap({k: _copied(node[k]) for k in node})
    if node.fa.flow_style():
        copy.fa.set_flow_style()
    return copy


def _only_removed(items: Any, change: Any) -> int | None:
    """The one item that a list loses. The others then keep their lines, and the comments on them."""
    if not (isinstance(items, CommentedSeq) and isinstance(change, list | tuple) and change):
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
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)
