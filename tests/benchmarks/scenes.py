"""Changing scene, against a click in the same scene."""

from tests.benchmarks.timing import in_new_process, race, race_table

SCENES = 8
CASES = (("knn", 1000), ("condense-hart", 1000), ("rotation-tree:trees=25", 1000), ("knn", 20_000))


def changing(stage, size):
    """Seconds to the painted exact picture: after the key for the next scene, which has other points; after a click."""
    import time

    import numpy as np

    from gui.desktop.window.files import Source
    from gui.document.lessons import lesson_of, scene_of
    from gui.document.model import Document
    from gui.document.sources import sample_data
    from tests.benchmarks.window import Driver

    samples = [f"two-gaussians:size={size},seed={seed}" for seed in range(SCENES)]
    documents = [Document.of(sample_data(each)).with_query((0.1, 0.2)).with_pipeline((stage,)) for each in samples]
    texts = [f"Draw {seed}: the error is above $P^*$. " * 8 for seed in range(SCENES)]
    document, viewpoint = lesson_of("Draws", map(scene_of, documents, texts))
    driver, changes = Driver(samples[0], stage), []
    driver.window.files.adopt(document, viewpoint, Source(saved=document))
    for _ in range(SCENES - 1):
        driver.settle()
        began = time.perf_counter()
        driver.window.commands["scene-forward"].trigger()
        driver.until_painted()
        changes.append(time.perf_counter() - began)
    driver.settle()
    clicks = [driver.click(number) for number in range(SCENES - 1)]
    return driver.finish((float(np.median(changes)), float(np.median(clicks))))


def scenes():
    race_table("Changing scene / a click in the same scene")
    for stage, size in CASES:
        race(f"`{stage}`, {size:,} points", *in_new_process("scenes", f"changing({stage!r}, {size})"), within=1)
