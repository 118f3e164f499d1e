"""YAML or a mapping in, a checked Config out. Every complaint names its key and line."""

import os
import re
import typing
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from scorecard.config.data import FileOptions
from scorecard.config.root import Config
from scorecard.errors import ConfigError, nearest
from scorecard.passwords import without_passwords

MAX_CONFIG_BYTES = 1_000_000
_NULLS = {"", "~", "null", "Null", "NULL"}

KeyPath = tuple[str | int, ...]
SectionT = TypeVar("SectionT", bound=BaseModel)


def load_config(path: Path, text: str | None = None) -> Config:
    """Read a config file, with its paths made relative to the file's folder. `text` stands in for its content."""
    config = read_yaml(path, Config, text)
    if config.data.location is None and config.history is None:
        raise ConfigError(f"{path.name}: data.path is required. Name the file of past applicants, or give data.url.")
    return config


def output_folder(config_path: Path, config: Config) -> Path:
    default = config_path.parent / "reports" / (re.sub(r"[^\w .-]", "_", config.card_name)[:80].strip(". ") or "card")
    return Path(os.path.normpath(config.output or default))


def parse_config(settings: Mapping[str, Any] | Config) -> Config:
    return settings if isinstance(settings, Config) else validated(Config, settings, "config")


def read_yaml(path: Path, section: type[SectionT], text: str | None = None) -> SectionT:
    text = read_text(path) if text is None else _decoded(path, text.encode(errors="surrogatepass"))
    try:
        document = _Document(path, text)
        return validated(section, document.settings, path.name, document)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = _yaml_problem(error, "".join(text.splitlines()[line - 1 : line]))
        raise ConfigError(f"{path.name}, line {line}: this is not valid YAML ({problem}).") from None
    except (yaml.YAMLError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise ConfigError(f"{path.name} is not plain text ({cause}). Save it as UTF-8.") from None
    except RecursionError:
        raise ConfigError(f"{path.name} is nested too deeply.") from None


def settings_of(text: str) -> Any:
    """As plain values, with aliases and merges worked out. The text has been read as a config before."""
    return _Document(Path("config"), text).settings


def validated(section: type[SectionT], settings: Any, source: str, document: "_Document | None" = None) -> SectionT:
    folder, lines = (document.path.parent, document.lines) if document else (None, {})
    try:
        return section.model_validate(dict(settings) if isinstance(settings, Mapping) else settings, context=folder)
    except ValidationError as error:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        first = min(error.errors(include_url=False), key=lambda detail: detail["type"] != "extra_forbidden")
        place = first["loc"]
        line = next((lines[place[:n]] for n in range(len(place), 0, -1) if place[:n] in lines), 0)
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


class _Document:
    """YAML as plain values. Every value is left as text, so `bad: yes` and `bad: 01` stay what was typed.

    It is built from libyaml's events: libyaml's own composer crashes on deep nesting, and Python's is slow.
    """

    def __init__(self, path: Path, text: str) -> None:
        self.path, self._parser, self._size = path, yaml.CBaseLoader(text), 0
        self.lines: dict[KeyPath, int] = {}
        self._anchored: dict[str, tuple[Any, int, bool]] = {}
        self.settings: Any = {}
        starts = (event for event in self._until(yaml.StreamEndEvent) if isinstance(event, yaml.DocumentStartEvent))
        for is_second, start in enumerate(starts):
            if is_second:
                raise self._error(start, "this --- starts a second document. Remove it.")
            self.settings = self._value(self._parser.get_event(), ())

    def _until(self, end: type[yaml.Event]) -> Iterator[Any]:
        while not isinstance(event := self._parser.get_event(), end):
            yield event

    def _value(self, event: Any, place: KeyPath, nulls: Container[str] = ()) -> Any:
        """What starts with this event. An alias counts towards the limit with the size of what it stands for."""
        size_before, unquoted = self._size, False
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value, size, unquoted = event.value, 1 + len(event.value), not event.style
        elif isinstance(event, yaml.SequenceStartEvent):
            items = enumerate(self._until(yaml.SequenceEndEvent))
            value, size = [self._value(item, (*place, index)) for index, item in items], 2
        elif isinstance(event, yaml.MappingStartEvent):
            value, size = self._mapping(place), 2
        elif event.anchor in self._anchored:
            value, size, unquoted = self._anchored[event.anchor]
        else:
            raise self._error(event, "an alias refers to itself, or to no anchor. Put text with a * in quotes.")
        self._size += size
        if self._size > MAX_CONFIG_BYTES:
            raise ConfigError(f"{self.path.name} is over the limit of 1 MB once its aliases are expanded.")
        if event.anchor:
            self._anchored[event.anchor] = value, self._size - size_before, unquoted
        return None if unquoted and value in nulls else value

    def _mapping(self, place: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        merges = False
        for event in self._until(yaml.MappingEndEvent):
            if not isinstance(key := self._value(event, place), str):
                raise self._error(event, "a key must be a name. Put it in quotes.")
            inner, merges = (*place, key), merges or (key == "<<" and not getattr(event, "style", None))
            if key in mapping:
                raise self._error(event, f"'{key}' is already set on line {self.lines[inner]}.")
            self.lines[inner] = event.start_mark.line + 1
            mapping[key] = self._value(self._parser.get_event(), inner, _NULLS)
        return mapping.pop("<<") | mapping if merges and isinstance(mapping["<<"], dict) else mapping

    def _error(self, event: Any, problem: str) -> ConfigError:
        return ConfigError(f"{self.path.name}, line {event.start_mark.line + 1}: {problem}")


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
        case "too_long":
            return f"{key} is over the limit of {error['ctx']['max_length']} values."
        case _:
            expected = error["msg"].removeprefix("Input ").split(", unable")[0]
            return f"{key}: '{given}' is not allowed; it {expected[0].lower()}{expected[1:]}."


def _better_key(root: type[BaseModel], place: KeyPath) -> str:
    section, key = _subsections(root).get("root", root), str(place[-1])
    for part in place[:-1]:
        section = _subsections(section).get(str(part), section)
    known = [info.alias or name for name, info in section.model_fields.items()]
    homes = [name for name, other in _subsections(Config).items() if key in other.model_fields]
    if homes and root is not FileOptions:
        return f" It belongs under '{homes[0]}'."
    return nearest(key, known) or f" Known keys here: {', '.join(known)}."


def _subsections(section: type[BaseModel]) -> dict[str, type[BaseModel]]:
    def within(annotation: Any) -> type[BaseModel] | None:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return annotation
        return next(filter(None, map(within, typing.get_args(annotation))), None)

    return {name: found for name, info in section.model_fields.items() if (found := within(info.annotation))}
