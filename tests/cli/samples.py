"""Results and points files, written by hand, for the tests of charts and of the page."""
import csv
import json
import random
from pathlib import Path

LONG_NAME = "simulation::detail::Solver<double, 3, Periodic>::advance_momentum_of_species_{}"


def write(path, result):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(result))
    return path


def machine(saved, compute=1.0, memory=1.0, **facts):
    """The saved machine with its rates scaled."""
    result = json.loads(saved.read_text())
    for row in result["compute"]:
        row["flops_per_second"] *= compute
    for row in result["memory"]:
        row["bytes_per_second"] *= memory
    result["machine"].update(facts)
    result["costs"] = {"clock_hz": 4.5e9, "add_latency": 2}
    return result


def loop(name, flops, loaded, traffic, gflops, line=10, **more):
    """One second of a loop that does `flops` for every `loaded` bytes. `traffic` is the bytes that
    it moves with L2, L3 and DRAM meanwhile, each a number or a range; None if that is unknown."""
    steps = gflops * 1e9 / flops
    region = {"function": name, "file": "/src/lab.c", "line": line, "is_loop": True, "calls": False,
              "flops": gflops * 1e9, "bytes": loaded * steps, "seconds": 1, "cpu_seconds": 1,
              "samples": 1000, "threads": 1, "intensity": flops / loaded,
              "flops_per_second": gflops * 1e9, "precision": "fp64", "vector_bits": 512,
              "fma_flops": gflops * 1e9, "advice": f"The advice on line {line}."}
    if traffic:
        region["traffic"] = {"accesses": 1e7}
        for level, moved in zip(("L2", "L3", "DRAM"), traffic):
            low, high = moved if isinstance(moved, tuple) else (moved, moved)
            region["traffic"].update({f"{level}_low": low * steps, f"{level}_high": high * steps,
                                      f"{level}_written": 0})
            if low == high:
                region["traffic"][level] = low * steps
    return region | more


def profile(saved, loops, **more):
    return machine(saved) | {"command": "profile", "profile": {
        "program": "./lab", "flops": sum(each["flops"] for each in loops),
        "bytes": sum(each["bytes"] for each in loops), "seconds": len(loops),
        "cpu_seconds": len(loops), "uncounted_time_fraction": 0, "samples": 1000 * len(loops),
        "regions": loops} | more}


def lab(saved):
    """A loop of each kind that a chart must be able to show."""
    code = {"source": [{"line": 10, "text": "for (int i = 0; i < n; i++)", "samples": 100},
                       {"line": 11, "text": "    sum += secret[i] * b[i]; // </td>",
                        "samples": 900}],
            "assembly": [{"address": "0x1a20", "text": "vfmadd231pd zmm0, zmm1, [rdi+rax]",
                          "line": 11, "samples": 900},
                         {"address": "0x1a27", "text": "jne 0x1a20", "line": 10, "samples": 100}]}
    return profile(saved, [
        loop("dot", 2, 16, (16, 16, 16), 5, 10, **code),
        loop("stencil", 4, 40, (40, 24, 8), 14, 20),
        loop("in_cache", 32, 8, (1, 0, 0), 120, 30),
        loop("gather", 2, 12, (70, 64, (8, 40)), 0.5, 40),
        loop("untraced", 1, 24, None, 0.2, 50),
        loop("tiny", 8, 8, (4, 2, 1), 2, 60, rough="counters add a fifth of its instructions"),
        loop("single", 64, 4, (4, 4, 4), 180, 70, precision="fp32")])


def twelve_loops(saved):
    return profile(saved, [loop(LONG_NAME.format(n), 1 + n * n % 17, 16, (16, 12, 8),
                                0.3 * 1.3 ** n, 100 + n) for n in range(12)])


def write_points(path, rows, header=("name", "intensity", "gflops")):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def write_crowd(path, count, spread):
    """Points scattered by `spread` powers of ten around one place. Returns their names."""
    dice = random.Random(count)
    kernels = "add triad stencil spmv lbm-collide jacobi-2d".split()
    names = [f"{kernels[n % len(kernels)]}{n}" for n in range(count)]
    write_points(path, [(name, 10 ** dice.gauss(0, spread), 10 ** dice.gauss(1, spread))
                        for name in names])
    return names


def write_class():
    """Sixty students' files. Two of the students give the same point, far above the roofs."""
    dice = random.Random(3)
    paths = []
    for n in range(60):
        rows = [("add", 1 / 24, dice.uniform(1, 5.7)), ("stencil", 0.2, dice.uniform(5, 27)),
                ("matmul", dice.uniform(2, 30), dice.uniform(20, 250))]
        if n in (17, 42):
            rows[2] = ("matmul", 8, 95000)
        paths.append(write_points(f"hpc101_autumn_lab3_submission_student{n:02}_points.csv", rows))
    return paths


def write_fleet(saved, hosts=200, slow=77):
    """Only the rows that a fleet is judged by."""
    whole = machine(saved)
    for key, wanted in (("compute", lambda row: row["op"] == "fma"),
                        ("memory", lambda row: row["level"] == "DRAM")):
        whole[key] = [row for row in whole[key] if row["threads"] == 2 and wanted(row)]
    small = Path(write("small.json", whole))
    for n in range(hosts):
        write(f"fleet/{n}.json", machine(small, memory=0.5 if n == slow else 1 + n / 10000,
                                         host=f"rack4-node{n:03}"))
    return "fleet"
