import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import has_flag

pytestmark = pytest.mark.skipif(os.uname().machine != "x86_64", reason="counting is x86-64 only")


def in_all(flops):
    """A library's function, such as the one that prints a number, counts if a sample fell in it."""
    return pytest.approx(flops, abs=1000)


def flops_by_function(found):
    totals = Counter()
    for region in found["regions"]:
        totals[region["function"]] += region.get("flops", 0)
    return totals


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", "-O0"), ("gcc", "-O2"), ("gcc", "-Os -fno-pie -no-pie"), ("gcc", "-O3 -march=native"),
    ("gcc", "-O3 -march=native -mprefer-vector-width=512 -funroll-loops"),
    ("clang-22", "-O2"), ("clang-22", "-O3 -march=native -fno-pie -no-pie"),
])
def test_known_flops_are_counted_exactly_and_the_answer_is_unchanged(compile_, profile, compiler,
                                                                     flags):
    # A loop's last, partial vector must not be a masked one, whose idle lanes would count.
    no_masks = ["--param=vect-partial-vector-usage=0"] * (compiler == "gcc")
    program = compile_("shapes.c", *flags.split(), *no_masks, compiler=compiler)
    native = subprocess.run([program], capture_output=True, text=True)
    found, messages = profile(program, options=["--no-traffic"])
    assert messages.count(native.stderr) == 1
    counted = flops_by_function(found)
    for name, flops in map(str.split, native.stdout.splitlines()):
        assert counted[name] == pytest.approx(int(flops), rel=1e-6), name
    assert found["flops"] == sum(counted.values())
    assert [r["seconds"] for r in found["regions"]] == sorted(
        (r["seconds"] for r in found["regions"]), reverse=True)


@pytest.mark.parametrize("masked", [True, False])
def test_a_rate_that_counts_masked_lanes_is_marked_as_rough(compile_, profile, masked):
    if not has_flag("avx512f"):
        pytest.skip("this CPU lacks masks")
    program = compile_("masked.c", "-O2", *["-DMASKED"] * masked)
    found, _ = profile(program, options=["--no-traffic"])
    loop = found["regions"][0]
    assert loop["flops"] == 16e8
    assert ("100% of the flops" in loop.get("rough", "")) == masked


def test_a_stripped_program_started_by_a_script_twice_is_summed(compile_, profile):
    whole, _ = profile(compile_("shapes.c", "-O2"))
    subprocess.run(["strip", "a.out"], check=True)
    found, _ = profile("sh", "-c", "./a.out; exec ./a.out")
    assert found["flops"] == in_all(2 * whole["flops"])
    assert found["regions"][0]["function"].startswith("a.out+0x")


def test_callgrind_agrees_on_every_functions_flops(compile_, profile):
    """Its executions of each instruction, weighed by objdump's mnemonics."""
    program = compile_("shapes.c", "-O3", "-no-pie")
    subprocess.run(["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no",
                    "--compress-pos=no", "--compress-strings=no", "--callgrind-out-file=calls",
                    program, "200", "alone"], check=True, capture_output=True)
    text = re.sub(r"^calls=.*\n.*\n", "", Path("calls").read_text(), flags=re.MULTILINE)
    executions = Counter()
    for address, times in re.findall(r"^0x([0-9a-f]+) (\d+)$", text, re.MULTILINE):
        executions[address] += int(times)
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", program], text=True)
    expected = Counter()
    for name, body in re.findall(r"<(\w+)>:\n(.*?)\n\n", listing, re.DOTALL):
        for address, kind in re.findall(r"(\w+):\tf?(?:add|sub|mul|div)(pd|sd|p|s|l|)\s+"
                                        r"(?=.*(?:%xmm|%st))", body):
            expected[name] += executions[address] * (2 if kind == "pd" else 1)
    found, _ = profile(program, "200", "alone", status=(0, 3), options=["--no-traffic"])
    counted = flops_by_function(found)
    for name in ("axpy", "fall_through", "threaded_code", "in_thread"):
        assert counted[name] == expected[name] > 0


@pytest.mark.parametrize("flags, repetitions, intensity", [
    ("-O0", 60, 0.028), ("-O3", 200, 0.083), ("-O3 -fopenmp", 200, 0.083),
])
def test_the_vector_add_has_advisors_intensity(compile_, profile, flags, repetitions, intensity):
    found, _ = profile(compile_("vector_add.c", *flags.split()), repetitions)
    loop = found["regions"][0]
    assert loop["flops"] == pytest.approx(5e6 * repetitions, rel=1e-4)
    assert round(loop["intensity"], 3) == intensity
    assert loop["file"].endswith("vector_add.c") and loop["precision"] == "fp32"
    assert loop["threads"] <= (len(os.sched_getaffinity(0)) if "openmp" in flags else 1)
    assert flags == "-O0" or 30e6 < loop["footprint_bytes"] < 61e6


def test_half_filled_vectors_count_the_lanes_in_use(compile_, profile):
    found, _ = profile(compile_("stencil.c", "-O2"), 400)
    assert found["flops"] == pytest.approx(8 * 400 * 998**2, rel=0.01)


def test_padding_before_an_inner_loop_does_not_merge_it_with_the_outer(compile_, profile):
    """gcc jumps over NOPs into the middle of this one."""
    loop = profile(compile_("stencil.c", "-O2"), 400)[0]["regions"][0]
    source = Path(loop["file"]).read_text().splitlines()
    assert "for (long x = first;" in source[loop["line"] - 1]


@pytest.mark.parametrize("compiler, flags", [("g++", "-O2"), ("g++", "-O1 -fno-pie -no-pie"),
                                             ("clang++-22", "-O2")])
def test_exceptions_names_and_a_counted_marker(compile_, profile, compiler, flags):
    found, messages = profile(compile_("throwing.cpp", *flags.split(), compiler=compiler))
    assert "500 caught" in messages and "physics::step<double>" in found["regions"][0]["function"]
    assert found["flops"] == pytest.approx(50000 * 2001, rel=1e-4)
    [marked] = found["marked"]
    assert (marked["function"], marked["flops"]) == ("all steps", in_all(found["flops"]))


def test_fortran_and_a_marker_that_states_its_work(compile_, profile, root):
    subprocess.run(["gcc", "-c", "-x", "c", root / "include/roofline.h", "-o", "m.o"], check=True)
    program = compile_("marked.f90", "-O2", "m.o", compiler="gfortran")
    found, messages = profile(program)
    assert subprocess.check_output([program], text=True) in messages
    assert found["marked"][0]["flops"] == 8e8 and found["flops"] == in_all(8e8)


def test_ten_million_markers_add_up_their_stated_work(compile_, profile, root):
    found, _ = profile(compile_(root / "scripts/benchmarks/markers.c", "-O2"), "stated")
    assert found["marked"][0]["flops"] == found["marked"][0]["entries"] == 1e7
    uncounted = sum(region["seconds"] for region in found["regions"] if "uncounted" in region)
    assert uncounted < 0.1 * found["seconds"], "the markers' own time is not the program's"


def test_markers_with_many_uneven_calls_or_without_a_partner(compile_, profile):
    found, messages = profile(compile_("uneven_markers.c", "-O2"))
    marked = {region["function"]: region for region in found["marked"]}
    assert set(marked) == {"uneven", "whole"} and "rough" in marked["uneven"]
    assert marked["uneven"]["flops"] == pytest.approx(2 * (3e6 * 10 + 300 * 1e6), rel=0.01)
    assert marked["whole"]["flops"] == pytest.approx(found["flops"], rel=1e-5)
    assert "'open' began and was never ended" in messages and "'stray' was ended" in messages


def test_numpys_dgemm_is_counted_in_a_library_that_was_opened_late(profile):
    code = "import numpy; a = numpy.ones((1200,) * 2); print([(a @ a)[3, 4] for _ in range(40)])"
    found, messages = profile(sys.executable, "-c", code)
    # The first ticks are estimated, which in so short a run is worth a percent or two. The
    # benchmark holds a longer run to 1%.
    assert "1200.0" in messages
    assert found["flops"] == pytest.approx(80 * 1200**3, rel=0.1 if "disturbed" in found else 0.03)


def test_processes_that_outlive_the_program_are_waited_for(compile_, profile):
    program = compile_("awkward.c", "-O1")
    assert profile("sh", "-c", f"{program} & {program} &")[0]["flops"] == in_all(240000000)


def test_an_orphan_is_waited_for_before_the_agent_has_seen_it(compile_, profile):
    """As one is that has not been scheduled yet. Here it is a static program, asleep."""
    Path(compile_("awkward.c", "-O1")).rename("work")
    found, _ = profile("sh", "-c", f"exec {compile_('late.c', '-static')} ./work")
    assert found["flops"] == in_all(120000000) and found["cpu_seconds"] > 0


def test_an_orphan_that_only_sleeps_adds_no_time(profile):
    found, _ = profile("sh", "-c", "sleep 1.5 &", status=3)
    assert found["seconds"] < 1.5


def test_a_process_left_running_is_reported(profile):
    script = "until [ -e over ]; do sleep 0.1; done >&- 2>&- &"
    try:
        assert "left processes running" in profile("sh", "-c", script, status=3)[1]
    finally:
        Path("over").touch()


def test_children_and_signal_settings_that_roofline_came_with_do_not_matter(compile_, profile):
    script = """trap '' CHLD; exec "$@" > >(cat)"""
    found, messages = profile(compile_("awkward.c", "-O1"), "fails", status=3,
                              prefix=("bash", "-c", script, "bash"))
    assert "status 7" in messages and found["flops"] == in_all(120000000)


@pytest.mark.parametrize("what, status, words, counted", [
    ("blocks", 0, "slept 0, handled 0", True), ("resets", 0, "slept 0", True),
    ("handles", 0, "handled 0", True), ("gs", 3, "%gs", False), ("brief", 3, "too briefly", True),
    ("fails", 3, "exited with status 7", True), ("crashes", 3, "Segmentation fault", True),
    ("small stack", 0, "slept 0", True),
])
def test_an_awkward_program_gets_a_cause_and_keeps_what_is_valid(compile_, profile, what, status,
                                                                 words, counted):
    found, messages = profile(compile_("awkward.c", "-O1"), what, status=status)
    assert words in messages and ("flops" in found) == counted


def test_code_that_cannot_be_counted_is_shown_as_such(compile_, profile):
    found, _ = profile(compile_("awkward.c", "-O1"), "jit")
    [made] = (region for region in found["regions"] if "JIT" in region.get("uncounted", ""))
    assert "flops" not in made and found["uncounted_time_fraction"] > 0.05


def test_a_program_without_flops_says_so(profile):
    Path("in").write_bytes(os.urandom(10 << 20))
    assert "no floating-point" in profile("gzip", "-c", "in", stdin=subprocess.DEVNULL)[1]


def test_programs_that_cannot_take_the_agent_are_refused_before_measuring(roofline, compile_):
    assert "no such program" in roofline.refuses("profile", "--", "./absent")
    assert "statically" in roofline.refuses("profile", compile_("awkward.c", "-static"))
    Path("old").write_bytes(b"\x7fELF\x01\x01\x01" + bytes(9) + b"\x02\0\x03\0\x01" + bytes(99))
    Path("old").chmod(0o755)
    assert "32-bit" in roofline.refuses("profile", "./old")
    Path(shutil.copy("/bin/true", "special")).chmod(0o4755)
    assert "setuid" in roofline.refuses("profile", "./special")


def test_several_profiles_share_a_chart(roofline, compile_, saved):
    for name, flag, repetitions in (("before", "-O0", 40), ("after", "-O3", 150)):
        roofline("profile", "--machine", saved, "-o", name, compile_("vector_add.c", flag),
                 repetitions)
    # Here the two dots are far enough apart for an arrow, whatever their rates.
    roofline("plot", "before", "after/result.json", "--model", "cache-aware", "-o", "both.gp")
    roofline("plot", "before", "after/result.json", "-o", "both.svg")
    assert "head filled" in Path("both.gp").read_text()
    words = " ".join(ElementTree.parse("both.svg").getroot().itertext())
    assert "before" in words and "after" in words
