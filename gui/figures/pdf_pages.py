"""A PDF that figures are added to, a page at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from .pdf_fonts import embeddable_fonts
from .typesetting import print_style


@contextmanager
def pdf_pages(path: Path, title: str = "") -> Iterator[Callable[[Figure, set[str], str], None]]:
    """Gives a function of a figure, the set that collects the letters that no font has, and the figure's font."""
    pages = PdfPages(path, metadata={"CreationDate": None, "Creator": "Boundary Lab", "Title": title or None})

    def add_page(figure: Figure, missing: set[str], font: str) -> None:
        with print_style(missing, font):
            replace_fonts(figure)
            pages.savefig(figure)

    with embeddable_fonts() as replace_fonts:
        try:
            yield add_page
        finally:
            with print_style():  # fonts are embedded on closing
                pages.close()
