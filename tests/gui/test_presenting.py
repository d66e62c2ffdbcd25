import pytest

from gui.desktop.canvas.tools import TOOLS


@pytest.mark.parametrize("tool", TOOLS)
def test_the_mouse_changes_no_data_and_keeps_the_step(user, tool):
    user.do(tool)
    user.do("present")
    user.player.go(1)
    before, point = user.document, user.document.data.points[0]
    user.click(point)
    user.click(before.query)
    user.drag(point, point + 0.1)
    assert user.document is before and user.player.step == 1


def test_the_star_can_still_be_dragged(user):
    user.do("present")
    before = user.document
    user.drag(before.query, (0.3, 0.3))
    assert user.document.query == pytest.approx((0.3, 0.3), abs=0.02) and user.document.data is before.data


def test_the_results_come_back_at_their_own_size(user):
    user.do("present")
    user.use("knn:k=3")
    user.do("escape")
    after = user.window.results.grab().toImage()
    user.use("knn:k=5")
    user.use("knn:k=3")
    assert user.window.results.grab().toImage() == after
