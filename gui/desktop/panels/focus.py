"""The keyboard's focus, in the window and its dialogs: where Tab takes it, and the ring that shows it."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

PRESS_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space
RING = 2


def is_control(widget: QWidget) -> bool:
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    return bool(takes_tab) and widget.isVisible() and widget.isEnabled() and widget.focusProxy() is None


def _with_parents(widget: QWidget | None) -> Iterator[QWidget]:
    while widget and not widget.isWindow():
        yield widget
        widget = widget.parentWidget()


def tab_order(regions: Sequence[QWidget]) -> list[QWidget]:
    """Region by region, in reading order. Qt's own order is that of creation, and forms are rebuilt all the time."""
    order: list[QWidget] = []
    for region in regions:
        controls = [each for each in region.findChildren(QWidget) if is_control(each) and each not in order]
        corners = {each: each.mapTo(region, QPoint()) for each in controls}
        while controls:
            first_bottom = min(corners[each].y() + each.height() for each in controls)
            line = [each for each in controls if corners[each].y() < first_bottom - 2] or controls
            order += sorted(line, key=lambda each: corners[each].x())
            controls = [each for each in controls if each not in line]
    return order


def move_focus(order: list[QWidget], forwards: bool = True) -> bool:
    """To the control after the one that has it, or else to the first."""
    order, focus = order if forwards else order[::-1], QApplication.focusWidget()
    if order:
        following = order[(order.index(focus) + 1) % len(order) if focus in order else 0]
        following.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
        for area in _with_parents(following.parentWidget()):
            if isinstance(area, QScrollArea):
                area.ensureWidgetVisible(following)
    return bool(order)


class FocusRing(QWidget):
    """It lies over the whole window, since a QFocusFrame would be cut off by layouts that have no margin."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._watched: list[QWidget] = []
        """The control, and all that it moves with."""
        self.hide()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, _: object, focus: QWidget | None) -> None:
        for widget in self._watched:
            widget.removeEventFilter(self)
        is_ringed = focus is not None and focus.window() is self.window() and is_control(focus)
        self._watched = list(_with_parents(focus)) if is_ringed else []
        for widget in self._watched:
            widget.installEventFilter(self)
        self.setVisible(is_ringed)
        self._place()

    def _place(self) -> None:
        """Round as much of the control as its parents let be seen."""
        if self._watched:
            seen = self.window().rect().adjusted(RING, RING, -RING, -RING)
            for widget in self._watched:
                seen &= QRect(widget.mapTo(self.window(), QPoint()), widget.size())
            self.setGeometry(seen.adjusted(-RING, -RING, RING, RING))
            self.raise_()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self._place()
        return False

    def paintEvent(self, _: object) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.palette().highlight(), RING))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
