"""Every stage and view, by name. A new method is registered here and nowhere else."""

from .narration.view import View
from .neighbours.approximate import Approximate
from .neighbours.bayes_condensing import BayesCondensing
from .neighbours.bayes_view import BayesView
from .neighbours.branch_and_bound import BranchAndBound
from .neighbours.editing import Holdout, Multiedit, Tomek, Wilson
from .neighbours.hart import Hart
from .neighbours.knn import Knn
from .neighbours.voronoi import Voronoi
from .parameters import parse
from .stage import Stage
from .trees.annealing import AnnealedTree
from .trees.axis import AxisTree
from .trees.exact import ExactObliqueTree
from .trees.rotation_tree import RotationTree
from .trees.rotation_view import RotationView

_KINDS: tuple[type[Stage], ...] = (
    Knn,
    BranchAndBound,
    Approximate,
    AxisTree,
    RotationTree,
    AnnealedTree,
    ExactObliqueTree,
    Holdout,
    Multiedit,
    Wilson,
    Tomek,
    BayesCondensing,
    Hart,
    Voronoi,
)
STAGES = {kind.name: kind for kind in _KINDS}
VIEWS: dict[str, type[View]] = {BayesView.name: BayesView, RotationView.name: RotationView}


def parse_stage(text: str) -> Stage:
    return parse(text, STAGES, "stage")
