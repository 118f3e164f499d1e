"""Users' text in YAML that we write, so that it reads back as the same text."""

import sys

import yaml


def flow(value: object) -> str:
    """A value on one line."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{flow(key)}: {flow(item)}' for key, item in value.items())}}}"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    style = '"' if isinstance(value, str) and not value.isprintable() else None
    # As an item of a list, because that is where the fewest characters may go unquoted.
    return yaml.safe_dump([value], default_flow_style=True, default_style=style, allow_unicode=True, width=sys.maxsize)[
        1:-2
    ]


def comment(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else " " for character in text)
