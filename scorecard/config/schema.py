"""The JSON Schema of a config, for editors. `python -m scorecard.config.schema` rewrites the shipped copy."""

import ast
import json
from inspect import cleandoc, getsource
from itertools import pairwise
from pathlib import Path
from typing import Any

from scorecard.config.fields import ConfigSection
from scorecard.config.root import Config

SCHEMA_FILE = Path(__file__).parents[1] / "config.schema.json"


def config_schema() -> dict[str, Any]:
    schema = Config.model_json_schema()
    schema["$defs"]["DataConfig"]["anyOf"] = [{"required": ["path"]}, {"required": ["url"]}]
    outcome = {"properties": {"data": {"required": schema["$defs"]["DataConfig"].pop("required")}}}
    schema["anyOf"] = [outcome | {"required": schema.pop("required")}, {"required": ["history"]}]
    descriptions = _descriptions(ConfigSection, {})
    for section in (schema, *schema["$defs"].values()):
        for key, setting in section["properties"].items():
            setting.pop("title", None)
            if text := descriptions[section["title"]].get(key):
                setting["description"] = text
            if "$ref" in setting:
                setting.pop("default", None)
            # A key that is left empty takes its default.
            if key not in section.get("required", ()) and {"type": "null"} not in setting.get("anyOf", ()):
                notes = {name: setting.pop(name) for name in ("description", "default") if name in setting}
                section["properties"][key] = {**notes, "anyOf": [setting, {"type": "null"}]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _descriptions(section: type[ConfigSection], inherited: dict[str, str]) -> dict[str, dict[str, str]]:
    """By class, the docstring of each key. Pydantic could read them, but would add 0.1 s to every command."""
    own = dict(inherited)
    for pair in pairwise(ast.iter_child_nodes(ast.parse(getsource(section)).body[0])):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))) if name in section.model_fields:
                own[section.model_fields[name].alias or name] = cleandoc(text)
    found = {section.__name__: own}
    for kind in section.__subclasses__():
        found |= _descriptions(kind, own)
    return found


if __name__ == "__main__":
    SCHEMA_FILE.write_text(json.dumps(config_schema(), indent=1) + "\n", encoding="utf-8")
