"""Prints the tables of docs/performance.md. Name sections to run only those: make bench ONLY="maps window"."""

import sys

from tests.benchmarks import peers, scaling, window

SECTIONS = {
    "maps": peers.maps,
    "methods": peers.methods,
    "files": peers.files,
    "window": window.window,
    "quality": peers.quality,
    "library": scaling.library_scaling,
    "clicks": window.window_scaling,
    "commands": scaling.commands,
    "shapes": scaling.shapes,
}

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"unknown section {', '.join(unknown)}; choose from {', '.join(SECTIONS)}")
for name in sys.argv[1:] or SECTIONS:
    SECTIONS[name]()
