"""Prints the tables of docs/performance.md. Name sections to run only those: make bench ONLY="maps clicks"."""

import sys

from tests.benchmarks import evaluation, hand, page, peers, scaling, scenes, trees, window

SECTIONS = {
    "maps": peers.maps,
    "neighbours": peers.methods,
    "trees": trees.trees,
    "quality": trees.quality,
    "evaluation": evaluation.evaluation,
    "files": peers.files,
    "starting": window.starting,
    "clicks": window.window,
    "drags": window.drags,
    "hand": hand.hand,
    "scenes": scenes.scenes,
    "page": page.page,
    "growth": scaling.growth,
    "awkward": scaling.awkward,
    "commands": scaling.commands,
}

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"unknown section {', '.join(unknown)}; choose from {', '.join(SECTIONS)}")
for name in sys.argv[1:] or SECTIONS:
    SECTIONS[name]()
