"""What makes two spellings one level, or one name."""

import re

# A fixed list rather than str.strip's, because every export has to trim the same characters.
SPACES = " \t\r\n\u00a0\u3000"
_WHOLE_NUMBER_WITH_ZEROS = re.compile(r"(-?[0-9]+)\.0+")


def level_text(text: str) -> str:
    """A level as it is printed: trimmed, with plain spaces, and `1` where a blank in the column made it `1.0`."""
    text = text.strip(SPACES).replace("\u00a0", " ")
    whole = ".0" in text and _WHOLE_NUMBER_WITH_ZEROS.fullmatch(text)
    return whole[1] if whole else text


def level_key(text: str) -> str:
    """What all spellings of one level, or of one column name, have in common."""
    # str.lower picks between the two Greek sigmas by position; SQL engines do not.
    return level_text(text).lower().replace("ς", "σ")
