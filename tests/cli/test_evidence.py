"""What a profile records about a hot loop: its traffic, its chains, its place and its code."""
import json
import os
import subprocess
from pathlib import Path

import pytest

LINE_BYTES = 64
SCALAR = ("-O2", "-fno-tree-vectorize")


def loop_in(found, function):
    return next(each for each in found["regions"] if each["function"] == function)


def cachegrind_misses(program, function, repetitions, caches):
    """The function's misses of L1 and of L2, with caches shaped as the model shapes them."""
    shapes = []
    for name, size in zip(("D1", "LL"), caches):
        sets = 64
        while size // LINE_BYTES > 16 * sets:
            sets *= 2
        shapes.append(f"--{name}={size},{size // LINE_BYTES // sets},{LINE_BYTES}")
    subprocess.run(["valgrind", "-q", "--tool=cachegrind", "--cache-sim=yes", *shapes,
                    "--cachegrind-out-file=counts", program, function, str(repetitions)],
                   check=True, capture_output=True)
    totals, inside, events = {}, False, []
    for line in Path("counts").read_text().splitlines():
        if line.startswith("events:"):
            events = line.split()[1:]
        elif line.startswith("fn="):
            inside = line == f"fn={function}"
        elif inside and line[0].isdigit():
            for event, count in zip(events, line.split()[1:]):
                totals[event] = totals.get(event, 0) + int(count)
    return totals["D1mr"] + totals["D1mw"], totals["DLmr"] + totals["DLmw"]


@pytest.mark.parametrize("function, repetitions",
                         [("rows", 2000), ("columns", 1000), ("scattered", 1000)])
def test_cachegrind_agrees_on_the_lines_filled(roofline, compile_, profile, function, repetitions):
    caches = [each["size_bytes"] for each in roofline.json("machine")["machine"].get("caches", [])]
    if len(caches) < 3 or len(roofline.json("machine")["machine"].get("core_types", [])) > 1:
        pytest.skip("this needs three levels of cache that are the same on every core")
    program = compile_("walks.c", *SCALAR)
    traffic = loop_in(profile(program, function, repetitions)[0], function)["traffic"]
    for level, misses in zip(("L2", "L3"), cachegrind_misses(program, function, 4, caches)):
        filled = traffic[f"{level}_high"] - traffic[f"{level}_written"]
        assert filled / repetitions == pytest.approx(misses * LINE_BYTES / 4, rel=0.05)


def test_a_chain_of_loads_and_one_through_memory_are_found(compile_, profile):
    program = compile_("walks.c", *SCALAR)
    loop = loop_in(profile(program, "chase", 100)[0], "chase")
    assert loop["evidence"]["chain"]["loads"] == pytest.approx(loop["iterations"], rel=0.02)

    loop = loop_in(profile(program, "recurrence", 200)[0], "recurrence")
    for link in ("adds", "multiplies", "forwarded"):
        assert loop["evidence"]["chain"][link] == pytest.approx(loop["iterations"], rel=0.02)
    assert "is_unoptimised" not in loop["evidence"] and "-O2" in loop["evidence"]["flags"]


@pytest.mark.parametrize("program, arguments",
                         [("vector_add.c", [100]), ("walks.c", ["rows", 800])])
def test_unoptimised_code_is_known_without_debug_information(compile_, profile, program, arguments):
    command = compile_(program, "-O0", "-g0"), *arguments
    loop = profile(*command, options=["--no-traffic"])[0]["regions"][0]
    assert loop["cause"] == "unoptimised" and "line" not in loop
    assert int(loop["address"], 16) <= int(loop["assembly"][0]["address"], 16)


@pytest.mark.parametrize("compiler", ["g++", "clang++-22"])
def test_inlined_loops_have_the_users_own_lines(compile_, profile, compiler):
    found, _ = profile(compile_("inlined.cpp", "-O2", compiler=compiler), options=["--no-traffic"])
    loops = sorted(found["regions"][:2], key=lambda loop: loop["line"])
    assert [(Path(loop["file"]).name, loop["line"]) for loop in loops] == [
        ("inlined.cpp", 11), ("inlined.cpp", 12)]
    for loop, word in zip(loops, ("accumulate", "partial_sum")):
        assert loop["inlined_from"].startswith("stl_") and loop["nest_line"] == 10
        assert word in next(each["text"] for each in loop["source"] if each["line"] == loop["line"])
        assert sum(each.get("samples", 0) for each in loop["assembly"]) == loop["samples"]


def test_a_separate_debug_file_gives_names_and_lines(compile_, profile):
    program = compile_("walks.c", *SCALAR)
    subprocess.run(["objcopy", "--only-keep-debug", program, "walks.debug"], check=True)
    subprocess.run(["objcopy", "-S", "--add-gnu-debuglink=walks.debug", program], check=True)
    loop = profile(program, "recurrence", 200, options=["--no-traffic"])[0]["regions"][0]
    assert loop["function"] == "recurrence" and loop["file"].endswith("walks.c")


def test_source_that_changed_after_the_build_is_left_out(compile_, profile):
    program = compile_("walks.c", *SCALAR)
    os.utime(program, (1, 1))
    loop = profile(program, "recurrence", 200, options=["--no-traffic"])[0]["regions"][0]
    assert loop["line"] and loop["assembly"] and "source" not in loop


def test_work_that_was_not_counted_is_never_headlined_as_zero(roofline, saved):
    result = json.loads(saved.read_text())
    result["profile"] = {
        "program": "luajit", "flops": 0, "bytes": 100, "seconds": 1, "cpu_seconds": 1,
        "samples": 250, "uncounted_time_fraction": 0.97,
        "regions": [{"function": "(code without a file)", "seconds": 0.97, "cpu_seconds": 0.97,
                     "samples": 243, "uncounted": "it was made at run time"}]}
    Path("jit.json").write_text(json.dumps(result))
    shown = roofline("show", "jit.json").stdout
    assert "luajit: 1 s; most of its work was not counted" in shown and "0 GFLOP/s" not in shown
