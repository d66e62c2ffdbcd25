"""Draws every picture in the manual with the app itself: `make pictures`."""

import os
import shlex
import tempfile
import time
from pathlib import Path

import resources
from main import main

FOLDER = Path(__file__).parent / "pictures"
LESSONS = dict(enumerate(resources.lessons(), start=1))
FIGURES = {
    "knn": "{1} --content both",
    "rejecting": "{2}",
    "bayes": "{3} --content both",
    "editing": "{4} --step 31 --content both",
    "editors": "{4} -a edit-holdout --versus edit-multiedit --versus edit-wilson --versus edit-tomek --caption off",
    "condensing": "{5} -a condense-hart --versus condense-bayes --versus condense-voronoi"
    " --versus condense-voronoi:graph=gabriel --caption off",
    "branch-and-bound": "{6} --step -3 --content both",
    "approximate": "{7} --content both",
    "trees": "--sample bands:size=400 -a axis-tree --versus rotation-tree --versus annealed-tree"
    " --versus exact-oblique-tree --caption off",
    "rotation": "{8} -a rotation-tree:angle=59 --step 11 --content both",
    "rotation-matrix": "{9} --step -1",
    "annealing": "{10} --content both",
    "committee": "{11} --content both",
}
ANIMATION = "--sample moons:size=160,seed=2 -a condense-hart --steps 0:40 --seconds 0.7 --dpi 110"


def export(arguments: str, path: Path) -> None:
    main(["export", *shlex.split(arguments.format("", *map(shlex.quote, map(str, LESSONS.values())))), "-o", str(path)])


def screenshots() -> None:
    from PySide6.QtWidgets import QApplication

    from gui.desktop.window.main_window import MainWindow

    application, window = QApplication([]), MainWindow()
    window.resize(1280, 720)
    window.show()

    def save(name: str) -> None:
        for _ in range(3):
            time.sleep(0.05)
            application.processEvents()
            while not window.session.jobs.is_idle:
                time.sleep(0.005)
                application.processEvents()
        window.grab().save(str(FOLDER / name))

    window.look.choose("light")
    save("window.png")
    window.look.choose("dark")
    window.files.open_lesson(LESSONS[10])
    save("window-dark.png")
    window.close()


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, arguments in FIGURES.items():
        export(f"{arguments} --dpi 130", FOLDER / f"{name}.png")
    export(ANIMATION, FOLDER / "hart.gif")
    with tempfile.TemporaryDirectory() as settings:
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=settings, XDG_DATA_HOME=settings)
        screenshots()
