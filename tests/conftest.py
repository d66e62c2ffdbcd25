import gc
import os

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")  # compiled code otherwise reads past an array in silence

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", "60")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def each_loop_compiles_once():
    """Another dtype, layout or read-only flag would compile a loop again, and a user would wait for it."""
    yield
    from algorithms.compiled import Compiled

    called = [each for each in gc.get_objects() if type(each) is Compiled and "dispatcher" in vars(each)]
    signatures = {each.py_func.__name__: getattr(each.dispatcher, "signatures", []) for each in called}
    assert not {name: kinds for name, kinds in signatures.items() if len(kinds) > 1}
