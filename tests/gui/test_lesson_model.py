import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import InputError
from algorithms.work import drain
from gui.document import storage
from gui.document.formulas import Span, as_html, as_plain, escaped, paragraphs, spans
from gui.document.lessons import at_scene, has_strayed, scene_of, show_the_same, stops
from gui.document.outcome import work_out
from gui.document.sources import sample_data
from gui.document.viewpoint import fitted
from tests.gui.conftest import three_scenes
from tests.gui.test_storage import JSON, VERSION_1


def saved(document, viewpoint, folder):
    drain(storage.save(document, viewpoint, path := folder / "lesson.boundarylab"))
    return path.read_bytes()


def test_a_lesson_comes_back_whole_and_shared_points_are_written_once(tmp_path):
    document, viewpoint = three_scenes()
    lesson = replace(document.lesson, scenes=document.lesson.scenes * 2)
    content = saved(at_scene(lesson, 2), viewpoint, tmp_path)
    parts = json.loads(content)["lesson"]["scenes"]
    assert [part["points"] for part in parts[1:]] == [{"as_in": number} for number in (1, 0, 1, 1, 0)]
    assert parts[2]["test_points"] == {"as_in": 0}
    again, _ = storage.load(content)
    assert (again.lesson.title, again.scene) == ("Votes <b>", 2) and not has_strayed(again)
    for old, new in zip(lesson.scenes, again.lesson.scenes, strict=True):
        assert replace(new, document=old.document) == old and new.document.pipelines == old.document.pipelines
        assert new.document.data.points.tolist() == old.document.data.points.tolist()
    assert again.lesson.scenes[0].document.data is again.lesson.scenes[4].document.data
    assert saved(again, viewpoint, tmp_path) == content


def test_what_was_tried_is_saved_beside_the_scene_and_not_in_it(tmp_path):
    document, viewpoint = three_scenes()
    again, _ = storage.load(saved(document.adding([(0, 0)], 0).renaming(0, "cat"), viewpoint, tmp_path))
    assert has_strayed(again) and again.has_own_points and len(again.data) == 31
    restored = at_scene(again.lesson, 0)
    assert (len(restored.data), restored.data.classes, restored.has_own_points) == (30, ("A", "B"), False)


def test_other_points_leave_the_lesson_to_come_back_to():
    document, _ = three_scenes()
    other = document.with_data(sample_data("iris"))
    assert other.lesson is document.lesson and show_the_same(at_scene(other.lesson, 0), document)


def test_a_scene_s_stops():
    document, _ = three_scenes()
    scene = document.lesson.scenes[1]
    timeline = drain(work_out(scene.document)).run.timeline
    assert stops(scene, timeline) == sorted({0, *timeline.key_steps(0, timeline.last)})
    assert stops(replace(scene, pace="every-step", until=3), timeline) == [0, 1, 2, 3]
    assert stops(replace(scene, pace="start-and-end", until=10**6), timeline) == [0, timeline.last]
    assert stops(replace(scene, viewpoint=fitted(scene.document), until=2), timeline) == [timeline.last]


def test_a_scene_names_only_parameters_that_it_has():
    with pytest.raises(InputError, match=r"knn\.k.*got.*knn\.depth"):
        scene_of(three_scenes()[0], controls=("knn.depth",))


@given(st.data())
def test_any_damage_to_a_scene_gives_a_lesson_or_one_clear_line(tmp_path, data):
    fields = json.loads(saved(*three_scenes(), tmp_path))
    scenes = fields["lesson"]["scenes"]
    holder = data.draw(st.sampled_from([fields["lesson"], *scenes, scenes[1]["points"]]))
    holder[data.draw(st.sampled_from(list(holder)))] = data.draw(JSON | st.just({"as_in": 1}))
    try:
        document, viewpoint = storage.load(json.dumps(fields).encode())
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert storage.load(saved(document, viewpoint, tmp_path))[0].scene == document.scene


def test_text_from_version_1_stays_literal():
    document, _ = storage.load(VERSION_1.replace(b"move the star.", rb"$x_1$ \\$ <b>"))
    assert as_plain(paragraphs(document.lesson.scenes[0].text)[-1]) == r"Try this: $x_1$ \$ <b>"


@given(st.text(alphabet="$\\_^{}a1 <\n"))
def test_escaped_text_shows_as_it_is_and_any_text_can_be_shown(text):
    assert spans(escaped(text)) == ([Span(text)] if text else [])
    assert "<a" not in as_html(text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a_1 <b> costs $5 or $6", "a_1 &lt;b&gt; costs $5 or $6"),
        (r"$P^*\le2P_{\text{NN}}$.", "<i>P</i><sup>*</sup>≤2<i>P</i><sub>NN</sub>."),
        (r"$\lambda^{k-1}\Sigma$", "<i>λ</i><sup><i>k</i></sup><sup>−1</sup>Σ"),
        (r"$\sqrt{2d}\log n$", "√(2<i>d</i>)log&nbsp;<i>n</i>"),
        (r"$\Delta E \le \pi$", "Δ<i>E</i>&nbsp;≤&nbsp;<i>π</i>"),
        (r"$\nonsense<$ \$x\$", r"\nonsense&lt; $x$"),
        (r"$\hat{f}_{1}\frac{1}{2}$", r"\hat{<i>f</i>}<sub>1</sub>\frac{1}{2}"),
    ],
)
def test_formulas_are_only_where_they_are_marked(text, shown):
    assert as_html(text) == shown
