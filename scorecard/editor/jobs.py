"""The build and `suggest`, each in a process of its own, so that edits stay quick and Ctrl-C need not wait.

Run as a module, this is that process. It reads its job on standard input, and prints a line of JSON for each step.
"""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from scorecard.api.build import build_files
from scorecard.api.suggest import suggest
from scorecard.config.loading import load_config, output_folder
from scorecard.errors import OUT_OF_MEMORY, ScorecardError


class Job:
    """Without an order, it is idle."""

    def __init__(self, order: dict[str, Any] | None = None) -> None:
        self.report: dict[str, Any] = {"status": "running", "message": "Starting"} if order else {"status": "idle"}
        self._process: subprocess.Popen[bytes] | None = None
        if order:
            # -P: a folder called scorecard beside the config is not this package.
            command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
            self._follower = Thread(target=self._follow, args=[self._process, order], daemon=True)
            self._follower.start()

    @property
    def running(self) -> bool:
        return bool(self.report["status"] == "running")

    @property
    def view(self) -> dict[str, str]:
        report = self.report
        return {"status": report["status"], "message": report.get("message", "")}

    def wait(self) -> None:
        if self._process:
            self._follower.join()

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
        self.wait()

    def _follow(self, process: "subprocess.Popen[bytes]", order: dict[str, Any]) -> None:
        assert process.stdin and process.stdout
        with suppress(OSError, ValueError), process:
            process.stdin.write(json.dumps(order).encode())
            process.stdin.close()
            for line in process.stdout:
                self.report = json.loads(line)
        if self.running:
            self.report = {"status": "failed", "message": "It ended before it was done. The terminal may say why."}


def _say(message: str, status: str = "running", **found: Any) -> None:
    print(json.dumps({"status": status, "message": message, **found}), flush=True)


def _build(path: Path, hash: str) -> None:
    result, _, warnings = build_files(path, None, None, _say)
    if result.card.hash != hash:
        raise ScorecardError("The config or its data changed during the build, so this is another card. Build again.")
    _say(" ".join(warnings), "done", folder=str(output_folder(path, result.config)), hash=hash)


def _suggest(path: Path, text: str) -> None:
    proposals = suggest(load_config(path, text), boosting=False, progress=_say).proposals
    found = [{"title": one.text, "gain": one.gain, "patch": one.patch} for one in proposals]
    _say("" if found else "No change that was tried gains enough to be worth it.", "done", proposals=found)


if __name__ == "__main__":
    order = json.load(sys.stdin)
    try:
        (_build if order.pop("job") == "build" else _suggest)(Path(order.pop("path")), **order)
    except BrokenPipeError:
        sys.exit(1)
    except (ScorecardError, OSError, MemoryError) as error:
        _say(OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error), "failed")
