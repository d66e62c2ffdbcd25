"""How a document's figure looks when it is exported. It is saved with the document."""

import re
from dataclasses import dataclass, field, fields, replace
from typing import Any

from algorithms.errors import InputError
from algorithms.geometry import Extent
from algorithms.parameters import Configurable, Parameter, choice, number, whole

from .viewpoint import is_drawable

PAGES = {"16:9": (338.667, 190.5), "a4": (297.0, 210.0)}
"""Width and height in mm."""
CORNERS = ("top-left", "top-right", "bottom-left", "bottom-right")
MARKERS = (
    "circle", "triangle", "square", "diamond", "triangle-down", "plus", "cross", "star", "triangle-left",
    "triangle-right", "hourglass", "bar", "four-point-star", "y", "bow-tie", "upright-bar", "dome", "arrowhead",
    "y-down", "six-point-star",
)  # fmt: skip
"""In the order of the theme's shapes."""
OF_ONE_PICTURE = ("limits", "scale", "x_label", "y_label", "headings", "columns")
"""The settings that each scene of a lesson keeps to itself in a deck of slides."""
LONGEST_TEXT = 500
PRESETS: dict[str, dict[str, Any]] = {
    "standard": {"page": "off", "width_mm": 160, "font_size": None, "caption": "on", "scores": "on"},
    "one-column": {"page": "off", "width_mm": 85, "font_size": 8, "caption": "off", "scores": "off"},
    "two-columns": {"page": "off", "width_mm": 175, "font_size": 8, "caption": "off", "scores": "off"},
    "slide": {"page": "16:9", "font_size": None, "caption": "on", "scores": "on"},
}
_FORMULAS = "A formula goes between dollar signs, such as $x_1$."


def _text(label: str, help: str, is_rare: bool = True) -> Any:
    return field(default="", metadata={"parameter": Parameter(label, help, is_text=True, is_rare=is_rare)})


def _entries(text: str) -> list[str]:
    return [each.strip().lower() for each in text.split(",")] if text else []


def _hex_colour(name: str) -> str:
    from PIL.ImageColor import getrgb  # the window starts sooner without Pillow

    try:
        return "#" + bytes(getrgb(name)[:3]).hex()
    except ValueError:
        raise InputError(f"a class's colour is a name such as teal, or #rrggbb; got {name!r:.40}") from None


@dataclass(frozen=True, kw_only=True)
class Style(Configurable):
    name = "export"
    title: str = _text("Title", f"Above the figure. {_FORMULAS}", is_rare=False)  # type: ignore[misc]
    font: str = _text("Font", "The name of an installed font, in place of DejaVu Sans.", is_rare=False)
    font_size: float | None = number(
        None, "Font size (pt)", "No text is more than a point smaller. Automatic follows the width.", 4, 72, off="auto"
    )
    width_mm: float = number(160, "Width (mm)", "The width of the whole figure.", 40, 1000)
    content: str = choice(
        "Show", "The plane, the diagrams and charts beside it, or both.", "auto", "plane", "both", "panels"
    )
    legend: str = choice(
        "Legend", "Names the classes and the marks. On puts it below.", "on", "above", "right", *CORNERS, "off"
    )
    caption: str = choice("Caption", "The step's caption, below the figure.", "on", "off")
    seconds: float = number(0.6, "Seconds a step", "For a GIF.", 0.02, 60)
    height_mm: float | None = number(
        None, "Height (mm)", "The height of the whole figure.", 20, 1000, off="auto", is_rare=True
    )
    page: str = choice(
        "Page", "A slide of this size. A PDF of several gets a title page and numbers.", "off", *PAGES, is_rare=True
    )
    dpi: int | None = whole(
        None, "Dots per inch", "Automatic is 300 for PNG and 130 for GIF.", 30, 2400, off="auto", is_rare=True
    )
    columns: int | None = whole(None, "Columns", "How many panels stand side by side.", 1, 4, off="auto", is_rare=True)
    letters: str = choice("Letters", "(a), (b) and so on, above compared panels.", "on", "off", is_rare=True)
    headings: str = _text("Headings", f"One for each panel, with semicolons between them; or off. {_FORMULAS}")
    scores: str = choice("Scores", "Each compared panel's rank and errors.", "on", "off", is_rare=True)
    limits: str = _text("Limits", "XMIN:XMAX,YMIN:YMAX. Any of the four may be left out.")
    scale: str = choice(
        "Scale",
        "Equal on both axes, or filling the frame. Auto is as on screen.",
        "auto",
        "equal",
        "fill",
        is_rare=True,
    )
    x_label: str = _text("x label", f"In place of the feature's name; or off. {_FORMULAS}")
    y_label: str = _text("y label", f"In place of the feature's name; or off. {_FORMULAS}")
    colours: str = choice("Colours", "Greyscale suits print.", "colour", "greyscale", is_rare=True)
    class_colours: str = _text("Class colours", "In the classes' order, such as teal,#d55e00. A gap keeps a colour.")
    class_markers: str = _text("Class markers", f"In the classes' order, with commas: {', '.join(MARKERS)}.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for key, parameter in self.parameters().items():
            text = getattr(self, key) if parameter.is_text else ""
            if len(text) > LONGEST_TEXT or re.search("[\ud800-\udfff]", text):
                raise InputError(f"{parameter.label} takes valid text of at most {LONGEST_TEXT} characters")
        self._typed_limits(), self.chosen_colours(), self.chosen_markers()

    def unused(self) -> set[str]:
        return {"width_mm", "height_mm"} if self.page in PAGES else set()

    @property
    def size_mm(self) -> tuple[float, float | None]:
        return PAGES.get(self.page, (self.width_mm, self.height_mm))

    def dots_per_inch(self, suffix: str) -> int:
        return self.dpi or (130 if suffix == "gif" else 300)

    @property
    def preset(self) -> str | None:
        return next((name for name in PRESETS if self.with_preset(name) == self), None)

    def with_preset(self, name: str) -> "Style":
        return replace(self, height_mm=None, **PRESETS[name])

    def on_other_axes(self) -> "Style":
        """What was typed for one plane would be untrue of another."""
        return replace(self, limits="", x_label="", y_label="")

    def without_class(self, label: int) -> "Style":
        """The other classes keep their colours and markers."""

        def without(text: str) -> str:
            return ",".join(entry for at, entry in enumerate(_entries(text)) if at != label)

        return replace(self, class_colours=without(self.class_colours), class_markers=without(self.class_markers))

    def changes(self) -> dict[str, Any]:
        """The settings that are not as they start."""
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) != each.default}

    def _typed_limits(self) -> list[float | None]:
        ends = re.fullmatch(r"(?:([^:,]*):([^:,]*))?(?:,\s*(?:([^:,]*):([^:,]*))?)?", self.limits.replace("−", "-"))
        try:
            if not ends:
                raise ValueError
            typed = [float(end) if end and end.strip() else None for end in ends.groups()]
        except ValueError:
            raise InputError(f"limits are XMIN:XMAX,YMIN:YMAX, such as -1:1,0:2.5; got {self.limits!r:.40}") from None
        if any(low is not None and high is not None and not low < high for low, high in (typed[:2], typed[2:])):
            raise InputError(f"each lower limit must be below its upper limit; got {self.limits!r:.40}")
        return typed

    def limited(self, extent: Extent) -> Extent:
        """With the typed limits in place of its own."""
        ends = zip(extent, self._typed_limits(), strict=True)
        left, right, bottom, top = (own if typed is None else typed for own, typed in ends)
        if self.limits and not is_drawable((left, right, bottom, top)):
            raise InputError(f"the limits {left:g}:{right:g},{bottom:g}:{top:g} cannot be drawn; give both ends")
        return left, right, bottom, top

    def chosen_colours(self) -> dict[int, str]:
        """As #rrggbb, by the class's number."""
        return {label: _hex_colour(name) for label, name in enumerate(_entries(self.class_colours)) if name}

    def chosen_markers(self) -> dict[int, int]:
        """As an index into MARKERS, by the class's number."""
        names = _entries(self.class_markers)
        if unknown := [name for name in names if name and name not in MARKERS]:
            raise InputError(f"a class's marker is one of {', '.join(MARKERS)}; got {unknown[0]!r:.40}")
        return {label: MARKERS.index(name) for label, name in enumerate(names) if name}
