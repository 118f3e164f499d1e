"""Which encoding a text file is in, and whether known names show that to be wrong."""

import codecs
import re
from collections.abc import Iterable

from scorecard.errors import DataError

# A pipe after a byte outside ASCII may be the second half of a character.
_BETWEEN_CELLS = re.compile(rb"[,;\t\r\n]|(?<![\x80-\xff])\|")
_SIGNS = "€£¥°§²–—’\u00a0".encode("cp1252")
# What a file may really be in, the commonest first.
_ALTERNATIVES = (
    *("utf-8", "cp1252", "gb18030", "cp932", "cp949", "big5hkscs", "euc_jp", "cp874", "koi8-r", "koi8-u", "mac-roman"),
    *(f"cp{page}" for page in (1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258, 437, 850, 852, 866)),
    *(f"iso8859-{part}" for part in (2, 5, 7, 15)),
)


def likeliest_encoding(sample: bytes, remembered: str | None = None) -> str | None:
    """None where the bytes are no text. A remembered encoding replaces all but Unicode."""
    import chardet

    if b"\0" not in sample:
        # chardet is made for prose. Digits, signs and repeats mislead it, so it sees each cell with letters once.
        cells = dict.fromkeys(_BETWEEN_CELLS.split(sample))
        sample = b"".join(cell + b"\n" for cell in cells if not cell.translate(None, _SIGNS).isascii())
    found = chardet.detect(
        sample,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        compat_names=False,
        empty_input_encoding="cp1252",
    )["encoding"]
    if found and remembered and not any(name.lower().startswith("utf") for name in (found, remembered)):
        return remembered
    return found and found.removesuffix("-sig")


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def remark_on(source: str, encoding: str) -> dict[str, str]:
    return {} if is_utf8(encoding) else {"encoding": f"Read {source} in the encoding {encoding}."}


def check_encoding(source: str, encoding: str, texts: Iterable[str], known: Iterable[str], *, named: bool) -> None:
    """Refuses a file in which a text is not a known name, but its bytes spell one in another encoding.

    So whichever encoding the other rows suggest, a name is matched or the file is refused. An encoding that the
    analyst has `named` stands once it matches any name outside ASCII.
    """
    names = {_key(name): name for name in known if not name.isascii()}
    if not names:
        return
    found = {_key(text): text for text in texts if not text.isascii() and "\n" not in text}
    unmatched = [text for key, text in found.items() if key not in names]
    if not unmatched or (named and len(unmatched) < len(found)):
        return
    written = "\n".join(unmatched).encode(encoding, "replace")
    for other in _ALTERNATIVES:
        for text, reread in zip(unmatched, written.decode(other, "replace").split("\n"), strict=False):
            if name := names.get(_key(reread)):
                raise DataError(
                    f"{source} seems not to be {encoding} text: it would hold '{text}' where {other} gives '{name}'. "
                    f"Name its encoding with --encoding {other} (data.encoding when building), or save it all as UTF-8."
                )


def _key(text: str) -> str:
    return text.strip().replace("\u00a0", " ").lower().replace("ς", "σ")
