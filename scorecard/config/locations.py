"""A path, or the URL of a database or of files that Spark reads."""

import os
import re
from pathlib import Path, PosixPath, WindowsPath
from typing import TYPE_CHECKING

from scorecard.passwords import SCHEME, split_password

URL = re.compile(SCHEME)
_DATABASE_FILE = re.compile(r"(?:sqlite|duckdb)(?:\+\w+)?:///([^?]+)")

if TYPE_CHECKING:
    _Path = Path
else:
    _Path = WindowsPath if os.name == "nt" else PosixPath  # Python 3.11 cannot derive from Path itself.


class Url(_Path):
    """Keeps its text. A Path folds slashes, and so cannot tell hdfs:///data/loans from a host called data."""

    typed = ""
    """The only place that holds its password."""

    @property
    def last_name(self) -> str:
        """Of its file or database, without the user and the parameters."""
        return re.sub(r"^.*[/@]", "", str(self).partition("?")[0].rstrip("/"))

    def __str__(self) -> str:
        return split_password(self.typed)[0] or super().__str__()


def location(given: str | os.PathLike[str]) -> Path:
    if isinstance(given, Path) and URL.match(text := given.as_posix()) and split_password(text)[0] != text:
        given = text.replace(":/", "://", 1)
    if isinstance(given, str) and (file := _DATABASE_FILE.match(given)):
        return Path(file[1])
    if isinstance(given, str) and URL.match(given):
        url = Url(split_password(given)[0])
        url.typed = given
        return url
    return given if isinstance(given, Path) else Path(given)


def as_seen_from(folder: Path, path: Path) -> str:
    """Relative, unless the two have only the root in common."""
    path, folder = path.parent.resolve() / path.name, folder.resolve()
    related = path.parts[:2] == folder.parts[:2]
    return (Path(os.path.relpath(path, folder)) if related else path).as_posix()
