"""The `run` and `export` commands. Neither needs a display."""

import json
import re
import sys
from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.errors import InputError
from algorithms.evaluation.scores import score
from algorithms.model import Model, fitting
from algorithms.narration.timeline import Timeline
from algorithms.parameters import parse
from algorithms.pipeline import as_pipeline
from algorithms.registry import VIEWS
from algorithms.stage import TIE
from algorithms.story import Story
from algorithms.tables.table import TableOptions, as_csv
from algorithms.work import drain

from .document import storage
from .document.atomic import replacing
from .document.model import MAX_PIPELINES, Document
from .document.outcome import Outcome, work_out
from .document.sources import Opened, about, open_file, read_test, sample_data
from .document.viewpoint import fitted
from .figures.options import FIGURE_FORMATS, Style

FORMATS = (*FIGURE_FORMATS, "csv", "boundarylab")


def _given(arguments: Namespace, kind: Any) -> dict[str, Any]:
    values = {each.name: getattr(arguments, each.name) for each in fields(kind)}
    return {name: value for name, value in values.items() if value is not None}


def _source(arguments: Namespace) -> tuple[Opened, list[str]]:
    """The document that the arguments describe, and notes on how it was read."""
    if (arguments.file is None) == (arguments.sample is None):
        raise InputError("give either a FILE or --sample NAME")
    pipeline, options = as_pipeline(arguments.stages), TableOptions(**_given(arguments, TableOptions))
    if arguments.file is None:
        opened = Opened(Document.of(sample_data(arguments.sample)))
    else:
        opened = open_file(arguments.file, options)
    document, viewpoint, reading = opened.document, opened.viewpoint, opened.reading
    notes = list(reading.notes) if reading else []
    if arguments.stages:
        document = replace(document.with_pipeline(pipeline), mode="steps")
    if arguments.standardise and not document.standardise:
        document, viewpoint = replace(document, standardise=True), None
    if arguments.test:
        like = (
            [reading.names[column] for column in reading.columns if column is not None]
            if reading
            else [*document.data.features]
        )
        with about(arguments.test) as content:
            test = read_test(content, replace(options, sheet=None, separator=None), like)
        document = document.with_test(test.data)
        notes += [f"{arguments.test.name}: {note}" for note in test.notes]
    return Opened(document, viewpoint), notes


def _model(document: Document) -> Model:
    return drain(fitting(document.data, document.pipeline, document.standardise))


def _outcome(document: Document) -> Outcome:
    outcome = drain(work_out(document))
    if refusal := next((run.refusal for run in outcome.runs if run.refusal), ""):
        raise InputError(refusal)
    return outcome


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
    opened, notes = _source(arguments)
    document = opened.document
    queries = [document.with_query(xy).query for xy in arguments.query or ([document.query] if document.query else [])]
    model = _model(document)
    report = model.summary | {"notes": notes + list(model.notes)}
    if document.data.test is not None and document.data.held_out:
        test = drain(score(model.predictor, document.data.held_out))
        report["test"] = {"points": test.points, "errors": test.errors, "rejected": test.rejected}
    if queries:
        report["queries"] = _answered(model, np.array(queries))
    if arguments.explain:
        report["steps"] = _captions(model, queries)
    # A reader at a terminal gets ≤ itself. A program gets its escape, which every encoding can carry.
    print(json.dumps(report, ensure_ascii=not (sys.stdout.isatty() and sys.stdout.encoding == "utf-8")))


def _answered(model: Model, queries: Any) -> list[dict[str, Any]]:
    answers, entries = model.answers(queries), []
    for place, ((x, y), label) in enumerate(zip(queries.tolist(), answers.labels.tolist(), strict=True)):
        entry = {"x": x, "y": y, "label": model.classes[label] if label >= 0 else None}
        if label < 0:
            entry["rejected"] = "tie" if label == TIE else "too far"
        for key in ("neighbours", "distances_computed"):
            if (values := getattr(answers, key)) is not None:
                entry[key] = values[place].tolist()
        entries.append(entry)
    return entries


def _chosen_steps(arguments: Namespace, timeline: Timeline, saved: int | None, suffix: str) -> list[int]:
    def checked(step: int) -> int:
        if not -timeline.last - 1 <= step <= timeline.last:
            raise InputError(f"there is no step {step}; the steps run from 0 to {timeline.last}")
        return step % (timeline.last + 1)

    if arguments.step is not None:
        return [checked(arguments.step)]
    if arguments.steps is None and not arguments.key_steps and suffix != "gif":
        return [timeline.last if saved is None else min(saved, timeline.last)]
    ends = re.fullmatch(r"(-?\d{1,12})?:(-?\d{1,12})?", arguments.steps or ":")
    if not ends:
        raise InputError(f"--steps takes A:B, such as 0:20; got {arguments.steps!r}")
    first, last = checked(int(ends[1] or 0)), checked(min(int(ends[2] or -1), timeline.last))
    if first > last:
        raise InputError(f"--steps {arguments.steps} ends before it starts")
    return timeline.key_steps(first, last) if arguments.key_steps else list(range(first, last + 1))


def _arranged(document: Document, arguments: Namespace) -> Document:
    """Applies the options that only `export` has."""
    if arguments.query:
        if len(arguments.query) > 1:
            raise InputError("a figure shows one query; give --query once")
        document = document.with_query(arguments.query[0])
    if arguments.versus:
        pipelines = (document.pipeline, *(as_pipeline(text.split()) for text in arguments.versus))
        if len(pipelines) > MAX_PIPELINES:
            raise InputError(f"at most {MAX_PIPELINES} pipelines can be compared")
        document = replace(document, pipelines=pipelines, active=0, mode="compare")
    if arguments.view:
        view = parse(arguments.view, VIEWS, "view")
        document = replace(document, mode=view.name, views=document.views | {view.name: view})
    return replace(document, shade_disagreement=document.shade_disagreement or arguments.disagreement)


def export(arguments: Namespace) -> None:
    path: Path = arguments.output
    suffix, style = path.suffix[1:].lower(), Style(**_given(arguments, Style))
    if suffix not in FORMATS:
        raise InputError(f"cannot tell the format of {path.name!r}; end it in .{', .'.join(FORMATS)}")
    opened, notes = _source(arguments)
    if suffix == "csv" and any(
        source and path.exists() and path.samefile(source) for source in (arguments.file, arguments.test)
    ):
        raise InputError(f"{path} is the input, and its other rows and columns would be lost; choose another name")
    document = _arranged(opened.document, arguments)
    viewpoint = opened.viewpoint or fitted(document)
    is_as_saved = not (arguments.stages or arguments.query or arguments.view or arguments.versus)
    viewpoint = replace(
        viewpoint, step=viewpoint.step if is_as_saved else None, numbered=viewpoint.numbered or arguments.numbered
    )
    if suffix == "csv":
        model = _model(document)
        with replacing(path) as draft:
            draft.write_bytes(as_csv(document.data, model.kept))
        notes += model.notes
    else:
        outcome = _outcome(document)
        steps = _chosen_steps(arguments, outcome.run.timeline, viewpoint.step, suffix)
        notes += outcome.run.notes
        if suffix == "boundarylab":
            step = None if steps[-1] == outcome.run.timeline.last else steps[-1]
            drain(storage.save(document, replace(viewpoint, step=step), path))
        else:
            from .figures.writing import Export

            notes += drain(Export(outcome, viewpoint, steps, style).write(path))
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
