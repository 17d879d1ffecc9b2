"""Each lesson's deck, in Chromium at the size of a projector."""

import nbformat
import pytest
from playwright.sync_api import expect

from polylearn.practice import Quiz
from tests.book.site import BOOK_LESSONS, accessibility_faults
from tests.book.test_pages import LAYOUTS, PHONE
from tests.course.lessons import results
from tests.page.tabs import tabs as tabs

MARKS = ("slide", "fragment")
PROJECTOR = {"width": 1280, "height": 720}

# Goes through every step of a deck, and measures the slide as it then stands.
EVERY_STEP = """async () => {
    const steps = [];
    do {
        for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
        const slide = Reveal.getCurrentSlide(), edge = slide.getBoundingClientRect();
        const parts = [...slide.querySelectorAll(".part, .pl-explorer, img, mjx-math, pre")]
            .filter(part => part.offsetWidth);
        const inside = ({left, top, right, bottom}) => [
            left - edge.left, top - edge.top, edge.right - right, edge.bottom - bottom,
        ].every(gap => gap > -1);
        steps.push({
            slide: Reveal.getIndices().h + 1,
            fits: parts.every(part => inside(part.getBoundingClientRect()))
                && slide.scrollWidth <= slide.clientWidth + 1,
            type: parseFloat(getComputedStyle(slide).fontSize),
            empty: !parts.some(part => part.innerText?.trim() || part.matches("img")),
            picture: Math.min(999, ...parts.filter(p => p.matches("img")).map(p => p.offsetWidth)),
        });
        if (Reveal.isLastSlide() && !Reveal.availableFragments().next) return steps;
        Reveal.next();
    } while (true);
}"""

pytestmark = pytest.mark.slow


def open_deck(visit, lesson, *base):
    page = visit(f"lessons/{lesson.stem}.slides", *base, viewport=PROJECTOR)
    page.wait_for_function("Reveal.isReady()")
    return page


def poor(steps):
    return [s for s in steps if not s["fits"] or s["empty"] or s["type"] < 18 or s["picture"] < 360]


def turn_to(page, selector):
    page.evaluate(
        "s => Reveal.slide(Reveal.getSlides().findIndex(slide => slide.querySelector(s)))", selector
    )
    return page.locator("section.present")


def test_a_deck_has_the_marked_cells_and_every_step_fits_a_projector(visit, lesson):
    page = open_deck(visit, lesson)
    cells = nbformat.read(lesson, 4).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    code = [kind for kind, cell in zip(kinds, cells, strict=True) if cell.cell_type == "code"]
    marked = [
        shown for kind, (_, shown) in zip(code, results(lesson), strict=True) if kind in MARKS
    ]
    quizzes = [shown for shown in marked if isinstance(shown, Quiz)]
    questions = sum(len(quiz.questions) for quiz in quizzes)
    assert page.locator("section:has(.pl-question)").count() == questions
    # A quiz's heading and cell become its questions.
    expected = sum(map(kinds.count, MARKS)) - 2 * len(quizzes)
    assert page.locator(".part:not(:has(.pl-question))").count() >= expected > 2
    assert page.locator(".math mjx-container").count() == page.locator(".math").count()
    assert poor(page.evaluate(EVERY_STEP)) == []


def test_a_lesson_and_its_deck_link_to_each_other(visit):
    page = visit(f"lessons/{BOOK_LESSONS[0].stem}")
    with page.expect_popup() as opening:
        page.get_by_role("link", name="Slides").click()
    page = opening.value
    expect(page.locator("section.present h1")).to_be_visible()
    page.get_by_role("link", name="Read the lesson").click()
    expect(page.locator("article h1")).to_be_visible()


def test_arrows_work_a_slider_and_a_clicker_still_turns_the_page_even_from_disk(visit, html):
    page = open_deck(visit, BOOK_LESSONS[1], f"{html.as_uri()}/")
    slide = turn_to(page, ".fragment .pl-explorer")
    slider = slide.get_by_role("slider").first
    # The room predicts first, from the opening picture alone.
    expect(slide.locator(".pl-panels > img").first).to_be_visible()
    expect(slider).to_be_hidden()
    expect(slide.locator(".pl-readout")).to_be_hidden()
    page.keyboard.press("PageDown")
    readout, place = slide.locator(".pl-readout").inner_text(), page.evaluate("Reveal.getIndices()")
    slider.press("ArrowRight")
    assert slide.locator(".pl-readout").inner_text() != readout
    assert page.evaluate("Reveal.getIndices()") == place
    assert accessibility_faults(page, "main") == []
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices().h") == place["h"] + 1


def test_an_arrow_turns_the_page_after_a_click_on_a_choice(visit):
    page = open_deck(visit, BOOK_LESSONS[3])
    slide = turn_to(page, ".fragment [type=radio]")
    page.keyboard.press("ArrowRight")
    place = page.evaluate("Reveal.getIndices().h")
    slide.locator("label:has([type=radio])").last.click()
    expect(slide.locator(":focus")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    assert page.evaluate("Reveal.getIndices().h") == place + 1


def test_a_question_keeps_its_answer_until_after_the_vote(visit):
    page = open_deck(visit, BOOK_LESSONS[1])
    slide = turn_to(page, ".pl-question")
    expect(slide.locator(".pl-why:visible")).to_have_count(0)
    slide.locator(".pl-option:has(.pl-wrong) summary").first.click()
    expect(slide.locator(".pl-why:visible")).to_contain_text("Not quite")
    page.keyboard.press("Space")
    expect(slide.locator(".pl-why:visible")).to_contain_text("Right.")
    page.keyboard.press("ArrowRight")
    expect(slide.locator(".pl-prompt")).to_contain_text("2. ")


def test_a_deck_and_a_phones_explorers_fit_in_either_browser(tabs, address):
    lesson = f"{address}lessons/{BOOK_LESSONS[1].stem}"
    with tabs(PROJECTOR) as tab:
        tab.open(f"{lesson}.slides.html")
        tab.call("async () => { await MathJax.startup.promise; }")
        assert poor(tab.call(EVERY_STEP)) == []
    with tabs(PHONE) as tab:
        tab.open(f"{lesson}.html")
        explorers = tab.call(LAYOUTS)
        assert {each["layouts"] for each in explorers} == {1}
        assert max(each["height"] for each in explorers) <= PHONE["height"]
