"""Running programs, and the table of figures."""
import json
import math
import subprocess
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
ROOFLINE = ROOT / "build" / "roofline"
Json = dict[str, Any]


def output(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def seconds(*command: object) -> float:
    start = time.perf_counter()
    output(*command)
    return time.perf_counter() - start


def roofline(command: str, *arguments: object) -> Json:
    result: Json = json.loads(output(ROOFLINE, command, "--json", *arguments))
    return result


def best(rows: list[Json], key: str, **wanted: object) -> Json:
    """The row with the highest `key` among those with the wanted values."""
    return max((row for row in rows if all(row[k] == v for k, v in wanted.items())),
               key=lambda row: float(row[key]))


def is_comparable(result: Json, row: Json) -> bool:
    """Whether the row is unmarked, and its threads had cores of their own. A host may put a guest's
    CPUs on one core. roofline says so, and the rates are then lower."""
    shares_cores = result.get("guest", {}).get("hidden_smt") == "yes" and row["threads"] > 1
    return row["quality"] == "clean" and not shares_cores


class Report:
    """A Markdown table, printed as it grows."""

    def __init__(self) -> None:
        self.missed = False
        print("| Figure | Measured | Target | |\n| --- | --- | --- | --- |", flush=True)

    def add(self, name: str, value: float, low: float = -math.inf, high: float = math.inf) -> None:
        met = low <= value <= high
        bounds = [f"{word} {bound:g}" for word, bound in (("at least", low), ("at most", high))
                  if math.isfinite(bound)]
        self.missed |= not met
        print(f"| {name} | {value:.4g} | {', '.join(bounds)} | {'' if met else 'missed'} |",
              flush=True)
