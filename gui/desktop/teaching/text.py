"""A scene's text on screen."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QFrame, QTextBrowser

from ...document.formulas import as_html, as_plain, paragraphs

LEAST_WIDTH_FOR_COLUMNS = 45
"""In ems."""


@lru_cache(maxsize=256)
def _html(text: str, width: int, pixels: int) -> str:
    """Two paragraphs go side by side where there is room, as a line that long is hard to read."""
    parts = paragraphs(text)
    if len(parts) == 2 and width > LEAST_WIDTH_FOR_COLUMNS * pixels:
        share = min(max(round(100 * len(parts[0]) / (len(parts[0]) + len(parts[1]))), 30), 70)
        left, right = map(as_html, parts)
        body = (
            f'<table width="100%" cellspacing="0" cellpadding="0"><tr><td width="{share}%" style="padding-right: 24px">'
            f'{left}</td><td width="{100 - share}%">{right}</td></tr></table>'
        )
    else:
        gaps = [0, *[round(0.7 * pixels)] * len(parts)]
        body = "".join(
            f'<p style="margin: {gap}px 0 0 0">{as_html(part)}</p>' for gap, part in zip(gaps, parts, strict=False)
        )
    return f'<body style="font-size: {pixels}px">{body}</body>'


@lru_cache(maxsize=1024)
def height_of(text: str, width: int, pixels: int) -> int:
    document = QTextDocument(documentMargin=0, defaultFont=QApplication.font())
    document.setHtml(_html(text, width, pixels))
    document.setTextWidth(width)
    return ceil(document.size().height()) if text.strip() else 0


class SceneText(QTextBrowser):
    """It takes the first of its sizes at which the text fits, and scrolls if none does."""

    def __init__(self) -> None:
        super().__init__()
        self._text, self._sizes, self._shown = "", [13], ""
        self.setAccessibleName("The scene's text")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)
        self.setStyleSheet("QTextBrowser { background: transparent; }")
        self.document().setDocumentMargin(0)

    def say(self, text: str, sizes: Sequence[int]) -> None:
        if (text, list(sizes)) != (self._text, self._sizes):
            self._text, self._sizes = text, list(sizes)
            self.setAccessibleDescription(as_plain(text))
            self._fit()

    def _fit(self) -> None:
        fitting = (size for size in self._sizes[:-1] if height_of(self._text, self.width(), size) <= self.height())
        html = _html(self._text, self.width(), next(fitting, self._sizes[-1]))
        if html != self._shown:
            self._shown = html
            self.setHtml(html)

    def resizeEvent(self, event: object) -> None:
        super().resizeEvent(event)  # type: ignore[arg-type]
        self._fit()
