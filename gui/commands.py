"""The `run` and `export` commands. Neither needs a display."""

import json
import re
import sys
from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.evaluation.cross_validation import cross_validation
from algorithms.evaluation.scores import score
from algorithms.model import Model, fitting
from algorithms.narration.timeline import Timeline
from algorithms.parameters import parse
from algorithms.pipeline import as_pipeline
from algorithms.registry import VIEWS
from algorithms.stage import TIE
from algorithms.story import Story
from algorithms.tables.names import find_column, folded
from algorithms.tables.options import NoClassError, TableOptions
from algorithms.tables.queries import read_queries, read_test
from algorithms.tables.table import as_csv
from algorithms.words import counted, listed
from algorithms.work import drain

from .document import storage
from .document.atomic import replacing
from .document.figure_style import PAGES, Style
from .document.formulas import as_plain
from .document.model import MAX_PIPELINES, Document
from .document.outcome import Outcome, work_out
from .document.overlays import Overlays
from .document.sources import Opened, about, open_file, open_sample
from .document.viewpoint import Viewpoint, fitted
from .figures.options import FIGURE_FORMATS, are_slides

FORMATS = (*FIGURE_FORMATS, "csv", "boundarylab")


def _given(arguments: Namespace, kind: Any) -> dict[str, Any]:
    values = {each.name: getattr(arguments, each.name, None) for each in fields(kind)}
    return {name: value for name, value in values.items() if value is not None}


def _source(arguments: Namespace) -> tuple[Opened, list[str]]:
    """The document that the arguments describe, and notes on how it was read."""
    if (arguments.file is None) == (arguments.sample is None):
        raise InputError("give either a FILE or --sample NAME")
    pipeline, options = as_pipeline(arguments.stages), TableOptions(**_given(arguments, TableOptions))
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
    document, reading = opened.document, opened.reading
    asked = arguments.query or ([document.query] if document.query and not arguments.predict else [])
    queries = [document.with_query(point).query for point in asked]
    if arguments.predict:
        with about(arguments.predict) as content:
            rows = read_queries(content, _for_other_table(arguments), document.data.features, reading)
        queries += map(tuple, rows.points.tolist())
        notes += [f"{arguments.predict.name}: {note}" for note in rows.notes]
    model = _model(document)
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


def _axes(plane: tuple[str, ...], features: tuple[str, ...]) -> tuple[int, int] | None:
    if [name.lower() for name in plane] == ["pca"]:
        return None
    if len(plane) != 2:
        raise InputError(f"--plane takes two features, such as 1,3, or pca; got {','.join(plane)!r}")
    across, up = (find_column(features, name) for name in plane)
    if across == up:
        raise InputError(f"--plane needs two different features; got {features[up]!r} twice")
    return across, up


def _arranged(document: Document, arguments: Namespace) -> Document:
    """Applies the options that only `export` has."""
    if arguments.plane:
        document = document.with_axes(_axes(arguments.plane, document.all_data.features))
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
    switches = _given(arguments, Overlays)
    document = document.with_overlays(**({"regions": True} if switches.get("shares") else {}) | switches)
    is_shaded = document.shade_disagreement or arguments.disagreement
    return replace(document, shade_disagreement=is_shaded, figure=_style(document.figure, arguments))


def _style(saved: Style, arguments: Namespace) -> Style:
    """The document's own, then the preset, and then each option."""
    given, style = _given(arguments, Style), saved.with_preset(arguments.preset) if arguments.preset else saved
    if sizes := given.keys() & {"width_mm", "height_mm"}:
        if arguments.lesson or given.get("page") in PAGES:
            raise InputError(f"a slide has the size of its --page; leave out --{min(sizes).replace('_', '-')}")
        given["page"] = "off"
    if arguments.lesson and given.get("page") not in PAGES:
        given.pop("page", None)
    is_unpaged = arguments.lesson and style.page not in PAGES
    return replace(style.with_preset("slide") if is_unpaged else style, **given)


def _are_steps_chosen(arguments: Namespace) -> bool:
    return arguments.step is not None or arguments.steps is not None or arguments.key_steps


def _check_whole_exports(arguments: Namespace, suffix: str, document: Document) -> None:
    for name in ("lesson", "worksheet"):
        if getattr(arguments, name) and suffix != "pdf":
            raise InputError(f"--{name} writes a PDF; end the file's name in .pdf")
        if getattr(arguments, name) and _are_steps_chosen(arguments):
            raise InputError(f"--{name} chooses its own steps; leave out --step, --steps and --key-steps")
    if arguments.lesson and document.lesson is None:
        raise InputError("there is no lesson here; for slides of these steps, give --preset slide --key-steps")
    changes = ("stages", "query", "view", "versus", "plane", "features", "standardise", "test", "worksheet")
    if arguments.lesson and any(getattr(arguments, name) for name in changes):
        raise InputError("--lesson shows the scenes as they are saved; give only options of the figure's style")


def _write_steps(arguments: Namespace, outcome: Outcome, viewpoint: Viewpoint, is_as_saved: bool) -> list[str]:
    """Gives notes. Each writer is imported only when it is wanted, since matplotlib is slow to load."""
    path, document, timeline = arguments.output, outcome.document, outcome.run.timeline
    suffix, style = path.suffix[1:].lower(), document.figure
    steps = _chosen_steps(arguments, timeline, viewpoint.step, suffix)
    if suffix == "boundarylab":
        drain(storage.save(document, replace(viewpoint, step=None if steps[-1] == timeline.last else steps[-1]), path))
        return []
    if suffix == "html":
        from .figures.web.page import write_page

        # A lesson's text would not be true of another pipeline or other features.
        is_lesson = document.lesson and is_as_saved and not (arguments.plane or arguments.features)
        whole = None if is_lesson else range(timeline.last + 1)
        chosen = steps if _are_steps_chosen(arguments) else whole
        return drain(write_page(path, outcome, viewpoint, chosen, as_plain(style.title)))
    if arguments.worksheet:
        from .figures.worksheet.writing import Worksheet

        return drain(Worksheet(outcome, style).write(path))
    from .figures.slides import write_lesson, write_timeline
    from .figures.writing import Export

    if arguments.lesson and document.lesson:
        return drain(write_lesson(document.lesson, style, path))
    export = Export(outcome, viewpoint, steps, style)
    return drain(write_timeline(export, path) if are_slides(style, suffix, steps) else export.write(path))


def export(arguments: Namespace) -> None:
    path: Path = arguments.output
    suffix = path.suffix[1:].lower()
    if suffix not in FORMATS:
        raise InputError(f"cannot tell the format of {path.name!r}; end it in .{', .'.join(FORMATS)}")
    opened, notes = _source(arguments)
    loses_data = suffix == "csv" or (suffix == "boundarylab" and (arguments.features or arguments.x or arguments.y))
    inputs = filter(None, (arguments.file, arguments.test))
    if loses_data and path.exists() and any(map(path.samefile, inputs)):
        raise InputError(f"{path} is the input, and its other rows and columns would be lost; choose another name")
    document = _arranged(opened.document, arguments)
    _check_whole_exports(arguments, suffix, document)
    viewpoint = opened.viewpoint or fitted(document)
    if opened.viewpoint and document.axes != opened.document.axes:
        viewpoint = replace(fitted(document), step=viewpoint.step, numbered=viewpoint.numbered)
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
        notes += [*outcome.run.notes, *_write_steps(arguments, outcome, viewpoint, is_as_saved)]
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
