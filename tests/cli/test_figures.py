"""Figures for a slide or a paper: sizes, ranges, typed roofs and several machines."""
import re
import subprocess
from pathlib import Path

import pytest
import samples
from svg import Chart

OPTERON = ("--peak", "17.6GFLOPS", "--peak", "8.8GFLOPS", "--peak", "2.2GFLOPS",
           "--bandwidth", "15GB/s")


@pytest.fixture
def draw(roofline):
    def chart(*arguments):
        roofline("plot", *arguments, "-o", "chart.svg")
        return Chart("chart.svg")
    return chart


def near(*values):
    return pytest.approx(values, rel=0.02)


def test_every_typed_ceiling_is_drawn(draw):
    chart = draw(*OPTERON)
    assert [chart.place(name)[1] for name in ("peak: 17.6", "ceiling: 8.8", "ceiling: 2.2")] == \
        pytest.approx([17.6, 8.8, 2.2], rel=0.01)
    assert "ridge: 1.17" in chart.text


def test_the_original_papers_figure_can_be_redrawn(draw):
    chart = draw("--peak", "17.6", "--peak", "no mul/add balance=8.8", "--bandwidth", "15",
                 "--bandwidth", "no prefetch = 11GB/s", "--bandwidth", "no affinity=4,8",
                 "--model", "classic", "--ticks", "2", "--xrange", "1/8:16",
                 "--yrange", "[0.5:128]", "--title", "Opteron X2", "--subtitle", "")
    assert [text for text, _ in chart.ticks(True)] == "1/8 1/4 1/2 1 2 4 8 16".split()
    assert [text for text, _ in chart.ticks(False)] == "1/2 1 2 4 8 16 32 64 128".split()
    assert chart.place("no prefetch") == near(1 / 8, 11 / 8)
    assert chart.place("no affinity") == near(1 / 8, 4.8 / 8)
    assert chart.place("no mul/add balance") == near(8.8 / 15, 8.8)
    assert chart.texts[0] == "Opteron X2" and "fp64" not in chart.text
    assert "byte of DRAM traffic" in chart.text


def test_a_typed_ceiling_joins_a_measured_machine(draw, saved):
    chart = draw(saved, "--peak", "the brochure=1TFLOPS", "--bandwidth", "the pins=200")
    assert chart.place("the brochure")[1] == pytest.approx(1000, rel=0.01)
    assert "ridge: 2.08" in chart.text and "the pins: 200 GB/s" in chart.texts


def test_only_the_chosen_roofs_are_drawn(roofline, draw, saved):
    chart = draw(saved, "--roofs", "dram, compute,Scalar")
    assert [text.split(":")[0] for text in chart.texts if ": " in text] == [
        "FMA AVX-512", "DRAM (update)", "FMA scalar"]
    message = roofline.refuses("plot", saved, "--roofs", "L4", "-o", "r.svg")
    assert "no roof called 'L4'" in message and "L3" in message


@pytest.mark.parametrize("options, points, font", [
    (("--size", "9x6cm", "--font-size", "8"), (255, 170), 8),
    (("--size", "3.5 x 2.5 in", "--font-size", "7pt"), (252, 180), 7), ((), (453, 283), 8)])
def test_a_pdf_has_the_size_and_the_text_that_were_asked_for(roofline, saved, options, points,
                                                             font):
    roofline("plot", saved, *options, "-o", "r.pdf")
    words = subprocess.check_output(["pdftotext", "-bbox", "r.pdf", "-"], text=True)
    page = re.search(r'<page width="(.*?)" height="(.*?)"', words).groups()
    assert [float(length) for length in page] == pytest.approx(points, abs=1)
    left, right = re.search(r'xMin="([\d.]+)".*xMax="([\d.]+)".*>289.2<', words).groups()
    # In Arial, four digits and a point are 2.5 times as wide as the font is high.
    assert (float(right) - float(left)) / 2.5 == pytest.approx(font, rel=0.1)


@pytest.mark.parametrize("name, chart, words", [
    ("verify-flops", "claim", "claimed"), ("verify-flops", "clock", "Seconds"),
    ("sweep", "sweep", "Working set"), ("sweep", "scaling", "Threads"),
    ("estimate", "estimate", "Batch size"), ("compare", "compare", "node2"),
    ("fleet", "fleet", "node2"), ("profile", "roofline", "intensity")])
def test_every_kind_of_chart_can_be_a_pdf(roofline, root, name, chart, words):
    roofline("plot", root / f"tests/data/released/{name}.json", "--chart", chart, "-o", "r.pdf")
    assert words in subprocess.check_output(["pdftotext", "r.pdf", "-"], text=True)


def test_a_png_and_an_svg_have_their_size(roofline, draw, saved):
    roofline("plot", saved, "--size", "1000x700px", "-o", "r.png")
    header = Path("r.png").read_bytes()
    assert [int.from_bytes(header[at:at + 4], "big") for at in (16, 20)] == [1000, 700]
    assert draw(saved, "--size", "90x60mm").root.get("width") == "255.118pt"


@pytest.mark.parametrize("options, cause", [
    (("--size", "9x6"), "needs one unit"), (("--size", "big"), "such as 9x6cm"),
    (("--size", "2x1cm"), "too small"), (("--size", "900x600cm"), "too large"),
    (("--font-size", "0"), "above zero"), (("--xrange", "5:1"), "lower end must come first"),
    (("--xrange", "0:10"), "above zero"), (("--yrange", "10"), "colon"),
    (("--yrange", "1:1.0000001"), "too narrow"), (("--xrange", ":-3"), "above zero"),
    (("--ticks", "3"), "not one of"), (("--model", "dram"), "not one of"),
    (("--name", "a", "--name", "b"), "once for each result"), (("--sockets", "2"), "--product"),
    (("--peak", "other: 10"), "'other' has only one"), (("--peak", "a=5GB/s"), "not a flop rate")])
def test_a_bad_option_is_refused_by_name(roofline, saved, options, cause):
    for name in ("r.svg", "r.html"):
        assert cause in roofline.refuses("plot", saved, *options, "-o", name)
    assert not list(Path().iterdir())


def test_what_the_ranges_leave_out_is_marked_or_reported(roofline, saved):
    samples.write_points("p.csv", [("inside", 2, 30), ("left", 0.01, 1), ("right", 900, 50)])
    done = roofline("plot", saved, "--points", "p.csv", "--xrange", "1:100", "--yrange", "0.1:100",
                    "-o", "r.svg")
    chart = Chart("r.svg")
    assert sorted(chart.arrow_tips()) == [near(1, 1), near(100, 50)]
    assert ["off the scale" in chart.tooltip(name) for name in ("inside", "left", "right")] == [
        False, True, True]
    assert {"left", "right"} <= set(chart.texts) and "off the scale" in chart.text
    assert "outside the axes: FMA AVX-512" in done.stderr


def test_two_students_with_one_wrong_point_are_both_shown(draw, saved):
    chart = draw(saved, "--points", *samples.write_class())
    crosses = [chart.place(f"matmul (hpc101_autumn_lab3_submission_student{n}") for n in (17, 42)]
    assert crosses[0] != near(*crosses[1]) and len(chart.arrow_tips()) == 2
    assert crosses[0][0] == crosses[1][0]  # Their intensity is on the scale, so it is kept.
    assert "matmul (student17)" in chart.text and "matmul (student42)" in chart.text


def test_one_stray_point_does_not_squeeze_a_class(draw, saved):
    files = samples.write_class()
    usual = draw(saved, "--points", *files)
    chart = draw(saved, "--points", *files, samples.write_points("z.csv", [("add", 900, 0.012)]))
    assert [chart.ticks(axis)[0][0] for axis in (0, 1)] == [usual.ticks(axis)[0][0]
                                                            for axis in (0, 1)]
    assert "off the scale" in chart.tooltip("add (z.csv") and "add (z.csv)" in chart.text


def test_a_product_says_that_it_is_drawn_whole(roofline, draw, saved):
    chart = draw(saved, "--product", "EPYC 9755", "--threads", 1, "--size", "9x6cm")
    assert "theoretical peaks of 128 cores" in chart.text and "on 1 core" in chart.text
    assert "whole machine" in roofline.refuses("plot", "--product", "EPYC 9755", "--threads", 1,
                                               "-o", "r.svg")


@pytest.mark.parametrize("x_range", ["0.5:30", "0.0001:100000"])
def test_labels_follow_when_a_scripts_range_is_edited(roofline, saved, x_range):
    samples.write_points("p.csv", [("mine", 4, 10), ("far left", 0.001, 0.1)])
    roofline("plot", saved, "--points", "p.csv", "-o", "r.gp")
    Path("r.gp").write_text(re.sub(r"set xrange \[.*\]", f"set xrange [{x_range}]",
                                   Path("r.gp").read_text()))
    picture = subprocess.check_output(["gnuplot", "r.gp"], text=True)
    places = {text: (float(x), float(y)) for x, y, text in re.findall(
        r'translate\(([-\d.]+),([-\d.]+)\)[^>]*>\s*<text>(?:<tspan[^>]*>)?([^<]+)', picture)}
    for label in ("mine", "DRAM (update): 138.8 GB/s", "FMA AVX-512: 289.2 GFLOP/s"):
        assert 60 < places[label][0] < 1260 and 60 < places[label][1] < 660
    assert ("far left" in places) == x_range.startswith("0.0001")


def test_measured_typed_and_named_machines_share_a_chart(draw, saved):
    chart = draw(samples.write("runs/laptop/result.json", samples.machine(saved, 0.4, 0.25)),
                 samples.write("node7.json", samples.machine(saved, 10, 3)),
                 "--product", "EPYC 9755", "--peak", "X2=17.6", "--bandwidth", "X2=15",
                 "--peak", "X4: 74", "--peak", "X4: no SIMD=37", "--bandwidth", "X4: 16.6")
    for name, ridge in [("laptop, FMA", (115.7 / 34.7, 115.7)), ("X2, peak", (17.6 / 15, 17.6)),
                        ("node7, FMA", (2892 / 416.4, 2892)), ("X4, no SIMD", (37 / 16.6, 37))]:
        assert chart.place(name) == near(*ridge)
    assert chart.place("AMD EPYC 9755, peak at boost 4.10")[1] == pytest.approx(16794, rel=0.02)
    for name in ("laptop", "node7", "AMD EPYC 9755", "X2", "X4"):
        assert sum(text.startswith(name) and text.endswith(" GB/s") for text in chart.texts) == 1
    assert len({path.get("stroke") for name in ("laptop", "node7", "AMD", "X2", "X4")
                for path in chart.marks(name)}) == 5


def test_six_like_machines_are_all_labelled_and_a_seventh_is_refused(roofline, draw, saved):
    paths = [samples.write(f"{n}/run/result.json", samples.machine(saved)) for n in "abcdefg"]
    chart = draw(*paths[:6])
    assert all(sum(text.startswith(f"{n}/run") for text in chart.texts) >= 2 for n in "abcdef")
    assert "room for 6 machines" in roofline.refuses("plot", *paths, "-o", "r.svg")


def test_machines_take_the_names_precision_and_threads_asked_for(draw, saved):
    chart = draw(saved, saved, "--name", "old", "--name", "new", "--precision", "fp32",
                 "--threads", 1)
    assert "Rooflines of old and new" in chart.texts and "fp32 on 1 core" in chart.text
    assert chart.place("new, FMA")[1] == pytest.approx(289.2, rel=0.01)


def test_a_comparisons_chart_names_its_machines(roofline, saved):
    roofline("compare", samples.write("before.json", samples.machine(saved)),
             samples.write("after.json", samples.machine(saved, 2, 2)), "-o", "out")
    assert "Rooflines of before and after" in Chart("out/compare.svg").texts


def test_a_saved_peak_can_be_drawn(roofline, draw):
    roofline("peak", "--cores", 8, "--ghz", 4, "--uarch", "zen3", "--memory", "2xDDR5-5200", "-o",
             "peak")
    chart = draw("peak", "--precision", "fp32")
    assert chart.place("peak at") == near(1024 / 83.2, 1024) and "not measured" in chart.text


def test_rated_clocks_stand_beside_the_measured_one(draw, saved):
    result = samples.machine(saved)
    measured = result["peak"][0]
    for clock, hz in (("base", 2.7e9), ("boost", 5e9)):
        result["peak"].append(measured | {"clock": clock, "terms": [
            term | {"value": hz} if term["name"] == "clock_hz" else term
            for term in measured["terms"]]})
    chart = draw(samples.write("r.json", result))
    assert [chart.place(f"peak at {clock}")[1] for clock in ("base 2.70", "measured", "boost 5.00")
            ] == pytest.approx([64 * 2.7, 289.2, 64 * 5], rel=0.01)


def test_a_ceiling_above_the_peak_is_explained_and_its_mix_named(draw, saved):
    result = samples.machine(saved)
    for row in result["compute"]:
        row.update({"fmas_per_add": 2} if row["op"] == "fma_add" else {})
    chart = draw(samples.write("r.json", result))
    assert "one add beside every 2 FMAs" in chart.text and "counts only the FMA units" in chart.text


@pytest.mark.parametrize("script", [None, "echo oops >&2; exit 1"])
def test_only_a_png_or_a_pdf_needs_gnuplot(roofline, saved, tmp_path, script):
    if script:
        Path("gnuplot").write_text(f"#!/bin/sh\n{script}\n")
        Path("gnuplot").chmod(0o755)
    bare = {"env": {"PATH": str(tmp_path)}}
    roofline("compare", saved, saved, "-o", "out", **bare)
    assert Chart("out/compare.svg").texts and "<svg" in Path("out/report.html").read_text()
    message = roofline.refuses("plot", saved, "-o", "r.pdf", status=3, **bare)
    assert ("oops" if script else "gnuplot-nox") in message and not Path("r.pdf").exists()


def test_ten_thousand_points_are_all_drawn(roofline, saved):
    samples.write_points("p.csv", [(f"k{n}", 0.5 + n / 100, 1 + n % 50) for n in range(10000)])
    for name in ("p.svg", "p.html"):
        roofline("plot", saved, "--points", "p.csv", "-o", name)
    assert len(Chart("p.svg").marks("k")) == 10000 and ">k9999<" in Path("p.html").read_text()
