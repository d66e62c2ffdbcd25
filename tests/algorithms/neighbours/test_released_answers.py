"""Saved documents hold seeds and not results, so every release has to give the answers of the first."""

import zlib

import pytest

from algorithms.data.samples import parse_sample
from algorithms.model import fitting
from algorithms.pipeline import as_pipeline
from algorithms.work import drain

SAMPLES = {"ripley:size=300,seed=5": False, "spirals:size=150,seed=1": True, "bands:size=90,noise=0.2": False}
"""Each with whether it is standardised."""
RELEASED = {
    "knn": 1362152044,
    "knn:k=4,ties=random,seed=3": 4283423320,
    "knn:k=6,ties=nearest,metric=manhattan,reject_distance=0.3": 4086792379,
    "knn:k=2,metric=chebyshev": 2794057631,
    "branch-and-bound": 132429468,
    "branch-and-bound:k=3,clustering=ward,leaf_size=4": 989155673,
    "approximate": 164544076,
    "approximate:k=3,epsilon=2,leaf_size=3": 3182769397,
    "edit-holdout:rounds=2,seed=4": 321023425,
    "edit-multiedit:k=3,seed=2": 2854461801,
    "edit-wilson": 1378375866,
    "edit-wilson:variant=repeated": 2171562324,
    "edit-wilson:variant=all-k,k=5": 521529909,
    "edit-tomek": 1779926217,
    "condense-hart": 202577669,
    "condense-bayes": 2398692122,
    "condense-bayes:k_ref=5,seed=2": 3101413106,
    "condense-voronoi": 2748718582,
    "condense-voronoi:graph=gabriel": 844557615,
    "edit-wilson condense-hart branch-and-bound": 2214295481,
}
"""Checksums of the kept points, and the answers, neighbours and distance counts for fresh points, in version 0.1.0."""


@pytest.mark.parametrize("pipeline", RELEASED)
def test_the_answers_are_those_of_the_first_release(pipeline):
    results = []
    for sample, standardise in SAMPLES.items():
        data = parse_sample(sample).dataset()
        model = drain(fitting(data, as_pipeline(pipeline.split()), standardise))
        answers = model.answers(data.sample.draw(300, "fresh")[0])
        results.append([model.kept.tolist(), *(column.tolist() for column in vars(answers).values())])
    assert zlib.crc32(repr(results).encode()) == RELEASED[pipeline]
