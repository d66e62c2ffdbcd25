"""The View menu's switches for what is drawn on the plane."""

from functools import partial

from PySide6.QtWidgets import QMenu

from ..session import Session
from .actions import Actions

SWITCHES = {
    "regions": ("&Regions", "R", "Colour every place by the class that the model gives it."),
    "shares": ("Vote S&hares", "S", "Shade the regions by the leading class's share of the vote."),
    "voronoi": ("&Voronoi Cells", "V", "Outline the places that are nearest to each point."),
    "mistakes": ("&Mistakes", "X", "Put a box round each point that the model classifies wrongly."),
    "close_up": ("Close-&Up", "U", "When a step is too small to see, show it enlarged in a corner."),
    "grid": ("&Grid", "G", "Draw lines at round coordinates."),
    "snap": (
        "Sn&ap to the Grid",
        "Shift+G",
        "Put clicked and dragged points on the grid, at round coordinates.",
    ),
    "large_tree": ("Large &Tree", "T", "Put the tree's diagram, or a committee's small maps, in the plane's place."),
}
NEEDS = {"shares": "regions", "snap": "grid"}


def overlay_section(menu: QMenu, actions: Actions, session: Session) -> None:
    """It goes after the zoom commands."""

    def switch(name: str) -> None:
        is_on = actions[name].isChecked()
        # A switch that needs another turns that on, and goes off with it.
        linked = [NEEDS.get(name, name)] if is_on else [each for each, needed in NEEDS.items() if needed == name]
        text = f"switch {actions[name].iconText()}"
        session.edit(text, lambda old: old.with_overlays(**dict.fromkeys([name, *linked], is_on)))

    def refresh() -> None:
        document = session.document
        for name in SWITCHES:
            actions[name].setChecked(
                document.marks_mistakes if name == "mistakes" else getattr(document.overlays, name)
            )

    menu.setToolTipsVisible(True)
    menu.insertSeparator(actions["numbers"])
    for name, (text, keys, tip) in SWITCHES.items():
        menu.insertAction(
            actions["numbers"], actions.add(None, name, text, partial(switch, name), keys, tip, checkable=True)
        )
    session.document_changed.connect(refresh)
    refresh()
