"""Pictures that will probably be wanted next, drawn in time that is to spare."""

from functools import partial

from algorithms.work import Work

from ..jobs import Job, Jobs, Urgency
from .picture import Picture, Request, paint


def _paint_all(requests: list[Request]) -> Work[dict[Request, Picture]]:
    pictures = {}
    for request in requests:
        pictures[request] = yield from paint(request, None)
    return pictures


class Ahead:
    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self.pictures: dict[Request, Picture] = {}

    def draw(self, requests: list[Request]) -> None:
        running = self.jobs.running(self)
        if all(request in self.pictures for request in requests):
            self.jobs.cancel(self)
        elif running is None or running.subject != requests:
            steps, keep = _paint_all(requests), partial(setattr, self, "pictures")
            self.jobs.submit(Job(self, steps, keep, urgency=Urgency.SPARE, on_error=id, subject=requests))
