"""Nothing is cut or covered, on a desktop, on a phone or on paper."""

import pypdfium2
import pytest

from referee.report.page import write_report
from tests.report.cast import (
    DESKTOP,
    FAINT_TEXTS,
    LONG_NAMES,
    PHONE,
    altered,
    needs_chromium,
    recordings_in,
    report_of,
    with_scene,
)

pytestmark = [pytest.mark.slow, needs_chromium]

each_screen = pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
WIDE_FONT = "body * { font-family: 'DejaVu Sans', monospace !important; letter-spacing: 0.06em }"
DECK = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]

# The names and figures whose text leaves its cell, or a box that hides what leaves it.
CLIPPED = """() => {
  const nodes = document.querySelectorAll(".name, .score, .plate b, .reading, tbody td");
  const isClipped = (node) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    const text = range.getBoundingClientRect();
    for (let box = node; box; box = box.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(box);
      if (overflowX === "auto" || overflowY === "auto") return false;
      const edges = box.getBoundingClientRect();
      const bounds = overflowX !== "visible" || box.matches("td, th, .entry, .plate, .line, body");
      if (bounds && (text.left < edges.left - 1 || text.right > edges.right + 1)) return true;
    }
  };
  const shown = [...nodes].filter((node) => node.textContent && node.checkVisibility());
  const clipped = shown.filter(isClipped).map((node) => node.outerHTML);
  return { checked: shown.length, clipped };
}"""

# For each covered card: how much of it shows, in widths of a card, and that width in pixels.
STRIPS = """(fans) => fans.flatMap((fan) => {
  const cards = [...fan.querySelectorAll(".card")].map((card) => card.getBoundingClientRect());
  return cards.slice(1).map((next, index) => {
    const { x, y, width } = cards[index];
    return [Math.max(next.x - x, next.y - y) / width, width];
  });
})"""
RANK_EXTENT = 0.25
"""A rank lies within this part of a card's width from its left and top edges."""


@pytest.fixture(scope="module")
def long_names(cups, tmp_path_factory):
    """The report on two bots whose scores have three digits."""
    script = f"""
        UPDATE bots SET name = iif(name = 'greedy', '{LONG_NAMES[0]}', '{LONG_NAMES[1]}')
    """
    return write_report(altered(cups("yukon"), tmp_path_factory.mktemp("long"), script))


@each_screen
def test_no_name_or_score_is_clipped(long_names, full_table, large_field, visit, screen):
    for page in (long_names, report_of(full_table), large_field):
        tab = visit(page, "game=1", viewport=screen)
        tab.add_style_tag(content=WIDE_FONT)
        tab.keyboard.press("End")
        tab.check("#counts")
        found = tab.evaluate(CLIPPED)
        assert found["checked"] > 50
        assert found["clipped"] == []
        assert tab.evaluate("document.documentElement.scrollWidth") == screen["width"]


@each_screen
def test_every_card_of_a_hand_and_its_play_shows_its_rank(cups, visit, tmp_path, screen):
    scene = {
        "played": [" ".join(DECK[:played]) for played in (8, 2, 16)],
        "held": [" ".join(DECK[played:18]) for played in (8, 2, 16)],
    }
    page = with_scene(report_of(cups("zheng-fen")), tmp_path / "page.html", **scene)
    strips = visit(page, "game=1", viewport=screen).locator("#felt .fan").evaluate_all(STRIPS)
    assert min(strip for strip, _ in strips) >= RANK_EXTENT


@each_screen
def test_every_card_of_a_long_column_shows_its_rank(cups, visit, tmp_path, screen):
    scene = {"face_up": [" ".join(DECK[:40]), *[""] * 6], "face_down": [""] * 7}
    page = with_scene(report_of(cups("yukon-solitaire")), tmp_path / "page.html", **scene)
    tab = visit(page, "game=1", viewport=screen)
    strips = tab.locator("#felt .fan").evaluate_all(STRIPS)
    assert len(strips) == 39
    assert all(strip >= RANK_EXTENT and width >= 40 for strip, width in strips)
    last, felt = tab.locator(".column .card").last.bounding_box(), box_of(tab, "#felt")
    assert last["y"] + last["height"] <= felt["y"] + felt["height"]


def box_of(tab, selector):
    return tab.locator(selector).first.bounding_box()


def test_six_seats_and_the_buttons_fit_a_phone_together(full_table, visit):
    tab = visit(report_of(full_table), "game=1&turn=9", viewport=PHONE)
    tab.evaluate("document.getElementById('felt').scrollIntoView()")
    bar, felt, button = (box_of(tab, selector) for selector in ("nav", "#felt", "#next"))
    assert bar["y"] + bar["height"] <= felt["y"]
    assert felt["y"] + felt["height"] <= button["y"] <= PHONE["height"] - button["height"]


def is_in_view(tab, selector):
    """Whether all of it is on the screen, with nothing over its middle."""
    return tab.locator(selector).first.evaluate("""node => {
      const { left, right, top, bottom } = node.getBoundingClientRect();
      const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      return top >= 0 && bottom <= innerHeight && node.contains(uppermost);
    }""")


@each_screen
def test_each_caption_and_the_outcome_are_in_view(long_names, full_table, visit, screen):
    for page in (long_names, report_of(full_table)):
        tab = visit(page, "game=1", viewport=screen)
        for key in ["ArrowRight"] * 6 + ["ArrowDown", "End"]:
            tab.keyboard.press(key)
            assert is_in_view(tab, "#caption .words") and is_in_view(tab, "#next")
        seats = recordings_in(page)[1]["seats"]
        assert tab.inner_text("#caption").endswith(" won.")
        assert tab.locator("#caption .name").all_inner_texts() == [
            seat["bot"] for seat in seats if seat["result"] == "won"
        ]
        assert tab.locator(".plate b").all_inner_texts() == [str(seat["score"]) for seat in seats]


def test_table_says_on_which_side_it_has_more_columns(large_field, visit):
    tab = visit(large_field, viewport=PHONE)
    hint = "getComputedStyle(document.querySelector('#standings .scrolls'), '::before').content"
    tab.wait_for_function(f"() => {hint}.includes('More columns →')")
    tab.locator("#standings .scrolls").evaluate("box => box.scrollLeft = box.scrollWidth")
    tab.wait_for_function(f"() => {hint}.includes('← More columns')")
    tab.set_viewport_size(DESKTOP)
    tab.wait_for_function(f"() => {hint} === 'none'")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_stands_out_from_its_background(hostile_cup, large_field, visit, scheme):
    for page in (report_of(hostile_cup), large_field):
        tab = visit(page, "game=1&turn=9", color_scheme=scheme)
        shades = "".join(
            f'<td class="shade-{shade}">50<small>1</small></td>' for shade in range(11)
        )
        tab.locator(".heat tbody").first.evaluate(
            "(body, cells) => body.insertRow().innerHTML = `<th></th>${cells}`", shades
        )
        for key in ("ArrowRight", "End"):
            tab.keyboard.press(key)
            found = tab.evaluate(FAINT_TEXTS)
            assert found["checked"] > 100
            assert found["faint"] == []


def test_large_head_to_head_names_its_columns_and_keeps_its_rows_names(large_field, visit):
    tab = visit(large_field, viewport=PHONE)
    table = tab.get_by_role("region", name="Head to head")
    rows, columns = (table.locator(f'th[scope="{scope}"]') for scope in ("row", "col"))
    assert columns.all_text_contents() == rows.all_text_contents()
    tab.check("#counts")
    assert table.locator("td small").first.is_visible()
    table.evaluate("panel => { panel.scrollIntoView(); panel.scrollLeft = 200 }")
    name, heading = rows.first.bounding_box(), columns.first.bounding_box()
    on_top = "([x, y]) => document.elementFromPoint(x, y).closest('td, th').cellIndex"
    for y in (name["y"], heading["y"]):
        assert tab.evaluate(on_top, [name["x"] + name["width"] / 2, y + 5]) == 0


def squeezed(text):
    return "".join(text.split())


def contrast_of(page, words):
    """Between the lightest and the darkest point of some words as printed, from 0 to 255."""
    text = page.get_textpage()
    text.count_rects(*text.search(words).get_next())
    left, bottom, right, top = text.get_rect(0)
    crop = (left, bottom, page.get_width() - right, page.get_height() - top)
    grey = page.render(scale=4, crop=crop, grayscale=True).to_numpy()
    return int(grey.max()) - int(grey.min())


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_print_keeps_every_column_legible(large_field, visit, paper, theme):
    tab = visit(large_field, color_scheme="light")
    if theme == "dark":
        tab.click("#theme")
    tab.check("#counts")
    rows = tab.locator("#standings tr").all_text_contents()
    counts = tab.get_by_role("region", name="Head to head").locator("small").count()
    margin = dict.fromkeys(["top", "right", "bottom", "left"], "15mm")
    with pypdfium2.PdfDocument(tab.pdf(format=paper, margin=margin)) as pages:
        text = squeezed("".join(page.get_textpage().get_text_bounded() for page in pages))
        assert len(rows) == 15
        assert [row for row in map(squeezed, rows) if row not in text] == []
        assert text.partition("won–drawn–lost")[2].count("–") == 2 * counts > 0
        for words in ("Standings", "Faults", "greedy", "rated games"):
            assert contrast_of(pages[0], words) > 120
