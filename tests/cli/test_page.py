"""The page, opened from a file in headless Chromium, and used as a reader would use it."""
import re
import subprocess
from pathlib import Path

import geometry
import pytest
import samples
from browser import Browser

# Every build makes the same page.
pytestmark = pytest.mark.parametrize("build", ["gcc"], indirect=True)

WIDTHS = [390, 1366]
COLUMN = ("--size", "9x6cm", "--font-size", 8)
SIZES = [COLUMN, ("--size", "17x10cm"), ()]
A4, LETTER = (8.27, 11.69), (8.5, 11)


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("browser"))
    yield browser
    browser.close()


@pytest.fixture
def make(roofline, saved, root):
    """Makes one of the kinds of page or figure, and gives its path."""
    def inputs(kind):
        if isinstance(kind, Path):
            return [kind]
        if kind == "fleet":
            roofline("compare", samples.write_fleet(saved), "-o", "out", status=1)
            return ["out"]
        if kind == "machines":
            return [samples.write(f"{name}.json", samples.machine(saved, scale, scale ** 0.5))
                    for name, scale in (("laptop", 0.3), ("desktop", 1), ("server", 14))]
        if kind in ("lab", "twelve_loops"):
            return [samples.write("r.json", getattr(samples, kind)(saved))]
        if kind in ("machine", "class"):
            return [saved, "--points", *samples.write_class()] if kind == "class" else [saved]
        return [root / "tests" / "data" / "released" / f"{kind}.json"]

    def page(kind, *options, name="page.html"):
        roofline("plot", *inputs(kind), *options, "-o", name)
        return name
    return page


def tip(browser):
    return "".join(browser.each("#tip"))


def chart_text(browser):
    return " ".join(browser.each("figure text"))


def printed(browser, paper=A4):
    return subprocess.check_output(["pdftotext", "-raw", browser.print("page.pdf", paper), "-"],
                                   text=True)


def check_figure(browser, path):
    browser.open(path)
    geometry.check_text(browser, "svg", least_pixels=7.99 * 96 / 72)


@pytest.mark.parametrize("kind", ["machine", "machines", "class", "lab", "twelve_loops"])
def test_a_figure_9_cm_wide_has_readable_text_with_no_overlap(browser, make, kind):
    check_figure(browser, make(kind, *COLUMN, name="figure.svg"))


@pytest.mark.parametrize("kind, chart", [
    ("verify-flops", "claim"), ("clock", "clock"), ("sweep", "sweep"), ("sweep", "scaling"),
    ("estimate", "estimate"), ("compare", "compare"), ("fleet", "fleet"), ("profile", "roofline")])
def test_every_kind_of_chart_is_readable_at_9_cm(browser, make, root, kind, chart):
    result = root / f"tests/data/released/{kind}.json"
    check_figure(browser, make(result, "--chart", chart, *COLUMN, name="figure.svg"))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("spread", [0.15, 0.6])
@pytest.mark.parametrize("count", [5, 12, 30, 60])
def test_a_points_label_is_clearly_its_own_or_is_said_to_be_left_out(browser, make, count, spread,
                                                                     size):
    names = samples.write_crowd("p.csv", count, spread)
    check_figure(browser, make("machine", "--points", "p.csv", *size, name="figure.svg"))
    shown = geometry.check_owners(browser, names)
    assert len(shown) >= min(count, 6)
    assert len(shown) == count or "Some labels are left out." in " ".join(browser.each("text"))
    assert count > 12 or len(shown) == count


@pytest.mark.parametrize("size", SIZES)
def test_the_labs_close_stencils_are_told_apart(browser, roofline, saved, size):
    versions = {"stencil-short-rows": (12, 13.7), "stencil-long-rows": (20, 8.76),
                "stencil-blocked": (12.6, 12.2)}
    paths = [samples.write(f"{name}.json", samples.profile(
        saved, [samples.loop("sweep", 4, 20, [moved] * 3, gflops)]))
        for name, (moved, gflops) in versions.items()]
    roofline("plot", *paths, "--model", "classic", *size, "-o", "figure.svg")
    check_figure(browser, "figure.svg")
    assert geometry.check_owners(browser, versions) == set(versions)


def test_every_number_on_a_crowded_figure_is_explained(browser, roofline, saved):
    done = roofline("plot", samples.write("r.json", samples.twelve_loops(saved)), *COLUMN, "-o",
                    "figure.svg")
    browser.open("figure.svg")
    texts = browser.each("text")
    numbers = [text for text in texts if re.fullmatch(r"\[\d+\]", text)]
    assert numbers and all(any(f"{number} advance" in text for text in texts) for number in numbers)
    assert "Some labels are left out." in " ".join(texts)
    assert "no room for this label: advance" in done.stderr


def test_a_claims_first_bar_has_its_label_above_it(browser, make):
    browser.open(make("verify-flops", "--chart", "claim", *COLUMN, name="figure.svg"))
    bar = browser.each("path:has(title)", "node.getBoundingClientRect().toJSON()")[0]
    x, y = dict(zip(browser.each("text"), browser.centres("text")))["1000.0"]
    assert bar["left"] < x < bar["right"] and y < bar["top"]


def test_a_long_file_name_wraps_between_its_parts(browser, make):
    browser.open(make("class"), 690)  # The width of A4 inside its margins.
    browser.call("Emulation.setEmulatedMedia", media="print")
    browser.each("td.long", "node.style.width = '12ch'")
    breaks = sum(browser.each("td.long", geometry.LETTERS_AT_BREAKS), [])
    assert "_" in breaks and set(breaks) <= set(" /_-.")


@pytest.mark.parametrize("kind", ["machine", "machines", "class", "lab", "twelve_loops", "fleet",
                                  "verify-flops", "sweep", "estimate", "clock"])
def test_nothing_is_cut_off_on_a_phone_or_a_laptop(browser, make, kind):
    page = make(kind)
    assert not re.search(r"""(src|href)=["']?(?!#)|url\(|@import""", Path(page).read_text())
    for width in WIDTHS:
        browser.open(page, width)
        geometry.check_text(browser, "figure", least_pixels=12)
        assert browser.run("document.documentElement.scrollWidth") <= width
        assert max(browser.each("td, figure svg", "node.getBoundingClientRect().right")) <= width


@pytest.mark.parametrize("width", WIDTHS)
def test_the_headline_follows_the_switches_and_back_keeps_them(browser, make, width):
    def check():
        head = browser.each("[data-part=head]")[0]
        assert "1 core" in head and "2 cores" not in head and "4.13" in head
        assert browser.each("h1")[0].startswith("289.2 GFLOP/s fp32")
        chart = chart_text(browser)
        assert "fp32 on 1 core" in chart and "ridge: 4.13" in chart
        assert "fp64" not in chart and "vector add" not in chart and "L2" not in chart
        assert browser.each("select", "node.value") == ["cache-aware", "fp32", "1 core"]

    browser.open(make("machine"), width)
    assert "L2" in chart_text(browser)
    browser.choose("precision", "fp32")
    browser.choose("threads", "1 core")
    browser.click(*browser.centres("input[name=L2]")[0])
    check()
    Path("other.html").write_text("Another page")
    browser.open("other.html", width)
    browser.back()
    check()


@pytest.mark.parametrize("width", WIDTHS)
def test_every_point_of_a_class_can_be_pointed_at(browser, make, width):
    browser.open(make("class"), width)
    browser.each("figure svg", "node.scrollIntoView()")
    browser.settle()
    missed = browser.each("figure .dot[data-key]", """{
        const [x, y] = node.getAttribute("d").match(/[\\d.]+/g).map(Number);
        const at = new DOMPoint(x, y).matrixTransform(node.getScreenCTM());
        document.elementFromPoint(at.x, at.y).dispatchEvent(
            new PointerEvent("pointermove", { bubbles: true, clientX: at.x, clientY: at.y }));
        return !document.getElementById("tip").textContent.includes(node.ariaLabel) }""")
    assert len(missed) == 180 and not any(missed)


def test_a_dot_on_a_roof_gives_its_own_figures_until_the_page_scrolls(browser, make):
    samples.write_points("p.csv", [("<img src=x>", 20, 289.2)])
    browser.open(make("machine", "--points", "p.csv"))
    x, y = browser.centres(".dot[data-key]")[0]
    browser.point(x - 60, y + 2)
    assert tip(browser).startswith("FMA AVX-512")
    browser.point(x, y)
    assert tip(browser).startswith("<img src=x> (p.csv): 289.2 GFLOP/s")
    browser.run("scrollBy(0, 200)")
    browser.settle()
    assert tip(browser) == ""


@pytest.mark.parametrize("width", WIDTHS)
def test_a_student_is_found_and_the_row_and_the_dot_lead_to_each_other(browser, make, width):
    browser.open(make("class"), width)
    assert ["student17" in row or "student42" in row for row in browser.each("tr[data-key]")[:3]
            ] == [True, True, False]
    assert "2 of 180 points are above the roofs" in browser.each(".warning")[0]
    browser.each("#search input", "node.focus()")
    browser.call("Input.insertText", text="Stüdent33")
    rows = browser.each("tr[data-key]")
    assert len(rows) == 3 and "hpc101_autumn_lab3_submission_student33_points.csv" in rows[2]
    assert len(browser.each("figure .dot[data-key]:not(.dimmed)")) == 3

    browser.each("tr[data-key]", "node.scrollIntoView()")
    browser.click(*browser.centres("tr[data-key]")[2])
    assert re.match(r"matmul \(.*student33", tip(browser))
    browser.click(*browser.centres(".dot:focus")[0])
    assert "matmul" in browser.each("tr:focus")[0]


def test_a_long_table_shows_its_first_rows_and_finds_the_others(browser, make):
    samples.write_points("p.csv", [(f"k{n}z", 1 + n / 100, 9) for n in range(1200)])
    browser.open(make("machine", "--points", "p.csv"))
    assert len(browser.each("tr[data-key]")) == 1000
    browser.each("#search input", "node.focus()")
    browser.call("Input.insertText", text="k1150z")
    assert len(browser.each("tr[data-key]")) == 1
    browser.each("#search input", "node.select()")
    browser.call("Input.insertText", text="k")
    browser.each("#search button", "node.click()")
    assert len(browser.each("tr[data-key]")) == 1200


def test_the_headline_has_the_dram_roof_of_the_model_shown(browser, make, saved):
    result = samples.machine(saved)
    for row in result["memory"]:
        if (row["level"], row["kernel"], row.get("nontemporal", False)) == ("DRAM", "copy", False):
            row["bytes_per_second"] *= 2
    browser.open(make(Path(samples.write("r.json", result))))
    assert "138.8" not in browser.each("h1")[0]
    browser.choose("model", "classic")
    assert "138.8 GB/s" in browser.each("h1")[0] and "138.8 GB/s" in chart_text(browser)


def test_points_are_judged_again_after_a_switch(browser, make):
    samples.write_points("p.csv", [("single", 50, 500)])
    browser.open(make("machine", "--points", "p.csv"))
    assert "above the roofs?" in browser.each("tr[data-key]")[0] and "cross" in chart_text(browser)
    browser.choose("precision", "fp32")
    assert "86.5" in browser.each("tr[data-key]")[0] and "cross" not in chart_text(browser)
    assert "above the roofs" not in browser.run("document.body.innerText")


@pytest.mark.parametrize("width", WIDTHS)
def test_twelve_loops_all_have_a_full_name_advice_and_a_dot_of_their_own(browser, make, width):
    browser.open(make("twelve_loops", "--model", "classic"), width)
    text = browser.run("document.body.innerText")
    assert all(samples.LONG_NAME.format(n) in text and f"advice on line {100 + n}." in text
               for n in range(12))
    looks = browser.each(
        "figure .dot[data-key]",
        "node.getAttribute('fill') + node.getAttribute('d').replace(/[\\d. -]/g, '') + "
        "node.getAttribute('d').split('-').length")
    assert len(set(looks)) == 12


def test_the_model_switch_moves_the_dots_and_the_code_has_its_samples(browser, make):
    browser.open(make("lab"))
    for model, bytes_ in (("classic", "0.5 flops per DRAM byte"),
                          ("cache-aware", "0.1 flops per byte loaded or stored")):
        browser.choose("model", model)
        assert bytes_ in browser.each(".dot[aria-label^=stencil]", "node.ariaLabel")[0]
    lines = browser.each(".code tbody tr", "[...node.cells].map(cell => cell.textContent)")
    assert ["900", "11", "    sum += secret[i] * b[i]; // </td>"] in lines
    assert ["100", "10", "0x1a27", "jne 0x1a20"] in lines
    assert "source code" in browser.each(".warning")[0]


@pytest.mark.parametrize("width", WIDTHS)
def test_any_host_of_a_fleet_can_be_looked_up(browser, make, width):
    browser.open(make("fleet"), width)
    hosts = browser.each("tr[data-key]")
    assert len(hosts) == 200 and "rack4-node077" in hosts[0]
    browser.each("#search input", "node.focus()")
    browser.call("Input.insertText", text="node150")
    row, = browser.each("tr[data-key]")
    assert "289.2" in row and f"{138.8 * 1.015:.1f}" in row


@pytest.mark.parametrize("width", WIDTHS)
def test_the_keyboard_reaches_every_roof_and_dot(browser, make, width):
    browser.open(make("class"), width)
    for _ in range(20):
        if not tip(browser):
            browser.press("Tab")
    marks = browser.each("figure path[aria-label]", "node.ariaLabel")
    browser.run("seen = [tip.textContent]; addEventListener('focusin', "
                "() => seen.push(tip.textContent))")
    for _ in marks[1:]:
        browser.press("ArrowRight")
    assert browser.run("seen") == marks and len(marks) > 190
    browser.each(".dot[data-key]", "node.ariaLabel.includes('student05') && node.focus()")
    browser.press("Enter")
    assert "student05" in browser.each("tr:focus")[0]


@pytest.mark.parametrize("paper", [A4, LETTER])
@pytest.mark.parametrize("kind", ["class", "twelve_loops", "fleet", "verify-flops"])
def test_a_page_prints_whole(browser, make, kind, paper):
    browser.open(make(kind))
    wanted = browser.each("th, td, figure text")
    text = printed(browser, paper)
    letters = "".join(text.split())
    assert [cell for cell in wanted if "".join(cell.split()) not in letters] == []
    assert kind != "verify-flops" or text.count("\f") <= 2


def test_pages_have_titles_of_their_own_and_a_dark_form(browser, make):
    titles = set()
    for kind in ("machine", "class", "lab", "verify-flops", "sweep", "clock"):
        browser.open(make(kind, name=f"{kind}.html"), dark=True)
        titles.add(browser.run("document.title"))
    assert len(titles) == 6
    assert browser.run("getComputedStyle(document.body).backgroundColor") == "rgb(20, 20, 20)"
