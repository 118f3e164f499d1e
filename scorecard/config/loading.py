"""YAML or a mapping in, a checked Config out. Every complaint names its key and line."""

import os
import re
import typing
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from scorecard.config.data import FileOptions, Origin, is_url
from scorecard.config.root import Config
from scorecard.errors import ConfigError, nearest
from scorecard.passwords import without_passwords

MAX_CONFIG_BYTES = 1_000_000
_NULLS = {"", "~", "null", "Null", "NULL"}

KeyPath = tuple[str | int, ...]
SectionT = TypeVar("SectionT", bound=BaseModel)
OriginT = TypeVar("OriginT", bound=Origin)


class _Loader(yaml.composer.Composer, yaml.CBaseLoader):
    """libyaml's parser, for speed, under Python's composer: libyaml's own crashes on deep nesting."""

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        yaml.composer.Composer.__init__(self)


def load_config(path: Path, text: str | None = None) -> Config:
    """Read a config file, with its paths made relative to the file's folder. `text` stands in for its content."""
    config = read_yaml(path, Config, text)
    if config.data.location is None and config.history is None:
        raise ConfigError(f"{path.name}: data.path is required. Name the file of past applicants, or give data.url.")
    data = origin_beside(path, config.data)
    output, bins = (given and _beside(path, given) for given in (config.output, config.bins))
    rejects = config.rejects and origin_beside(path, config.rejects)
    config = config.model_copy(update={"history": config.history and origin_beside(path, config.history)})
    if template := config.document.template:
        document = config.document.model_copy(update={"word": _beside(path, template)})
        config = config.model_copy(update={"document": document})
    return config.model_copy(update={"data": data, "output": output, "bins": bins, "rejects": rejects})


def origin_beside(config_path: Path, origin: OriginT) -> OriginT:
    return origin.model_copy(update={"path": _beside(config_path, origin.path)}) if origin.path else origin


def output_folder(config_path: Path, config: Config) -> Path:
    default = config_path.parent / "reports" / (re.sub(r"[^\w .-]", "_", config.card_name)[:80].strip(". ") or "card")
    return Path(os.path.normpath(config.output or default))


def parse_config(settings: Mapping[str, Any] | Config) -> Config:
    if isinstance(settings, Config):
        return settings
    return validated(Config, settings, "config")


def read_yaml(path: Path, section: type[SectionT], text: str | None = None) -> SectionT:
    document = _Document(path.name)
    text = read_text(path) if text is None else _decoded(path, text.encode(errors="surrogatepass"))
    try:
        # A base loader leaves every value as text, so `bad: yes` and `bad: 01` stay what was typed.
        root = yaml.compose(text, Loader=_Loader)
        settings = {} if root is None else document.plain(root, ())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = _yaml_problem(error, "".join(text.splitlines()[line - 1 : line]))
        raise ConfigError(f"{path.name}, line {line}: this is not valid YAML ({problem}).") from None
    except (yaml.YAMLError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise ConfigError(f"{path.name} is not plain text ({cause}). Save it as UTF-8.") from None
    except RecursionError:
        raise ConfigError(f"{path.name} is nested too deeply, or an alias refers to itself.") from None
    return validated(section, settings, path.name, document.lines)


def validated(
    section: type[SectionT], settings: Any, source: str, lines: Mapping[KeyPath, int] | None = None
) -> SectionT:
    try:
        return section.model_validate(dict(settings) if isinstance(settings, Mapping) else settings)
    except ValidationError as error:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        first = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
        place = first["loc"]
        line = next((lines[place[:n]] for n in range(len(place), 0, -1) if lines and place[:n] in lines), 0)
        where = f"{source}, line {line}" if line else source
        raise ConfigError(f"{where}: {_complaint(section, first)}") from None


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_CONFIG_BYTES + 1)
    except (OSError, ValueError) as error:
        raise ConfigError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    return _decoded(path, content)


def _decoded(path: Path, content: bytes) -> str:
    if len(content) > MAX_CONFIG_BYTES:
        raise ConfigError(f"{path.name} is over the limit of 1 MB for a config.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"{path.name}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    # Text copied from a web page has no-break spaces, which YAML would take for part of a key.
    return text.replace("\u00a0", " ")


def _yaml_problem(error: yaml.MarkedYAMLError, line: str) -> str:
    """The parser's words, or plainer ones for the two slips that they explain worst."""
    if "\t" in line and "character" in str(error.problem) and "quoted" not in str(error.context):
        return "it has a tab: use spaces"
    if re.search("escape|hex", str(error.problem)) and "quoted" in str(error.context):
        return "a backslash in double quotes is an escape: put a Windows path in single quotes"
    if re.search(r""":\s+(".*"|'.*')\s*[^\s#,}\]]""", line) and "expected" in str(error.problem):
        return "a value goes on after its quotes: put an expression that starts with a quote in brackets"
    return str(error.problem)


def _beside(config_path: Path, path: Path) -> Path:
    if "\0" in str(path):
        raise ConfigError(f"{config_path.name}: the path {str(path)!r} holds a character that no path may.")
    if is_url(path):
        return path
    return config_path.parent / os.path.expanduser(path)  # noqa: PTH111  (Path's raises on an unknown user)


@dataclass
class _Document:
    """Turns YAML nodes into plain values, noting each key's line and the size with aliases expanded."""

    name: str
    lines: dict[KeyPath, int] = field(default_factory=dict)
    size: int = 0

    def plain(self, node: yaml.Node, place: KeyPath) -> Any:
        self.size += 1 + (len(node.value) if isinstance(node, yaml.ScalarNode) else 1)
        if self.size > MAX_CONFIG_BYTES:
            raise ConfigError(f"{self.name} is over the limit of 1 MB once its aliases are expanded.")
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, (*place, index)) for index, item in enumerate(node.value)]
        return self._mapping(node, place) if isinstance(node, yaml.MappingNode) else node.value

    def _mapping(self, node: yaml.MappingNode, place: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key, line = self.plain(key_node, place), key_node.start_mark.line + 1
            if not isinstance(key, str):
                raise ConfigError(f"{self.name}, line {line}: a key must be a name. Put it in quotes.")
            if key in mapping:
                earlier = self.lines[(*place, key)]
                raise ConfigError(f"{self.name}, line {line}: '{key}' is already set on line {earlier}.")
            self.lines[(*place, key)] = line
            unquoted = isinstance(value_node, yaml.ScalarNode) and not value_node.style
            is_null = unquoted and value_node.value in _NULLS
            mapping[key] = None if is_null else self.plain(value_node, (*place, key))
        return mapping.pop("<<") | mapping if isinstance(mapping.get("<<"), dict) else mapping


def _complaint(section: type[BaseModel], error: ErrorDetails) -> str:
    whole = "a command" if section is FileOptions else "the config"
    key = ".".join(part for part in error["loc"] if isinstance(part, str)) or whole
    given = without_passwords(str(error["input"]))[:60]
    match error["type"]:
        case "extra_forbidden":
            return f"unknown key '{key}'.{_better_key(section, error['loc'])}"
        case "missing" if isinstance(error["loc"][-1], str):
            return f"{key} is required."
        case "value_error":
            return f"{key} {error['msg'].removeprefix('Value error, ')}."
        case "model_type" | "dict_type":
            return f"{key} must hold `key: value` lines, not '{given}'."
        case "tuple_type" | "missing":
            return f"{key} must be a list such as [1, 2], not '{given}'."
        case _:
            expected = error["msg"].removeprefix("Input ").split(", unable")[0]
            return f"{key}: '{given}' is not allowed; it {expected[0].lower()}{expected[1:]}."


def _better_key(root: type[BaseModel], place: KeyPath) -> str:
    section, key = _subsections(root).get("root", root), str(place[-1])
    for part in place[:-1]:
        section = _subsections(section).get(str(part), section)
    known = [info.alias or name for name, info in section.model_fields.items()]
    homes = [name for name, other in _subsections(Config).items() if key in other.model_fields]
    if homes:
        return f" It belongs under '{homes[0]}'."
    return nearest(key, known) or f" Known keys here: {', '.join(known)}."


def _subsections(section: type[BaseModel]) -> dict[str, type[BaseModel]]:
    def within(annotation: Any) -> type[BaseModel] | None:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return annotation
        return next(filter(None, map(within, typing.get_args(annotation))), None)

    return {name: found for name, info in section.model_fields.items() if (found := within(info.annotation))}
