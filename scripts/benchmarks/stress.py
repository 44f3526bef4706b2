"""Runs measure, verify and clock under each disturbance. Exits 1 if any figure is wrong and not
marked, if a true claim is rejected, or if quiet runs are marked."""
import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from statistics import median
from subprocess import CompletedProcess

from . import likwid
from .common import ROOFLINE, Json, best, is_comparable, roofline
from .disturbances import CASES, Disturbance, Unavailable

Key = tuple[object, ...]


def figures(result: Json) -> dict[Key, tuple[float, Json]]:
    """Per cycle where the core sets the pace, since a host moves the clock."""
    found: dict[Key, tuple[float, Json]] = {}
    command = result["command"]  # A window's rate holds the time lost to interrupts; a burst's not.
    for row in result.get("compute", []):
        found[command, row["op"], row["isa"], row["precision"], row["threads"]] = (
            row["flops_per_cycle"], row)
    for row in result.get("memory", []):
        cycles = row["clock_hz"] if row["level"] in ("L1", "L2") else 1
        found[row["level"], row["kernel"], row["nontemporal"], row["threads"]] = (
            row["bytes_per_second"] / cycles, row)
    for row in result.get("clock", []) if command == "clock" else []:
        if "flops_per_second" in row and "clock_hz" in row:
            found[command, row["load"], row["threads"]] = (
                row["flops_per_second"] / row["clock_hz"] / row["cores"], row)
    return found


def headline(result: Json) -> list[Json]:
    threads = len(result["machine"]["placement"])
    return [best(result["compute"], "flops_per_second", op="fma", precision="fp64",
                 threads=threads),
            best(result["memory"], "bytes_per_second", level="DRAM", threads=threads)]


class Quiet:
    def __init__(self, runs: int) -> None:
        results = [roofline("measure") for _ in range(runs)]
        self.marked = sum(any(row["quality"] != "clean" for row in headline(result))
                          for result in results)
        self.qualities = Counter(row["quality"] for result in results
                                 for row in result["compute"] + result["memory"])
        self.rows: dict[Key, list[tuple[float, Json]]] = defaultdict(list)
        self.roof = headline(results[0])[0]
        self.rate = median(headline(result)[0]["flops_per_second"] for result in results)
        claim = f"{0.95 * self.rate:.0f} flop/s"
        self.commands = [["measure"],
                         ["verify", "--seconds", "2", "--precision", "fp64", "--claim", claim],
                         ["clock", "--seconds", "2"]]
        self.marked_windows = 0
        for command in self.commands[1:] * runs:
            results.append(json.loads(Disturbance().run(ROOFLINE, *command, "--json").stdout))
            self.marked_windows += results[-1]["clock"][-1]["quality"] != "clean"
        # Even a quiet guest shares its cores with others at times, and a marked row is no standard.
        for result in results:
            for key, (value, row) in figures(result).items():
                if is_comparable(result, row):
                    self.rows[key].append((value, row))

    def agrees(self, key: Key, value: float, neighbours: list[Json]) -> bool:
        """Within 2%; a bandwidth, within the range of the first quiet runs or of those just before
        and after the case, widened by their spread. A host that moves a virtual CPU changes its
        bandwidth for minutes."""
        values = [value for value, _ in self.rows[key]]
        if "level" not in self.rows[key][0][1]:
            return abs(value / median(values) - 1) <= 0.02
        margin = max(0.02, *(float(row["spread"]) for _, row in self.rows[key]))
        beside = [figures(result)[key][0] for result in neighbours]
        return any(min(quiet) * (1 - margin) <= value <= max(quiet) * (1 + margin)
                   for quiet in (values, beside))

    def peer(self, disturbance: Disturbance) -> float:
        size = 16384 * self.roof["threads"]
        command = likwid.command(likwid.peakflops_kernel(self.roof["isa"]), size,
                                 self.roof["threads"])
        done = disturbance.run(*command, "-i", round(1.5 * self.rate / (30 * size / 8)))
        rates = re.findall(r"^MFlops/s:\s*([\d.]+)", done.stdout, re.MULTILINE)
        return float(rates[0]) if rates else 0


def outcome(quiet: Quiet, done: CompletedProcess[str], neighbours: list[Json]) -> tuple[str, bool]:
    """What a command did, and whether that is acceptable."""
    if done.returncode not in (0, 3):
        return f"EXIT {done.returncode}", False
    if not done.stdout:
        return "refused", done.returncode == 3 and done.stderr != ""
    result = json.loads(done.stdout)
    rows = figures(result)
    clean = {key: value for key, (value, row) in rows.items() if is_comparable(result, row)}
    wrong = [f"{key} at {value / median(usual for usual, _ in quiet.rows[key]):.0%}"
             for key, value in clean.items()
             if quiet.rows[key] and not quiet.agrees(key, value, neighbours)]
    unjudged = sum(not quiet.rows[key] for key in clean)
    if wrong:
        return f"WRONG: {', '.join(wrong)}", False
    if unjudged:
        return (f"{len(clean) - unjudged} right, {len(rows) - len(clean)} marked, {unjudged} with "
                "no unmarked quiet run to compare with"), False
    if "claim" in result:
        return result["claim"]["verdict"], True
    return (f"{len(clean)} right, {len(rows) - len(clean)} marked"
            + (", the rest refused" if done.returncode == 3 else "")), True


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/stress", description=__doc__)
    parser.add_argument("cases", nargs="*", help="run only the cases that hold one of these words")
    parser.add_argument("--quiet-runs", type=int, default=20)
    arguments = parser.parse_args()
    quiet = Quiet(arguments.quiet_runs)
    peer = quiet.peer(Disturbance())
    passed = quiet.marked <= max(1, arguments.quiet_runs // 20)
    print(f"Quiet runs with a disturbed headline figure: {quiet.marked} of {arguments.quiet_runs}.")
    print(f"Rows marked in those runs: {quiet.qualities['disturbed']} of "
          f"{sum(quiet.qualities.values())}.")
    print(f"Quiet 2 s windows marked: {quiet.marked_windows} of {2 * arguments.quiet_runs}.")
    print("\n| Disturbance | `measure` | `verify`, true claim | `clock` | likwid-bench |")
    print("| --- | --- | --- | --- | --- |", flush=True)
    neighbours = [roofline("measure")]
    for name, case in CASES.items():
        if arguments.cases and not any(word in name for word in arguments.cases):
            continue
        try:
            with case() as disturbance:
                runs = [disturbance.run(ROOFLINE, *command, "--json")
                        for command in quiet.commands]
                share = quiet.peer(disturbance) / peer
        except Unavailable:
            print(f"| {name} | not available here | | | |", flush=True)
            continue
        neighbours = [neighbours[-1], roofline("measure")]
        outcomes = [outcome(quiet, done, neighbours) for done in runs]
        passed &= all(acceptable for _, acceptable in outcomes)
        print(f"| {name} | {' | '.join(text for text, _ in outcomes)} | "
              + (f"{share:.0%} of its quiet rate |" if share else "failed |"), flush=True)
    return 0 if passed else 1


sys.exit(main())
