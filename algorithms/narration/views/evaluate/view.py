"""The Evaluate view's settings."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ....data.dataset import MAX_COORDINATE, MAX_POINTS
from ....errors import InputError
from ....evaluation.cross_validation import Folding, usual_folds
from ....evaluation.sweep import knobs_of
from ....model import fitting
from ....parameters import choice, number, text_field, whole
from ....work import Note, Work
from ...view import Subject, View
from .confusion import Confusion
from .stability import Stability
from .sweeping import Sweeping
from .trial import Trial

ANY_VALUE = (-MAX_COORDINATE, MAX_COORDINATE)


@dataclass(frozen=True, kw_only=True)
class EvaluateView(View):
    """How well the pipeline does on points that it has not seen."""

    name = "evaluate"
    title = "Evaluate"
    is_about_the_pipeline = True
    tabs = "show"
    show: str = choice(
        "Show",
        "The error along one parameter, which classes are confused, or the boundaries from twenty samples.",
        *("sweep", "confusion", "stability"),
    )
    sweep: str = text_field("Parameter", "The parameter that goes along the chart. A click on the chart sets it.")
    error: str = choice(
        "Error on", "Cross-validation, or the test points or fresh points if there are any.", "folds", "fresh"
    )
    samples: str = choice(
        "Samples", "New draws from the sample if there is one, or these points with replacement.", "auto", "bootstrap"
    )
    first: float | None = number(None, "From", "The sweep's first value.", *ANY_VALUE, off="auto", is_rare=True)
    last: float | None = number(None, "To", "The sweep's last value.", *ANY_VALUE, off="auto", is_rare=True)
    folds: int | None = whole(
        None,
        "Folds",
        "Automatic is 10, or 3 above 20,000 points. As many folds as points is leave-one-out.",
        *(2, MAX_POINTS),
        off="auto",
        is_rare=True,
    )
    seed: int = whole(0, "Seed", "Fixes the folds and the twenty samples.", 0, 2**31 - 1, is_rare=True)

    def unused(self) -> set[str]:
        unused = set() if self.show == "sweep" else {"sweep", "first", "last"}
        if self.show == "stability":
            return unused | {"error", "folds"}
        return unused | {"samples"} | ({"folds", "seed"} if self.error == "fresh" else set())

    @property
    def needs_charts(self) -> bool:
        return self.show != "stability"

    def options(self, subject: Subject) -> dict[str, dict[str, str]]:
        data, pipeline, sweeps = subject.data, subject.pipeline, dict[str, str]()
        for name, knob in knobs_of(pipeline, data.sample).items():
            owner = "Sample: " if knob.place is None else f"Stage {knob.place + 1}: " if len(pipeline) > 1 else ""
            sweeps[name] = owner + knob.parameter.label
        unseen = "Test points" if data.test is not None else "Fresh points" if data.sample else ""
        return {
            "sweep": sweeps,
            "error": {"folds": "Cross-validation"} | ({"fresh": unseen} if unseen else {}),
            "samples": ({"auto": "Fresh from the sample"} if data.sample else {}) | {"bootstrap": "Bootstrap"},
        }

    def suited_to(self, subject: Subject) -> Self:
        options, view = self.options(subject), self
        if self.sweep and self.sweep not in options["sweep"]:
            name = self._knob_name(subject)
            view = replace(view, sweep=name) if name else replace(view, sweep="", first=None, last=None)
        return view if self.error in options["error"] else replace(view, error="folds")

    def _knob_name(self, subject: Subject) -> str:
        """With no name it is the first. A name needs its stage only to tell it from a later stage's."""
        knobs, wanted = knobs_of(subject.pipeline, subject.data.sample), self.sweep.lower().replace("-", "_")
        return next((name for name, knob in knobs.items() if wanted in ("", name, knob.key)), "")

    def steps(self, subject: Subject) -> Work[None]:
        data, knobs = subject.data, knobs_of(subject.pipeline, subject.data.sample)
        if len(data) < 2:
            yield Note("Add at least two points to measure an error.")
            return
        if self.error == "fresh" and self.show != "stability" and data.held_out is None:
            raise InputError("evaluate: error=fresh needs a generated sample or test points")
        folding = Folding(folds=self.folds or usual_folds(len(data)), seed=self.seed)
        model = yield from fitting(data, subject.pipeline, subject.standardise)
        plane = subject.plane
        query = plane.project(np.array(subject.query)) if subject.query and not plane.is_everything else None
        trial = Trial(model, plane, folding if self.error == "folds" else None, query)
        yield from map(Note, model.notes)
        if self.show == "stability":
            yield from Stability(trial, self.samples == "bootstrap", self.seed).phases()
        elif self.show == "confusion":
            yield from Confusion(trial).phases()
        elif name := self._knob_name(subject):
            yield from Sweeping(trial, knobs[name], self.first, self.last).phases()
        elif knobs:
            raise InputError(f"evaluate: sweep must be one of {', '.join(knobs)}; got {self.sweep!r:.40}")
        else:
            raise InputError("this pipeline has no numeric parameter to sweep")
