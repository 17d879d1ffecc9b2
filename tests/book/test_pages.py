"""The book in Chromium. `visit` also fails a test on any request to another host."""

import numpy as np
import pytest
from playwright.sync_api import expect

from polylearn.practice import Quiz
from polylearn.practice._engine.verdict import Verdict
from tests.book.site import BOOK_LESSONS, CONFIG, PAGES, accessibility_faults, pairs, set_controls
from tests.course.lessons import explorers, shown

LAPTOP = {"width": 1280, "height": 720}
PHONE = {"width": 375, "height": 667}
FIRST = f"lessons/{BOOK_LESSONS[0].stem}"

# How far each moving layer lies from the drawing under it, in pixels.
MISALIGNMENT = """() => [...document.querySelectorAll(".pl-view")].flatMap(view => {
    const layers = view.querySelectorAll(".pl-panels > svg");
    return [...view.querySelectorAll("img")].map((image, i) => {
        const [a, b] = [image, layers[i]].map(element => element.getBoundingClientRect());
        const inset = parseFloat(getComputedStyle(image).paddingLeft);
        return Math.max(inset, ...["x", "y", "width", "height"].map(k => Math.abs(a[k] - b[k])));
    });
})"""

# Each explorer's height, and how many ways it and its sliders lie as each control is moved.
LAYOUTS = """() => [...document.querySelectorAll(".pl-explorer:has(.pl-view)")].map(root => {
    const layouts = new Set(), parts = [root, ...root.querySelectorAll("[type=range]")];
    const note = input => {
        input.dispatchEvent(new Event("input", {bubbles: true}));
        layouts.add(parts.map(p => [p.offsetLeft, p.offsetWidth, p.offsetHeight]).join());
    };
    for (const input of root.querySelectorAll("input")) {
        if (input.type === "radio") { input.checked = true; note(input); continue; }
        const step = Math.ceil(input.max / 12);
        for (let i = input.max; i >= 0; i -= step) { input.value = i; note(input); }
    }
    const panel = root.querySelector("img").offsetWidth;
    return {title: root.ariaLabel, height: root.offsetHeight, layouts: layouts.size, panel};
})"""
CUT_OFF = """parts => [...document.querySelectorAll(parts)]
    .filter(part => part.scrollWidth > part.clientWidth + 1).map(part => part.textContent)"""
UNFOLD = "document.querySelectorAll('details').forEach(fold => { fold.open = true; })"
SETTLE = "async () => { for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame); }"

pytestmark = pytest.mark.slow


def picture(view):
    return view.locator(".pl-moving .pl-panels").inner_html()


def assert_reads_as(view, frame):
    assert view.locator(".pl-numbers b").all_text_contents() == list(frame.numbers.values())
    assert "".join(view.locator(".pl-sentence").all_text_contents()) == frame.sentence


def test_each_control_works_by_keyboard_and_readouts_equal_pythons(visit, lesson):
    random = np.random.default_rng(0)
    for view, explorer in pairs(visit(f"lessons/{lesson.stem}"), lesson):
        for i, control in enumerate(explorer.controls.values()):
            set_controls(view, explorer.start)
            row, before = view.locator(".pl-control").nth(i), picture(view)
            assert view.get_by_label(control.label, exact=True).count() == 1
            row.locator("[type=range], :checked").focus()
            # A slider stops at its ends and radio buttons wrap, so this passes every value.
            for key in ["ArrowRight"] * len(control.values) + ["ArrowLeft"] * len(control.values):
                view.page.keyboard.press(key)
                if picture(view) != before:
                    break
            else:
                pytest.fail(f"{control.label} does not change {explorer.title}")
        sizes = [len(control.values) for control in explorer.controls.values()]
        for position in [np.subtract(sizes, 1), *random.integers(sizes, size=(2, len(sizes)))]:
            set_controls(view, position)
            assert_reads_as(view, explorer.frame_at(tuple(position)))


def test_quizzes_hints_and_solutions_open(visit, lesson):
    page = visit(f"lessons/{lesson.stem}")
    questions = [question for quiz in shown(lesson, Quiz) for question in quiz.questions]
    for box, question in zip(page.locator(".pl-question").all(), questions, strict=True):
        why = box.locator(".pl-why:visible")
        expect(why).to_have_count(0)
        options, right = box.locator("summary"), question.options().index(question.right)
        options.nth(right).press("Space")
        expect(why).to_contain_text("✓ Right.")
        options.nth(right - 1).press("Enter")
        expect(why).to_contain_text("✗ Not quite.")

    checks = page.locator(".pl-check")
    assert checks.count() == len(shown(lesson, Verdict))
    for check, verdict in zip(checks.all(), shown(lesson, Verdict), strict=True):
        expect(check).to_contain_text("Your turn.")
        expect(check).not_to_contain_text("Not yet")
        check.get_by_text("Hint 1 of").press("Enter")
        expect(check.locator("details p").first).to_be_visible()
        if CONFIG["sphinx"]["config"]["polylearn_solutions"]:
            check.get_by_text("Solution", exact=True).press("Enter")
            assert check.locator("details > pre").inner_text() == verdict.solution


def test_the_first_frame_shows_in_print_with_no_javascript(visit, lesson):
    page = visit(f"lessons/{lesson.stem}", java_script_enabled=False)
    for medium in ("screen", "print"):
        page.emulate_media(media=medium)
        for view, explorer in pairs(page, lesson):
            assert_reads_as(view, explorer.frame_at(explorer.start))
            assert view.locator("img:visible").count() == len(explorer.panels)
            assert view.locator(".pl-marks > :visible").count() > 0
            expect(view.locator("input:enabled")).to_have_count(0)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_typeset_and_fits_a_laptop_and_a_phone(visit, name):
    page = visit(name, viewport=LAPTOP)
    assert page.locator(".math mjx-container").count() == page.locator(".math").count()
    assert page.locator("mjx-merror, mjx-mtext[style*=red]").count() == 0
    page.evaluate(UNFOLD)
    assert page.evaluate(CUT_OFF, ".cell_input :is(pre, .cm-scroller)") == []
    for screen, narrowest in [(LAPTOP, 280), (PHONE, 215)]:
        page.set_viewport_size(screen)
        page.evaluate(SETTLE)
        assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
        assert page.evaluate(CUT_OFF, "div.math, div.math mjx-container") == []
        assert max(page.evaluate(MISALIGNMENT), default=0) < 1
        assert [
            each
            for each in page.evaluate(LAYOUTS)
            if each["layouts"] > 1 or each["height"] > screen["height"] or each["panel"] < narrowest
        ] == []


# Pages differ in their words, and these have every kind of part between them.
@pytest.mark.parametrize(
    ("name", "scheme", "screen"),
    [
        (PAGES[0], "light", LAPTOP),
        (PAGES[0], "dark", PHONE),
        ("lessons/08-gradient-descent", "dark", PHONE),
        ("lessons/10-capstone", "light", LAPTOP),
        ("book/reference", "light", LAPTOP),
        ("_modules/polylearn/ridge", "dark", LAPTOP),
    ],
    ids=str,
)
def test_a_page_is_accessible(visit, name, scheme, screen):
    page = visit(name, color_scheme=scheme, viewport=screen)
    assert page.locator("html").get_attribute("data-theme") == scheme
    page.evaluate(UNFOLD)
    assert accessibility_faults(page, "article") == []


def test_a_dark_page_prints_dark_on_white(visit):
    page, light = visit(FIRST, color_scheme="dark"), visit(FIRST, color_scheme="light")
    ink = light.locator("article p").first.evaluate("words => getComputedStyle(words).color")
    page.emulate_media(media="print")
    expect(page.locator("article p").first).to_have_css("color", ink)
    page.emulate_media(media="screen")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_a_link_to_the_source_looks_like_one_and_shows_the_code(visit):
    page = visit("lessons/05-ridge")
    link = page.locator("article").get_by_role("link", name="ridge.py").first
    expect(link).to_have_css("text-decoration-line", "underline")
    link.click()
    expect(page.locator("article pre")).to_contain_text("def ridge_weights(")


def test_the_book_works_from_disk(visit, html):
    base = f"{html.as_uri()}/"
    page = visit(PAGES[0], base)
    view = page.locator(".pl-explorer")
    before = picture(view)
    view.get_by_role("slider").first.press("End")
    assert picture(view) != before

    page = visit("lessons/glossary", base)
    expect(page.locator("mjx-container").first).to_be_visible()
    assert page.evaluate("async () => (await document.fonts.load('1em MJXTEX')).length") > 0


def test_the_address_of_the_book_leads_to_its_front_page(visit, address):
    page = visit(FIRST)
    page.goto(address)
    expect(page.locator(".pl-explorer")).to_be_visible()


@pytest.mark.parametrize(("words", "term"), [("leakage", "Leakage"), ("residuals", "Residual")])
def test_a_search_opens_the_glossary_at_its_term(visit, words, term):
    page = visit("search")
    page.locator("main").get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")
    page.locator("#search-results a[href*=glossary]").first.click()
    page.wait_for_url("**/glossary.html*")
    page.evaluate("async () => { await MathJax.startup.promise; }")
    expect(page.locator(f"#{term.lower()} > h2")).to_be_in_viewport()


def test_search_quotes_only_the_lessons_words(visit):
    page = visit("search")
    path = f"{FIRST}.html"
    words = page.evaluate("async at => Search.htmlToText(await (await fetch(at)).text())", path)
    assert "Check your understanding" in words
    assert [w for w in ["Contents", ".ipynb .pdf", "Not quite", "Hint 1 of"] if w in words] == []


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=str)
def test_a_pages_contents_lead_to_a_section_and_close(visit, screen):
    page = visit(FIRST, viewport=screen)
    page.locator(".secondary-toggle:visible").click()
    page.locator(".page-toc").get_by_role("link", name="Explorers").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    page.evaluate(SETTLE)
    expect(page.get_by_role("heading", name="Explorers")).to_be_in_viewport()


def test_inline_maths_sits_on_the_line(visit):
    formula = visit("lessons/01-scoring").locator("p > span.math mjx-mi").first
    rise = formula.evaluate("""letter => {
        const baseline = document.createElement("span");
        baseline.style.display = "inline-block";
        letter.closest(".math").after(baseline);
        return baseline.getBoundingClientRect().bottom - letter.getBoundingClientRect().bottom;
    }""")
    assert abs(rise) < 2


def test_all_that_a_formula_or_its_menu_can_ask_for_is_published(visit):
    page = visit("lessons/01-scoring")
    page.evaluate(r"async () => { await MathJax.tex2chtmlPromise('\\boldsymbol{w}'); }")
    for name, value in [("explorer", True), ("braille", True), ("renderer", "SVG")]:
        page.evaluate(
            """async ([name, value]) => {
                const { menu } = MathJax.startup.document;
                menu.menu.pool.lookup(name).setValue(value);
                await menu.loadingPromise;
            }""",
            [name, value],
        )
        page.wait_for_load_state("networkidle")
    expect(page.locator("mjx-container > svg").first).to_be_attached()


def test_the_menu_opens_on_a_phone(visit):
    page = visit(FIRST, viewport=PHONE)
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-links").get_by_role("link", name="Glossary").click()
    expect(page.locator("article h1")).to_contain_text("Glossary")


def test_the_download_button_saves_the_notebook(visit):
    page = visit(FIRST)
    button = page.get_by_label("Download this page")
    button.press("Shift")
    expect(button).to_have_css("outline-style", "solid")
    button.click()
    with page.expect_download() as saving:
        page.get_by_role("link", name=".ipynb").click()
    assert saving.value.suggested_filename == BOOK_LESSONS[0].name
    assert saving.value.path().read_bytes() == BOOK_LESSONS[0].read_bytes()


def test_play_runs_a_slider_to_its_end(visit):
    playable = [
        lesson
        for lesson in BOOK_LESSONS
        for explorer in explorers(lesson)
        if any(getattr(control, "play", False) for control in explorer.controls.values())
    ]
    if not playable:
        pytest.skip("no lesson in the book has a Play button")
    row = visit(f"lessons/{playable[0].stem}").locator(".pl-control:has(button)").first
    slider = row.get_by_role("slider")
    slider.press("End")
    slider.press("ArrowLeft")
    row.get_by_role("button", name="Play").press("Enter")
    expect(slider).to_have_value(slider.get_attribute("max"))
    expect(row.get_by_role("button")).to_have_text("Play")
