"""The switches of the View menu."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Overlays:
    regions: bool = True
    shares: bool = False
    """Shades the regions by the leading class's share of the vote."""
    voronoi: bool = False
    mistakes: bool | None = None
    """None marks them only with more than two features, where the colour under a point does not show them."""
    close_up: bool = True
    """Enlarges a step's action in an inset when it is only a few pixels wide."""
    grid: bool = False
    snap: bool = False
    """Puts what is clicked or dragged on the grid's nearest crossing."""
    large_tree: bool = False
    """A tree's diagram, or a committee's gallery, takes the plane's place."""
