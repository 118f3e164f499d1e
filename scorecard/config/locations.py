"""A path, or a URL that Spark reads."""

import os
import re
from pathlib import Path, PosixPath, WindowsPath
from typing import TYPE_CHECKING

URL = re.compile(r"[a-z][a-z0-9+]+:/")

if TYPE_CHECKING:
    _Path = Path
else:
    _Path = WindowsPath if os.name == "nt" else PosixPath  # Python 3.11 cannot derive from Path itself.


class Url(_Path):
    """Keeps its text. A Path folds slashes, and so cannot tell hdfs:///data/loans from a host called data."""

    typed = ""

    def __str__(self) -> str:
        return self.typed or super().__str__()


def location(given: str | os.PathLike[str]) -> Path:
    if isinstance(given, str) and URL.match(given):
        url = Url(given)
        url.typed = given
        return url
    return given if isinstance(given, Path) else Path(given)


def as_seen_from(folder: Path, path: Path) -> str:
    """Relative, unless the two have only the root in common."""
    path, folder = path.parent.resolve() / path.name, folder.resolve()
    related = path.parts[:2] == folder.parts[:2]
    return (Path(os.path.relpath(path, folder)) if related else path).as_posix()
