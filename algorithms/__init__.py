"""Boundary Lab's classifiers, usable without the window. Start with `fit`."""

from .errors import InputError
from .model import Model
from .neighbours.condensing.bayes import BayesCondensing
from .neighbours.condensing.hart import Hart
from .neighbours.condensing.voronoi import Voronoi
from .neighbours.editing.holdout import Holdout
from .neighbours.editing.multiedit import Multiedit
from .neighbours.editing.tomek import Tomek
from .neighbours.editing.wilson import Wilson
from .neighbours.error_theory import knn_limits
from .neighbours.knn import Knn
from .neighbours.search.approximate import Approximate
from .neighbours.search.branch_and_bound import BranchAndBound
from .neighbours.search.kd_tree import KdTree
from .pipeline import cross_validate, fit
from .reference.listed import Reference
from .registry import STAGES, parse_stage
from .stage import TIE, TOO_FAR
from .trees.annealing import AnnealedTree
from .trees.axis import AxisTree
from .trees.exact import ExactObliqueTree
from .trees.hand import HandTree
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
    "HandTree",
    "Hart",
    "Holdout",
    "InputError",
    "KdTree",
    "Knn",
    "Model",
    "Multiedit",
    "Reference",
    "RotationTree",
    "Tomek",
    "Voronoi",
    "Wilson",
    "cross_validate",
    "fit",
    "knn_limits",
    "parse_stage",
    "rotation_between",
]
