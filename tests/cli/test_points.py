import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOFS = ("--peak", "100", "--bandwidth", "20GB/s", "--bandwidth", "L1=400")
NAMES = ["=SUM(A1)", "<script>alert(1)</script>", "`touch ran` @a_b^c \"q\" 'r'", "矩阵 ضرب"]


def write_points(path, rows, header=("name", "intensity", "gflops")):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def test_each_point_gets_its_roof_and_one_above_is_queried(roofline, check_schema):
    write_points("p.csv", [("a", 1, 10), ("b", 1, 50), ("c", 10, 80), ("d", 0.1, 60)])
    write_points("q.csv", [("e", "2e9", "8e9", 0.5)], ("Name", "FLOPs", "Bytes", "Seconds"))
    result = roofline.json("show", *ROOFS, "--points", "p.csv", "q.csv")
    check_schema(result)
    assert [(p["roof"], round(p["fraction"], 6), p["above_roofs"]) for p in result["points"]] == [
        ("DRAM", 0.5, False), ("compute", 0.5, False), ("compute", 0.8, False), ("L1", 1.5, True),
        ("DRAM", 0.8, False)]


def test_a_point_above_the_fma_peak_is_judged_by_the_lower_of_l1_and_fma_plus_add(roofline):
    saved = Path(__file__).parents[1] / "data/released/measure.json"
    result = roofline.json("show", saved)
    ceiling = max(row["flops_per_second"] for row in result["compute"])
    l1 = max(row["bytes_per_second"] for row in result["memory"])
    gflops = 0.85e-9 * ceiling
    write_points("p.csv", [("a", 0.9 * ceiling / l1, gflops), ("b", 9, gflops)])
    points = roofline.json("show", saved, "--points", "p.csv")["points"]
    assert [(p["roof"], p["fraction"]) for p in points] == [
        ("L1", pytest.approx(0.85 / 0.9)), ("FMA+add", pytest.approx(0.85))]


def test_a_point_is_judged_at_its_own_precision_and_threads(roofline, saved):
    write_points("p.csv", [("a", 99, 9, "FP32", 2), ("b", 99, 9, "fp64", 1), ("c", 99, 9, "", "")],
                 ("name", "intensity", "gflops", "precision", "threads"))
    a, b, c = (p["fraction"] for p in roofline.json("show", saved, "--points", "p.csv")["points"])
    assert (b / a, c / a) == pytest.approx((4, 2), rel=0.05)


@pytest.mark.parametrize("text, cause", [
    ("a,b\n1,2\n", "no header"), ("name,intensity\na,1\n", "'gflops' column"),
    ("name,intensity,gflops\na,0,5,2\n", "line 2: it has more cells"),
    ("name;intensity;gflops\na;2;1,305\n", "thousands or decimals"),
    ("name,intensity,gflops\n\na,1,fast\n", "line 3: gflops"),
    ("name,intensity,gflops\na,0,1\n", "above zero"), ("name,intensity,gflops\n", "no points"),
    ("name,flops,bytes,time (cycles)\na,1,1,1\n", "no 'seconds' column"),
    ("name,intensity,gflops\na,1,5 GB/s\n", "not a plain number"),
    ("name,flops,bytes,seconds\na,1 GFLOP,4 GB/s,1\n", "not a plain number"),
    ("name,flops,bytes,seconds\na,1,4,1%\n", "not a plain number"),
    ("name,intensity (bytes/flop),gflops\na,1,1\n", "(bytes/flop), gflops' were not understood"),
    ("who,intensity,gflops\na,1,1\n",
     "'who, intensity, gflops' were not understood; it needs name"),
    ("name,intensity,performance\na,1,1\n", "'gflops' column"),
    ("name;flops;bytes;seconds\na;250.000;8;1\n", "point in '250.000' could mark thousands"),
    ("name,FLOP/s,bytes,seconds\na,1,1,1\n", "is a rate"),
    ('name,intensity,gflops\n"fast" one,1,2\n"b",3,4\n', "line 2: a quote"),
    ("a,1,2\nname,intensity,gflops\nb,3,4\n", "line 1: it has figures"),
])
def test_a_bad_points_file_is_refused_with_its_line(roofline, text, cause):
    Path("p.csv").write_text(text)
    assert cause in roofline.refuses("plot", *ROOFS, "--points", "p.csv", "-o", "p.svg")


@pytest.mark.parametrize("text", [
    "Kernel,Arithmetic Intensity (FLOP/Byte),Performance (GFLOP/s)\na,0.25,2.000\n",
    "name,FLOP/byte,MFLOP/s\na,0.25,2000\n", "name,flops,bytes,time\na,1e9,4e9,0.5\n",
    "name,flops,bytes,Time [ms]\na,1e9,4e9,500\n", "name,flops,bytes,time (µs)\na,1e9,4e9,5e5\n",
    "name,GFLOP,bytes (MB),seconds\na,1,4000,0.5\n", "name,intensity,gflops\na,1/4,2\n",
    "Program,intensity,gflops\na,0.25 flop/B,2000 MFLOP/s\n",
    "name,flops,bytes,time (min)\na,6e10,24e10,0.5\n",
    "name,flops,bytes,seconds\na,1 GFLOP,4 GB,500 ms\n",
    "name;intensity;gflops\na;0.250;2.000\n", "name;intensity;MFLOPS\na;0,25;2.000\n"])
def test_a_heading_gives_the_unit_and_other_numbers_the_decimal_mark(roofline, text):
    Path("p.csv").write_text(text)
    point, = roofline.json("show", *ROOFS, "--points", "p.csv")["points"]
    assert (point["intensity"], point["flops_per_second"]) == pytest.approx((0.25, 2e9))


def test_a_number_in_another_encoding_is_refused_with_that_cause(roofline):
    Path("p.csv").write_text("name;intensity;gflops\na;0,5;1\u00a0305\n", encoding="cp1252")
    assert "Windows-1252" in roofline.refuses("show", *ROOFS, "--points", "p.csv")


def test_one_students_file_does_not_change_anothers_share(roofline, saved):
    write_points("a.csv", [("a", 99, 9)])
    write_points("b.csv", [("b", 99, 9, "single", 1)] * 2,
                 ("name", "intensity", "gflops", "precision", "threads"))
    alone, together = (roofline.json("show", saved, "--points", *files)["points"]
                       for files in (["a.csv"], ["a.csv", "b.csv"]))
    assert alone[0] == together[0]
    table = roofline("plot", saved, "--points", "a.csv", "b.csv", "-o", "p.html").stdout
    assert "compute (fp32, 1 thread)" in table
    assert (f"{together[1]['fraction']:.1%} of the compute roof (fp32, 1 thread)"
            in Path("p.html").read_text())


def test_joined_files_keep_every_row_under_its_own_header(roofline):
    Path("p.csv").write_text("name,intensity,gflops,note\n#1 naive,1,2,\n"
                             "name,gflops,intensity,threads,note\nb,4,3\n")
    points = roofline.json("show", *ROOFS, "--points", "p.csv")["points"]
    assert [(p["intensity"], p["flops_per_second"]) for p in points] == [(1, 2e9), (3, 4e9)]


def test_every_bad_file_of_a_class_is_named(roofline):
    for name in ("a.csv", "b.tsv"):
        Path(name).write_text("name\tintensity\tgflops\nk\t1\tfast\n")
    messages = roofline.refuses("show", *ROOFS, "--points", "a.csv", "b.tsv")
    assert "a.csv: line 2" in messages and "b.tsv: line 2" in messages


def test_a_crowded_chart_tells_names_and_folders_apart(roofline):
    for student in ("ann", "bo"):
        Path("class", student).mkdir(parents=True)
        write_points(f"class/{student}/p.csv", [("加法", 1, 2), ("сумма", 9, 20)] * 5
                     + [("wrong", 50, 900)] * (student == "bo"))
    roofline("plot", *ROOFS, "--points", "class/ann/p.csv", "class/bo/p.csv", "-o", "p.svg")
    assert all(label in Path("p.svg").read_text() for label in ("加法", "сумма", "(bo/p.csv)"))


def test_characters_that_no_font_has_are_drawn_as_question_marks(roofline):
    pictures = []
    for unassigned in ("\U000e1000", "\U000e2000"):
        write_points("p.csv", [(unassigned, 1, 2)])
        roofline("plot", *ROOFS, "--points", "p.csv", "-o", "p.png")
        pictures.append(Path("p.png").read_bytes())
    assert pictures[0] == pictures[1]


def test_names_stay_text_in_every_output(roofline, saved):
    write_points("p.csv", [(name, 0.1 * 3**i, 2) for i, name in enumerate(NAMES)])
    for name in ("p.svg", "p.html", "p.pdf"):
        table = roofline("plot", saved, "--points", "p.csv", "-o", name).stdout
    assert all(name in table for name in NAMES) and not Path("ran").exists()
    assert set(NAMES) <= {text.strip() for text in ElementTree.parse("p.svg").getroot().itertext()}
    assert "<script>alert" not in Path("p.html").read_text()
    rows = csv.DictReader(io.StringIO(roofline("show", saved, "--points=p.csv", "--csv").stdout))
    assert [r["name"] for r in rows if r["section"] == "points"] == ["'" + NAMES[0], *NAMES[1:]]


def test_a_blank_chart_has_the_roofs_alone(roofline, saved):
    roofline("plot", saved, "--blank", "-o", "b.svg")
    assert "DRAM (" in Path("b.svg").read_text() and "ridge" not in Path("b.svg").read_text()
