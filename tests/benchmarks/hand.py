"""Dragging a line of a tree by hand."""

from itertools import count

from tests.benchmarks.timing import best, in_new_process, line, table

SECONDS = 2


def dragging_a_line(splits, start, direction):
    """While the mouse reports 60 times a second: new places of the line, and new impurities, painted each second."""
    import numpy as np
    from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer

    from tests.benchmarks.window import Driver

    driver, lines, scores = Driver("two-gaussians:size=1000", f"hand-tree:splits={splits}"), set(), set()
    window, plane, paint = driver.window, driver.plane, driver.plane.paint_content

    def painted(painter):
        paint(painter)
        lines.add(driver.session.document.pipeline)
        scores.add(driver.session.outcome.document.pipeline)

    plane.paint_content = painted
    at = QPointF(*plane.lens.to_pixels(np.array(start, float)))
    window.tools.press(plane, at, Qt.MouseButton.LeftButton)
    mouse, loop, moves = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer), QEventLoop(), count(5)
    aside = QPointF(0, 130)  # or a new line would soon snap to the level, and stop moving
    mouse.timeout.connect(lambda: window.tools.drag(at + QPointF(*direction) * next(moves) + aside))
    mouse.start()
    QTimer.singleShot(1000 * SECONDS, loop.quit)
    loop.exec()
    mouse.stop()
    rates = len(lines) / SECONDS, len(scores) / SECONDS
    return driver.finish((*rates, best(lambda: driver.until(driver.is_current), 1)[0]))


def hand():
    table("A tree by hand at 1,000 points (target: 60 lines a second)", "Drag", "Lines", "Impurities", "Lag, ms")
    for title, splits, start in (("A new line", "y<=-1.5", (-1, 1)), ("Moving a line", "x+0.5*y<=-0.5", (-1, 1))):
        lines, scores, lag = in_new_process("hand", f"dragging_a_line({splits!r}, {start}, (3.2, 0))")
        line(title, f"{lines:.0f}", f"{scores:.0f}", f"{1000 * lag:.0f}")
