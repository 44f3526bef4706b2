"""Checks where a chart's text, dots and leaders lie, as the browser has drawn them. A leader is
the thin line that joins a label to its dot or roof."""
import itertools
import math
import re

TEXT = """{
    const box = node.getBBox(), matrix = node.getScreenCTM(), blank = box.height * 0.15;
    const frame = node.ownerSVGElement.getBoundingClientRect();
    const [top, bottom] = [box.y + blank, box.y + box.height - blank];
    const outline = [[box.x, top], [box.x + box.width, top], [box.x + box.width, bottom],
                     [box.x, bottom]].map(at => new DOMPoint(...at).matrixTransform(matrix));
    // A label's leader comes just before it, or before its white ground.
    let before = node.previousElementSibling;
    if (before.getAttribute("stroke") === "white") before = before.previousElementSibling;
    const leader = before.getAttribute("stroke-width") !== "0.7" ? null :
        [0, before.getTotalLength()].map(length => before.getPointAtLength(length))
            .map(at => at.matrixTransform(before.getScreenCTM())).map(at => [at.x, at.y]);
    return { text: node.textContent, outline: outline.map(at => [at.x, at.y]), leader,
             pixels: parseFloat(getComputedStyle(node).fontSize) * Math.hypot(matrix.a, matrix.b),
             whole: outline.every(at => at.x >= frame.left && at.x <= frame.right &&
                                        at.y >= frame.top && at.y <= frame.bottom) } }"""

# The last character of each of a node's lines but the last.
LETTERS_AT_BREAKS = """{
    const range = document.createRange(), letters = [];
    for (const part of node.childNodes)
        for (let i = 0; i < (part.length ?? 0); i++) {
            range.setStart(part, i);
            range.setEnd(part, i + 1);
            letters.push([part.data[i], range.getClientRects()[0]?.top]);
        }
    return letters.filter(([, top], i) => letters[i + 1]?.[1] > top).map(([letter]) => letter) }"""


def overlap(a, b):
    """Whether two convex outlines do: they are apart only if one's edge separates them."""
    for outline in (a, b):
        for (x0, y0), (x1, y1) in zip(outline, outline[1:]):
            first, second = ([x * (y1 - y0) - y * (x1 - x0) for x, y in each] for each in (a, b))
            if max(first) <= min(second) or max(second) <= min(first):
                return False
    return True


def distance(outline, place):
    """From a level text to a place."""
    (left, top), _, (right, bottom), _ = outline
    x, y = place
    return math.hypot(max(left - x, 0, x - right), max(top - y, 0, y - bottom))


def check_text(browser, selector, least_pixels):
    """No text of a chart is small, cut off, on top of another or crossed by a leader."""
    texts = browser.each(f"{selector} text", TEXT)
    assert len(texts) > 10
    assert [each["text"] for each in texts
            if not each["whole"] or each["pixels"] < least_pixels] == []
    assert [(a["text"], b["text"]) for a, b in itertools.combinations(texts, 2)
            if overlap(a["outline"], b["outline"])] == []
    assert [(a["text"], b["text"]) for a, b in itertools.permutations(texts, 2)
            if a["leader"] and overlap(a["leader"], b["outline"])] == []


def check_owners(browser, names):
    """In an SVG file, the label of each of these dots has a leader from that dot, or else is nearer
    to it than to any other. Returns the names that are shown, as labels or through numbers."""
    markers = 'path[d*="m"]'
    dots = dict(zip((title.split(":")[0].split(" ")[0] for title in browser.each(markers)),
                    browser.centres(markers)))
    texts = browser.each("text", TEXT)
    numbered = dict(re.findall(r"(\[\d+\]) ([\w-]+)", "\n".join(each["text"] for each in texts)))
    shown = set()
    for label in texts:
        name = numbered.get(label["text"], re.split("[: ]", label["text"])[0])
        if name not in names:
            continue
        shown.add(name)
        if label["leader"]:
            assert math.dist(label["leader"][0], dots[name]) < 1, name
        else:
            assert min(dots, key=lambda dot: distance(label["outline"], dots[dot])) == name
    return shown
