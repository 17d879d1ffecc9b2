"""The course in real JupyterLab, started by the command that students use."""

import json
import os
import re
import signal

import pytest
from playwright.sync_api import expect

from tests.browser import driver, student
from tests.course.lessons import LESSONS, ROOT, explorers

DESCENT = ROOT / "lessons" / "08-gradient-descent.ipynb"
ACTIVE_CELL = "jupyterapp.shell.currentWidget.content.activeCellIndex"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    with driver.started_course(tmp_path_factory.mktemp("student")) as address:
        yield address


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        yield context.new_page()


def test_the_course_opens_only_with_the_token(page, address):
    assert page.request.get(re.sub(r"/lab.*", "/api/contents", address)).status == 403


def test_a_student_works_in_a_narrow_window_stops_and_resumes(browser, tmp_path):
    # Their own Jupyter settings point elsewhere, in each of the ways that Jupyter has had.
    (tmp_path / ".CONFIG").mkdir()
    for name, settings in {
        "lab": f"c.ServerApp.root_dir = c.ServerApp.preferred_dir = {str(tmp_path)!r}",
        "server": "c.FileContentsManager.root_dir = c.ContentsManager.preferred_dir = '..'",
        "notebook": "c.NotebookApp.notebook_dir = '..'",
    }.items():
        (tmp_path / ".CONFIG" / f"jupyter_{name}_config.py").write_text(settings, encoding="utf-8")
    window = {"viewport": {"width": 683, "height": 768}}

    with driver.started_course(tmp_path) as address, browser.new_page(**window) as page:
        page.goto(address)
        driver.wait_for_kernel(page, LESSONS[0].name)
        page.locator(".jp-DirListing-item", has_text=student.LESSON.name).dblclick()
        driver.wait_for_kernel(page, student.LESSON.name)
        assert driver.run_all(page) == []
        expect(page.locator(".Toastify__toast")).to_have_count(0)  # no pop-up covers the lesson
        student.answer(page, "((y - p) ** 2).mean() ** 0.5", "Correct")
        cell = student.move_a_slider(page)
        assert cell.locator(".noUi-target").first.bounding_box()["width"] > 150
        driver.save(page)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(cell.locator(".pl-asleep")).to_be_visible()

    with driver.started_course(tmp_path) as address, browser.new_page(**window) as page:
        page.goto(address)
        driver.wait_for_kernel(page, student.LESSON.name)
        cell = driver.cell_showing(page, "Explorer")
        expect(cell.locator(".pl-asleep")).to_be_visible()
        expect(cell.get_by_text("model not found")).to_be_hidden()
        assert driver.run_all(page) == []
        expect(driver.cell_with(page, "((y - p) ** 2).mean() ** 0.5")).to_contain_text("Correct")
        cell = student.move_a_slider(page)
        driver.shut_down_kernel(page)
        expect(cell.locator(".pl-asleep")).to_be_visible()


def test_a_student_moves_a_slider_solves_an_exercise_and_answers_a_quiz(page, address):
    driver.open_lesson(page, address, student.LESSON.name)
    assert driver.run_all(page) == []

    cell = student.move_a_slider(page)
    stage, layer = (cell.locator(f".pl-panels > {tag}").bounding_box() for tag in ("img", "svg"))
    assert layer == pytest.approx(stage, abs=1)

    student.answer(page, "np.mean((y - p) ** 2)", "That is the MSE")
    student.answer(page, "((y - p) ** 2).mean() ** 0.5", "Correct")

    question = driver.cell_showing(page, "Quiz").locator(".pl-question").first
    expect(question.locator(".pl-why:visible")).to_have_count(0)
    for kind, reply in [("wrong", "Not quite"), ("right", "Right")]:
        question.locator(f".pl-option:has(.pl-{kind}) summary").first.click()
        expect(question.locator(".pl-why:visible")).to_contain_text(reply)

    # The option keeps Enter for itself, and no other key.
    page.keyboard.press("Enter")
    expect(question.locator(".pl-why:visible")).to_have_count(0)
    with page.expect_request(lambda request: request.method == "PUT" and "contents" in request.url):
        page.keyboard.press("Control+s")
    place = page.evaluate(ACTIVE_CELL)
    question.locator("summary").first.click()
    page.keyboard.press("Shift+Enter")
    page.wait_for_function(f"{ACTIVE_CELL} === {place + 1}")
    driver.shut_down_kernel(page)


@pytest.mark.parametrize("width", [1366, 683])
def test_an_explorer_fits_a_short_window_and_sleeps_when_the_terminal_is_closed(
    browser, tmp_path, width
):
    window = {"viewport": {"width": width, "height": 650}}
    with driver.started_course(tmp_path) as address, browser.new_page(**window) as page:
        driver.open_lesson(page, address, student.LESSON.name)
        assert driver.run_all(page) == []
        cell = student.move_a_slider(page)
        if width == 1366:
            room = page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
            assert cell.locator(".pl-live").bounding_box()["height"] <= room

        [record] = tmp_path.glob(".RUNTIME/jpserver-*.json")
        # A closing terminal sends SIGHUP, but the server ignores that if the tests were told to.
        os.kill(json.loads(record.read_bytes())["pid"], signal.SIGKILL)
        expect(cell.locator(".pl-asleep")).to_be_visible()
        expect(cell.locator(".pl-asleep")).to_contain_text("Restart Kernel and Run All")
        expect(cell.locator(".pl-live")).to_have_css("opacity", "0.45")


def test_a_link_to_the_source_opens_it(page, address):
    driver.open_lesson(page, address, "05-ridge.ipynb")
    link = driver.cell_with(page, "(source/ridge.py)").get_by_role("link", name="ridge.py")
    link.first.click()
    expect(page.locator(".jp-FileEditor")).to_contain_text("This copy is for reading")


def test_a_link_to_the_glossary_scrolls_to_its_term(page, address):
    driver.open_lesson(page, address, "05-ridge.ipynb")
    driver.cell_with(page, "(glossary.md#ridge").locator("a[href*='#ridge']").first.click()
    heading = page.locator(".jp-MarkdownViewer h2", has_text="Ridge").first
    expect(heading).to_be_in_viewport()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_lesson_runs_clean_and_every_control_moves_its_explorer(page, address, lesson):
    driver.open_lesson(page, address, lesson.name)
    assert driver.run_all(page) == []
    for nth, explorer in enumerate(explorers(lesson)):
        cell = driver.cell_showing(page, "Explorer", nth)
        position = list(explorer.start)
        for i, control in enumerate(explorer.controls.values()):
            position[i] += 1 if position[i] == 0 else -1
            driver.step(cell.locator(".pl-control").nth(i), control.start, position[i])
            numbers = explorer.frame_at(tuple(position)).numbers
            expect(cell.locator(".pl-numbers b")).to_have_text(list(numbers.values()))
    driver.shut_down_kernel(page)


def test_play_steps_through_a_descent(page, address):
    driver.open_lesson(page, address, DESCENT.name)
    assert driver.run_all(page) == []
    nth, explorer = next(
        (nth, explorer)
        for nth, explorer in enumerate(explorers(DESCENT))
        if getattr([*explorer.controls.values()][-1], "play", False)
    )
    cell = driver.cell_showing(page, "Explorer", nth)
    cell.locator(".widget-play button").first.click()
    last = len([*explorer.controls.values()][-1].values) - 1
    numbers = explorer.frame_at((*explorer.start[:-1], last)).numbers
    expect(cell.locator(".pl-numbers b")).to_have_text(list(numbers.values()))
    driver.shut_down_kernel(page)
