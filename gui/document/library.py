"""Documents for models that were fitted in Python."""

from dataclasses import replace

from algorithms.errors import InputError
from algorithms.model import Model
from algorithms.pipeline import as_pipeline
from algorithms.reference.foreign import Foreign

from .model import Document


def document_of(model: Model) -> Document:
    if not isinstance(model, Model):
        raise InputError(f"give a model from algorithms.fit, or a BoundaryClassifier's model_; got {model!r:.40}")
    return Document.of(model.data, model.standardise).with_pipeline(model.pipeline)


def without_foreign_stages(document: Document) -> Document:
    """All of it that a file can hold."""
    kept = ([stage for stage in pipeline if not isinstance(stage, Foreign)] for pipeline in document.pipelines)
    if lesson := document.lesson:
        scenes = tuple(replace(scene, document=without_foreign_stages(scene.document)) for scene in lesson.scenes)
        document = replace(document, lesson=replace(lesson, scenes=scenes))
    return replace(document, pipelines=tuple(map(as_pipeline, kept)))
