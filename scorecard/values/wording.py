"""Users' text, made safe to print and measured for layout; and small helpers for wording."""

from collections.abc import Sequence
from unicodedata import east_asian_width

import numpy as np

# XML cannot hold these. Unicode has a picture for each control character, so nothing goes missing unseen.
_STAND_INS = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"},
    0x7F: 0x2421,
    **dict.fromkeys([*range(0x80, 0xA0), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD),
}


def visible(text: str) -> str:
    return text.translate(_STAND_INS)


def width(text: str) -> int:
    """In Latin letters: a Chinese character takes the room of two."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """As in a sentence: a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def in_words(keyword: str) -> str:
    """`out_of_time` as the start of a line: Out of time."""
    return keyword.replace("_", " ").capitalize()


def sample_phrase(sample: str) -> str:
    return f"the {sample.replace('_', '-')} sample"


def quoted(value: str) -> str:
    return f"'{value}'" if len(value) <= 80 else f"'{value[:77]}...'"


def quoted_list(names: Sequence[str], most: int = 20) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return (", ".join(quoted(name) for name in names[:most]) or "none") + more


def number_text(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    if number == 0 or 1e-9 <= abs(number) < 1e15:
        return np.format_float_positional(number + 0.0, trim="-")
    return repr(number)
