"""The `export` command. It needs no display."""

import re
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from algorithms.errors import InputError
from algorithms.narration.timeline import Timeline
from algorithms.parameters import parse
from algorithms.pipeline import as_pipeline
from algorithms.registry import VIEWS
from algorithms.tables.names import find_column
from algorithms.tables.table import as_csv
from algorithms.work import drain

from .commands import given_options, model_of, open_source
from .document import storage
from .document.atomic import replacing
from .document.figure_style import PAGES, Style
from .document.formulas import as_plain
from .document.model import MAX_PIPELINES, Document
from .document.outcome import Outcome, work_out
from .document.overlays import Overlays
from .document.viewpoint import Viewpoint, fitted
from .figures.options import FIGURE_FORMATS, are_slides

FORMATS = (*FIGURE_FORMATS, "csv", "boundarylab")


def _outcome(document: Document) -> Outcome:
    outcome = drain(work_out(document))
    if outcome.refusal:
        raise InputError(outcome.refusal)
    return outcome


def _chosen_steps(arguments: Namespace, timeline: Timeline, saved: int | None, suffix: str) -> list[int]:
    if arguments.step is not None:
        return [timeline.checked(arguments.step)]
    if arguments.steps is None and not arguments.key_steps and suffix != "gif":
        return [timeline.last if saved is None else min(saved, timeline.last)]
    ends = re.fullmatch(r"(-?\d{1,12})?:(-?\d{1,12})?", arguments.steps or ":")
    if not ends:
        raise InputError(f"--steps takes A:B, such as 0:20; got {arguments.steps!r}")
    first, last = map(timeline.checked, (int(ends[1] or 0), min(int(ends[2] or -1), timeline.last)))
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
    switches = given_options(arguments, Overlays)
    document = document.with_overlays(**({"regions": True} if switches.get("shares") else {}) | switches)
    is_shaded = document.shade_disagreement or arguments.disagreement
    return replace(document, shade_disagreement=is_shaded, figure=_style(document.figure, arguments))


def _style(saved: Style, arguments: Namespace) -> Style:
    """The document's own, then the preset, and then each option."""
    given, style = given_options(arguments, Style), saved.with_preset(arguments.preset) if arguments.preset else saved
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
    opened, notes = open_source(arguments)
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
        model = model_of(document)
        with replacing(path) as draft:
            draft.write_bytes(as_csv(document.data, model.kept))
        notes += model.notes
    else:
        outcome = _outcome(document)
        notes += [*outcome.run.notes, *_write_steps(arguments, outcome, viewpoint, is_as_saved)]
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
