"""What the build writes."""

import gzip
import json
from functools import cache
from importlib import import_module
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from bs4 import BeautifulSoup

from polylearn import datasets
from polylearn.book.solutions import is_assignment
from polylearn.classroom.source import SHIPPED
from tests.book.site import BOOK_LESSONS, CONFIG, PAGES
from tests.book.test_adapting import holding
from tests.course.lessons import ROOT

pytestmark = pytest.mark.slow


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("name", [*PAGES, "_modules/index", "_modules/polylearn/terms"])
def test_internal_links_resolve(html, name):
    page = html.resolve() / f"{name}.html"
    links = [urlsplit(a["href"]) for a in parsed(page).select("a[href]")]
    internal = [link for link in links if not link.scheme]
    assert internal
    for link in internal:
        target = (page.parent / unquote(link.path)).resolve() if link.path else page
        assert target.is_file() and target.is_relative_to(html.resolve()), link.geturl()
        assert not link.fragment or link.fragment in ids(target), link.geturl()


@cache
def ids(path):
    return {element["id"] for element in parsed(path).select("[id]")}


def test_a_lesson_is_at_most_a_megabyte_gzipped(html, lesson):
    assert len(gzip.compress((html / "lessons" / f"{lesson.stem}.html").read_bytes())) <= 1e6


def test_the_only_notebook_published_is_the_untouched_source(html, lesson):
    assert [path.read_bytes() for path in html.rglob(lesson.name)] == [lesson.read_bytes()]


def test_launch_buttons_follow_the_configuration(html, lesson):
    buttons = parsed(html / "lessons" / f"{lesson.stem}.html").select(".dropdown-launch-buttons")
    assert bool(buttons) == bool(CONFIG["repository"]["url"])


@pytest.mark.parametrize(
    "module", ["", ".datasets", ".datasets.reader", ".study", ".classroom", ".explore", ".practice"]
)
def test_the_reference_describes_every_public_name(html, module):
    entries = parsed(html / "book" / "reference.html").select("dt.sig")
    described = {e.select_one(".sig-name").text for e in entries if e.find_next("dd").text.strip()}
    assert public_names(f"polylearn{module}") - described <= {"datasets", "styles"}


def public_names(module):
    """What a module lists in ``__all__``, or else all that it and its own files define."""
    members = vars(import_module(module))
    own = [name for name in members if getattr(members[name], "__module__", "").startswith(module)]
    return set(members.get("__all__") or [name for name in own if not name.startswith("_")])


def test_every_subject_file_has_a_page_that_shows_it_and_none_is_a_download(html):
    for path in (ROOT / "polylearn").glob("[!_]*.py"):
        page = parsed(html / "_modules" / "polylearn" / f"{path.stem}.html")
        code = page.select_one("article pre").text
        assert code.split() == path.read_text(encoding="utf-8").split()
    assert not list(html.glob("_downloads/**/*.py"))


@pytest.mark.parametrize("source", SHIPPED.values(), ids=list(SHIPPED))
def test_no_assignments_source_is_in_any_page_archive_or_index(html, source):
    assert is_assignment(source)
    # Highlighting cuts a line into pieces, but leaves a docstring whole.
    assert holding(html, source.read_text(encoding="utf-8").splitlines()[0].strip('"')) == []
    assert not list(html.rglob("assignments"))


def test_the_book_carries_its_licences_and_suits_github_pages(html):
    for name, words in {
        "LICENSE.txt": "Tecator",
        "_static/mathjax/LICENSE.txt": "Apache License",
        ".nojekyll": "",
    }.items():
        assert words in (html / name).read_text(encoding="utf-8")


def test_a_lessons_data_can_be_downloaded(html):
    page = parsed(html / "lessons" / "10-capstone.html")
    assert page.select("a[download][href$='simulated_seedlings.csv']")


def test_search_does_not_index_quizzes_or_hints(html):
    index = json.loads((html / "searchindex.js").read_text("utf-8").partition("(")[2][:-1])
    # Every wrong option says "Not quite", which few lessons do in their own words.
    assert np.size(index["terms"].get("quit", [])) < len(BOOK_LESSONS)


@pytest.mark.parametrize("table", [datasets.auto_mpg, datasets.concrete])
def test_the_data_is_credited(html, table):
    credits = parsed(html / "book" / "credits.html").text
    assert all(part in credits for part in table().credit.split(", ")[1:])
