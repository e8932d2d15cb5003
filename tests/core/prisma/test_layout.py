import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from string import printable

import pypdfium2
import pytest
from lxml import etree
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from PIL import Image

from gleanery.core.errors import Code, Refusal
from gleanery.core.prisma.chain import likely_full_text, longest_chain
from gleanery.core.prisma.drawing import draw
from gleanery.core.prisma.flow import flow_of
from gleanery.core.prisma.layout import lay_out
from gleanery.core.prisma.lettering import width_of
from tests.prisma import facts_of

AWKWARD = ("$5 or $x^2$ <b>&amp;", "Научная библиотека " * 10, "W" * 200, "Βάση\x07δεδομένων")
CASES = {
    "no stage": facts_of(0, other=False),
    "one stage, no reasons": facts_of(1, reasons=()),
    "three stages, thirty reasons": facts_of(3, [f"Reason {n} " * (n % 7 + 1) for n in range(30)]),
    "awkward names": facts_of(names=(*AWKWARD, "中国知网" * 20)),
}


def layout_of(facts):
    return lay_out(flow_of(facts))


def holds(outer, inner):
    is_within = outer.x <= inner.x and inner.right <= outer.right
    return is_within and outer.y <= inner.y and inner.bottom <= outer.bottom


@pytest.mark.parametrize("case", CASES)
def test_no_boxes_overlap_and_each_number_is_whole_and_inside_one(case):
    layout = layout_of(CASES[case])
    for a, b in combinations(layout.rectangles, 2):
        assert a.right <= b.x or b.right <= a.x or a.bottom <= b.y or b.bottom <= a.y
    assert all(r.right < layout.width and r.bottom < layout.height for r in layout.rectangles)
    drawn = [each for each in layout.paragraphs if each.figure]
    entries = flow_of(CASES[case]).entries()
    shown = [each.figure.key for each in drawn if each.figure.key]
    notes = " ".join(line for p in layout.paragraphs if not p.figure for _, line in p.lines)
    in_notes = [e.figure for e in entries if e.figure.key not in shown]
    assert all("".join(each.text.split()) in "".join(notes.split()) for each in in_notes)
    assert sum(each.figure.count for each in drawn if not each.figure.key) == sum(
        each.count for each in in_notes
    )
    assert len(shown) == len(set(shown))
    for each in drawn:
        assert any(holds(box, each.area) for box in layout.rectangles)
        assert all(width_of(line, each.size) <= each.area.width for _, line in each.lines)
        assert each.lines[-1][1].endswith(f"(n\u00a0=\u00a0{each.figure.count:,})")


def test_the_rarest_of_thirty_reasons_go_in_a_note_so_that_the_figure_fits_a_page():
    facts = facts_of(reasons=[f"Reason {n}" for n in range(1, 31)], other=False)
    ended = {fate: n for fate, n in facts.fates.items() if fate.end in ("included", "excluded")}
    layout = layout_of(replace(facts, fates=ended, doubtful_pairs=0))
    texts = [" ".join(line for _, line in each.lines) for each in layout.paragraphs]
    labels = [each.partition(" (")[0] for each in texts]
    assert layout.height <= 700
    assert labels[labels.index("Reports excluded") + 1 : labels.index("No reason given")] == [
        *(f"Reason {n}" for n in range(18, 31)),
        "Other reasons*",
    ]
    assert texts[-2].startswith("* Reason 1 (n\u00a0=\u00a01); Reason 2 (n\u00a0=\u00a02); ")


def test_no_ascii_letter_is_wider_than_the_layout_takes_it_to_be():
    font = FontProperties(family=["DejaVu Sans"], size=100)
    for letter in printable[:95]:
        width, _, _ = text_to_path.get_text_width_height_descent(f"|{letter}|", font, False)
        assert width <= width_of(f"|{letter}|", 100), letter


def test_files_keep_names_as_text_and_are_fit_for_print():
    layout = layout_of(facts_of(names=AWKWARD, other=False))
    with ThreadPoolExecutor() as pool:
        svg, pdf, png = pool.map(draw, [layout] * 3, ("svg", "pdf", "png"))
    text = pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_bounded()
    assert all(each in text for each in (AWKWARD[0], "Научная", "Page MJ"))
    assert b"/FontFile2" in pdf
    assert etree.fromstring(svg).findall(".//{*}b") == []
    assert [round(each) for each in Image.open(io.BytesIO(png)).info["dpi"]] == [300, 300]


def test_letters_that_no_font_has_are_never_drawn_as_boxes():
    layout = layout_of(facts_of(0, names=("Base \U0010fff0",), other=False))
    with pytest.raises(Refusal) as refused:
        draw(layout, "pdf")
    assert refused.value.code is Code.FONT_MISSING
    assert "Base \U0010fff0" in "".join(etree.fromstring(draw(layout, "svg")).itertext())


def test_a_png_that_would_fill_the_memory_is_refused():
    with pytest.raises(Refusal) as refused:
        draw(layout_of(facts_of(names=[f"{n} " + "Long " * 40 for n in range(200)])), "png")
    assert refused.value.code is Code.LIMIT_EXCEEDED


def test_the_default_chain_is_the_longest_and_its_full_text_stage_goes_by_name_or_place():
    assert longest_chain({1: None, 2: None, 3: 2, 4: 1, 5: 2}) == [2, 3]
    chains = ([], ["Titles"], ["Titles", "Papers"], ["Titles", "Full-text", "Data"], ["Fulltext"])
    assert list(map(likely_full_text, chains)) == [None, None, 1, 1, 0]
