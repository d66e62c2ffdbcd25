"""Clocks and tables."""

import resource
import subprocess
import sys
import time
from ast import literal_eval
from pathlib import Path

ROOT = Path(__file__).parents[2]


def best(work, repeats=5, budget=3.0):
    """The shortest of some runs in seconds, and the last result. Slow work gets fewer runs."""
    times = []
    while len(times) < repeats and sum(times) < budget:
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def rest():
    """Lets a peer's OpenMP threads stop spinning."""
    time.sleep(0.25)


def peak_megabytes():
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, ru_maxrss is inherited from the parent
        return int(status.read_text().split("VmHWM:")[1].split()[0]) // 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 2**20


def in_new_process(module, call):
    """Evaluates a call in a fresh interpreter, so that its peak memory is its own."""
    code = f"from tests.benchmarks.{module} import *; print(repr({call}))"
    output = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
    return literal_eval(output.splitlines()[-1])


def ms(seconds):
    return f"{1000 * seconds:,.1f}" if seconds < 0.1 else f"{1000 * seconds:,.0f}"


def table(title, *header):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)


def line(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def race_table(title):
    table(title, "Work", "Ours, ms", "Peer, ms", "Ratio", "Target", "Met")


def race(work, ours, peer, faster=None, within=None):
    """One row against a target: so many times faster than the peer, or within so many times its time."""
    if faster:
        line(
            work,
            ms(ours),
            ms(peer),
            f"{peer / ours:,.1f}× faster",
            f"{faster}× faster",
            "yes" if peer / ours >= faster else "NO",
        )
    else:
        line(
            work,
            ms(ours),
            ms(peer),
            f"{ours / peer:,.2f}× the time",
            f"within {within}×",
            "yes" if ours / peer <= within else "NO",
        )
