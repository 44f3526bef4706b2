"""Debian's builds of real programs under the profiler: their results must not change, and the
traffic from trace windows should be that of a trace of every reference."""
from __future__ import annotations

import math
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from .common import Json, Report
from .profiler import Profiler, Run, new_profiler
from .traffic import LEVELS, error

MELT = """units lj
atom_style atomic
lattice fcc 0.8442
region box block 0 20 0 20 0 20
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 87287 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0 2.5
neigh_modify delay 0 every 20 check no
fix 1 all nve
run 200
"""
WATER = """#include "oplsaa.ff/forcefield.itp"
#include "oplsaa.ff/spce.itp"
[ system ]
water
[ molecules ]
"""
DYNAMICS = """integrator = md
nsteps = 1000
dt = 0.001
coulombtype = PME
gen-vel = yes
gen-seed = 7
"""
SPARSE = """import numpy, scipy.sparse
random = numpy.random.default_rng(1)
n = 1000000
columns = (numpy.arange(8 * n) // 8 + random.integers(-50000, 50000, 8 * n)) % n
a = scipy.sparse.csr_matrix((random.random(8 * n), columns, numpy.arange(0, 8 * n + 1, 8)))
x = numpy.ones(n)
for _ in range(120): y = a @ x
print("result", y.sum())"""
PRODUCT = """import numpy
a = numpy.random.default_rng(1).random((2000, 2000))
for _ in range(20): b = a @ a
print("result", b.sum())"""


@dataclass
class Application:
    name: str
    command: list[object]
    results: Callable[[Run], list[str]]
    is_traced_in_full: bool = False


def lines_with(pattern: str, file: Path | None = None) -> Callable[[Run], list[str]]:
    """Finds a run's results in its output, or in a file that is then removed."""
    def results(run: Run) -> list[str]:
        found = re.findall(pattern, file.read_text() if file else run.text, re.MULTILINE)
        if file:
            file.unlink()
        return found
    return results


def prepare_gromacs(profiler: Profiler) -> None:
    (profiler.folder / "topol.top").write_text(WATER)
    (profiler.folder / "md.mdp").write_text(DYNAMICS)
    profiler.alone(*"gmx solvate -cs spc216 -box 3 -o water.gro -p topol.top".split())
    profiler.alone(*"gmx grompp -f md.mdp -c water.gro -o md.tpr -maxwarn 2".split())


def prepare(profiler: Profiler) -> list[Application]:
    folder = profiler.folder
    (folder / "in.melt").write_text(MELT)
    prepare_gromacs(profiler)
    settings = Path("/usr/share/doc/hpcc/examples/_hpccinf.txt").read_text()
    (folder / "hpccinf.txt").write_text(
        re.sub(r"\d+( +Ps)", r"1\1", re.sub(r"\d+( +Ns)", r"3000\1", settings)))
    fftw = profiler.build(Path(__file__).with_name("transform.c"), "-O2 -lfftw3", "transform")
    result = lines_with("^result .*")
    return [
        Application("LAMMPS", ["lmp", "-in", "in.melt"], lines_with(r"^ +200 +[\d.]+ +-.*"), True),
        Application("hpcc on two ranks", ["mpirun", "-n", 2, "hpcc"],
                    lines_with("^(?:Success|HPL_[RX]normI|PTRANS_residual|MPIFFT_maxErr)=.*",
                               folder / "hpccoutf.txt"), True),
        Application("FFTW", [fftw], result, True),
        Application("SciPy's sparse product", [sys.executable, "-c", SPARSE], result, True),
        Application("GROMACS", [*"gmx mdrun -deffnm md -ntmpi 1 -ntomp 2 -reprod".split()],
                    lines_with(r"^ *\d+SOL.*", folder / "md.gro")),
        Application("NumPy", [sys.executable, "-c", PRODUCT], result),
    ]


def traffic_errors(sampled: Json, full: Json) -> list[float]:
    """The worst error over the levels, for each hot loop; infinite for a range or an unknown."""
    truths = {(region.get("module"), region.get("address")): region for region in full["regions"]}
    errors = []
    for region in sampled["regions"]:
        truth = truths.get((region.get("module"), region.get("address")), {})
        if "cause" not in region or not region["is_loop"] or "traffic" not in truth:
            continue
        errors.append(max(error(region.get("traffic", {}).get(level, math.nan) / region["bytes"],
                                truth["traffic"].get(f"{level}_high", 0) / truth["bytes"], 0.02)
                          for level in LEVELS))
        print(f"{region['function']} {region['address']}: {errors[-1]:.3f}", file=sys.stderr)
    return errors


def applications(report: Report, pairs: int) -> None:
    """A full trace takes a minute, so each program's profiles are all compared with one."""
    errors = []
    with new_profiler() as profiler:
        for each in prepare(profiler):
            ratios, profiles, changed = [], [], 0
            for _ in range(pairs):
                alone = profiler.alone(*each.command)
                expected = each.results(alone)
                run = profiler.profiled(*each.command)
                changed += not expected or each.results(run) != expected
                ratios.append(run.seconds / (1.5 * alone.seconds + 0.5))
                profiles.append(run.profile)
            report.add(f"{each.name}: runs whose results changed", changed, high=0)
            report.add(f"{each.name}: the command's time over what the target allows",
                       median(ratios), high=1)
            if each.is_traced_in_full:
                full = profiler.profiled(*each.command, options=["--full-trace"]).profile
                errors += [value for profile in profiles for value in traffic_errors(profile, full)]
    known = [100 * each for each in errors if math.isfinite(each)]
    report.add(f"Traffic of {len(errors)} hot loops (all runs) against a full trace: "
               "median error, %",
               median(known), high=5)
    report.add("Error that nine in ten stay within, %", quantiles(known, n=10)[-1], high=20)
    report.add("Share that is a range or unknown", 1 - len(known) / len(errors), high=0.1)
