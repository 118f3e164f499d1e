"""The JSON Schema of a config, for editors. `python -m scorecard.config.schema` rewrites the shipped copy."""

import json
from pathlib import Path
from typing import Any

from scorecard.config.root import Config

SCHEMA_FILE = Path(__file__).parents[1] / "config.schema.json"


def config_schema() -> dict[str, Any]:
    schema = Config.model_json_schema()
    schema["$defs"]["DataConfig"]["anyOf"] = [{"required": ["path"]}, {"required": ["url"]}]
    outcome = {"properties": {"data": {"required": schema["$defs"]["DataConfig"].pop("required")}}}
    schema["anyOf"] = [outcome | {"required": schema.pop("required")}, {"required": ["history"]}]
    for section in (schema, *schema["$defs"].values()):
        for key, setting in section["properties"].items():
            setting.pop("title", None)
            if "$ref" in setting:
                setting.pop("default", None)
            # A key that is left empty takes its default.
            if key not in section.get("required", ()) and {"type": "null"} not in setting.get("anyOf", ()):
                notes = {name: setting.pop(name) for name in ("description", "default") if name in setting}
                section["properties"][key] = {**notes, "anyOf": [setting, {"type": "null"}]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


if __name__ == "__main__":
    SCHEMA_FILE.write_text(json.dumps(config_schema(), indent=1) + "\n", encoding="utf-8")
