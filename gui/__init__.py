"""The window and the exports. `document`, `figures` and `commands` work without Qt."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from algorithms.model import Model

__all__ = ["plot", "show"]


def plot(model: "Model", ax: "Axes | None" = None, query: "ArrayLike | None" = None, step: int = -1) -> "Figure":
    """A matplotlib figure of one step of a model, by default the last. It needs no Qt and no display.

    Given `ax`, it draws there, without a caption, and returns the figure that `ax` belongs to.
    """
    from .figures.plotting import plot_model

    return plot_model(model, ax, query, step)


def show(model: "Model") -> None:
    """Opens the window on a model's points and pipeline, and waits until it is closed.

    Where Qt is running already, as after IPython's `%gui qt`, it returns at once.
    """
    from .desktop.launch import show_model

    show_model(model)
