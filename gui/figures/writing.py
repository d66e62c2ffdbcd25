"""Steps to files: one picture, numbered pictures, a multi-page PDF or a GIF."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from algorithms.arrays import evenly
from algorithms.errors import InputError
from algorithms.work import Progress, Work, quietly

from ..document.atomic import replacing
from ..document.figure_style import Style
from ..document.outcome import Outcome
from ..document.viewpoint import Viewpoint
from .options import MOST_GIF_PIXELS, MOST_STEPS, numbered_files
from .pdf_pages import pdf_pages
from .sheet import Sheet
from .survey import survey

PALETTE_FRAMES = 5
LAST_FRAME_HOLD = 4


@dataclass(frozen=True, eq=False)
class Export:
    outcome: Outcome
    viewpoint: Viewpoint
    steps: Sequence[int]
    style: Style
    text: str = ""
    """A scene's, for its slides."""

    def sheet(self, suffix: str) -> Work[Sheet]:
        if self.outcome.refusal:
            raise InputError(self.outcome.refusal)
        if not 0 < len(self.steps) <= MOST_STEPS:
            raise InputError(
                f"that is {len(self.steps):,} steps; export from 1 to {MOST_STEPS:,}, or only the key ones"
            )
        in_view = replace(self.viewpoint, extent=self.style.limited(self.viewpoint.extent))
        found = yield from quietly(survey(self.outcome, in_view, self.steps, self.style.scores == "on"), Progress())
        return Sheet(self.outcome, self.viewpoint, self.style, found, suffix, self.text)

    def each_step(self, sheet: Sheet, steps: Sequence[int], take: Callable[[int], object]) -> Work[None]:
        for done, step in enumerate(steps):
            share = Progress(done / len(steps))
            yield share
            yield from quietly(sheet.show(self.outcome.run.timeline.frame(step)), share)
            take(step)

    def picture(self) -> Work[tuple[bytes, list[str]]]:
        """The last of the steps as a PNG, with any notes."""
        sheet = yield from self.sheet("png")
        yield from sheet.show(self.outcome.run.timeline.frame(self.steps[-1]))
        return sheet.encoded("png"), sheet.notes()

    def write(self, path: Path) -> Work[list[str]]:
        """Nothing is written unless all of it is. Returns notes for the user."""
        suffix = path.suffix[1:].lower()
        with replacing(path) as draft:
            sheet = yield from self.sheet(suffix)
            if suffix == "pdf":
                with pdf_pages(draft) as add_page:
                    yield from self.each_step(
                        sheet, self.steps, lambda _: add_page(sheet.figure, sheet.missing, sheet.font)
                    )
            elif suffix == "gif":
                yield from self._gif(sheet, draft)
            else:
                drafts = numbered_files(draft, self.steps)
                yield from self.each_step(
                    sheet, self.steps, lambda step: drafts.get(step, draft).write_bytes(sheet.encoded(suffix))
                )
        return sheet.notes()

    def _gif(self, sheet: Sheet, path: Path) -> Work[None]:
        width, height = sheet.canvas.get_width_height()
        if width * height * len(self.steps) > MOST_GIF_PIXELS:
            raise InputError(
                f"a GIF holds at most {MOST_GIF_PIXELS:,} pixels in all; lower the dpi or take fewer steps"
            )
        # One palette for every frame makes the file several times smaller and quicker to write.
        samples: list[Image.Image] = []
        spread = [self.steps[at] for at in evenly(len(self.steps), PALETTE_FRAMES)]
        yield from quietly(self.each_step(sheet, spread, lambda _: samples.append(sheet.image())), Progress())
        theme = sheet.pen.theme
        exact = [theme.paper, *theme.roles.values()]
        exact += [colour for style in sheet.pen.styles for colour in (theme.classes[style], theme.region(style))]
        exact = [colour for colour in exact if colour == theme.paper or min(bytes.fromhex(colour[1:])) < 248]
        strip = Image.frombytes("RGB", (width, height * len(samples)), b"".join(each.tobytes() for each in samples))
        palette = strip.quantize(255 - len(exact), Image.Quantize.FASTOCTREE)
        wanted = np.frombuffer(bytes.fromhex("".join(exact).replace("#", "")), np.uint8).reshape(-1, 3)
        found = np.reshape(palette.getpalette() or [], (-1, 3))
        # Pillow matches colours roughly, so a near miss in the palette would take the place of the real one.
        distinct = found[np.abs(found[:, None] - wanted).max(axis=2).min(axis=1) > 6]
        palette.putpalette(np.vstack([wanted, distinct]).ravel().tolist())

        frames: list[Image.Image] = []
        yield from self.each_step(
            sheet,
            self.steps,
            lambda _: frames.append(sheet.image().quantize(palette=palette, dither=Image.Dither.NONE)),
        )
        pause = round(1000 * self.style.seconds)
        durations = [pause] * (len(frames) - 1) + [pause * LAST_FRAME_HOLD]
        frames[0].save(path, "gif", save_all=True, append_images=frames[1:], duration=durations, loop=0)
