"""Dispatch and answers on processors that are not here. Nothing is said of their speed."""
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from test_disassembly import (arm_accesses, arm_kind, check_compute_loops, check_memory_loops,
                              declared)


def kernel_tests(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          env={**os.environ, "EMULATED": "1"})
    assert done.returncode == 0, done.stderr
    ran = re.findall(r"^kernel (\w+) (\w+) (\w+) bits=(\d+) .* ran=1$", done.stdout, re.MULTILINE)
    return done.stdout, ran


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="needs an x86-64 build")
@pytest.mark.parametrize("cpu, isas, has_fma, name", [
    ("Nehalem", "scalar sse", False, "Nehalem"), ("SandyBridge", "scalar sse avx", False, "Sandy"),
    ("Haswell", "scalar sse avx avx2", True, "Haswell"),
])
def test_older_x86_gets_the_right_kernels_and_no_illegal_one(root, cpu, isas, has_fma, name):
    qemu = ["qemu-x86_64", "-cpu", cpu]
    _, ran = kernel_tests(*qemu, root / "build-gcc/tests/test_kernels")
    assert {isa for _, isa, _, _ in ran} == set(isas.split())
    assert any(op == "fma" for op, *_ in ran) == has_fma
    done = subprocess.run([*qemu, root / "build-gcc/roofline", "--only", "compute", "--threads=1",
                           "-v", "-o", "out"], capture_output=True, text=True)
    assert done.returncode in (0, 3) and name in done.stdout, done.stderr
    assert ("fp64 FMA" in done.stdout) == has_fma and "AVX-512" not in done.stdout


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="needs an x86-64 build")
def test_the_amx_loops_are_right_under_emulation(build):
    done = subprocess.run([build / "tests/amx_emulation"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    if "SKIPPED" in done.stdout:
        pytest.skip("this processor has AMX, so test_kernels runs the loops on it")


@pytest.fixture
def arm(root):
    """The build, and the start of a command that runs its programs on a given processor."""
    base = root / "build-arm64"
    if not (base / "build/roofline").exists():
        pytest.skip("scripts/build-arm64 has not been run")
    system = base / "tools/aarch64-conda-linux-gnu/sysroot"
    openmp, = base.glob("tools/lib/gcc/*/*/libgomp.so.1")
    libraries = f"LD_LIBRARY_PATH={openmp.parent}:{base}/libraries/usr/lib/aarch64-linux-gnu"
    return base / "build", ["qemu-aarch64", "-L", str(system), "-E", libraries, "-cpu"]


def arm_tool(build, name):
    return build.parent / f"tools/bin/aarch64-conda-linux-gnu-{name}"


@pytest.mark.parametrize("cpu, sve_bits, low", [
    ("cortex-a72", None, ""), ("neoverse-n1", None, "int8 fp16"),
    ("max,sve128=on", "128", "int8 fp16 bf16"), ("max,sve256=on", "256", "int8 fp16 bf16"),
    ("max,sve512=on", "512", "int8 fp16 bf16"),
])
def test_aarch64_kernels_match_their_reference(arm, cpu, sve_bits, low):
    build, qemu = arm
    _, ran = kernel_tests(*qemu, cpu, build / "tests/test_kernels")
    assert {bits for _, isa, _, bits in ran if isa == "sve"} == {sve_bits} - {None}
    assert {precision for _, isa, precision, _ in ran if isa == "neon"} == {
        "fp64", "fp32", *low.split()}
    assert {precision for op, _, precision, _ in ran if op == "matrix"} == (
        {"int8", "bf16"} if sve_bits else set())


def test_aarch64_loops_have_their_declared_instructions_and_no_spill(arm):
    build, qemu = arm
    listing, _ = kernel_tests(*qemu, "cortex-a72", build / "tests/test_kernels")
    check_compute_loops(build / "kernels", declared(listing), arm_kind, arm_tool(build, "objdump"))


def test_an_arm_core_is_known_by_its_midr_and_measured(arm):
    build, qemu = arm
    done = subprocess.run([*qemu, "neoverse-n1", build / "roofline", "--only", "compute",
                           "--threads=1", "-o", "out"], capture_output=True, text=True)
    assert done.returncode in (0, 3) and "Neoverse N1" in done.stdout, done.stderr
    assert "FMA NEON" in done.stdout


@pytest.mark.parametrize("variant, bits", [("scalar", None), ("neon", 128), ("sve128", 128),
                                           ("sve256", 256), ("sve512", 512)])
def test_aarch64_memory_loops_move_every_vector(arm, variant, bits):
    for element in (64, 32):
        check_memory_loops(arm[0] / "kernels" / f"libmemory_{variant}_{element}.a", bits or element,
                           arm_accesses, variant.startswith("sve"), arm_tool(arm[0], "objdump"))


def test_arms_matrix_instructions_are_measured_beside_its_dot_products(arm):
    build, qemu = arm
    done = subprocess.run([*qemu, "max,sve=off", build / "roofline", "--json", "--only", "compute",
                           "--threads=1", "--precision", "int8,bf16"],
                          capture_output=True, text=True)
    assert done.returncode in (0, 3), done.stderr
    assert {(row["precision"], row["op"]) for row in json.loads(done.stdout)["compute"]} == {
        ("int8", "dot"), ("int8", "matrix"), ("bf16", "dot"), ("bf16", "matrix")}


def test_a_program_is_timed_and_its_markers_work_on_aarch64(arm, root, saved, compile_):
    """The script starts a second emulator, since the first cannot start an AArch64 program."""
    build, qemu = arm
    compile_(root / "scripts/benchmarks/markers.c", "-O2", "-DPAIRS=300000",
             compiler=arm_tool(build, "gcc"))
    Path("emulate").write_text(f"#!/bin/sh\nexec {shlex.join(qemu)} max ./a.out stated\n")
    Path("emulate").chmod(0o755)
    done = subprocess.run([*qemu, "max", build / "roofline", "profile", "--json", "--machine",
                           saved, "./emulate"], capture_output=True, text=True)
    assert done.returncode in (0, 3) and "only on x86-64" in done.stderr, done.stderr
    found = json.loads(done.stdout)["profile"]
    assert "flops" not in found and found["samples"] > 0
    assert any(region["function"] in ("main", "roofline_begin", "roofline_end_work")
               or "libc" in region.get("module", "") for region in found["regions"])
    assert found["marked"][0]["flops"] == 300000 and found["marked"][0]["flops_per_second"] > 0
