"""Boundary Lab: open the window, or `run` or `export` without one."""

import argparse
import csv
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

COMMANDS = ("run", "export")
OVERLAYS = {
    "regions": "colour each place by its answer",
    "shares": "shade the regions by the leading class's share of the vote",
    "voronoi": "draw the Voronoi cells",
    "mistakes": "mark the points that the model gets wrong",
    "grid": "draw a grid",
    "close-up": "enlarge a step's action when it is too small to see",
}
METAVARS = {
    "font": "NAME", "font_size": "PT", "title": "TEXT", "width_mm": "W", "height_mm": "H", "columns": "N",
    "limits": "XMIN:XMAX,YMIN:YMAX", "headings": "'A;B;...'", "x_label": "TEXT", "y_label": "TEXT",
    "class_colours": "COLOUR,...", "class_markers": "MARKER,...",
}  # fmt: skip


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"boundarylab: {' '.join(message.splitlines())}\n")


def _columns(text: str) -> tuple[str, ...]:
    """A name with a comma in it goes in double quotation marks, as in CSV."""
    names = tuple(name.strip() for name in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), []))
    if not names or not all(names):
        raise argparse.ArgumentTypeError(f"expected columns with commas between them; got {text!r}")
    return names


def _read_queries(parser: Parser, arguments: argparse.Namespace) -> None:
    """--query takes any number of values, so it also swallows a FILE that comes straight after it."""

    def number(text: str) -> float | None:
        try:
            return float(text)
        except ValueError:
            return None

    for query in arguments.query or ():
        lacks_source = arguments.file is None and arguments.sample is None
        if lacks_source and len(query) > 1 and (number(query[-1]) is None or Path(query[-1]).is_file()):
            arguments.file = Path(query.pop())
        if words := [text for text in query if number(text) is None]:
            parser.error(f"--query takes numbers with spaces between them; got {words[0]!r}")
        query[:] = map(float, query)


def _command_parser(command: str) -> Parser:
    from algorithms.data.samples import SAMPLES
    from algorithms.registry import STAGES
    from algorithms.tables.numbers import DECIMAL_MARKS
    from algorithms.tables.text import SEPARATORS
    from resources import DATA

    purpose = (
        "Fit a pipeline and print the result as JSON."
        if command == "run"
        else "Write a figure, the kept points or a document."
    )
    stages = "\n".join(f"  {kind().spec()}" for kind in STAGES.values())
    parser = Parser(
        prog=f"boundarylab {command}",
        description=purpose,
        epilog=f"stages, with their defaults:\n{stages}\n\nsamples:\n  {', '.join([*SAMPLES, *DATA])}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    # Before Python 3.14, argparse takes a coordinate such as -1e-3 for an option.
    parser._negative_number_matcher = re.compile(r"-(\.?\d|inf)")
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a table or a .boundarylab document")
    add("--sample", metavar="NAME[:key=value,...]", help="generated or bundled points, in place of FILE")
    add("-a", dest="stages", action="append", default=[], metavar="STAGE", help="reducers first, then a classifier")
    add("--query", nargs="+", action="append", metavar="V", help="a point to classify: a number for each feature")
    add("--test", type=Path, metavar="FILE", help="a table of points to measure the error on")
    add("--standardise", action="store_true", help="measure distances in z-scores")
    if command == "run":
        add("--predict", type=Path, metavar="FILE", help="a table with a point to classify in each row")
        add("--folds", type=int, metavar="N", help="also cross-validate: 10 is usual, and one a point is leave-one-out")
        add("--explain", action="store_true", help="also print every step's caption, under the key 'steps'")

    add = parser.add_argument_group("reading a table (guessed if left out)").add_argument
    add("--features", type=_columns, metavar="COL,COL,...", help="columns by name, or by number from 1")
    for axis in "xy":
        add(f"--{axis}", metavar="COL", help=f"use two features only, with this one as {axis}")
    add("--label", metavar="COL", help="the column that holds the class")
    add("--encoding", metavar="E", help="such as utf-8, shift-jis or windows-1252")
    add("--separator", choices=SEPARATORS)
    add("--decimal", choices=DECIMAL_MARKS)
    add("--sheet", metavar="NAME", help="of a workbook; or the matrix of a .mat or .npz file")
    if command == "export":
        _add_export_options(parser)
        _add_look_options(parser)
    return parser


def _add_export_options(parser: Parser) -> None:
    from algorithms.registry import VIEWS

    add = parser.add_argument_group("what to export").add_argument
    add(
        "-o",
        dest="output",
        type=Path,
        required=True,
        metavar="OUT",
        help="png, svg, pdf, gif, html, csv or boundarylab",
    )
    add("--plane", type=_columns, metavar="COL,COL|pca", help="two features to draw, or the principal components")
    add("--key-steps", action="store_true", help="only the steps worth a slide")
    add("--versus", action="append", metavar="'STAGE ...'", help="another pipeline to put beside the first")
    add("--disagreement", action="store_true", help="shade where the others disagree with the first")
    add("--view", metavar="NAME[:key=value,...]", help=f"one of {', '.join(VIEWS)}, in place of the pipeline's steps")
    add("--lesson", action="store_true", help="every scene of a document's lesson, as slides in a PDF")
    add("--worksheet", action="store_true", help="an A4 PDF of questions, with the worked answers on their own page")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--step", type=int, metavar="N", help="from 0; negative counts from the end. Default: the last")
    add("--steps", metavar="A:B", help="both ends included; either may be left out")


def _add_look_options(parser: Parser) -> None:
    from gui.document.figure_style import PRESETS, Style

    add = parser.add_argument_group("on the plane, as in the View menu").add_argument
    add("--numbered", action="store_true", help="write each point's row beside it")
    for name, purpose in OVERLAYS.items():
        add(f"--{name}", action=argparse.BooleanOptionalAction, help=purpose)

    add = parser.add_argument_group("the figure's style (these override a document's own)").add_argument
    add("--preset", choices=PRESETS, help="A size, and what suits it: 160 mm, 85 mm, 175 mm, or a 16:9 page.")
    for key, parameter in Style.parameters().items():
        default = parameter.text(getattr(Style(), key))
        purpose = parameter.help + f" Default: {default}." * bool(default)
        add(f"--{key.replace('_', '-')}", choices=parameter.choices or None, metavar=METAVARS.get(key), help=purpose)


def _carry_out(argv: list[str]) -> None:
    from algorithms.errors import InputError

    action: Callable[[Any], None]
    if argv and argv[0] in COMMANDS:
        from gui import commands, export_command

        parser, action = _command_parser(argv[0]), commands.run if argv[0] == "run" else export_command.export
        arguments = parser.parse_args(argv[1:])
        _read_queries(parser, arguments)
    else:
        parser = Parser(
            prog="boundarylab",
            usage="boundarylab [FILE]\n       boundarylab run --help\n       boundarylab export --help",
            description="Click to add points and watch classifiers work, step by step.",
        )
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or a .boundarylab document")
        arguments = parser.parse_args(argv).file
        from gui.desktop.launch import launch as action
    try:
        action(arguments)
    except InputError as error:
        parser.error(str(error))


def _flush_output() -> None:
    try:
        print(end="", flush=True)
    except OSError:
        # Python would try again as it exits, and complain in words of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _was_interrupted(error: BaseException | None) -> bool:
    """Ctrl+C during a compiled call or an extension's import arrives as the cause of another error."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _was_interrupted(error.__context__))


def main(argv: list[str] | None = None) -> int:
    try:
        try:
            _carry_out(sys.argv[1:] if argv is None else argv)
        finally:
            _flush_output()
    except (Exception, KeyboardInterrupt) as error:
        if _was_interrupted(error):
            status, message = 130, "interrupted"
        elif isinstance(error, MemoryError):
            status, message = 1, "there is not enough memory; use fewer points, fewer trees or a smaller picture"
        elif isinstance(error, OSError):
            status, message = 1, f"{error.filename or 'cannot write the output'}: {error.strerror or error}"
        else:
            raise
        print(f"boundarylab: {message}", file=sys.stderr)
        return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
