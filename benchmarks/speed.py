"""Time, peak memory and Gini beside optbinning, on the same seeded data, each in its own process.

Both tools learn from every row, and are measured on 100,000 other rows. `fit` and `score` leave imports out; a
`build` includes them, and ours also writes its reports, which optbinning has none of.
"""

import argparse
import importlib
import json
import tempfile
import warnings
from pathlib import Path
from statistics import median

import pandas as pd
import pyarrow as pa
from measure import in_own_process, measured
from pyarrow import csv, parquet
from synthetic import CONFIG, SPECIAL, applicants

SIZES = ["10000x50", "100000x50", "1000000x50", "100000x1000", "10000000x50"]
OURS_ALONE_FROM = 10_000_000


class Ours:
    imports = ("scorecard.api.build", "scorecard.data.scoring.batch", "statsmodels.genmod.generalized_linear_model")

    def fit(self, frame):
        import scorecard

        self.card = scorecard.fit(frame, CONFIG).card

    def build(self, path):
        import scorecard

        config = path.with_name("config.yaml")
        config.write_text(json.dumps(CONFIG | {"data": CONFIG["data"] | {"path": path.name}}))
        self.card = scorecard.build(config).card

    def score(self, frame):
        return self.card.score(frame).score


class Optbinning:
    imports = ("optbinning",)

    def fit(self, frame):
        from optbinning import BinningProcess, Scorecard
        from sklearn.linear_model import LogisticRegression

        names = list(frame.columns.drop("bad"))
        text = [name for name in names if frame[name].dtype.kind not in "if"]
        rules = {"special_codes": [SPECIAL], "selection_criteria": {"iv": {"min": 0.02}}}
        scaling = {"scaling_method": "min_max", "scaling_method_params": {"min": 300, "max": 850}}
        self.card = Scorecard(
            BinningProcess(names, categorical_variables=text, **rules), LogisticRegression(), **scaling
        )
        self.card.fit(frame[names], frame.bad, metric_missing="empirical", metric_special="empirical")

    def build(self, path):
        self.fit(pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path))

    def score(self, frame):
        return self.card.score(frame)


def child(tool_name, task, rows, columns, folder):
    warnings.filterwarnings("ignore", module="optbinning|sklearn")
    tool, rows, columns = {"scorecard": Ours, "optbinning": Optbinning}[tool_name](), int(rows), int(columns)
    if task == "fit":
        frame = applicants(rows, columns)
        for module in tool.imports:
            importlib.import_module(module)
        found = {"fit from a frame": measured(lambda: tool.fit(frame))[1]}
        found["score"] = measured(lambda: tool.score(frame))[1]
    else:
        found = {f"build from {task}": measured(lambda: tool.build(Path(folder) / f"book.{task}"))[1]}
    from sklearn.metrics import roc_auc_score

    others = applicants(100_000, columns, seed=1)
    gini = 2 * roc_auc_score(1 - others.bad, tool.score(others)) - 1
    print(json.dumps({name: figures | {"gini": gini} for name, figures in found.items()}))


def medians(runs):
    return {name: {key: median(run[name][key] for run in runs) for key in keys} for name, keys in runs[0].items()}


def compare(size, tasks, alone, runs):
    rows, columns = map(int, size.split("x"))
    tools = ["scorecard"] if alone or rows >= OURS_ALONE_FROM else ["scorecard", "optbinning"]
    with tempfile.TemporaryDirectory() as folder:
        if tasks != ["fit"]:
            table = pa.Table.from_pandas(applicants(rows, columns), preserve_index=False)
            csv.write_csv(table, f"{folder}/book.csv", csv.WriteOptions(quoting_style="none"))
            parquet.write_table(table, f"{folder}/book.parquet")
            del table
        for task in tasks:
            # In turn, so that a slow spell of the machine falls on both tools.
            turns = [[in_own_process(__file__, t, task, rows, columns, folder) for t in tools] for _ in range(runs)]
            found = dict(zip(tools, map(medians, zip(*turns, strict=True)), strict=True))
            for name, ours in found["scorecard"].items():
                for tool, figures in ((tool, found[tool][name]) for tool in tools):
                    ratio = f"{figures['seconds'] / ours['seconds']:.1f}" if tool != "scorecard" else ""
                    numbers = "".join(f"{figures[key]:>10.3f}" for key in ("seconds", "peak_gb", "extra_gb", "gini"))
                    print(f"{size:<13}{name:<20}{tool:<12}{numbers}{ratio:>14}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=SIZES, help="rows x columns, such as 100000x50")
    parser.add_argument("--tasks", nargs="+", default=["fit", "csv", "parquet"], choices=["fit", "csv", "parquet"])
    parser.add_argument("--alone", action="store_true", help="leave optbinning out")
    parser.add_argument("--runs", type=int, default=1, help="give the median of this many")
    parser.add_argument("--child", nargs=5, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        child(*options.child)
    else:
        print(f"{'size':<13}{'task':<20}{'tool':<12}   seconds   peak GB  extra GB      Gini  times as long")
        for size in options.sizes:
            compare(size, options.tasks, options.alone, options.runs)
