"""Typing the splits of a tree by hand."""

from math import isfinite

from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QWidget

from algorithms.errors import InputError
from algorithms.trees.hand import HandTree
from algorithms.trees.hand_text import Test, feature_called, word_for

from ...document.hand_drawing import hand_tree_of, with_hand_tree
from ...document.model import Document
from ..canvas.split_tool import HOW_TO_SPLIT
from ..canvas.tools import Tools
from ..session import Session
from .entry import exact, typed_number
from .widgets import Choice, column, label, row, text_button


def _titles(tree: HandTree) -> dict[str, str]:
    tests, titles = tree.tests, {}
    for number, node in enumerate(tree.nodes):
        test = str(tests[node]).replace("<=", " ≤ ") if node in tests else "a leaf" if node else "all the points"
        titles[node] = f"Node {number}: {test}"
    return titles


class SplitForm(QWidget):
    def __init__(self, session: Session, tools: Tools) -> None:
        super().__init__()
        self.session, self.tools = session, tools
        self._shown: object = None
        self.cell = Choice("Cell", "The cell to split. A click on the plane with the Split tool also chooses it.")
        self.cell.activated.connect(lambda at: tools.choose_node(self.cell.itemData(at)))
        self.feature = Choice("Feature", "The feature that the split tests")
        self.threshold = QLineEdit(placeholderText="threshold")
        self.threshold.setAccessibleName("Threshold")
        self.threshold.setToolTip("A point goes left when its value is at most this number.")
        self.threshold.returnPressed.connect(self._split)
        self.split = text_button("Split", "Give the cell this test", self._split)
        self.remove = text_button("Remove split", "Remove the cell's split and all the splits under it", self._remove)
        grid = QGridLayout()
        grid.setSpacing(4)
        grid.setColumnStretch(1, 1)
        for part in (self.feature, self.threshold):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        test = row(self.feature, label("≤"), self.threshold)
        test.setStretch(0, 3)
        test.setStretch(2, 2)
        lines = ("Cell", row(self.cell)), ("Test", test), ("", row(self.split, self.remove))
        for line, (title, parts) in enumerate(lines):
            grid.addWidget(label(title), line, 0)
            grid.addLayout(parts, line, 1)
        self.setLayout(column(label(f"{HOW_TO_SPLIT} Or type a test:", wrap=True), grid))
        for signal in (session.document_changed, tools.node_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        document, node = self.session.document, self.tools.node
        tree, features = hand_tree_of(document), document.data.features
        if self._shown == (state := (tree, features, node)):
            return
        self._shown = state
        self.setVisible(tree is not None)
        if tree is None:
            return
        self.cell.clear()
        for way, title in _titles(tree).items():
            self.cell.addItem(title, way)
        self.cell.setCurrentIndex(self.cell.findData(node))
        if features != tuple(map(self.feature.itemText, range(self.feature.count()))):
            self.feature.clear()
            self.feature.addItems(features)
        test = tree.tests.get(node)
        self.split.setText("Change" if test else "Split")
        self.remove.setEnabled(test is not None)
        self.threshold.clear()
        if test and test.weights == ("1",):
            try:
                self.feature.setCurrentIndex(feature_called(test.features[0], features))
            except InputError:
                return  # the hint over the plane says so
            self.threshold.setText(test.threshold)

    def _split(self) -> None:
        def change(old: Document) -> Document:
            tree, text = hand_tree_of(old), self.threshold.text()
            if not isfinite(value := typed_number(text)):
                raise InputError(f"the threshold must be a number, such as 2.5; got {text!r:.40}")
            test = Test(("1",), (word_for(self.feature.currentIndex(), old.data.features),), exact(value))
            return with_hand_tree(old, tree.with_split(self.tools.node, str(test))) if tree else old

        self.session.edit("type a split", change)

    def _remove(self) -> None:
        if tree := hand_tree_of(self.session.document):
            self.session.edit("remove a split", lambda old: with_hand_tree(old, tree.without_split(self.tools.node)))
