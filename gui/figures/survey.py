"""A look through the steps of an export before any is drawn, to find the room that they need."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import ceil

from algorithms.arrays import Array
from algorithms.geometry import Grid
from algorithms.narration.frame import Chart, Diagram, Frame, Gallery, Table
from algorithms.work import Progress, Work

from ..document.comparison import verdicts
from ..document.model import MAX_PIPELINES
from ..document.outcome import Outcome
from ..document.viewpoint import Viewpoint
from .artists import REJECTIONS
from .findings import Cells, mistakes_of
from .headings import letter
from .scene import Scene, Swatch

MEASURED = 12
"""So many steps' portraits are laid out to find the height that they need."""


@dataclass
class Survey:
    """The most room that any of the steps needs."""

    captions: set[str] = field(default_factory=set)
    swatches: dict[str, Swatch] = field(default_factory=dict)
    panels: int = 0
    """Apart from a portrait."""
    portraits: list[Diagram | Gallery] = field(default_factory=list)
    """Those of a few of the steps, the last among them."""
    portraits_at_once: int = 0
    boards: int = 0
    matrix: tuple[int, int] = (0, 0)
    """The rows and columns of the largest table on a board."""
    lettered: list[Chart] = field(default_factory=list)
    """The diagrams on a board whose size follows that of their labels."""
    tables: dict[tuple[str, ...], Table] = field(default_factory=dict)
    """The last with each header, of those beside the plane."""
    scores: list[str] = field(default_factory=list)
    """A line for each of the compared pipelines."""
    is_turned: bool = False
    """Whether any step shows a rotated frame."""


def caption_of(outcome: Outcome, frame: Frame, has_letters: bool = True) -> str:
    panel = letter(outcome.active) if has_letters else outcome.active + 1
    return f"In {panel}: {frame.caption}" if len(outcome.runs) > 1 else frame.caption


def portraits_of(outcome: Outcome, frame: Frame) -> dict[int, Diagram | Gallery]:
    """By the number of the pipeline."""
    return {number: each.portrait for number, each in enumerate(outcome.frames(frame)) if each.portrait}


def with_findings(scene: Scene, grid: Grid, known: dict[Cells, Array]) -> Work[Scene]:
    """`known` keeps the latest few sets of edges for the steps that follow."""
    wrong = (yield from mistakes_of(scene.judged)) if scene.judged else None
    if (cells := scene.cells) and cells not in known:
        if len(known) >= MAX_PIPELINES:
            known.clear()
        known[cells] = yield from cells.edges(grid)
    return replace(scene, wrong=wrong, edges=known[cells] if cells else None)


def survey(outcome: Outcome, viewpoint: Viewpoint, steps: Sequence[int], has_scores: bool = True) -> Work[Survey]:
    found, grid, looked_at = Survey(), Grid.over(viewpoint.extent, (160, 160)), None
    edges: dict[Cells, Array] = {}
    for done, step in enumerate(steps):
        yield Progress(done / len(steps))
        frame = yield from outcome.run.timeline.full_frame(step)
        found.captions.add(caption_of(outcome, frame))
        found.is_turned |= frame.turn is not None
        others = len(frame.panels) - bool(frame.portrait)
        found.panels, found.boards = max(found.panels, others), max(found.boards, len(frame.board))
        portraits = portraits_of(outcome, frame)
        found.portraits_at_once = max(found.portraits_at_once, len(portraits))
        if not found.portraits or (len(steps) - 1 - done) % ceil(len(steps) / MEASURED) == 0:
            found.portraits += portraits.values()
        sizes = [(len(each.rows), len(each.header)) for each in frame.board if isinstance(each, Table)]
        found.matrix = max([found.matrix, *sizes])
        found.tables |= {each.header: each for each in frame.panels if type(each) is Table}
        found.lettered += [each for each in frame.board if isinstance(each, Chart) and each.in_ems]
        for each in outcome.frames(frame):
            scene = yield from with_findings(Scene(outcome.document, each), grid, edges)
            rejections, regions = [], scene.backdrop.classes
            if regions is not None and regions is not looked_at and (done < 8 or done == len(steps) - 1):
                looked_at, picture = regions, (yield from regions.paint(grid))
                rejections = [key for label, key in REJECTIONS.items() if (picture == label).any()]
            found.swatches |= {swatch.name: swatch for swatch in scene.legend(rejections)}
    if len(outcome.runs) > 1 and has_scores:
        found.scores = yield from verdicts(outcome)
    return found
