"""Compared pipelines are ranked by one measure: test or fresh points if there are any, or else cross-validation."""

from algorithms.evaluation.scores import Score, score
from algorithms.model import Model
from algorithms.words import counted, percent
from algorithms.work import Work

from .outcome import Outcome

RANKS = ("1st", "2nd", "3rd", "4th")


def _size(model: Model) -> str:
    facts = model.predictor.facts
    return counted(int(facts["leaves"]), "leaf", "leaves") if "leaves" in facts else counted(len(model.kept), "point")


def _lines(outcome: Outcome, scores: list[Score | None]) -> list[str]:
    lines = []
    for run, own in zip(outcome.runs, scores, strict=True):
        if run.model is None or own is None:
            lines.append(_size(run.model) if run.model else "Not computed")
            continue
        rank = RANKS[sum(other.misses < own.misses for other in scores if other)]
        rates = f"{percent(own.error_rate)} wrong, {percent(own.reject_rate)} rejected"
        lines.append(f"{rank} {'on' if run.model.data.held_out else 'by'} {own.name}: {rates}; {_size(run.model)}")
    return lines


def verdicts(outcome: Outcome) -> Work[list[str]]:
    """Each run's rank, errors and size, in a line. A rejection counts against a rank as an error does."""
    held_out, scores = outcome.document.data.held_out, list[Score | None]()
    for run in outcome.runs:
        if run.model and held_out:
            scores.append((yield from score(run.model.predictor, held_out)))
        else:
            scores.append((yield from run.validation.resolve()) if run.validation else None)
    return _lines(outcome, scores)
