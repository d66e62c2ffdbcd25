"""Classifying the rows of a table with the current pipeline, into a CSV file."""

from pathlib import Path

import numpy as np

from algorithms.errors import InputError
from algorithms.model import Model, fitting
from algorithms.stage import TIE, TOO_FAR
from algorithms.tables.queries import Queries, predictions_csv
from algorithms.words import counted
from algorithms.work import Work, aside

from ...document.atomic import replacing
from ...document.model import Document
from ..jobs import Job
from .importer import TABLES, Importer

REJECTIONS = {TIE: "(rejected: tie)", TOO_FAR: "(rejected: too far)"}


def _write(document: Document, model: Model | None, queries: Queries, path: Path) -> Work[str]:
    model = model or (yield from fitting(document.data, document.pipeline, document.standardise))
    codes = yield from model.predictor.predict(queries.points)
    names = dict(enumerate(document.data.classes)) | REJECTIONS
    content = yield from aside(lambda: predictions_csv(queries, [names[code] for code in codes.tolist()]))
    with replacing(path) as draft:
        draft.write_bytes(content)
    rejected = f", of which the pipeline rejected {count:,}" if (count := np.count_nonzero(codes < 0)) else ""
    return f"Classified {counted(len(codes), 'row')} into {path.name}{rejected}."


class Predictions:
    def __init__(self, importer: Importer) -> None:
        self.importer, self.session, self.chooser = importer, importer.session, importer.chooser
        importer.on_unlabelled = self.save

    def choose_table(self) -> None:
        if self._has_points() and (path := self.chooser.to_open("Classify a table", TABLES)):
            self.importer.read_queries(path, lambda queries: self.save(queries, f"{path.stem}-predictions"))

    def _has_points(self) -> bool:
        if not (count := len(self.session.document.data)):
            self.session.report(InputError("There are no points to learn from yet. Add some, or open a table."))
        return count > 0

    def save(self, queries: Queries, stem: str = "predictions") -> None:
        document, outcome = self.session.document, self.session.outcome
        if queries.points.shape[1] != len(document.data.features):
            self.session.report(InputError("The features changed while the table was being read. Choose it again."))
        elif self._has_points() and (path := self.chooser.to_write("Save predictions", "CSV (*.csv)", f"{stem}.csv")):
            steps = _write(document, outcome.run.model if outcome.document is document else None, queries, path)
            self.session.jobs.submit(Job(("predictions", path), steps, self.session.tell, "Classifying", is_write=True))
