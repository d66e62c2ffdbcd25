"""Draws every picture in the manual with the app itself: `make pictures`."""

import os
import shlex
import tempfile
import time
from pathlib import Path

import resources
from algorithms.work import drain
from gui.document import storage
from gui.document.outcome import work_out
from main import main

from .lessons.script import saying

FOLDER = Path(__file__).parent / "pictures"
GAUSSIANS = "--sample two-gaussians:size=200"
RIPLEY = "--sample ripley:size=200,seed=2"
BANDS = "--sample bands:size=300"
WIDE = "--content both --width-mm 220 --font-size 9"
FIGURES = {
    "knn": "--sample moons:size=20,noise=0.3,seed=1 -a knn:k=5 --query 0.4 0.2 --numbered --content both"
    " --width-mm 200 --font-size 8",
    "rejecting": "--sample blobs:size=45,noise=0.8,seed=3 -a knn:k=2,reject_distance=1",
    "bayes": f"{GAUSSIANS} --view bayes",
    "editing": "--sample ripley:size=60,seed=2 -a edit-wilson --content both",
    "editors": f"{RIPLEY} -a edit-holdout --versus edit-multiedit --versus edit-wilson --versus edit-tomek"
    " --caption off",
    "condensing": "--sample moons:size=300,seed=2 -a condense-hart --versus condense-bayes --versus condense-voronoi"
    " --versus condense-voronoi:graph=gabriel --caption off",
    "kd-tree": f"--sample moons:size=11,noise=0.3,seed=1 -a kd-tree --query -0.5 0.3 --numbered {WIDE}",
    "branch-and-bound": f"--sample blobs:size=60 -a branch-and-bound:leaf_size=8 --query 1.5 0.3 {WIDE}",
    "approximate": f"--sample moons:size=64,noise=0.25 -a approximate:epsilon=1 --query -0.7 0.9 {WIDE}",
    "trees": f"{BANDS} -a axis-tree --versus rotation-tree --versus annealed-tree --versus exact-oblique-tree"
    " --caption off",
    "tree-diagram": "--sample iris-all -a axis-tree:max_depth=3 --content panels",
    "committee": "--sample moons:size=200,noise=0.3 -a rotation-tree:trees=12,bootstrap=on --content both",
    "rotation": f"{BANDS} -a rotation-tree:angle=60",
    "rotation-matrix": f"{BANDS} --view rotation:dimensions=4",
    "annealing": "--sample bands:size=150 --content both"
    " -a annealed-tree:max_depth=1,chains=1,seed=3,start_temperature=0.03,end_temperature=0.003",
    "wine": "--sample wine --standardise -a knn:k=5 --plane pca",
    "evaluate": "--sample moons:size=200,noise=0.3 -a knn:k=3,ties=nearest --view evaluate:sweep=k,last=151",
    "confusion": "--sample penguins --standardise -a knn:k=5 --view evaluate:show=confusion --width-mm 210",
}
CAPTIONS = {
    "bayes": "smaller posterior",
    "editing": "marked for deletion",
    "kd-tree": "Skip the other side",
    "branch-and-bound": r"\(\d\d points\) is skipped",
    "committee": "Grow all",
    "rotation": "Compare the best cut",
    "annealing": r"Move [12]\d\d .*rises.*accepted",
}
"""A figure shows the first step that says this, or else the last step."""
ANIMATION = "--sample moons:size=160,seed=2 -a condense-hart --steps 0:40 --seconds 0.7 --dpi 110"


def export(arguments: str, path: Path) -> None:
    main(["export", *shlex.split(arguments), "-o", str(path)])


def arguments_for(name: str, scratch: Path) -> str:
    if name not in CAPTIONS:
        return FIGURES[name]
    export(FIGURES[name], path := scratch / f"{name}{storage.SUFFIX}")
    document, _ = storage.load(path.read_bytes())
    return f"{FIGURES[name]} --step {saying(CAPTIONS[name])(drain(work_out(document)).run.timeline)}"


def screenshots(annealing: Path) -> None:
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
    window.files.open(annealing)
    save("window-dark.png")
    window.look.choose("light")
    window.files.open_lesson(resources.lessons()[0])
    window.scenes.go(1, to_its_end=True)
    window.presenter.present(True)
    window.showNormal()  # the offscreen display is smaller than the window
    window.resize(1280, 720)
    window.workspace.notices.dismiss()
    save("presenting.png")
    window.close()


def draw_all(scratch: Path) -> None:
    FOLDER.mkdir(exist_ok=True)
    for name in FIGURES:
        export(f"{arguments_for(name, scratch)} --dpi 130", FOLDER / f"{name}.png")
    export(ANIMATION, FOLDER / "hart.gif")
    export(arguments_for("annealing", scratch), annealing := scratch / f"Annealing{storage.SUFFIX}")
    os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=str(scratch), XDG_DATA_HOME=str(scratch))
    screenshots(annealing)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        draw_all(Path(folder))
