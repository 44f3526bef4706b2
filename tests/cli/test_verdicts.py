"""verify against datasheets and claims, on simulated machines whose cores hold 3.0 GHz."""
import csv
import json
import math
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from benchmarks import topologies  # noqa: E402
from benchmarks.scenarios import Simulation  # noqa: E402

# The made machine to start from, and the brand string that it gets.
EPYC = ("small-amd", "AMD EPYC 7203 8-Core Processor")  # base 2.8 GHz, boost 3.4
XEON = ("intel-server", "Intel(R) Xeon(R) Gold 6326 CPU @ 2.90GHz")
UNNAMED = ("small-amd", "AMD EPYC")


def write_topology(kind, brand):
    path = topologies.write(kind, Path())
    own = topologies.MACHINES[kind].name
    path.write_text(path.read_text().replace(f'"{own}"', quoteattr(brand)))
    return path


@pytest.fixture
def simulate(build):
    return lambda machine, scenario="quiet": Simulation(
        build / "roofline-sim", write_topology(*machine), scenario, 1)


def outcomes(claim):
    return {check["name"]: check["outcome"] for check in claim["checks"]}


def test_a_healthy_machine_matches_its_datasheet(simulate, check_schema):
    done = simulate(EPYC).run("verify", "--json", "--seconds", 3)
    result = json.loads(done.stdout)
    check_schema(result)
    assert (done.returncode, result["machine"]["product"]) == (0, "AMD EPYC 7203")
    assert outcomes(result["claim"]) == {"cores": "passed", "vector units": "passed",
                                         "clock": "passed", "memory": "not_judged"}


@pytest.mark.parametrize("name", ["epyc7763-2s-16l3", "epyc7451-2s-8numa", "xeon-gold6230-2s-smt",
                                  "core-i7-1370p-hybrid", "core-ultra5-225u-3kinds"])
def test_real_machines_match_their_datasheets(simulate, shared, name):
    run = replace(simulate(EPYC), topology=shared / "topologies" / f"{name}.xml")
    claim = run.json("verify", "--seconds", 1)["claim"]
    assert claim["verdict"] == "met"
    assert {outcomes(claim)[check] for check in ("cores", "vector units", "clock")} == {"passed"}


@pytest.mark.parametrize("machine, load", [(EPYC, "AVX2"), (XEON, "scalar")])
def test_a_clock_below_the_promised_base_is_named(simulate, machine, load):
    done = simulate(machine, "throttle").run("verify", "--seconds", 60)
    text = " ".join(done.stdout.split())
    assert done.returncode == 1 and "falls short of its datasheet in its clock" in text
    assert f"held 2.40 GHz under {load} load" in text


def test_intel_does_not_promise_its_base_clock_under_avx512(simulate):
    claim = simulate(XEON, "licence").json("verify", "--seconds", 3)["claim"]
    [clock] = (check for check in claim["checks"] if check["name"] == "clock")
    assert (claim["verdict"], clock["outcome"]) == ("met", "passed")
    assert "2.40 GHz" in clock["detail"]


@pytest.mark.parametrize("machine, arguments, check", [
    (EPYC, ("--product", "EPYC 7203P"), "processor model"),
    (EPYC, ("--product", "2 x EPYC 7203"), "cores"),
    (UNNAMED, ("--product", "EPYC 7303"), "cores"),
    (UNNAMED, ("--product", "EPYC 9015", "--base-ghz", 3), "vector units"),
    (EPYC, ("--memory", "8xDDR4-3200"), "memory"),
])
def test_each_shortfall_fails_its_own_check(simulate, machine, arguments, check):
    claim = simulate(machine).json("verify", "--seconds", 1, *arguments)["claim"]
    assert claim["verdict"] == "not_met"
    assert [name for name, outcome in outcomes(claim).items() if outcome == "failed"] == [check]


def test_an_unnamed_processor_does_not_pass_for_another_makers(simulate):
    claim = simulate(UNNAMED).json("verify", "--seconds", 1, "--product", "Graviton3")["claim"]
    assert (claim["verdict"], outcomes(claim)["processor model"]) == ("not_met", "failed")
    claim = simulate(UNNAMED).json("verify", "--seconds", 1, "--product", "EPYC 7203")["claim"]
    assert (claim["verdict"], outcomes(claim)["processor model"]) == ("met", "not_judged")


def test_a_guest_is_not_blamed_for_sharing_its_cores(simulate):
    claim = simulate(EPYC, "hidden-smt").json("verify", "--seconds", 1)["claim"]
    assert outcomes(claim)["vector units"] == outcomes(claim)["cores"] == "not_judged"


def test_without_a_datasheet_verify_asks_for_a_name_or_a_claim(simulate):
    with pytest.raises(RuntimeError, match=r"\(AMD EPYC\). Name it with --product"):
        simulate(UNNAMED).run("verify")


def test_brand_strings_match_exactly_or_not_at_all(roofline, shared):
    with (shared / "cpu-facts/brand-strings.csv").open() as file:
        for row in csv.DictReader(file):
            path = write_topology("small-amd", row["brand_string"])
            machine = roofline.json("machine", "--topology", path)["machine"]
            assert machine.get("product", "") == row["name"]


def test_the_rated_clocks_stand_beside_the_measured_ones(simulate):
    run = simulate(EPYC)
    text = " ".join(run.run("measure", "--only", "compute").stdout.split())
    assert "rated base of 2.8 GHz" in text and "rated boost of 3.4 GHz" in text
    text = " ".join(run.run("clock", "--seconds", 1).stdout.split())
    assert "107.1% of the rated base clock of 2.80 GHz" in text


def claim_of(run, claim, *arguments):
    result = run.json("verify", "--seconds", 1, "--claim", claim, *arguments)
    found = result["claim"]
    assert math.prod(factor["ratio"] for factor in found["factors"]) == pytest.approx(
        found["measured"] / found["claimed"])
    assert result["clock"][0]["sustained_hz"] == pytest.approx(result["clock"][0]["clock_hz"])
    return found


@pytest.mark.parametrize("machine, claim, arguments, cause, factor, ratio", [
    (EPYC, "435.2 GFLOPS fp64", (), "every core at the boost clock of 3.40", "clock", 3 / 3.4),
    (EPYC, "716.8 GFLOPS fp64", (), "the fp32 rate quoted as fp64", "miscount", 0.5),
    (EPYC, "537.6 GFLOPS fp64", (), "the adders", "FMA units and width", 1 / 1.5),
    (EPYC, "358.4 GFLOPS fp64", ("--cpus", "0-1"), "more cores than ran", "cores usable", 0.25),
    (UNNAMED, "2.51 TFLOPS fp64", ("--product", "EPYC 7763"), "it fits 64", "cores usable", 1 / 8),
    (UNNAMED, "576 GFLOPS fp64", ("--claim-ghz", 4.5), "the stated clock", "clock", 3 / 4.5),
    (EPYC, "3482 GFLOPS fp64", ("--claim-cores", 64), "boost clock", "clock", 3 / 3.4),
])
def test_a_cause_that_reproduces_the_claim_is_named(simulate, machine, claim, arguments, cause,
                                                    factor, ratio):
    found = claim_of(simulate(machine), claim, *arguments)
    assert found["verdict"] == "not_met" and cause in found["likely_cause"]
    assert {row["name"]: row["ratio"] for row in found["factors"]}[factor] == pytest.approx(
        ratio, rel=0.005)


@pytest.mark.parametrize("machine", [EPYC, UNNAMED])
@pytest.mark.parametrize("claim, remark", [("1193 GFLOPS", "No usual mistake"),
                                           ("530 GFLOPS", "No usual mistake"),
                                           ("17.3 TFLOPS", "more cores than are here")])
def test_an_arbitrary_claim_gets_no_cause_and_no_invented_terms(simulate, machine, claim, remark):
    found = claim_of(simulate(machine), claim, "--precision", "fp64")
    assert "likely_cause" not in found and remark in " ".join(found["remarks"])
    assert [factor["name"] for factor in found["factors"]] == ["unexplained", "the rest"]


@pytest.mark.parametrize("claim, arguments, verdict", [
    ("204.8 GB/s", ("--claim-cores", 128), "inconclusive"),
    ("204.8 GB/s", ("--cpus", "0-1"), "inconclusive"),
    ("204.8 GB/s", ("--claim-cores", 8), "not_met"),
    ("10 GB/s", ("--claim-cores", 128), "met"),
])
def test_a_share_of_a_machine_cannot_judge_its_bandwidth(simulate, claim, arguments, verdict):
    found = claim_of(simulate(EPYC), claim, "--claim-kind", "pin", *arguments)
    assert (found["verdict"], found["claimed"]) == (verdict, found["stated"])
    assert "likely_cause" not in found


def test_a_verdict_says_when_it_is_on_another_part_of_the_machine_than_the_claim(simulate):
    found = claim_of(simulate(EPYC), "358.4 GFLOPS fp64", "--cpus", "0-3")
    assert "All 8, at the same rate each, would meet" in " ".join(found["remarks"])
    found = claim_of(simulate(XEON), "204.8 GB/s", "--claim-kind", "pin")
    assert "the rate of one socket" in " ".join(found["remarks"])


def test_another_products_figures_do_not_explain_this_machine(simulate):
    result = simulate(EPYC).json("verify", "--seconds", 1, "--product", "EPYC 9755",
                                 "--claim", "5.53 TFLOPS fp64")
    assert "not the AMD EPYC 9755" in result["warnings"][0]
    assert "likely_cause" not in result["claim"]


def test_memory_that_is_too_slow_for_the_claim_is_its_cause(simulate):
    found = claim_of(simulate(EPYC), "204.8 GB/s", "--claim-kind", "pin", "--memory", "2xDDR4-3200")
    assert "only 51.2 GB/s" in found["likely_cause"]


def test_the_report_stands_alone_and_its_command_repeats_the_check(simulate):
    run = simulate(EPYC)
    run.run("verify", "--claim", "435.2 GFLOPS fp64", "--claim-source", "Bob's <b> offer",
            "--seconds", 1, "-o", "out")
    page = Path("out/report.html").read_text()
    parts = ["Not met", "&lt;b&gt; offer", "Pass mark", "Measured / claimed", "rated base:", "BIOS",
             "Microcode", "Governor", "Method", "roofline verify --claim"]
    places = [page.index(part, page.index("<h1")) for part in parts]
    assert places == sorted(places) and "give --" not in page
    first = json.loads(Path("out/result.json").read_text())["claim"]
    assert run.json(*shlex.split(first["command_line"])[1:])["claim"] == first


HPL_LOG = """T/V                N    NB     P     Q               Time                 Gflops
--------------------------------------------------------------------------------
WR11C2R4       80000   192     2     4             555.55             6.1440e+02
--------------------------------------------------------------------------------
||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)=   1.23456789e-03 ...... {}
"""


def test_hpl_is_set_against_the_rate_that_is_sustained(roofline, simulate):
    simulate(EPYC).run("verify", "--seconds", 1, "-o", "node")
    Path("hpl.out").write_text(HPL_LOG.format("PASSED"))
    for pair in (("node", "hpl.out"), ("hpl.out", "node")):
        [row] = roofline.json("compare", *pair, "--nodes", 2)["ratios"]
        assert row["ratio"] == pytest.approx(0.8, rel=0.01)
    assert "HPL's efficiency is 80." in roofline("compare", "node", "hpl.out", "--nodes", 2).stdout
    assert "do not belong together" in roofline("compare", "node", "hpl.out").stdout
    Path("hpl.out").write_text(HPL_LOG.format("FAILED"))
    assert "residual" in roofline.refuses("compare", "node", "hpl.out")


def test_the_mixed_load_follows_a_falling_clock(simulate):
    result = simulate(EPYC, "throttle").json("clock", "--load", "mixed", "--seconds", 60)
    [row] = result["clock"]
    assert (row["load"], row["quality"]) == ("mixed", "clean")
    assert (row["sustained_hz"], row["fell_seconds"]) == pytest.approx((2.4e9, 30), rel=0.02)
    assert 0.7 < row["flops_per_second"] / (8 * 2.4e9 * 16) < 1


@pytest.mark.parametrize("precision", ["fp64", "fp32"])
def test_the_mixed_load_runs_and_checks_itself_on_this_machine(roofline, precision):
    result = roofline.json("clock", "--load", "mixed", "--precision", precision, "--seconds", 0.5)
    assert result["clock"][0]["flops_per_second"] > 0
    assert "none was wrong" in " ".join(result["notes"])
