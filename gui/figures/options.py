"""What to export. Importing this does not import matplotlib."""

from collections.abc import Sequence
from pathlib import Path

from ..document.figure_style import PAGES, Style

FIGURE_FORMATS = ("png", "svg", "pdf", "gif", "html")
MOST_STEPS = 2_000
MOST_PIXELS = 100_000_000
MOST_GIF_PIXELS = 500_000_000
"""Over all the frames, which Pillow holds in memory until the end."""
MOST_PAGE_STEPS, FEWEST_PAGE_STEPS, MOST_PAGE_POINTS = 400, 12, 1_000_000


def unused_settings(style: Style, kind: str, planes: int) -> set[str]:
    """Those that make no difference to a "worksheet", or to a file with this suffix and so many planes."""
    if kind in ("html", "worksheet"):
        return style.parameters().keys() - ({"title"} if kind == "html" else {"title", "font", "font_size", "colours"})
    unused = {"seconds"} if kind != "gif" else set()
    unused |= {"dpi"} if kind in ("svg", "pdf") else set()
    return unused | ({"letters", "scores"} if planes < 2 else set())


def are_slides(style: Style, suffix: str, steps: Sequence[int]) -> bool:
    """Whether the steps get a title page and page numbers."""
    return suffix == "pdf" and style.page in PAGES and len(steps) > 1


def most_page_steps(points: int) -> int:
    """Of one scene of a web page. The more points it has, the fewer steps it gets."""
    return max(min(MOST_PAGE_STEPS, MOST_PAGE_POINTS // max(points, 1)), FEWEST_PAGE_STEPS)


def numbered_files(path: Path, steps: Sequence[int]) -> dict[int, Path]:
    """Where each step of a range of PNGs or SVGs goes. Any other export has no numbered files."""
    if len(steps) < 2 or path.suffix.lower() not in (".png", ".svg"):
        return {}
    digits = max(3, len(str(steps[-1])))
    return {step: path.with_stem(f"{path.stem}-{step:0{digits}}") for step in steps[:MOST_STEPS]}
