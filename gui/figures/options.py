"""What to export. Importing this does not import matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from algorithms.parameters import Configurable, choice, number, whole

FIGURE_FORMATS = ("png", "svg", "pdf", "gif", "html")
MOST_STEPS = 2_000
MOST_PIXELS = 100_000_000
MOST_GIF_PIXELS = 500_000_000
"""Over all the frames, which Pillow holds in memory until the end."""
MOST_PAGE_STEPS, FEWEST_PAGE_STEPS, MOST_PAGE_POINTS = 400, 12, 1_000_000


@dataclass(frozen=True, kw_only=True)
class Style(Configurable):
    name = "export"
    title = "Export"
    width_mm: float = number(160, "Width (mm)", "The width of the whole figure.", 40, 1000)
    dpi: int | None = whole(None, "Dots per inch", "Automatic is 300 for PNG and 130 for GIF.", 30, 2400, off="auto")
    content: str = choice("Show", "The plane, the diagrams and charts beside it, or both.", "plane", "both", "panels")
    legend: str = choice("Legend", "Names the classes and the marks.", "on", "off")
    caption: str = choice("Caption", "The step's caption, below the figure.", "on", "off")
    colours: str = choice("Colours", "Greyscale suits print.", "colour", "greyscale")
    seconds: float = number(0.6, "Seconds a step", "For a GIF.", 0.02, 60)

    def dots_per_inch(self, suffix: str) -> int:
        return self.dpi or (130 if suffix == "gif" else 300)


def most_page_steps(points: int) -> int:
    """Of one scene of a web page. The more points it has, the fewer steps it gets."""
    return max(min(MOST_PAGE_STEPS, MOST_PAGE_POINTS // max(points, 1)), FEWEST_PAGE_STEPS)


def numbered_files(path: Path, steps: Sequence[int]) -> dict[int, Path]:
    """Where each step of a range of PNGs or SVGs goes. Any other export has no numbered files."""
    if len(steps) < 2 or path.suffix.lower() not in (".png", ".svg"):
        return {}
    digits = max(3, len(str(steps[-1])))
    return {step: path.with_stem(f"{path.stem}-{step:0{digits}}") for step in steps[:MOST_STEPS]}
