"""One Document and its Viewpoint as the keys of a JSON object, and back. docs/files.md lists the keys."""

import sys
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from algorithms.data.dataset import MAX_CLASSES, Dataset, as_points
from algorithms.data.samples import parse_sample
from algorithms.data.slice import Components
from algorithms.geometry import Grid
from algorithms.parameters import parse
from algorithms.pipeline import as_pipeline
from algorithms.registry import VIEWS

from .fields import Fields, field, numbers, optional, require, texts
from .figure_style import Style
from .model import MAX_PIPELINES, MODES, Document
from .overlays import Overlays
from .viewpoint import Viewpoint


def describe(document: Document, viewpoint: Viewpoint) -> Fields:
    """Points stay as Datasets, which the writer spells out a few at a time."""
    data = document.all_data
    fields: Fields = {
        "classes": [{"name": name, "style": style} for name, style in zip(data.classes, document.styles, strict=True)],
        "axes": data.features,
        "plane": _describe_plane(document),
        "sample": data.sample and data.sample.spec(),
        "pipelines": [[stage.spec() for stage in pipeline] for pipeline in document.pipelines],
        "active": document.active,
        "query": document.all_query,
        "standardise": document.standardise,
        "mode": document.mode,
        "views": [view.spec() for view in document.views.values()],
        "shade_disagreement": document.shade_disagreement,
        "practice": document.practice,
        "overlays": asdict(document.overlays),
        "viewpoint": asdict(viewpoint),
        "test_classes": None if data.test is None else data.test.classes,
    }
    if changes := document.figure.changes():
        fields["figure"] = changes
    if data.sample and len(document.edited_rows):
        fields["edited_rows"] = document.edited_rows.tolist()
    return fields | {"points": data, "test_points": data.test}


def _describe_plane(document: Document) -> Fields:
    if document.axes is None and (components := document.components):
        return {"centre": components.centre.tolist(), "components": components.vectors.tolist()}
    return {"features": document.axes, "only": document.whole is not None}


def read(fields: Fields) -> tuple[Document, Viewpoint]:
    data, styles = _data(fields)
    pipelines = tuple(as_pipeline(texts(stages, "pipelines")) for stages in field(fields, "pipelines", list))
    active, mode = field(fields, "active", int), field(fields, "mode", str)
    require(0 <= active < len(pipelines) <= MAX_PIPELINES, "pipelines")
    require(mode in MODES and (mode != "compare" or len(pipelines) > 1), "mode")
    views = [parse(text, VIEWS, "view") for text in (*VIEWS, *texts(fields.get("views"), "views"))]
    query = None if fields.get("query") is None else numbers(fields["query"], "query", (len(data.features),))
    edited = numbers(fields.get("edited_rows", []), "edited_rows")
    require(edited.ndim == 1 and np.isin(edited, np.arange(len(data))).all(), "edited_rows")
    document = Document(
        data,
        styles,
        pipelines,
        active,
        standardise=field(fields, "standardise", bool),
        mode=mode,
        views={view.name: view for view in views},
        shade_disagreement=field(fields, "shade_disagreement", bool),
        practice=optional(fields, "practice", bool) or False,
        overlays=_overlays(optional(fields, "overlays", dict) or {}),
        has_own_points=data.sample is None,
    )
    document = document.with_query(query).with_edited_rows(np.unique(edited).astype(np.intp))
    figure = _figure(optional(fields, "figure", dict) or {})
    document = replace(_on_plane(document, field(fields, "plane", dict)), figure=figure)
    return document, _viewpoint(field(fields, "viewpoint", dict))


def _data(fields: Fields) -> tuple[Dataset, tuple[int, ...]]:
    classes = field(fields, "classes", list)
    names = texts([field(each, "name", str) for each in classes], "classes")
    styles = tuple(field(each, "style", int) for each in classes)
    require(0 < len(names) == len(set(names)) == len(set(styles) & set(range(MAX_CLASSES))), "classes")
    features = texts(fields.get("axes"), "axes")
    require(features, "axes")
    sample = None if fields.get("sample") is None else parse_sample(field(fields, "sample", str))
    require(sample is None or (sample.class_count <= len(names) and sample.features == len(features)), "sample")
    test = None
    if fields.get("test_points") is not None:
        test = _dataset(fields, "test_points", texts(fields.get("test_classes"), "test_classes"), features)
    return _dataset(fields, "points", names, features, sample=sample, test=test), styles


def _dataset(fields: Fields, key: str, classes: tuple[str, ...], features: tuple[str, ...], **more: Any) -> Dataset:
    count = len(features)
    if isinstance(shared := fields.get(key), Dataset):  # another part of the file has these points
        require(len(shared.features) == count and shared.labels.max(initial=-1) < len(classes), key)
        same = Dataset(shared.points, shared.labels, classes, features, **more)
        return shared if _trappings(same) == _trappings(shared) else same
    rows = numbers(field(fields, key, list) or np.empty((0, count + 1)), key)
    require(rows.shape[1:] == (count + 1,) and np.isin(rows[:, -1], range(len(classes))).all(), key)
    return Dataset(as_points(rows[:, :-1], "point", count), rows[:, -1].astype(np.intp), classes, features, **more)


def _trappings(data: Dataset) -> tuple[object, ...]:
    return data.classes, data.features, data.sample, data.test


def _on_plane(document: Document, fields: Fields) -> Document:
    count = len(document.data.features)
    if "components" in fields:
        centre = as_points(numbers(fields.get("centre"), "centre", (count,)), "centre", count)[0]
        vectors = numbers(fields["components"], "components", (2, count))
        require(count > 2 and np.abs(vectors).max() < 2 and np.allclose(vectors @ vectors.T, np.eye(2)), "components")
        return replace(document, axes=None, components=Components(centre, vectors, document.standardise))
    axes = field(fields, "features", list)
    require(len(axes) == 2 and all(type(axis) is int for axis in axes), "features")
    document = document.with_axes((axes[0], axes[1]))
    return document.narrowed() if optional(fields, "only", bool) else document


def _overlays(fields: Fields) -> Overlays:
    switches: Fields = {key: optional(fields, key, bool) for key in asdict(Overlays())}
    return Overlays(**{key: value for key, value in switches.items() if value is not None})


def _figure(fields: Fields) -> Style:
    return Style(**{key: fields[key] for key in Style.parameters() if key in fields})


def _viewpoint(fields: Fields) -> Viewpoint:
    left, right, bottom, top = numbers(fields.get("extent"), "extent", (4,)).tolist()
    Grid.over((left, right, bottom, top), (1, 1))
    aspect, step = fields.get("aspect"), fields.get("step")
    require(aspect is None or (type(aspect) in (int, float) and 0 < aspect <= sys.float_info.max), "aspect")
    require(step is None or (type(step) is int and step >= 0), "step")
    return Viewpoint((left, right, bottom, top), aspect, step, field(fields, "numbered", bool))
