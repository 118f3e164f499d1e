"""What an analyst or a service waits for: the commands from a cold start, one applicant, and a streamed file."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pyarrow as pa
from measure import in_own_process, measured
from pyarrow import csv
from synthetic import CONFIG, applicants

import scorecard

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def seconds(*arguments, runs=5):
    def once():
        start = time.perf_counter()
        subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    return median(once() for _ in range(runs))


def one_applicant(card, frame):
    rows = frame.to_dict("records")
    card.score_one(rows[0])
    return measured(lambda: [card.score_one(row)["score"] for row in rows])[1]["seconds"] / len(rows)


def streamed(folder):
    from scorecard.api.score import score_file
    from scorecard.config.data import FileOptions

    return measured(lambda: score_file(folder, folder / "new.csv", folder / "scores.csv", FileOptions()))[1]


def main(folder):
    print(f"scorecard --help: {seconds('-m', 'scorecard', '--help'):.2f} s")
    german = seconds("-m", "scorecard", "build", EXAMPLES / "german.yaml", "-o", folder / "german")
    print(f"German example, with reports: {german:.2f} s")
    card = scorecard.fit(applicants(200_000, 50), CONFIG).card
    card.save(folder / "scorecard.json")
    print(f"Import and load a card: {seconds('-c', f'import scorecard; scorecard.load({str(folder)!r})'):.2f} s")
    each = one_applicant(card, applicants(20_000, 50, 1))
    print(f"score_one, {len(card.characteristics)} characteristics: {each * 1e6:.0f} µs")
    table = pa.Table.from_pandas(applicants(500_000, 50, 1), preserve_index=False)
    for copies in (1, 10):
        with csv.CSVWriter(
            folder / "new.csv", table.schema, write_options=csv.WriteOptions(quoting_style="none")
        ) as file:
            for _ in range(copies):
                file.write_table(table)
        figures, size = in_own_process(__file__, folder), (folder / "new.csv").stat().st_size / 1e9
        taken = f"{figures['seconds']:.1f} s, peak {figures['peak_gb']:.2f} GB"
        print(f"score, {copies * len(table):,} rows ({size:.2f} GB): {taken}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--child", type=Path, help=argparse.SUPPRESS)
    if child := parser.parse_args().child:
        print(json.dumps(streamed(child)))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
