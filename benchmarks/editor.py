"""Seconds from an action in the editor to its whole answer, through HTTP: the refit, the findings and every view.

The target is half a second at 100,000 rows and 50 columns. It ends with status 1 if an action's median is above that.
"""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter, process_time

import httpx
import numpy as np
import yaml
from synthetic import CONFIG, applicants

from scorecard.editor.server import serving

TARGET = 0.5
ACTIONS = {
    "move a cut": lambda n: {"type": "move_cut", "name": "x0", "index": 0, "to": -2.5 + n / 97},
    "split": lambda n: {"type": "split", "name": "x3", "row": n % 2},
    "merge": lambda n: {"type": "merge", "name": "x0", "rows": [n % 3, n % 3 + 1]},
    "move a level": lambda n: {"type": "move_levels", "name": "x4", "levels": ["LKJIH"[n]], "row": 0},
    "join blanks": lambda n: {"type": "join", "name": "x0", "row": None, "to": n % 3},
    "a least gap": lambda n: {"type": "set_min_gap", "name": "x1", "gap": (n + 1) / 200},
    "points": lambda n: {"type": "set_points", "name": "x0", "row": 0, "points": 40 + n},
    "put on": lambda n: {"type": "put_on", "name": f"x{15 + n}"},
    "take off": lambda n: {"type": "take_off", "name": f"x{n}"},
    "a ratio": lambda n: {"type": "derive", "name": "ratio", "expression": f"x1 / (x2 + {n + 1})"},
    "the cut-off": lambda n: {"type": "set_cutoff", "score": 580 + n},
}


def measure(rows, columns, folder, groups):
    frame = applicants(rows, columns).copy()
    frame["day"] = np.datetime64("2020-01-01") + np.random.default_rng(0).integers(0, 1095, rows)
    if groups:
        random = np.random.default_rng(1)
        frame["sex"], frame["race"] = random.choice(["female", "male"], rows), random.choice(list("ABCDE"), rows)
    frame.to_parquet(folder / "book.parquet")
    path, data = folder / "config.yaml", CONFIG["data"] | {"path": "book.parquet", "date": "day"}
    config = {"data": data, "selection": {"fixed": [f"x{n}" for n in range(15)]}}
    path.write_text(yaml.safe_dump(config | {"fairness": {"groups": ["sex", "race"] * groups}}))
    with serving(path) as server:
        thread = Thread(target=server.run)
        thread.start()
        try:
            headers = {"Authorization": f"Bearer {server.token}"}
            with httpx.Client(base_url=server.origin, headers=headers, trust_env=False, timeout=None) as client:
                return timed(client, f"{rows:,} rows, {columns} columns")
        finally:
            server.stop()
            thread.join()


def timed(client, title):
    state, times = client.get("/api/state?name=x0").json(), {}
    blanks = len(state["characteristic"]["rows"]) - 1
    print(f"{title}, {len(state['card'])} on the card\n  {'action':<16}{'median':>9}{'slowest':>9}{'CPU':>9}")
    for name, action in ACTIONS.items():
        for number in range(5):
            edit = {key: blanks if value is None else value for key, value in action(number).items()}
            for label, sent in ((name, edit), ("undo", {"type": "undo"})):
                wall, cpu = perf_counter(), process_time()
                asked = {"revision": state["revision"], "action": sent, "name": edit.get("name", "x0")}
                response = client.post("/api/act", json=asked)
                assert response.is_success, response.text
                state = response.json()
                times.setdefault(label, []).append((perf_counter() - wall, process_time() - cpu))
    for name in (*ACTIONS, "undo"):
        walls, cpus = zip(*times[name], strict=True)
        print(f"  {name:<16}" + "".join(f"{figure:>9.3f}" for figure in (median(walls), max(walls), median(cpus))))
    return max(median(wall for wall, _ in own) for own in times.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", default="100000x50", help="rows x columns")
    parser.add_argument("--groups", action="store_true", help="measure fairness by two attributes too")
    asked = parser.parse_args()
    with TemporaryDirectory() as folder:
        sys.exit(measure(*map(int, asked.size.split("x")), Path(folder), asked.groups) > TARGET)
