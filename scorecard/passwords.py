"""Taking the password out of a URL, as people type it: with or without escapes."""

import re
from urllib.parse import unquote, unquote_plus

SCHEME = r"(?i:(?:jdbc:)?[a-z][a-z0-9+_]+):/"

_PARAMETER = re.compile(
    r"([?&;])(\w*(?:password|passwd|pwd|pass|secret|token|private_key)|odbc_connect)=(.*?)(?=&\w+=|\Z)", re.I | re.S
)
# The colon is a port's, and any later @ belongs to a parameter or to the rest of a sentence.
_PORT = re.compile(rf"{SCHEME}/?(?:[^:/?]*:\d+(?:(?:/[^@?]*)?\?\w+=|/[\w.-]*:?\s)|[^:/?]*@[^:/?]*:\d+\s)")
# A password may hold an @, and so may a parameter. It ends at the @ that a host and a database follow.
_LOGINS = [
    re.compile(rf"({SCHEME}/?[^:/?\[\s]*):({password})(@{rest})", re.S)
    for password, rest in ((".*", r"[\w.:,%\[\]-]*/[^@?]*(?:\?\w+=.*)?"), (".*?", r"[^@?]*\?\w+=.*"), (".*", ".*"))
]
_IN_TEXT = re.compile(
    rf"""(?<="){SCHEME}/(?:[^"\\\n]|\\.)*|(?<='){SCHEME}/(?:[^'\n]|'')*"""
    rf"|(?<!\w){SCHEME}(?:(?:(?!://).)*@)?(?:(?! #|, |\}}*\r?$).)*",
    re.M,
)


def split_password(url: str) -> tuple[str, str | None, dict[str, str]]:
    """The URL without its secrets, the password before its host, and its secret parameters."""
    secrets = {
        key: (unquote_plus if key == "odbc_connect" else unquote)(value) for _, key, value in _PARAMETER.findall(url)
    }
    url = _PARAMETER.sub(lambda found: "?" * (found[1] == "?"), url)
    url = url.replace("?&", "?").removesuffix("?") if secrets else url
    login = next(filter(None, (pattern.fullmatch(url) for pattern in _LOGINS)), None)
    if login is None or _PORT.match(url):
        return url, None, secrets
    return login[1] + login[3], unquote(login[2]), secrets


def without_passwords(text: str) -> str:
    """A config or a message, with none in any of its URLs."""
    return _IN_TEXT.sub(lambda url: split_password(url[0])[0], text)


def with_passwords_of(original: str, text: str) -> str:
    """Undoes `without_passwords`, for the URLs that the original still has."""
    typed = {split_password(url)[0]: url for url in _IN_TEXT.findall(original)}
    return _IN_TEXT.sub(lambda url: typed.get(url[0], url[0]), text)
