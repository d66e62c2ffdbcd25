"""The steps of cost-complexity pruning: the choice of α, each weakest link, and the one that stays."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...arrays import Array
from ...trees.energy import EQUAL
from ...trees.forest import Forest
from ...trees.pruning import Links, Pruning, Validation, weakest_links
from ...trees.tree import LEAF
from ...words import counted, figure, figures_such_that, operands
from ...work import drain
from ..charts import from_zero, pairs, series
from ..frame import Chart, Frame, Lines, Question, Role, Table, rings
from ..timeline import Phase
from .scene import Scene
from .working import per_point

CODE = (
    "α is given, or cross-validated",
    "cost = impurity × share of the points",
    "strength = cost saved per extra leaf",
    "while the least strength is at most α:",
    "  make that node a leaf",
)
MOST_LISTED, MOST_CHOICES = 6, 4


def pruning_phase(scene: Scene, pruning: Pruning) -> Phase:
    steps, lead = PruningSteps(scene, pruning), int(pruning.validation is not None)

    def draw(step: int) -> Frame:
        frame = steps.link(step - lead) if step >= lead else steps.validation()
        return replace(frame, code=CODE)

    return Phase(lead + pruning.cuts + 1, draw, lambda: range(min(lead + pruning.cuts, 3)))


class PruningSteps:
    def __init__(self, scene: Scene, pruning: Pruning) -> None:
        self.scene, self.pruning, self.growth, self.points = scene, pruning, scene.growth, int(scene.growth.size[0])
        self.after = lru_cache(maxsize=4)(self._after)

    def _after(self, cuts: int) -> Forest:
        if cuts == self.pruning.cuts:
            return self.scene.finished
        return self.scene.alone(self.growth.tree.without(self.pruning.links.gone_after <= cuts))

    def _chart(self, validation: Validation) -> Chart:
        # The unpruned tree has α = 0, which a logarithmic axis puts a little before the others.
        alphas = validation.alphas[1:] if len(validation.alphas) > 1 else np.ones(1)
        places, errors = np.log10(np.r_[alphas[0] / 2, alphas])[: len(validation.alphas)], validation.errors
        marks = (
            *series(places, errors, Role.CANDIDATE),
            rings(pairs(places, errors)[validation.best], Role.BEST, "chosen"),
        )
        return Chart(
            "Cross-validation", marks, from_zero(places[0], places[-1], errors.max()), "α", "errors", log_x=True
        )

    def validation(self) -> Frame:
        validation = self.pruning.validation
        assert validation is not None
        if len(validation.alphas) == 1:
            return replace(self.scene.frame("There is only one α to choose from, which is 0.", self.after(0)), line=0)
        caption = (
            f"For each of {validation.folds} folds, grow and prune a tree on the others and test it on that fold. "
            f"Of {len(validation.alphas):,} values, α = {figure(self.pruning.alpha)} is the largest with the fewest "
            f"errors: {validation.errors[validation.best]:,}, against {validation.errors[0]:,} with no pruning."
        )
        frame = self.scene.frame(caption, self.after(0))
        return replace(frame, line=0, panels=(*frame.panels, self._chart(validation)))

    def _costs(self, links: Links, node: int) -> list[float]:
        return [per_point(each[node], self.points) for each in (links.cost, links.branch_cost, links.strength)]

    def _table(self, links: Links, nodes: Array) -> Table:
        rows = tuple((str(node), f"{links.leaves[node]:,}", *map(figure, self._costs(links, node))) for node in nodes)
        return Table("Weakest links", ("Node", "Leaves", "As a leaf", "Now", "Strength"), rows, lit=(0,), weight=1.5)

    def _question(self, links: Links, nodes: Array) -> Question | None:
        stronger = [node for node in nodes.tolist() if links.strength[node] > links.strength[nodes[0]] + EQUAL]
        offered = sorted([int(nodes[0]), *stronger[: MOST_CHOICES - 1]])
        table = self._table(links, np.array(offered))
        costs = Table("Costs of some links", table.header[:-1], tuple(row[:-1] for row in table.rows), weight=1.5)
        choices = tuple(f"node {node}" for node in offered)
        question = Question("Which link is the weakest?", choices, offered.index(nodes[0]), givens=(costs,))
        return question if stronger else None

    def link(self, cuts: int) -> Frame:
        """The weakest link once so many have been cut. It goes too, unless this is the end."""
        scene, alpha, forest, goes = self.scene, self.pruning.alpha, self.after(cuts), cuts < self.pruning.cuts
        splits = np.flatnonzero(forest.tree.left != LEAF)
        if not len(splits):
            return replace(
                scene.frame(f"Only the root is left, as a leaf that predicts {scene.says(0)}.", forest), line=3
            )
        node, links = int(self.pruning.links.cut[cuts]), drain(weakest_links(self.growth, scene.working.rules, cuts))
        nodes = splits[np.lexsort([links.strength[splits], splits != node])]
        cost, branch_cost, strength = self._costs(links, node)
        weak, limit = figures_such_that(lambda weak, limit: (weak <= limit) == goes, strength, alpha)
        leaves = int(links.leaves[node])
        as_leaf, now = operands(weak, lambda one, many: (one - many) / (leaves - 1), cost, branch_cost)
        caption = (
            f"The weakest link is node {node}. Its {leaves:,} leaves cost {now}, and one leaf would cost {as_leaf}. "
            f"Its strength is ({as_leaf} − {now})/({leaves} − 1) = {weak}"
        )
        if goes:
            caption += f" ≤ α = {limit}, so it becomes a leaf that predicts {scene.says(node)}."
            frame = scene.frame(caption, self.after(cuts + 1), node)
            lost = np.flatnonzero(forest.tree.left != self.after(cuts + 1).tree.left)
            frame = replace(
                frame, marks=(*frame.marks, Lines(scene.cells.splits(lost), Role.WRONG, dashed=True, name="pruned"))
            )
        else:
            caption += f" > α = {limit}, so it stays." if alpha else ". With α = 0 nothing is pruned."
            frame = scene.frame(f"{caption} The pruned tree has {counted(len(splits) + 1, 'leaf', 'leaves')}.", forest)
        table = self._table(links, nodes[:MOST_LISTED])
        return replace(
            frame,
            line=3 + goes,
            panels=(*frame.panels, table),
            spoilers=(table,) if goes else (),
            stand_ins=(self._table(links, nodes[:1]),) if goes else (),
            question=self._question(links, nodes),
        )
