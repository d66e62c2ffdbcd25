"""The page in Chromium, worked with real clicks, taps and keys."""

from dataclasses import replace
from html import escape
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import algorithms
from algorithms.pipeline import as_pipeline
from algorithms.work import drain
from gui.document.lessons import lesson_of, scene_of
from gui.document.practice import answer_keys, unspoilt
from gui.figures.theme import DARK, LIGHT
from tests.gui.conftest import document_of
from tests.gui.test_lesson_model import three_scenes

from .conftest import LAPTOP, PHONE, SHOWS, example, showing, timeline_of, write

VOTE = example("knn:k=3", query=(0, 0.5))
HART = example("condense-hart")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def assert_shows(page, timeline, step):
    frame = drain(timeline.full_frame(step))
    expect(page.locator("#position")).to_have_text(f"Step {step} of {timeline.last}")
    assert page.locator("#caption").text_content() == frame.caption
    assert page.locator("#code li").all_text_contents() == list(frame.code)
    lit = [] if frame.line is None else [frame.code[frame.line]]
    assert page.locator("#code [aria-current]").all_text_contents() == lit


def questions_of(document):
    timeline = timeline_of(document)
    frames = map(timeline.frame, range(timeline.last + 1))
    return [(step, frame.question) for step, frame in enumerate(frames) if frame.question]


def on_screen(page, xy):
    """Where a place is, judged as a reader would: by the axes' numbers."""
    ticks = page.locator("figure:visible .axes text:not(.name)").evaluate_all(
        "texts => texts.map(each => [each.getAttribute('text-anchor'), each.textContent, each.getBoundingClientRect()])"
    )
    found = []
    for value, anchor, start, size in zip(xy, ("middle", "end"), "xy", ("width", "height"), strict=True):
        own = [(float(text.replace("−", "-")), box[start] + box[size] / 2) for at, text, box in ticks if at == anchor]
        found.append(np.polyval(np.polyfit(*np.transpose(own), 1), value))
    return found


def test_buttons_keys_and_the_slider_step(visit):
    page, timeline = visit(HART), timeline_of(HART)
    assert_shows(page, timeline, 0)
    key = timeline.key_beside(1, 1)
    moves = [("Step forward", "ArrowRight", 1), ("Next key step", "Shift+ArrowRight", key)]
    moves += [("Step back", "ArrowLeft", key - 1), ("Last step", "End", timeline.last)]
    moves += [
        ("Previous key step", "Shift+ArrowLeft", timeline.key_beside(timeline.last, -1)),
        ("First step", "Home", 0),
    ]
    for name, _, step in moves:
        click(page, name)
        assert_shows(page, timeline, step)
    for _, keys, step in [*moves, (None, "PageDown", 1), (None, "PageUp", 0), (None, "ArrowLeft", 0)]:
        page.keyboard.press(keys)
        assert_shows(page, timeline, step)
    page.get_by_role("slider").fill("7")
    assert_shows(page, timeline, 7)


def test_it_plays_pauses_and_stops_at_the_end(visit):
    page, timeline = visit(VOTE), timeline_of(VOTE)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    click(page, "Play")
    page.clock.run_for(1700)
    assert_shows(page, timeline, 2)
    page.keyboard.press("Space")
    page.clock.run_for(5000)
    assert_shows(page, timeline, 2)
    page.keyboard.press("Space")
    page.get_by_label("Speed").select_option("16")
    page.clock.run_for(2000)
    assert_shows(page, timeline, timeline.last)
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize(("device", "scheme", "theme"), [(LAPTOP, "light", LIGHT), (PHONE, "dark", DARK)])
def test_points_and_regions_are_where_the_axes_say_in_the_theme_s_colours(visit, device, scheme, theme):
    points, labels = [(0, 0), (4, 1), (1, 3), (3, 3)], "ABCA"
    page = visit(document_of(points, labels, "knn:k=1"), device, color_scheme=scheme)
    page.keyboard.press("End")
    picture, model = Image.open(BytesIO(page.screenshot())).convert("RGB"), algorithms.fit(points, labels, "knn:k=1")

    def colour_at(xy):
        return "#" + bytes(picture.getpixel(tuple(map(int, on_screen(page, xy))))).hex()

    assert [colour_at(point) for point in points] == [theme.classes["ABC".index(label)] for label in labels]
    probes = [(0.7, 0.6), (3.2, 0.3), (0.3, 2.4), (2.6, 2.4)]
    assert list(map(colour_at, probes)) == [theme.region(code) for code in model.codes(probes)]


def test_practice_asks_first_hides_the_ending_and_keeps_a_tally(visit):
    page, timeline, questions = visit(VOTE), timeline_of(VOTE), questions_of(VOTE)
    regions = page.locator(f'#wide [fill="{LIGHT.region(0)}"]')
    page.keyboard.press("End")
    expect(regions).to_have_count(1)
    page.get_by_role("switch", name="Practice").click()
    for number, (step, question) in enumerate(questions):
        page.keyboard.press("End")
        expect(page.locator("#caption")).to_have_text(question.text)
        expect(page.locator("#position")).to_have_text(f"Step {step}")
        expect(page.get_by_role("slider")).to_be_hidden()
        expect(regions).to_have_count(0)
        assert page.locator("#choices button").all_text_contents() == [*question.choices, "Skip"]
        if number == 0:
            digits = {choice: digit for digit, choice in answer_keys(question.choices).items()}
            page.keyboard.press(str(digits[(question.answer + 1) % len(question.choices)]))
        else:
            click(page, "Skip" if number == 1 else question.choices[question.answer])
        expect(page.locator("#verdict")).to_contain_text(("Wrong", "Skipped", "Right")[min(number, 2)])
        expect(page.locator("#verdict")).to_contain_text(question.choices[question.answer])
        expect(page.locator("#caption")).to_have_text(unspoilt(timeline.frame(step), VOTE).caption)
        assert "so far" not in page.locator("#caption").text_content()
    expect(page.locator("#tally")).to_have_text(f"{len(questions) - 2} right, 1 wrong, 1 skipped")
    page.keyboard.press("End")
    expect(regions).to_have_count(1)
    page.keyboard.press("p")
    expect(page.locator("#tally")).to_be_empty()


def test_on_a_phone_a_tap_on_the_place_answers(visit):
    page, question = visit(replace(VOTE, practice=True), PHONE), questions_of(VOTE)[0][1]
    page.get_by_role("button", name="Play").tap()
    expect(page.locator("#caption")).to_have_text(question.text, timeout=10_000)
    page.touchscreen.tap(*on_screen(page, question.places[question.answer]))
    expect(page.locator("#tally")).to_have_text("1 right, 0 wrong")


def test_on_a_phone_the_controls_do_not_scroll_the_picture_away(visit):
    page = visit(HART, PHONE)
    for _ in range(3):
        page.touchscreen.tap(*(page.locator("#forward").bounding_box()[axis] + 20 for axis in "xy"))
    page.get_by_role("slider").focus()
    assert_shows(page, timeline_of(HART), 3)
    assert page.evaluate("document.documentElement.scrollHeight > innerHeight && scrollY === 0")


def test_it_works_in_a_course_site_s_sandboxed_frame(browser, tmp_path):
    write(path := tmp_path / "page.html", VOTE)
    with browser.new_context(offline=True, **LAPTOP) as context:
        site = context.new_page()
        site.set_content(
            f'<iframe sandbox="allow-scripts" width=900 height=650 srcdoc="{escape(path.read_text("utf-8"))}">'
        )
        click(frame := site.frame_locator("iframe"), "Step forward")
        assert_shows(frame, timeline_of(VOTE), 1)


def test_the_keyboard_alone_answers_and_goes_on(visit):
    page, (step, _) = visit(replace(VOTE, practice=True)), questions_of(VOTE)[0]
    for _ in range(step + 1):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#choices button").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("[aria-live]")).to_contain_text("The answer is")
    expect(page.get_by_role("button", name="Step forward")).to_be_focused()


def test_a_lesson_goes_from_scene_to_scene(visit):
    document, _ = three_scenes()
    page, (first, second, _) = visit(document), document.lesson.scenes
    assert page.title() == "Votes <b>" and page.locator("#text").inner_html() == "<p>The <i>k</i> nearest vote.</p>"
    page.keyboard.press("End")
    page.keyboard.press("ArrowRight")
    assert page.locator("#text > *").all_text_contents() == ["Hart", "Fewer.", "Why?"]
    page.keyboard.press("ArrowRight")
    assert_shows(page, timeline := timeline_of(second.document), timeline.key_beside(0, 1))
    click(page, "Scene 3")
    expect(page.locator("#text")).to_have_text("Flowers.")
    page.keyboard.press("[")
    expect(page.get_by_role("button", name="Scene 2: Hart")).to_have_attribute("aria-current", "true")
    page.keyboard.press("ArrowLeft")
    assert_shows(page, timeline := timeline_of(first.document), timeline.last)


def test_users_text_stays_text(visit):
    names = ["</script><b>a", '$x^2$ "&amp;" fill="#123456"', "<img src=x>{0}猫"]
    document = document_of([(0, 0), (1, 1), (2, 0), (0, 1)], [*names, names[0]], "axis-tree")
    document = replace(document, data=replace(document.data, features=("<u>x</u>", "$script")))
    scenes = [scene_of(document, "</script><b>b</b> costs $5, $x^2$", title="<i>$a$")]
    scenes.append(scene_of(showing(document, "evaluate:show=confusion")))
    page = visit(lesson_of("</title><b>$style", scenes)[0])
    assert page.title() == page.locator("h1").text_content() == "</title><b>$style"
    assert page.locator("#text > *").all_text_contents() == ["<i>$a$", "</script><b>b</b> costs $5, x2"]
    assert page.locator("#text sup").all_text_contents() == ["2"]
    assert page.locator("#wide .name").all_text_contents() == ["<u>x</u>", "$script"]
    for _ in scenes:
        assert set(names) <= set(page.locator("#legend span").all_text_contents())
        assert page.locator("b, u, img").count() == 0
        page.keyboard.press("]")
    assert set(names) <= set(page.locator(".matrix th").all_text_contents())


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_every_kind_of_step_fits_the_screen_and_has_names_for_a_reader(visit, device):
    pipelines = tuple(as_pipeline([stage]) for stage in ("knn:k=2", "axis-tree", "edit-wilson"))
    documents = [example("axis-tree:trees=3", query=(0, 0.5)), example("kd-tree", query=(0, 0.5))]
    documents += [replace(HART, mode="compare", pipelines=pipelines), *(showing(HART, view) for view in SHOWS)]
    page = visit(lesson_of("All", [scene_of(each, "Text.", step=0, pace="key-steps") for each in documents])[0], device)
    width, height = device["viewport"].values()
    while True:
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert device is PHONE or page.evaluate("document.documentElement.scrollHeight") == height
        assert page.locator("#stage figure:visible").count() and page.locator("#caption").text_content()
        assert page.locator("figure > svg:not([aria-label]), table:not([aria-label])").count() == 0
        if page.locator("#forward").get_attribute("aria-disabled") == "true":
            break
        page.keyboard.press("ArrowRight")
    expect(page.locator("#scenes button").last).to_have_attribute("aria-current", "true")


def test_a_long_timeline_says_that_it_has_only_key_steps(visit, monkeypatch):
    monkeypatch.setattr("gui.figures.options.MOST_PAGE_STEPS", 20)
    document = example("annealed-tree:moves=30,max_depth=1")
    page, timeline = visit(document), timeline_of(document)
    expect(page.locator("#text")).to_contain_text(f"key steps out of {timeline.last + 1:,}")
    for step in timeline.key_steps(1, timeline.last)[:3]:
        page.keyboard.press("ArrowRight")
        assert_shows(page, timeline, step)
