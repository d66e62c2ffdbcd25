"""The View menu's switches, on the screen and in figures."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from algorithms.geometry import Grid
from algorithms.work import drain
from gui.document.figure_style import Style
from gui.document.model import Document
from gui.document.outcome import work_out
from gui.document.sources import sample_data
from gui.document.viewpoint import fitted
from gui.figures.findings import TOO_MANY
from gui.figures.graph_paper import grid_lines, grid_steps, snapped, tick_step
from gui.figures.scene import Mistakes, Scene
from gui.figures.theme import LIGHT
from gui.figures.writing import Export
from tests.gui.conftest import document_of

CORNERS = document_of([(0, 0), (1, 0), (0, 1), (4, 4), (5, 4), (4, 5), (0.4, 0.4)], "AAABBBB", "knn:k=3")


def last_scene(document):
    timeline = drain(work_out(document)).run.timeline
    return Scene(document, timeline.frame(timeline.last))


def figure_of(document):
    """The sheet, and the colour at a place."""
    outcome = drain(work_out(document))
    timeline = outcome.run.timeline
    sheet = drain(Export(outcome, fitted(document), [timeline.last], Style(dpi=100)).sheet("png"))
    drain(sheet.show(timeline.frame(timeline.last)))
    image = Image.open(BytesIO(sheet.encoded("png")))

    def colour_at(xy):
        x, y = sheet.planes[0].transData.transform(xy)
        return "#" + bytes(image.getpixel((int(x), int(image.height - y)))).hex()

    return sheet, colour_at


def assert_are_the_cells(document, rows, metric="euclidean"):
    """Wherever the nearest point changes from one pixel to the next there is an edge, and nowhere else."""
    extent, size = fitted(document).extent, 160
    grid, points = Grid.over(extent, (size, size)), document.data.points
    edges = drain(last_scene(document.with_overlays(voronoi=True)).cells.edges(grid))
    spread = points.std(axis=0) if document.standardise else 1
    nearest = cdist(document.plane.lift(grid.points()) / spread, points[rows] / spread, metric).argmin(axis=1)
    nearest = nearest.reshape(size, size)
    changes = np.vstack(
        [
            np.argwhere(np.diff(nearest, axis=1).T) + np.array([0.5, 0]),
            np.argwhere(np.diff(nearest, axis=0).T) + np.array([0, 0.5]),
        ]
    )
    ends = (edges - (grid.xs[0], grid.ys[0])) / (grid.xs[1] - grid.xs[0], grid.ys[1] - grid.ys[0])
    along = [np.linspace(start, end, 2 + min(int(2 * np.linalg.norm(end - start)), 10**6)) for start, end in ends]
    drawn = np.vstack([each[((each > -3) & (each < size + 2)).all(axis=1)] for each in along])
    assert KDTree(drawn).query(changes)[0].max() < 2.5
    assert KDTree(changes).query(drawn[((drawn > 2) & (drawn < size - 3)).all(axis=1)])[0].max() < 2.5


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(("features", "axes"), [(1, (0, 1)), (2, (0, 1)), (4, (2, 0)), (4, None)])
@pytest.mark.parametrize("standardise", [False, True])
def test_voronoi_edges_are_where_the_nearest_point_changes(metric, features, axes, standardise):
    document = Document.of(sample_data(f"ripley:size=30,features={features}"), standardise).with_axes(axes)
    document = document.with_pipeline((f"knn:metric={metric}",))
    assert_are_the_cells(document, np.arange(30), metric.replace("manhattan", "cityblock"))


@pytest.mark.parametrize(
    "points",
    [
        [(0, 0), (1, 1)],
        [(0, 0), (1, 1), (2, 2), (2, 2), (5, 5)],
        [(x, y) for x in range(4) for y in range(4)],
        [(np.cos(angle), np.sin(angle)) for angle in np.arange(12) * np.pi / 6],
        [(1e6 + x / 1e3, 1e6 + (x * x % 7) / 1e3) for x in range(9)],
    ],
    ids=["two", "line", "lattice", "circle", "far"],
)
def test_voronoi_edges_of_awkward_points(points):
    assert_are_the_cells(document_of(points, ("AB" * 8)[: len(points)], "knn:k=1"), np.arange(len(points)))


def test_voronoi_cells_are_of_the_points_that_are_kept():
    document = Document.of(sample_data("moons:size=80")).with_pipeline(("condense-hart",))
    assert_are_the_cells(document, drain(work_out(document)).run.model.kept)


def test_too_many_cells_are_named_and_not_drawn():
    document = Document.of(sample_data("moons:size=9000")).with_overlays(voronoi=True)
    scene = last_scene(document)
    assert drain(scene.cells.edges(Grid.over(fitted(document).extent, (50, 50)))) is TOO_MANY
    assert any("zoom in" in swatch.name for swatch in replace(scene, edges=TOO_MANY).legend())
    assert len(drain(scene.cells.edges(Grid.over((0, 0.2, 0.9, 1.1), (50, 50))))) > 100


def test_shares_and_regions_look_alike_on_the_screen_and_in_a_figure(start):
    user = start(CORNERS)
    user.do("shares")
    # Three of three votes at the first place, and two of three at the second.
    places, expected = [(4.6, 4.6), (0.7, 0.7)], [LIGHT.share(1, 1), LIGHT.share(0, (67 - 50) / 50)]
    assert list(map(user.colour_at, places)) == list(map(figure_of(user.document)[1], places)) == expected
    assert "50% to 100%" in user.workspace.legend.accessibleName()
    user.do("regions")
    assert set(map(user.colour_at, places)) == set(map(figure_of(user.document)[1], places)) == {LIGHT.paper}
    assert not user.window.commands["shares"].isChecked()
    user.do("undo")
    assert user.window.commands["shares"].isChecked() and list(map(user.colour_at, places)) == expected


def test_mistakes_are_marked_when_asked_or_among_many_features(start):
    user = start(CORNERS)
    assert not user.plane.shown.marks and not user.window.commands["mistakes"].isChecked()
    user.do("mistakes")
    assert [mark.xy.tolist() for mark in user.plane.shown.marks if isinstance(mark, Mistakes)] == [[[0.4, 0.4]]]

    user = start(Document.of(sample_data("iris-all")))
    assert user.window.commands["mistakes"].isChecked()
    assert user.plane.shown.wrong.sum() == user.session.scores[0][0].errors > 0
    legend = figure_of(user.document)[0].figure.artists[0]
    assert {"mistake", "far from the slice through the mean"} <= {text.get_text() for text in legend.get_texts()}


def test_points_fade_with_their_distance_from_the_slice():
    document = Document.of(sample_data("wine"), standardise=True).with_axes((6, 9))
    document = document.with_query(document.data.points[40])
    others = np.delete(document.data.points / document.data.points.std(axis=0), document.axes, axis=1)
    depths = last_scene(document).depths()[np.argsort(np.linalg.norm(others - others[40], axis=1))]
    assert (np.diff(depths) >= 0).all() and set(depths) == set(range(5))


def test_snapping_puts_clicks_on_the_grid(user):
    user.do("new")
    user.do("snap")
    assert user.document.overlays.grid and user.plane.grid_steps == (1, 1)
    user.click((1.3, -2.2))
    user.do("query")
    user.click((-0.4, 2.7))
    assert user.document.data.points.tolist() == [[1, -2]] and user.document.query == (0, 3)
    user.do("grid")
    assert not user.document.overlays.snap and user.plane.grid_steps is None


@given(st.floats(-6, 6), st.floats(-2, 2), st.floats(-100, 100), st.floats(0.1, 0.9))
def test_snapped_places_and_ticks_are_on_the_grids_lines(size, shape, offset, share):
    width, height = 10**size, 10 ** (size + shape)
    extent = (offset * width, (offset + 1) * width, -height, 0)
    steps = grid_steps(extent)
    lines, (x, _) = grid_lines(extent, steps), snapped(np.array([(offset + share) * width, -share * height]), steps)
    assert 14 <= len(lines) <= 100 and np.abs(lines[:, 0, 0] - x).min() < 1e-9 * width
    assert x == float(f"{x:.6g}")
    assert (ratio := tick_step(width / 5, steps[0]) / steps[0]) == pytest.approx(round(ratio))
