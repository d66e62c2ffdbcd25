"""The `run` command, and the opening of a source, which `export` shares. It needs no display."""

import json
import sys
from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

import numpy as np

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.evaluation.cross_validation import cross_validation
from algorithms.evaluation.scores import score
from algorithms.model import Model, fitting
from algorithms.pipeline import as_pipeline
from algorithms.stage import TIE
from algorithms.story import Story
from algorithms.tables.names import folded
from algorithms.tables.options import NoClassError, TableOptions
from algorithms.tables.queries import read_queries, read_test
from algorithms.words import counted, listed
from algorithms.work import drain

from .document.model import Document
from .document.sources import Opened, about, open_file, open_sample


def given_options(arguments: Namespace, kind: Any) -> dict[str, Any]:
    values = {each.name: getattr(arguments, each.name, None) for each in fields(kind)}
    return {name: value for name, value in values.items() if value is not None}


def open_source(arguments: Namespace) -> tuple[Opened, list[str]]:
    """The document that the arguments describe, and notes on how it was read."""
    if (arguments.file is None) == (arguments.sample is None):
        raise InputError("give either a FILE or --sample NAME")
    pipeline, options = as_pipeline(arguments.stages), TableOptions(**given_options(arguments, TableOptions))
    opened, notes = _opened(arguments, options), []
    if _is_xyz_asked_as_xy(opened, arguments):
        opened = _opened(arguments, replace(options, x="x", y="y"))
        notes.append("Left out 'z': the query has two numbers, so only x and y are used.")
    document, viewpoint, reading = opened.document, opened.viewpoint, opened.reading
    notes += map(str, reading.notes if reading else ())
    if arguments.stages:
        document = replace(document.with_pipeline(pipeline), mode="steps")
    if arguments.standardise and not document.standardise:
        document, viewpoint = replace(document, standardise=True), None
    if arguments.test:
        with about(arguments.test) as content:
            try:
                test = read_test(content, _for_other_table(arguments), document.all_data, reading)
            except NoClassError as error:
                raise InputError(f"{error.cause}; `run --predict` classifies rows that have no class") from None
        document = document.with_test(test.data)
        notes += [f"{arguments.test.name}: {note}" for note in test.notes]
    for query in arguments.query or ():
        if len(query) != len(features := document.data.features):
            raise InputError(
                f"--query needs {counted(len(features), 'number')}, for {listed(features)}; got {len(query)}. "
                "To use other features, give --features, or --x and --y"
            )
    return Opened(document, viewpoint, reading), notes


def _opened(arguments: Namespace, options: TableOptions) -> Opened:
    if arguments.file is None:
        return open_sample(arguments.sample, options, arguments.standardise)
    return open_file(arguments.file, options, arguments.standardise)


def _is_xyz_asked_as_xy(opened: Opened, arguments: Namespace) -> bool:
    """The columns named x and y come first, even beside a z, if every query is a place among them."""
    names = set(map(folded, opened.document.data.features))
    is_guessed = opened.reading is not None and opened.reading.roles.are_features_guessed
    return is_guessed and {"x", "y"} < names and {len(query) for query in arguments.query or ()} == {2}


def _for_other_table(arguments: Namespace) -> TableOptions:
    """A table that goes with the training points has its columns matched to theirs."""
    return TableOptions(
        encoding=arguments.encoding, decimal=arguments.decimal, label="" if arguments.label == "" else None
    )


def model_of(document: Document) -> Model:
    return drain(fitting(document.data, document.pipeline, document.standardise))


def _captions(model: Model, queries: list[Any]) -> list[str]:
    """The steps of fitting, once, and then those of each query."""
    story, captions = Story(model), list[str]()
    for query in queries or [None]:
        timeline = story.timeline(query)
        first = story.fitting_steps if captions else 0
        captions += [drain(timeline.full_frame(step, charts=False)).caption for step in range(first, timeline.last + 1)]
    return captions


def run(arguments: Namespace) -> None:
    if sys.stdout is None:
        raise InputError("cannot write the output: it is closed")
    opened, notes = open_source(arguments)
    document, reading = opened.document, opened.reading
    asked = arguments.query or ([document.query] if document.query and not arguments.predict else [])
    queries = [document.with_query(point).query for point in asked]
    if arguments.predict:
        with about(arguments.predict) as content:
            rows = read_queries(content, _for_other_table(arguments), document.data.features, reading)
        queries += map(tuple, rows.points.tolist())
        notes += [f"{arguments.predict.name}: {note}" for note in rows.notes]
    model = model_of(document)
    label = reading.roles.label and reading.roles.label.name if reading else "label"
    report = model.summary | {"features": document.data.features, "label": label, "notes": notes + list(model.notes)}
    if arguments.folds is not None:
        report["cross_validation"] = _cross_validated(document, arguments.folds)
    if document.data.test is not None and document.data.held_out:
        test = drain(score(model.predictor, document.data.held_out))
        report["test"] = {"points": test.points, "errors": test.errors, "rejected": test.rejected}
    if queries:
        report["queries"] = _answered(model, np.array(queries))
    if arguments.explain:
        report["steps"] = _captions(model, queries)
    # A reader at a terminal gets ≤ itself. A program gets its escape, which every encoding can carry.
    print(json.dumps(report, ensure_ascii=not (sys.stdout.isatty() and sys.stdout.encoding == "utf-8")))


def _cross_validated(document: Document, folds: int) -> dict[str, Any]:
    result = drain(cross_validation(document.data, document.pipeline, document.standardise, folds))
    counts = {key: getattr(result, key) for key in ("folds", "points", "errors", "rejected")}
    return counts | {"confusion": result.confusion.tolist()}


def _answered(model: Model, queries: Array) -> list[dict[str, Any]]:
    answers, entries = model.answers(queries), []
    for place, (point, label) in enumerate(zip(queries.tolist(), answers.labels.tolist(), strict=True)):
        entry = {"x": point[0], "y": point[1]} if len(point) == 2 else {}
        entry |= {"point": point, "label": model.classes[label] if label >= 0 else None}
        if label < 0:
            entry["rejected"] = "tie" if label == TIE else "too far"
        for key in ("neighbours", "distances_computed"):
            if (values := getattr(answers, key)) is not None:
                entry[key] = values[place].tolist()
        entries.append(entry)
    return entries
