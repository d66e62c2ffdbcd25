import json

import pytest

import resources
from docs.make_lessons import LESSONS, file_name, write
from gui.document.formulas import as_plain, paragraphs
from gui.document.lessons import stops
from main import main

from . import test_oblique, test_reducing, test_searching, test_trees, test_voting
from .reading import Shown, bundled

each_lesson = pytest.mark.parametrize("title", LESSONS)


def path_of(title):
    return resources.FOLDER / "lessons" / file_name(title)


def rounded(path):
    return json.loads(path.read_text("utf-8"), parse_float=lambda text: round(float(text), 9))


def test_the_script_makes_every_bundled_lesson():
    assert resources.lessons() == [path_of(title) for title in LESSONS]


@each_lesson
def test_the_file_is_what_the_script_makes(title, tmp_path):
    assert rounded(write(title, tmp_path)) == rounded(path_of(title)), "run `make lessons`"
    assert path_of(title).stat().st_size < 100_000


def test_every_scene_s_text_has_a_test():
    modules = test_voting, test_reducing, test_searching, test_trees, test_oblique
    tested = {each.scene for module in modules for each in vars(module).values() if hasattr(each, "scene")}
    assert tested == {(title, scene.title) for title, lesson in bundled().items() for scene in lesson.scenes}


@each_lesson
def test_it_is_a_short_story_from_the_beginning_to_a_question(title):
    scenes = bundled()[title].scenes
    assert 3 <= len(scenes) <= 6 and scenes[0].viewpoint.step in (0, 1) and scenes[-1].text.endswith("?")
    for scene in scenes:
        words = as_plain(scene.text)
        assert len(paragraphs(scene.text)) == 2 and len(words) <= 380 and not set(words) & set("$\\{}"), scene.title
        assert len(stops(scene, Shown(scene).timeline)) <= 25, scene.title


@each_lesson
def test_it_exports_as_a_picture(title, tmp_path):
    output = tmp_path / "lesson.png"
    assert not main(["export", str(path_of(title)), "-o", str(output)])
    assert output.read_bytes().startswith(b"\x89PNG")
