"""Boundary Lab's classifiers, usable without the window. Start with `fit`."""

from .errors import InputError
from .neighbours.approximate import Approximate
from .neighbours.bayes_condensing import BayesCondensing
from .neighbours.branch_and_bound import BranchAndBound
from .neighbours.editing import Holdout, Multiedit, Tomek, Wilson
from .neighbours.error_theory import knn_limits
from .neighbours.hart import Hart
from .neighbours.knn import Knn
from .neighbours.voronoi import Voronoi
from .pipeline import Model, fit
from .registry import STAGES, parse_stage
from .stage import TIE, TOO_FAR
from .trees.annealing import AnnealedTree
from .trees.axis import AxisTree
from .trees.exact import ExactObliqueTree
from .trees.rotation import rotation_between
from .trees.rotation_tree import RotationTree

__all__ = [
    "STAGES",
    "TIE",
    "TOO_FAR",
    "AnnealedTree",
    "Approximate",
    "AxisTree",
    "BayesCondensing",
    "BranchAndBound",
    "ExactObliqueTree",
    "Hart",
    "Holdout",
    "InputError",
    "Knn",
    "Model",
    "Multiedit",
    "RotationTree",
    "Tomek",
    "Voronoi",
    "Wilson",
    "fit",
    "knn_limits",
    "parse_stage",
    "rotation_between",
]
