"""A Frame is one step as plain data. The screen and the exports each draw it with a thin renderer."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum, auto
from typing import Any, Literal, Protocol, Self

from ..arrays import Array
from ..data.dataset import Sample
from ..geometry import Extent, Grid, Scale
from ..parameters import Configurable
from ..stage import Stage
from ..work import Work
from .later import Later

Motion = Callable[[Array], Array]
"""Takes coordinates shaped [..., 2] somewhere else."""
Symbol = Literal["disc", "ring", "diamond", "cross"]


class Role(Enum):
    """What a mark means. The theme decides how that looks."""

    PLAIN = auto()
    CONTEXT = auto()
    ACTIVE = auto()
    CANDIDATE = auto()
    BEST = auto()
    PRUNED = auto()
    WRONG = auto()
    REFERENCE = auto()


@dataclass(frozen=True, eq=False)
class Mark:
    xy: Array
    role: Role = Role.PLAIN
    _: KW_ONLY
    name: str = ""
    """Its entry in the legend, if it needs one."""
    of_class: int | None = None
    """Take this class's colour, and for dots its shape."""

    def moved(self, motion: Motion) -> Self:
        return replace(self, xy=motion(self.xy))


@dataclass(frozen=True, eq=False, kw_only=True)
class Dots(Mark):
    """Symbols at `xy`, shaped [..., 2]. Their size is relative to that of a data point."""

    shape: Symbol = "disc"
    size: float = 1.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(Mark):
    """Polylines, shaped [..., corners, 2]."""

    dashed: bool = False
    nudged_from: Array | None = None
    """Where it was before the step, if the step before drew it as another mark."""


@dataclass(frozen=True, eq=False)
class Areas(Mark):
    """Tinted polygons, shaped [..., corners, 2]."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Texts(Mark):
    """Short plain texts just above and to the right of `xy`."""

    texts: tuple[str, ...]
    size: float = 1.1


@dataclass(frozen=True, eq=False, kw_only=True)
class Labels(Mark):
    """Short plain texts in their role's colour, level with `xy`. `align` says which part of each is there."""

    texts: tuple[str, ...]
    size: float = 1.0
    align: Literal["left", "center", "right"] = "center"


def rings(xy: Array, role: Role, name: str = "", size: float = 2.0) -> Dots:
    return Dots(xy, role, shape="ring", size=size, name=name)


def crosses(xy: Array, role: Role = Role.WRONG, name: str = "") -> Dots:
    return Dots(xy, role, shape="cross", size=1.6, name=name)


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    lit: tuple[int, ...] = ()
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Dial:
    """Lets a click on a chart choose the nearest of some values along its x axis."""

    xs: Array
    describe: Callable[[int], str]
    choose: Callable[[int], tuple[Stage, ...] | Sample]
    """What takes the place of the user's pipeline, or of their sample."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Matrix(Table):
    """A table of counts, drawn as a grid of tinted cells. The header and the first column name them."""

    across: str
    down: str
    tints: tuple[tuple[tuple[Role, float], ...], ...]
    """For each count, its colour and how strong that is, from 0 to 1."""
    describe: Callable[[int, int], tuple[str, tuple[Mark, ...]]]
    """The count in a row and column in words, and the marks that light its points on the plane."""


@dataclass(frozen=True, eq=False)
class Handles:
    """Places on a chart that can be dragged."""

    xy: Array
    move: Callable[[int, Array], Configurable]
    """The view's settings once one of them is at a new place."""


@dataclass(frozen=True, eq=False)
class Chart:
    """Marks with their own axes. Without axis labels it is a diagram, and no axes are drawn."""

    title: str
    marks: tuple[Mark, ...]
    extent: Extent
    x_label: str = ""
    y_label: str = ""
    equal_scale: bool = False
    whole_x: bool = False
    log_x: bool = False
    """The x coordinates are logarithms to base 10."""
    dial: Dial | None = None
    weight: float = 1.0
    """Its share of the room beside other panels."""
    handles: Handles | None = None
    in_ems: bool = False
    """One unit is the height of a letter, so that labels grow and shrink with the diagram and always fit."""

    def lettered(self, em: float) -> tuple[Mark, ...]:
        """The marks, for a renderer whose ordinary text is `em` of the chart's units high."""
        if not self.in_ems:
            return self.marks
        return tuple(replace(mark, size=mark.size / em) if isinstance(mark, Labels) else mark for mark in self.marks)


class Regions(Protocol):
    """Anything that gives each pixel a small whole number. Equal objects paint equal pictures."""

    @property
    def quick(self) -> bool:
        """Whether a screenful is done so soon that a coarse picture first would only be in the way."""

    def paint(self, grid: Grid) -> Work[Array]: ...


@dataclass(frozen=True)
class Backdrop:
    """What lies under the points."""

    classes: Regions | None = None
    """Filled with class colours; rejections are hatched."""
    shades: Regions | None = None
    """Filled in tints from 0 to `SHADES` - 1, with `classes` reduced to its boundary."""
    former: Regions | None = None
    """A boundary drawn faintly."""
    truth: Regions | None = None
    """A boundary drawn boldly."""
    rival: Regions | None = None
    """Shaded where it disagrees with `classes`."""


SHADES = 10


@dataclass(frozen=True, eq=False)
class Gallery:
    """Small maps of the same part of the plane, side by side."""

    title: str
    cells: tuple[tuple[str, str, Regions], ...]
    """Each with its name, and a note to show if there is room."""
    extent: Extent
    lit: int | None = None
    weight: float = 1.0


@dataclass(frozen=True)
class Node:
    """What a diagram says about one node. In a search's tree that is only its name and role."""

    name: str
    role: Role = Role.PLAIN
    headings: tuple[str, ...] = ()
    """A test or a class, in ever shorter forms."""
    of_class: int | None = None
    """A leaf's answer."""
    counts: tuple[int, ...] = ()
    """Of each class."""
    note: str = ""


def path_to(parent: Array, node: int) -> list[int]:
    """The nodes from the root, which is node 0, down to one."""
    path = [node]
    while path[-1]:
        path.append(int(parent[path[-1]]))
    return path[::-1]


@dataclass(frozen=True, eq=False, kw_only=True)
class Diagram:
    """A tree whose root is node 0. A renderer asks only about the nodes that it has room for."""

    title: str
    children: Callable[[int], Sequence[int]]
    parent: Array
    node: Callable[[int, bool], Node]
    """Given whether the nodes below it are folded away."""
    describe: Callable[[int], tuple[str, tuple[Mark, ...]]]
    """A node in words, and the marks that light it on the plane."""
    child_at: Callable[[int, Array], int | None]
    """Which child of a node a place on the plane belongs to."""
    current: int | None = None
    """The way from the root to this node is lit."""
    notable: Sequence[int] = ()
    """The next to be unfolded, after that way."""
    branches: tuple[str, ...] = ()
    """What the branch to each child is called."""
    marks: tuple[Mark, ...] = ()
    """Samples for its legend."""
    weight: float = 1.0

    def path_to(self, node: int) -> list[int]:
        return path_to(self.parent, node)


Panel = Table | Chart | Diagram | Gallery


@dataclass(frozen=True, eq=False)
class Question:
    """What a student is asked to predict before a step is revealed. It is shown over the step before."""

    text: str
    choices: tuple[str, ...]
    answer: int
    _: KW_ONLY
    marks: tuple[Mark, ...] = ()
    """What the question is about, giving nothing away. They take the place of the marks of the step before."""
    focus: Array | None = None
    """With its own marks: a mask over the original rows. The others are faded."""
    givens: tuple[Table, ...] = ()
    """The numbers that it is worked out from. With these or its own marks, the earlier tables and charts go."""
    places: Array | None = None
    """Where each choice is on the plane, if it can be answered by clicking there."""
    close_up: Extent | None = None
    """In place of the step's own, where that would hint at the answer."""
    working: str = ""
    """The reason for the answer, if the step's caption does not give it."""
    on_paper: str | None = ""
    """For a worksheet, where all the questions are in sight at once and these choices would answer earlier ones:
    the question to ask without choices or givens. None leaves it off the worksheet."""


@dataclass(frozen=True, eq=False)
class Frame:
    caption: str
    _: KW_ONLY
    code: tuple[str, ...] = ()
    line: int | None = None
    counters: tuple[tuple[str, str], ...] = ()
    marks: tuple[Mark, ...] = ()
    backdrop: Backdrop = Backdrop()
    alive: Array | None = None
    """A mask over the original rows. The others are ghosts."""
    focus: Array | None = None
    """A mask over the original rows. The others are faded."""
    turn: Motion | None = None
    """Shows the points in a rotated frame, where the user's axes do not apply."""
    turned_axes: Scale | None = None
    """With a turn: its `apply` takes a place on the plane to the rotated frame's own coordinates."""
    panels: tuple[Panel, ...] = ()
    board: tuple[Panel, ...] = ()
    """Shown in place of the plane."""
    query: Array | None = None
    """For a view that is about a query: where it is on the plane until the user places one."""
    shading: str = ""
    """What the backdrop's shades stand for, with the two ends of their scale."""
    question: Question | None = None
    spoilers: tuple[str | Mark | Panel, ...] = ()
    """The sentences of the caption, the marks and the panels that tell of later steps. Practice leaves them out."""
    stand_ins: tuple[Panel, ...] = ()
    """What Practice shows in place of those panels."""
    is_about_regions: bool = False
    """The step would say nothing without its regions, so Practice keeps them unless they answer a query."""
    close_up: Extent | None = None
    """Where the action is. A renderer shows it enlarged when it would be only a few pixels wide."""
    awaits: tuple[Later[Any], ...] = ()
    """Slow extras. Once they are worked out, drawing the step again gives a fuller frame."""

    @property
    def portrait(self) -> Diagram | Gallery | None:
        """The panel that pictures the model itself, and so can take the plane's place."""
        return next((panel for panel in self.panels if isinstance(panel, Diagram | Gallery)), None)

    def moved(self, motion: Motion) -> "Frame":
        def moved(marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
            return tuple(mark.moved(motion) for mark in marks)

        question = self.question and replace(self.question, marks=moved(self.question.marks))
        return replace(self, marks=moved(self.marks), question=question)
