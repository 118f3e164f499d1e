"""What it takes to repeat a build."""

import hashlib
import platform
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Self

from scorecard.config.root import Config
from scorecard.io.files import file_hash
from scorecard.passwords import without_passwords
from scorecard.version import __version__

_LIBRARIES = ("numpy", "pandas", "pyarrow", "scipy", "statsmodels")


@dataclass(frozen=True)
class Lineage:
    config_file: str | None
    """Its name without its folder; None for a mapping given in Python."""
    config_sha256: str
    """Of the file's bytes, less any password, or else of the settings as JSON."""
    further: Mapping[str, tuple[str, str]]
    """The name and hash of each other file that the build read, by their key in the config."""

    @classmethod
    def of(cls, config: Config, path: Path | None) -> Self:
        content = path.read_bytes() if path else config.model_dump_json(by_alias=True).encode()
        content = without_passwords(content.decode("latin-1")).encode("latin-1")  # A hash would help to guess one.
        given = {
            "bins": config.bins,
            "history": config.history.path if config.history else None,
            "rejects": config.rejects.path if config.rejects else None,
        }
        further = {key: (file.name, file_hash(file)) for key, file in given.items() if file and file.exists()}
        return cls(path.name if path else None, hashlib.sha256(content).hexdigest(), further)


def versions() -> dict[str, str]:
    return {"scorecard": __version__, "Python": platform.python_version(), **{n: version(n) for n in _LIBRARIES}}
