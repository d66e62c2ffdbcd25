"""Every stage with its narrator, and every view. A new method is registered here and nowhere else."""

from typing import Any

from .narration.narrator import Narrator
from .narration.neighbours.approximate import ApproximateNarrator
from .narration.neighbours.bayes_condensing import BayesCondensingNarrator
from .narration.neighbours.branch_and_bound import BranchAndBoundNarrator
from .narration.neighbours.editing import HoldoutNarrator, MultieditNarrator, TomekNarrator, WilsonNarrator
from .narration.neighbours.hart import HartNarrator
from .narration.neighbours.kd_tree import KdTreeNarrator
from .narration.neighbours.knn import KnnNarrator
from .narration.neighbours.voronoi import VoronoiNarrator
from .narration.reference import ReferenceNarrator
from .narration.trees.annealing import AnnealingNarrator
from .narration.trees.cuts import AxisNarrator
from .narration.trees.exact import ExactNarrator
from .narration.trees.hand import HandNarrator
from .narration.trees.rotation import RotationNarrator
from .narration.view import View
from .narration.views.bayes.view import BayesView
from .narration.views.evaluate.view import EvaluateView
from .narration.views.rotation.view import RotationView
from .neighbours.condensing.bayes import BayesCondensing
from .neighbours.condensing.hart import Hart
from .neighbours.condensing.voronoi import Voronoi
from .neighbours.editing.holdout import Holdout
from .neighbours.editing.multiedit import Multiedit
from .neighbours.editing.tomek import Tomek
from .neighbours.editing.wilson import Wilson
from .neighbours.knn import Knn
from .neighbours.search.approximate import Approximate
from .neighbours.search.branch_and_bound import BranchAndBound
from .neighbours.search.kd_tree import KdTree
from .parameters import parse
from .reference.foreign import Foreign
from .reference.listed import Reference
from .stage import Stage
from .trees.annealing import AnnealedTree
from .trees.axis import AxisTree
from .trees.exact import ExactObliqueTree
from .trees.hand import HandTree
from .trees.rotation_tree import RotationTree

NARRATORS: dict[type[Stage], type[Narrator[Any]]] = {
    Knn: KnnNarrator,
    KdTree: KdTreeNarrator,
    BranchAndBound: BranchAndBoundNarrator,
    Approximate: ApproximateNarrator,
    AxisTree: AxisNarrator,
    RotationTree: RotationNarrator,
    AnnealedTree: AnnealingNarrator,
    ExactObliqueTree: ExactNarrator,
    HandTree: HandNarrator,
    Reference: ReferenceNarrator,
    Holdout: HoldoutNarrator,
    Multiedit: MultieditNarrator,
    Wilson: WilsonNarrator,
    Tomek: TomekNarrator,
    BayesCondensing: BayesCondensingNarrator,
    Hart: HartNarrator,
    Voronoi: VoronoiNarrator,
}
STAGES = {kind.name: kind for kind in NARRATORS}
VIEWS: dict[str, type[View]] = {kind.name: kind for kind in (BayesView, RotationView, EvaluateView)}


def parse_stage(text: str) -> Stage:
    return parse(text, STAGES, "stage")


def narrator_for(stage: Stage) -> type[Narrator[Any]]:
    """A stage of the user's own has no steps."""
    return ReferenceNarrator if isinstance(stage, Foreign) else NARRATORS.get(type(stage), Narrator)
