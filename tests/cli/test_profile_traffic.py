"""The traffic that trace windows find in a real run, against arithmetic."""
import os
import re

import pytest
from conftest import has_flag

pytestmark = pytest.mark.skipif(os.uname().machine != "x86_64", reason="counting is x86-64 only")


@pytest.fixture
def hot_loop(compile_, profile):
    """Gives the kernel's hottest loop, and the updates that the program made."""
    def hot_loop(name, *arguments, flags=("-O2",), options=()):
        found, messages = profile(compile_("traffic.c", *flags), name, *arguments, options=options)
        loop = next(region for region in found["regions"] if region["function"].startswith(name))
        return loop, float(re.search(r"(\d+) updates", messages)[1])
    return hot_loop


@pytest.mark.parametrize("name, flags, flops, bytes_", [
    ("add", "-O0", 1, 32), ("add", "-O2 -fopenmp", 1, 32), ("daxpy", "-O2", 2, 24),
    ("streaming", "-O2", 1, 24), ("copy", "-O2", 0, 24),
])
def test_a_stream_moves_its_lines_and_their_write_backs(hot_loop, name, flags, flops, bytes_):
    loop, updates = hot_loop(name, flags=flags.split())
    assert loop["flops"] == pytest.approx(flops * updates, rel=1e-6)
    bypassing = 8 * (name == "streaming")  # Non-temporal stores go straight to DRAM.
    assert loop["traffic"]["L2"] == pytest.approx((bytes_ - bypassing) * updates, rel=0.05)
    # A window may end before it has filled a large L3, and then gives a range.
    assert loop["traffic"].get("DRAM_high") == pytest.approx(bytes_ * updates, rel=0.05)


def test_a_loop_that_stays_in_l2_has_no_traffic_beyond_it(hot_loop):
    loop, updates = hot_loop("add", 6000)
    assert loop["traffic"]["L2"] == pytest.approx(32 * updates, rel=0.05)
    assert loop["traffic"]["DRAM"] < 0.5 * updates


@pytest.mark.parametrize("flags", ["-march=haswell -mtune=skylake", "-march=skylake-avx512 "
                                   "-mprefer-vector-width=512"])
def test_a_gather_instruction_fetches_a_line_for_each_element(hot_loop, flags):
    if not has_flag("avx512f" if "512" in flags else "avx2"):
        pytest.skip("this CPU lacks the instructions")
    loop, updates = hot_loop("gather", 1 << 23,
                             flags=("-O3", "-ffast-math", "-mgather", *flags.split()))
    assert any("gather" in line["text"] for line in loop["assembly"])
    assert loop["traffic"]["L2"] == pytest.approx(72 * updates, rel=0.05)


def test_a_loop_with_a_call_and_variables_on_the_stack_has_traffic(hot_loop):
    loop, updates = hot_loop("calling", flags=["-O0", "-fomit-frame-pointer"])
    assert loop["traffic"]["L2"] == pytest.approx(24 * updates, rel=0.05)


def test_no_traffic_opens_no_window(hot_loop):
    loop, updates = hot_loop("daxpy", options=["--no-traffic"])
    assert "traffic" not in loop and loop["flops"] == 2 * updates


def test_a_full_trace_simulates_nearly_every_access(hot_loop):
    loop, updates = hot_loop("daxpy", 6000, options=["--full-trace"])
    assert loop["traffic"]["L2"] == pytest.approx(24 * updates, rel=0.05)
    assert loop["traffic"]["accesses"] > 1e7
