"""Which encoding a text file is in, and whether known names show that to be wrong."""

import re
from collections.abc import Iterable
from pathlib import Path

from scorecard.errors import DataError
from scorecard.io.text.streams import is_utf8, open_bytes
from scorecard.values.levels import level_key

_SAMPLE_BYTES = 1 << 20
# A pipe after a byte outside ASCII may be the second half of a character.
_BETWEEN_CELLS = re.compile(rb"[,;\t\r\n]|(?<![\x80-\xff])\|")
_SIGNS = "€£¥°§²–—’\u00a0".encode("cp1252")
# What a file may really be in, the commonest first.
_ALTERNATIVES = (
    *("utf-8", "cp1252", "gb18030", "cp932", "cp949", "big5hkscs", "euc_jp", "cp874", "koi8-r", "koi8-u", "mac-roman"),
    *(f"cp{page}" for page in (1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258, 437, 850, 852, 866)),
    *(f"iso8859-{part}" for part in (2, 5, 7, 15)),
)


def encoding_of(path: Path, remembered: str | None = None) -> str:
    """As chardet names it. The encoding that a card remembers replaces all but Unicode."""
    if (sample := _sample(path)) is None:
        return "utf-8"
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(
        sample, encoding_era=era, prefer_superset=True, compat_names=False, empty_input_encoding="cp1252"
    )["encoding"]
    if found is None:
        raise DataError(
            f"{path.name} is not a text file in any usual encoding. "
            "If it is text, name its encoding in data.encoding; otherwise save it as CSV, xlsx or Parquet."
        )
    if remembered and not any(name.lower().startswith("utf") for name in (found, remembered)):
        return remembered
    return found.removesuffix("-sig")


def _sample(path: Path) -> bytes | None:
    """The first stretch that is not plain ASCII, if there is one."""
    with open_bytes(path) as stream:
        while sample := stream.read(_SAMPLE_BYTES):
            if b"\0" not in sample:
                sample += stream.readline()  # Whole lines, so that no character is cut in two.
            elif b"\0" in sample[:4] or not sample.isascii():
                return sample  # UTF-16, or no text.
            if not sample.isascii():
                # chardet is made for prose, and misled by digits, signs and repeats: it sees each worded cell once.
                cells = dict.fromkeys(_BETWEEN_CELLS.split(sample))
                return b"".join(cell + b"\n" for cell in cells if not cell.translate(None, _SIGNS).isascii())
    return None


def remark_on(source: str, encoding: str) -> dict[str, str]:
    return {} if is_utf8(encoding) else {"encoding": f"Read {source} in the encoding {encoding}."}


def check_encoding(source: str, encoding: str, texts: Iterable[str], known: Iterable[str], *, named: bool) -> None:
    """Refuses a file in which a text is not a known name, but its bytes spell one in another encoding.

    So whichever encoding the other rows suggest, a name is matched or the file is refused. An encoding that the
    analyst has `named` stands once it matches any name outside ASCII.
    """
    names = {level_key(name): name for name in known if not name.isascii()}
    if not names:
        return
    found = {level_key(text): text for text in texts if not text.isascii() and "\n" not in text}
    unmatched = [text for key, text in found.items() if key not in names]
    if not unmatched or (named and len(unmatched) < len(found)):
        return
    written = "\n".join(unmatched).encode(encoding, "replace")
    for other in _ALTERNATIVES:
        for text, reread in zip(unmatched, written.decode(other, "replace").split("\n"), strict=False):
            if name := names.get(level_key(reread)):
                raise DataError(
                    f"{source} seems not to be {encoding} text: it would hold '{text}' where {other} gives '{name}'. "
                    f"Name its encoding with --encoding {other} (data.encoding when building), or save it all as UTF-8."
                )
