import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from algorithms.parameters import parse
from algorithms.registry import VIEWS
from algorithms.work import drain
from gui.document.model import Document
from gui.document.outcome import work_out
from gui.document.sources import sample_data
from gui.document.viewpoint import fitted
from gui.figures.web.page import write_page

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SHOWS = [
    *(name for name in VIEWS if name != "evaluate"),
    *(f"evaluate:show={show}" for show in VIEWS["evaluate"].parameters()["show"].choices),
]


def example(stages, sample="ripley:size=30", query=None):
    return Document.of(sample_data(sample)).with_pipeline(stages.split()).with_query(query)


def showing(document, text):
    view = parse(text, VIEWS, "view")
    return replace(document, mode=view.name, views=document.views | {view.name: view})


def timeline_of(document):
    return drain(work_out(document)).run.timeline


def write(path, document, steps=None, viewpoint=None):
    return drain(write_page(path, drain(work_out(document)), viewpoint or fitted(document), steps))


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    assert program, "chromium is not on the PATH"
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses to start as root
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET, chromium_sandbox=not is_root)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a document's page offline, and fails the test if it complains or asks for anything."""
    contexts, faults = [], []

    def visit(document, device=LAPTOP, steps=None, **settings):
        write(path := tmp_path / f"{len(contexts)}.html", document, steps)
        contexts.append(browser.new_context(offline=True, **device, **settings))
        page = contexts[-1].new_page()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        page.locator("main").wait_for()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
