"""The kernels and the default run, against the hardware's limits and the peers."""
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from . import likwid
from .common import ROOFLINE, Json, Report, best, is_comparable, output, roofline, seconds

PEER_SECONDS = 0.4  # of work in each run of likwid-bench


def teams(result: Json) -> list[int]:
    return sorted({1, len(result["machine"]["placement"])})


def widest(result: Json) -> str:
    return str(result["machine"]["instruction_sets"][-1])


def on(threads: int) -> str:
    return "1 core" if threads == 1 else f"{threads} cores"


def compute(report: Report, pairs: int) -> None:
    per_cycle, marked = defaultdict(list), 0
    for _ in range(10):
        result = roofline("measure", "--only", "compute")
        for row in result["compute"]:
            if row["op"] == "fma" and not is_comparable(result, row):
                marked += 1
            elif row["op"] == "fma":
                per_cycle[row["isa"], row["precision"], row["threads"]].append(
                    100 * row["flops_per_cycle"] / row["peak_flops_per_cycle"])
    medians = [median(values) for values in per_cycle.values()]
    report.add("FMA, % of the limit: lowest row", min(medians), 99.5, 100.5)
    report.add("FMA, % of the limit: highest row", max(medians), 99.5, 100.5)
    report.add("FMA flops per cycle over ten runs: widest range, %",
               max(max(values) - min(values) for values in per_cycle.values()), high=0.5)
    total = marked + sum(map(len, per_cycle.values()))
    report.add(f"FMA rows left out of those as disturbed, of {total}", marked, high=0.05 * total)

    isa = widest(result)
    zen = "Zen" in result["machine"]["microarchitecture"]
    for threads in teams(result):
        for precision in ("fp64", "fp32"):
            ratios = defaultdict(list)
            for _ in range(pairs):
                rows = roofline("measure", "--only", "compute", "--isa", isa, "--threads", threads,
                                "--precision", precision)["compute"]
                ours = {row["op"]: row["flops_per_second"] for row in rows}
                size = 16384 * threads
                flops = 30 * size / (8 if precision == "fp64" else 4)
                peer = likwid.rate(likwid.peakflops_kernel(isa, precision), size, threads,
                                   "MFlops", PEER_SECONDS * ours["fma"] / flops)
                for op in ("fma", "fma_add"):
                    ratios[op].append(ours[op] / peer)
            where = f"{precision}, {on(threads)}"
            report.add(f"FMA / likwid-bench, {where}", median(ratios["fma"]), 1)
            report.add(f"FMA beside add / likwid-bench, {where}", median(ratios["fma_add"]),
                       1.45 if zen else 0)


def plain_add(program: Path, row: Json) -> float:
    cpus = ",".join(f"{{{cpu}}}" for cpu in row["cpus"])
    return float(output("env", f"OMP_NUM_THREADS={row['threads']}", f"OMP_PLACES={cpus}",
                        "OMP_PROC_BIND=true", program, row["working_set_bytes"]))


def memory_pair(level: str, threads: int, program: Path) -> dict[tuple[str, float], float]:
    """One run of ours, then the peers at the same sizes. Keys are a name and its target."""
    result = roofline("measure", "--only", "memory", "--threads", threads)
    ours = {kernel: best(result["memory"], "bytes_per_second", level=level, kernel=kernel)
            for kernel in ("add", "load", "triad", "update")}
    figures = {}
    if level == "DRAM":
        figures["add / plain loop", 1.25] = (
            ours["add"]["bytes_per_second"] / plain_add(program, ours["add"]))
    for kernel, target in (("load", 95.0), ("add", 88.0)) if level == "L1" else ():
        figures[f"{kernel}, % of the port limit", target] = (
            100 * ours[kernel]["bytes_per_second"] / ours[kernel]["peak_bytes_per_second"])
    for kernel in ("load", "triad", "update"):
        rate, size = ours[kernel]["bytes_per_second"], ours[kernel]["working_set_bytes"]
        peer = max(likwid.rate(name, size, threads, "MByte", PEER_SECONDS * rate / size)
                   for name in likwid.memory_kernels(kernel, widest(result), level))
        figures[f"{kernel} / likwid-bench", 1.0] = rate / peer
    return figures


def memory(report: Report, pairs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "plain_add"
        output("cc", "-O3", "-march=native", "-fopenmp", Path(__file__).with_name("plain_add.c"),
               "-o", program)
        result = roofline("measure", "--only", "memory")
        for threads in teams(result):
            for level in dict.fromkeys(row["level"] for row in result["memory"]):
                runs = [memory_pair(level, threads, program) for _ in range(pairs)]
                for name, target in runs[0]:
                    report.add(f"{level} {name}, {on(threads)}",
                               median(run[name, target] for run in runs), target)


def whole_run(report: Report, pairs: int) -> None:
    result = roofline("measure")
    threads = teams(result)[-1]
    peer = likwid.command(likwid.peakflops_kernel(widest(result)), 16384 * threads, threads)
    times, rows = [], []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(pairs):
            times.append((seconds(ROOFLINE, "-o", folder, "--force"), seconds(*peer)))
            saved = json.loads((Path(folder) / "result.json").read_text())
            rows += saved["compute"] + saved["memory"]
    report.add("Default run with its chart, seconds", median(ours for ours, _ in times))
    report.add("Default run / one likwid-bench peakflops run",
               median(ours / theirs for ours, theirs in times), high=0.5)
    report.add(f"Rows marked in those runs, of {len(rows)}",
               sum(row["quality"] != "clean" for row in rows), high=0.05 * len(rows))

    child = subprocess.Popen([ROOFLINE, "--json"], stdout=subprocess.DEVNULL)
    peak_bytes = 1024 * os.wait4(child.pid, 0)[2].ru_maxrss
    arrays = max(row["working_set_bytes"] for row in result["memory"])
    report.add("Memory beyond the DRAM arrays, MB", (peak_bytes - arrays) / 1e6, high=50)
