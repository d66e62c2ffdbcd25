"""The window's appearance: light or dark, and normal or enlarged for presenting."""

from functools import lru_cache
from math import ceil, floor

from PySide6.QtCore import QByteArray, QObject, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

import resources
from algorithms.narration.frame import Role

from ..figures.scene import Presence
from ..figures.theme import DARK, LIGHT, Theme, for_a_hall, mixed
from .sprites import point_sprite

APPEARANCES = ("system", "light", "dark")
TEXT_PIXELS = 13
PRESENTING_SCALE, SMALL_SCREEN = 1.5, QSize(1280, 720)
"""On a larger screen everything grows in proportion, since the hall is no nearer."""


class Look(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, appearance: str) -> None:
        super().__init__(parent)
        self.appearance = appearance
        self.theme = LIGHT
        self.scale = 1.0
        if QApplication.style().name() not in ("fusion", ""):
            QApplication.setStyle("Fusion")
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, appearance: str) -> None:
        self.appearance = appearance
        self._apply()

    @property
    def is_presenting(self) -> bool:
        return self.scale != 1

    def present(self, screen: QSize | None) -> None:
        """None is back to the desk."""
        scale = 1.0
        if screen is not None:
            growth = min(screen.width() / SMALL_SCREEN.width(), screen.height() / SMALL_SCREEN.height())
            scale = max(floor(20 * PRESENTING_SCALE * growth) / 20, 1.2)
        if scale != self.scale:
            self.scale = scale
            self._apply()

    def _apply(self) -> None:
        is_system_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = DARK if self.appearance == "dark" or (self.appearance == "system" and is_system_dark) else LIGHT
        self.theme = for_a_hall(theme) if self.is_presenting else theme
        QApplication.setPalette(_palette(theme))
        self.changed.emit()

    def font(self, size: float = 1.0, bold: bool = False, fixed: bool = False) -> QFont:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if fixed else QApplication.font()
        font.setPixelSize(round(TEXT_PIXELS * size * self.scale))
        font.setBold(bold)
        return font

    def line_weight(self, ratio: float) -> int:
        """Device pixels to a thin line, on a screen with this pixel ratio."""
        return ceil(ratio * self.scale) if self.is_presenting else max(1, round(ratio))

    def icon(self, name: str) -> QIcon:
        return _tinted(name, self.theme.ink)

    def class_icon(self, style: int) -> QIcon:
        sprite = point_sprite(self.theme, style, Presence.SOLID, 15, 1.0)
        pixmap = QPixmap(48, 48)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.drawPixmap(QPointF(24 - sprite.width() / 2, 24 - sprite.height() / 2), sprite)
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # untinted, since its colour is its meaning
        return icon

    @property
    def lit(self) -> str:
        """The background of whatever is current."""
        return mixed(self.theme.accent, self.theme.paper, 0.2)

    @property
    def style_sheet(self) -> str:
        theme, problem = self.theme, self.theme.roles[Role.WRONG]
        return f"""
            QWidget {{ font-size: {TEXT_PIXELS}px; }}
            QToolBar {{ border: none; border-bottom: 1px solid {theme.rule}; padding: 3px 6px; spacing: 2px;
                background: {theme.surface}; }}
            QToolBar::separator {{ background: {theme.rule}; width: 1px; margin: 6px; }}
            QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px; color: {theme.ink}; }}
            QToolButton:hover {{ background: {theme.rule}; }}
            QToolButton:checked, QToolButton#play {{ background: {self.lit}; border-color: {theme.accent}; }}
            QToolButton::menu-indicator {{ image: none; }}
            QMenu {{ background: {theme.paper}; border: 1px solid {theme.hatch}; }}
            QMenu::item:selected {{ background: {self.lit}; color: {theme.ink}; }}
            QSplitter::handle {{ background: {theme.rule}; }}
            QTabWidget::pane {{ border: none; border-top: 1px solid {theme.rule}; }}
            QTabBar::tab {{ padding: 6px 14px; border-bottom: 2px solid transparent; color: {theme.muted}; }}
            QTabBar::tab:selected {{ border-bottom-color: {theme.accent}; color: {theme.ink}; }}
            QLabel#heading {{ font-weight: bold; }}
            QLabel#muted {{ color: {theme.muted}; font-size: {TEXT_PIXELS - 1}px; }}
            QLabel#problem {{ color: {problem}; }}
            QFrame#edged {{ border-top: 1px solid {theme.rule}; }}
            QFrame#message, QLabel#hint {{ background: {self.lit}; border-radius: 6px;
                border: 1px solid {mixed(theme.accent, theme.paper, 0.5)}; }}
            QLabel#hint {{ padding: 4px 9px; }}
            QFrame#message[problem="true"] {{ background: {mixed(problem, theme.paper, 0.18)};
                border: 1px solid {problem}; }}
            QFrame#lesson {{ background: {theme.surface}; border-bottom: 1px solid {theme.rule}; }}
            QToolButton#worded {{ color: {theme.accent}; padding: 2px 5px; }}
            QToolButton#worded:disabled {{ color: {theme.hatch}; }}
            QToolButton#worded:checked {{ color: {theme.ink}; }}
            QTabBar#scenes::tab {{ padding: 2px 9px; margin-right: 3px; border: 1px solid {theme.rule};
                border-radius: 5px; }}
            QTabBar#scenes::tab:selected {{ background: {self.lit}; border-color: {theme.accent}; }}
            QTabBar#scenes QToolButton {{ background: {theme.surface}; padding: 0; }}
            QListWidget#classes {{ background: transparent; border: none; }}
            QListWidget#classes::item {{ border: 1px solid transparent; border-radius: 5px; padding: 1px 3px; }}
            QListWidget#classes::item:selected {{ background: {self.lit}; border-color: {theme.accent};
                color: {theme.ink}; }}
            QCheckBox::indicator {{ width: 12px; height: 12px; border: 1px solid {theme.hatch};
                border-radius: 2px; background: {theme.paper}; }}
            QCheckBox::indicator:checked {{ border-color: {theme.accent}; background: {theme.accent};
                image: url("{resources.icon("tick").as_posix()}"); }}
            QCheckBox::indicator:checked:disabled {{ border-color: {theme.hatch}; background: {theme.hatch}; }}
            QTableView {{ selection-background-color: {self.lit}; selection-color: {theme.ink}; }}
            QHeaderView::section {{ background: {theme.surface}; color: {theme.muted}; border: none;
                padding: 2px 4px; }}
            QToolTip {{ background: {theme.paper}; color: {theme.ink}; border: 1px solid {theme.hatch}; padding: 4px; }}
        """


@lru_cache(maxsize=128)
def _tinted(name: str, colour: str) -> QIcon:
    pixmap = QPixmap(72, 72)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(resources.icon(name).read_bytes().replace(b"currentColor", colour.encode()))).render(
            painter
        )
    return QIcon(pixmap)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(mixed(theme.ink, theme.surface, 0.08 if theme is DARK else 0)), QColor(theme.surface))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.ink),
        ((role.Base, role.ToolTipBase), theme.paper),
        ((role.AlternateBase,), theme.surface),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), "#ffffff"),
        ((role.PlaceholderText,), theme.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.hatch))
    return palette
