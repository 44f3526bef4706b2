"""Rewritten code does what the original did, and its counts are right."""
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.uname().machine != "x86_64", reason="counting is x86-64 only")

PRELUDE = """
#include <stdio.h>
#define FLOP do { __asm__ volatile("addsd %1, %0" : "+x"(sum) : "x"(1.0)); } while (0)
#define NEXT (state = state * 6364136223846793005UL + 1442695040888963407UL, state >> 33)
static unsigned long seed = 1;
static int table[64];
__attribute__((noinline)) static void touch(unsigned long value) { table[value % 64]++; }
"""


def random_statements(chance, depth, in_loop=False):
    """Loops, branches, jumps and calls, nested at random. The only flops add 1 to `sum`."""
    def body(loop=in_loop):
        return "{ " + random_statements(chance, depth - 1, loop) + " }"

    i, kind = f"i{depth}", chance.choice(["int", "long", "unsigned"])
    simple = ["FLOP;", "FLOP; FLOP;", "table[NEXT % 64] += 3;", "if (NEXT % 99 == 0) goto out;"]
    simple += ["if (NEXT % 7 == 0) break;", "if (NEXT % 3 == 0) continue;"] * in_loop
    simple += ["touch(NEXT);"] * (chance.random() < 0.3)
    nested = [
        lambda: f"for ({kind} {i} = NEXT % 9; {i} < 20; {i} += {chance.randint(1, 3)}) "
                + body(True),
        lambda: f"for ({kind} {i} = NEXT % 12; {i} > 0; {i}--) {body(True)}",
        lambda: f"while (NEXT % 5) {body(True)}",
        lambda: f"if (NEXT % 2) {body()} else {body()}",
        lambda: "switch (NEXT % 6) { " + " ".join(
            f"case {n}: {{ {random_statements(chance, 0, in_loop)} }} "
            + chance.choice(["", "break;"])
            for n in range(6)) + " }",
    ]
    return " ".join(chance.choice(nested)() if depth and chance.random() < 0.6
                    else chance.choice(simple) for _ in range(chance.randint(1, 3)))


def write_random_program(seed, functions):
    """Each function runs until it has done enough to be sampled, traced and sampled again."""
    chance = random.Random(seed)
    text = PRELUDE
    for n in range(functions):
        text += f"""__attribute__((noinline)) double f{n}(double sum) {{
            unsigned long state = seed;
            for (int k = 0; k < 50; k++) {{ FLOP; {random_statements(chance, 3)} }}
            out: seed = state + 1; return sum; }}\n"""
    text += "void run(void) { double sum; long check = 0;\n"
    for n in range(functions):
        text += f"""for (sum = 0; sum < 4e6;) sum = f{n}(sum); printf("f{n} %.0f\\n", sum);\n"""
    text += """for (int i = 0; i < 64; i++) check = check * 31 % 1000003 + table[i];
               fprintf(stderr, "check %ld %lu\\n", check, seed); }\n"""
    Path("random.c").write_text(text)
    Path("main.c").write_text("void run(void); int main(void) { run(); return 0; }\n")


def counted_and_true(profile, program, options=()):
    native = subprocess.run([program], capture_output=True, text=True, check=True)
    found, messages = profile(program, options=options, status=(0, 3))
    assert native.stderr in messages and native.stdout in messages
    for name, flops in map(str.split, native.stdout.splitlines()):
        regions = [region for region in found["regions"]
                   if region["function"].split(".")[0] == name]
        yield sum(region.get("flops", 0) for region in regions), float(flops), regions


@pytest.mark.parametrize("seed, compiler, flags", [
    (1, "gcc", "-O0"), (2, "gcc", "-O2"), (3, "gcc", "-O3 -funroll-loops"), (4, "gcc", "-Os"),
    (5, "clang-22", "-O2 -fno-pie -no-pie"),
])
def test_random_control_flow_is_counted_exactly(compile_, profile, seed, compiler, flags):
    write_random_program(seed, 8)
    program = compile_(Path("random.c").resolve(), "main.c", *flags.split(), compiler=compiler)
    for counted, true, _ in counted_and_true(profile, program, ["--no-traffic"]):
        assert counted == true
    # Each move between two copies can add or lose a pass through one block.
    for counted, true, _ in counted_and_true(profile, program):
        assert counted == pytest.approx(true, abs=200)


@pytest.mark.parametrize("seed, flags", [(6, "-O0"), (7, "-O2"), (8, "-Os")])
def test_random_control_flow_in_a_library_gives_the_same_output(compile_, profile, seed, flags):
    write_random_program(seed, 8)
    library = compile_(Path("random.c").resolve(), flags, "-shared", "-fPIC", output="librandom.so")
    counts = list(counted_and_true(profile, compile_(Path("main.c").resolve(), library)))
    assert any(counted > 0 for counted, _, _ in counts)


@pytest.fixture
def library_user(compile_):
    return compile_("library_user.c", "-O2", "-ldl"), compile_("library.c", "-O2", "-shared",
                                                               "-fPIC", output="library.so")


@pytest.mark.parametrize("threads", [2, 64])
def test_a_library_is_rewritten_while_threads_run_in_it(profile, library_user, threads):
    found, messages = profile(*library_user, threads, status=(0, 3))
    assert re.search(r"^0 wrong in", messages, re.MULTILINE) and "killed" not in messages
    rewritten = {region["function"] for region in found["regions"] if region.get("flops")}
    # On a busy machine, a function may well end before its copy is ready.
    assert len(rewritten) > (5 if "disturbed" in found else 50)


def test_a_library_that_is_closed_and_opened_again_is_counted_again(profile, library_user):
    found, messages = profile(*library_user, "reload", options=["--no-traffic"])
    steps = int(re.search(r"^0 wrong in (\d+)", messages, re.MULTILINE)[1])
    assert "rough" not in found["regions"][0] or "disturbed" in found
    assert "disturbed" in found or found["regions"][0]["flops"] == pytest.approx(steps, rel=0.1)


def test_no_libraries_leaves_them_timed_but_uncounted(profile, library_user):
    found, _ = profile(*library_user, "reload", options=["--no-libraries"])
    assert "--no-libraries" in found["regions"][0]["uncounted"] and "flops" not in found


def test_a_stripped_library_without_unwind_tables_is_counted(compile_, profile):
    write_random_program(9, 4)
    source = Path("random.c")
    source.write_text(source.read_text().replace(" double f", " static double f")
                      .replace("4e6", "2e7"))
    library = compile_(source.resolve(), "-O2", "-shared", "-fPIC", "-g0", "-s",
                       "-fno-asynchronous-unwind-tables", output="librandom.so")
    found, _ = profile(compile_(Path("main.c").resolve(), library))
    assert sum(region.get("flops", 0) for region in found["regions"]
               if region["function"].startswith("librandom.so+0x")) > 1e7


def test_a_sample_on_its_way_to_a_copy_stays_with_its_own_function(compile_, profile):
    """Between two calls there is room only for a short jump, to bytes of the function before."""
    Path("calls.c").write_text("""volatile double x;
        __attribute__((noinline)) void tiny(void *p) { __asm__ volatile("" : : "r"(p)); }
        void never(void) { x = x * x + x / 3; x = x * x + x / 5; }
        __attribute__((noinline)) void often(void *p) { tiny(p); tiny(p); tiny(p); x += 1; }
        int main(int count, char **words) {
            for (long i = 0; i < 30000000; i++)
                often(words);
            return count - 1; }""")
    found, _ = profile(compile_(Path("calls.c").resolve(), "-Os", "-fno-toplevel-reorder",
                                "-fno-ipa-ra"), options=["--no-traffic"])
    assert "never" not in {region["function"] for region in found["regions"]}
    assert found["flops"] == 30000000


def test_time_in_a_function_that_is_called_through_a_pointer_names_the_loop(compile_, profile):
    Path("calls.c").write_text("""static double slow(double x) { return 1 / (1 + 1 / (2 + x)); }
        double (*volatile pointer)(double) = slow, x;
        int main(void) {
            for (long i = 0; i < 20000000; i++)
                x = pointer(x);
            return 0; }""")
    found, _ = profile(compile_(Path("calls.c").resolve(), "-O2"))
    callee = next(region for region in found["regions"] if region["function"] == "slow")
    assert (callee["caller"]["function"], callee["caller"]["line"]) == ("main", 4)


def test_time_in_a_library_names_the_loop_that_called_it(compile_, profile):
    Path("calls.c").write_text("""#include <math.h>
        volatile double x = 0.7, sum;
        int main(void) {
            for (long i = 0; i < 20000000; i++)
                sum += pow(x, x);
            return 0; }""")
    found, _ = profile(compile_(Path("calls.c").resolve(), "-O2", "-lm"))
    callee = next(region for region in found["regions"] if "libm" in region.get("module", ""))
    assert (callee["caller"]["function"], callee["caller"]["line"]) == ("main", 4)


@pytest.mark.parametrize("compiler, flag", [
    ("gcc", "-fsanitize=address"), ("gcc", "-fsanitize=thread"), ("gcc", "-fsanitize=leak"),
    ("gcc", "-fsanitize=undefined"), ("clang-22", "-fsanitize=address"),
    ("gcc", "-l:libjemalloc.so.2"),
])
def test_it_starts_beside_sanitizers_and_jemalloc(compile_, profile, compiler, flag):
    program = compile_("threads.c", "-O2", "-Wl,--no-as-needed", flag, compiler=compiler)
    # The sanitizers of older compilers do not start with the newest kernels' random addresses.
    found, _ = profile("setarch", "-R", program, "uneven")
    assert found["regions"][0]["flops"] == pytest.approx(9e8, rel=1e-6)


@pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
def test_the_jvm_runs_and_its_compiled_code_is_not_called_zero(roofline, saved):
    Path("Sum.java").write_text("""class Sum { public static void main(String[] words) {
        double sum = 0; for (long i = 0; i < 600000000L; i++) sum += 0.5;
        System.out.println(sum); } }""")
    done = roofline("profile", "--machine", saved, "-o", "out", "--", "java", "Sum.java",
                    status=(0, 3))
    output, headline = done.stdout.split("\n")[:2]
    assert output == "3.0E8" and "JIT" in done.stdout and "GFLOP/s" not in headline
