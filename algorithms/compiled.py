"""`@compiled` hands a plain loop to numba. Set NUMBA_DISABLE_JIT=1 to step through the same loop in a debugger."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
_configuring = threading.Lock()


@cache
def cache_folder() -> Path:
    """Named after all the sources with compiled code, since numba does not notice when a helper's file changes."""
    root = Path(__file__).parent
    numba = find_spec("numba")
    installed = numba and numba.origin and Path(numba.origin).stat().st_mtime
    digest = hashlib.sha256(repr((root, __name__, installed, sys.version, os.getenv("NUMBA_BOUNDSCHECK"))).encode())
    for path in sorted(root.rglob("*.py")):
        if b"compiled import" in (source := path.read_bytes()) or path.name in ("compiled.py", "stage.py"):
            digest.update(source)
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("boundarylab"), digest.hexdigest()[:16])


def can_cache() -> bool:
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(cache_folder(), os.W_OK)


class Compiled:
    """Leaves importing numba until the first call, so that the window can open before it."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self.py_func, self._options = function, options
        update_wrapper(self, function)

    def _dispatcher(self, **options: Any) -> Any:
        import numba

        config: Any = numba.config
        njit: Any = numba.njit
        with _configuring:
            usual, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder())
            try:
                # No fastmath: equal distances have to stay equal.
                return njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(self.py_func)
            finally:
                config.CACHE_DIR = usual

    @cached_property
    def dispatcher(self) -> Any:
        """For calls from Python."""
        return self._dispatcher(cache=can_cache(), **self._options)

    @cached_property
    def _inner(self) -> Any:
        return self._dispatcher(no_cpython_wrapper=True, **self._options)

    @property
    def _numba_type_(self) -> Any:
        """What numba calls from other compiled code. It is cached as part of its caller."""
        return self._inner._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)


def compiled(function: Function) -> Function:
    """Each kind of array compiles afresh, so always pass writable, C-ordered ones of the same type."""
    return cast(Function, Compiled(function))


def compiled_step(function: Function) -> Function:
    """For a function that makes no new arrays. Calling it inside a loop then costs nothing."""
    return cast(Function, Compiled(function, _nrt=False, forceinline=True))
