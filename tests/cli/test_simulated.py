"""Whole commands on the simulated machine, whose true figures are known. Time is virtual there, so
these tests give the same outcome however busy the real machine is."""
import copy
import functools
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from benchmarks import topologies  # noqa: E402
from benchmarks.scenarios import (SCENARIOS, UNMARKED, Simulation, headline, marked,  # noqa: E402
                                  roof, rows, true_sustained_rate, worst_error)

SMALL = ("hybrid-laptop", "small-amd")
measure = functools.cache(Simulation.measure)


@pytest.fixture(scope="session")
def simulate(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("topologies")
    paths = {name: topologies.write(name, folder) for name in topologies.MACHINES}

    def simulation(topology, scenario="quiet", seed=1):
        return Simulation(build / "roofline-sim", paths.get(topology, topology), scenario, seed)
    return simulation


@pytest.fixture
def seeds(roofline):
    return (1,) if roofline.sanitized else (1, 2, 3)


def check_unmarked(run):
    result = measure(run)
    assert not marked(headline(result))
    assert len(marked(rows(result))) < 0.01 * len(rows(result))
    assert worst_error(result, run.scenario) < 0.01


@pytest.mark.parametrize("scenario", UNMARKED)
@pytest.mark.parametrize("topology", [*SMALL, "intel-server"])
def test_an_undisturbed_machine_is_right_and_unmarked(simulate, seeds, topology, scenario):
    for seed in seeds:
        check_unmarked(simulate(topology, scenario, seed))


@pytest.mark.parametrize("topology, has_adders", [("intel-server", False), ("small-amd", True)])
def test_the_table_leads_with_fma_and_add_only_where_that_is_faster(simulate, topology, has_adders):
    assert ("FMA+add" in simulate(topology).run("measure", "-o", "out").stdout) == has_adders


@pytest.mark.parametrize("topology", ["256-threads", "512-threads"])
def test_hundreds_of_threads_are_unmarked_and_quick(simulate, roofline, topology):
    if roofline.sanitized and topology == "512-threads":
        pytest.skip("the sanitizers make this one slow, and 256 threads run the same code")
    check_unmarked(simulate(topology))
    assert measure(simulate(topology))["seconds"] <= 15


@pytest.mark.parametrize("topology", ["core-ultra5-225u-3kinds", "opteron6272-4s-shared-fpu",
                                      "opteron865-cpuset-restricted", "x86-4s-offline-cpus"])
def test_odd_real_topologies_are_unmarked(simulate, shared, topology):
    check_unmarked(simulate(shared / "topologies" / f"{topology}.xml"))


@pytest.mark.parametrize("topology", SMALL)
def test_beside_a_busy_program_a_row_is_right_or_marked(simulate, seeds, topology):
    for seed in seeds:
        result = measure(simulate(topology, "busy", seed))
        assert worst_error(result, "busy") < 0.02
        assert all(row["quality"] == "disturbed" and row["reason_code"] and row["reason"]
                   for row in result["memory"] if row["level"] == "DRAM")


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("topology", SMALL)
def test_verify_tells_95_from_105_percent(simulate, seeds, topology, scenario):
    for seed in seeds:
        run = simulate(topology, scenario, seed)
        rate = true_sustained_rate(measure(run), measure(replace(run, scenario="quiet")), scenario)
        excused = ["inconclusive"] * (scenario == "busy")
        assert run.verdict(0.95 * rate, 60) in ["met", *excused]
        assert run.verdict(1.05 * rate, 60) in ["not_met", *excused]


def test_a_busy_program_leaves_a_verdict_on_a_claim_that_is_far_off(simulate):
    rate = roof(measure(simulate("small-amd")))["flops_per_second"]
    run = simulate("small-amd", "busy")
    assert [run.verdict(factor * rate, 3) for factor in (0.3, 0.97, 3)] == [
        "met", "inconclusive", "not_met"]


def test_a_busy_program_leaves_a_verdict_on_a_bandwidth_that_is_far_off(simulate):
    rate = headline(measure(simulate("small-amd")))[-1]["bytes_per_second"]
    claims = (simulate("small-amd", "busy").json("verify", "--claim", f"{factor * rate:.0f} B/s",
                                                 "--claim-kind", "measured", "--seconds", 3)
              for factor in (0.3, 1.1, 3))
    assert [result["claim"]["verdict"] for result in claims] == ["met", "inconclusive", "not_met"]


def test_a_hybrid_chips_peak_is_that_of_each_type_at_its_own_clock(simulate):
    result = simulate("hybrid-laptop").json("verify", "--claim", "1GFLOPS", "--precision", "fp64")
    [row], true_peak = result["compute"], 6 * 16 * 3e9 + 8 * 8 * 2.25e9
    [peak] = (peak for peak in result["peak"] if peak["clock"] == "measured")
    assert row["quality"] == "clean"
    assert peak["flops_per_second"] == pytest.approx(true_peak, rel=0.003)
    assert row["peak_flops_per_cycle"] * row["cores"] * row["clock_hz"] == pytest.approx(
        true_peak, rel=0.003)


def test_each_vector_width_has_its_own_clock(simulate):
    for row in measure(simulate("intel-server", "licence"))["compute"]:
        assert row["clock_hz"] == pytest.approx(
            {256: 2.7e9, 512: 2.4e9}.get(row["vector_bits"], 3e9), rel=0.005)
    for row in measure(simulate("intel-server", "licence"))["memory"]:
        if row["level"] == "L1" and row["kernel"] in ("load", "store", "copy"):
            assert row["clock_hz"] == pytest.approx(3e9, rel=0.005) and row["spread"] < 0.02


def test_a_steady_shortfall_is_a_note(simulate):
    done = simulate("small-amd", "short").run("-o", "out")
    assert "steadily reach only 94%" in done.stdout and "warning" not in done.stderr
    assert "notes" not in measure(simulate("small-amd"))


def test_clock_finds_a_fall_and_only_that(simulate):
    *brief, long = simulate("hybrid-laptop", "throttle").json("clock")["clock"]
    started = sum(row["seconds"] for row in brief)
    assert started + long["fell_seconds"] == pytest.approx(30, abs=1)
    assert long["sustained_hz"] / long["boost_hz"] == pytest.approx(0.8, abs=0.01)
    assert not marked([*brief, long]) and long["boost_hz"] == pytest.approx(3e9, rel=0.005)
    assert not any("fell_seconds" in row for row in simulate("small-amd").json("clock")["clock"])


def test_per_core_names_the_slow_core(simulate):
    result = measure(simulate("intel-server", "slow-core"))
    [slow] = result["slow_cores"]
    [row] = (row for row in result["compute"]
             if row["scope"] == "per_core" and row["clock_hz"] < 2e9)
    assert row["cpus"] == [slow["cpu"]] and slow["ratio"] == pytest.approx(0.5, abs=0.01)
    assert f"CPU {slow['cpu']} ran at 50%" in " ".join(result["notes"])


def test_per_core_does_not_vouch_for_a_core_that_another_program_shares(simulate):
    done = simulate("small-amd", "busy").run("--per-core", "--only", "compute", "-o", "out")
    assert "2 are disturbed" in done.stdout and "none is slow" not in done.stdout
    assert "paused" in done.stderr


@pytest.mark.parametrize("scenario, finding, words", [
    ("hidden-smt", "hidden_smt", "really about 4 cores"),
    ("hidden-hybrid", "hidden_core_types", "fast and slow cores")])
def test_a_guest_is_told_what_it_really_has(simulate, check_schema, scenario, finding, words):
    done = simulate("small-amd", scenario).run("-o", "out")
    result = json.loads(Path("out/result.json").read_text())
    check_schema(result)
    assert words in " ".join(done.stdout.split()) and "fault" not in done.stderr
    assert [key for key in ("hidden_smt", "hidden_core_types")
            if result["guest"][key] == "yes"] == [finding]
    assert result["machine"]["simulated"] and "simulated" in done.stdout
    assert not marked(headline(result))


def test_one_thread_among_hidden_core_types_is_a_fast_core_or_marked(simulate, seeds):
    for seed in seeds:
        run = simulate("hybrid-laptop", "hidden-hybrid", seed)
        alone = [row for row in rows(measure(run)) if row["threads"] == 1]
        windows = [row for row in run.json("clock")["clock"] if row["threads"] == 1]
        assert not marked(alone)
        for row in alone + windows:
            assert row["quality"] != "clean" or row["clock_hz"] == pytest.approx(3e9, rel=0.01)


def test_a_bandwidth_is_verified_on_arrays_of_the_full_size(simulate, seeds):
    planned = simulate("small-amd").json("machine")["plan"][-1]["dram_bytes"]
    for seed in seeds:
        [row] = simulate("small-amd", seed=seed).json(
            "verify", "--claim", "1GB/s", "--claim-kind", "pin", "--seconds", 2)["memory"]
        assert row["working_set_bytes"] == pytest.approx(planned, rel=0.01)


def test_a_sweep_runs_on_all_of_each_size(simulate):
    result = simulate("small-amd").json("sweep", "--threads", "all")
    sizes = [row["working_set_bytes"] / 8 for row in result["sweep"] if row["series"] == "size"]
    assert not marked(result["sweep"]) and max(sizes) > 16 << 20
    for step, size in enumerate(sizes):
        assert size == pytest.approx(4096 * 2 ** (step / 4), rel=0.04, abs=512)


def test_compare_sets_like_placements_against_like(simulate, roofline):
    first = measure(simulate("small-amd", "hidden-smt"))
    Path("a.json").write_text(json.dumps(first))
    for handover_factor, status, words in ((1, 1, "50% lower"), (5, 3, "placed the virtual CPUs")):
        second = copy.deepcopy(first)
        for row in second["memory"]:
            if row["level"] == "DRAM" and row["threads"] > 1:
                row["bytes_per_second"] /= 2
                row["least_handover_seconds"] *= handover_factor
                row["most_handover_seconds"] *= handover_factor
        Path("b.json").write_text(json.dumps(second))
        assert words in roofline("compare", "a.json", "b.json", status=status).stdout
        fleet = roofline.json("compare", "a.json", "a.json", "a.json", "b.json",
                              status=int(status == 1))
        assert len(fleet["outliers"]) == int(status == 1)


@pytest.mark.parametrize("seconds, is_sustained", [(2, False), (60, True)])
def test_a_fleet_calls_only_a_long_window_sustained(simulate, roofline, seconds, is_sustained):
    Path("a.json").write_text(json.dumps(simulate("small-amd").json(
        "verify", "--claim", "1GFLOPS", "--precision", "fp64", "--seconds", seconds)))
    [group] = roofline.json("compare", "a.json", "a.json", "a.json")["groups"]
    assert ("sustained" in group["name"]) == is_sustained


@pytest.mark.parametrize("words, cause", [("--scenario storm --topology a.xml", "scenario"),
                                          ("--scenario quiet", "--topology"),
                                          ("--topology a.xml -- profile ls", "virtual time"),
                                          ("--topology a.xml -- machine", "a.xml")])
def test_the_simulator_refuses_what_it_cannot_run(build, words, cause):
    done = subprocess.run([build / "roofline-sim", *words.split()], capture_output=True, text=True)
    assert done.returncode == 2 and cause in done.stderr
