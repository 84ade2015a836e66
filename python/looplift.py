"""Keeps arrays on the GPU between calls to a library that `looplift build` has linked.

    with looplift.scope(library, u, v) as arrays:
        for _ in range(steps):
            library.step(n, u, v)
            u, v = v, u
            print(arrays.read(u[3, 4:6]))

Needs nothing but the standard library. With a plain build of the library, it does nothing.
"""

from __future__ import annotations

import ctypes
import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, TypeVar

__all__ = ["Scope", "scope"]

Array = TypeVar("Array")

# A view with more runs of bytes than this is announced as a whole, with its gaps.
_MOST_RUNS = 4096


def _runs(array: Any, most: int = _MOST_RUNS) -> list[tuple[int, int]]:
    """The address and the size of each run of bytes in an array or a view."""
    # NumPy's scalars have the interface too, but are copies.
    if hasattr(array, "__array_interface__") and hasattr(array, "__setitem__") and hasattr(array, "ctypes"):
        if 0 in array.shape:
            return []
        axes = [(stride, count) for stride, count in zip(array.strides, array.shape) if count > 1]
        start = array.ctypes.data + sum(stride * (count - 1) for stride, count in axes if stride < 0)
        outer = sorted((abs(stride), count) for stride, count in axes)
        size, runs = array.itemsize, 1
        for _, count in outer:
            runs *= count
        while outer and (outer[0][0] <= 2 * size or runs > most):
            stride, count = outer.pop(0)
            size += stride * (count - 1)
            runs //= count
        offsets = itertools.product(*(range(0, stride * count, stride) for stride, count in outer))
        return [(start + sum(offset), size) for offset in offsets]
    try:
        size = memoryview(array).nbytes
        return [(ctypes.addressof((ctypes.c_char * size).from_buffer(array)), size)]
    except TypeError:
        raise TypeError(
            f"expected a NumPy array or a contiguous writable buffer, not {type(array).__name__}; "
            "for one cell, pass a view such as u[3, 4, ...]"
        ) from None


class Scope:
    """Announces Python's own uses of the arrays, whose newest values may be on the GPU."""

    def __init__(self, library: ctypes.CDLL) -> None:
        self._library = library if hasattr(library, "looplift_keep_array") else None

    @property
    def translated(self) -> bool:
        """False for a plain build, in which no nest moves."""
        return self._library is not None

    def read(self, array: Array) -> Array:
        """Makes an array or a view current until the next call to the library, and returns it."""
        self._announce("looplift_read", _runs(array))
        return array

    def write(self, array: Array) -> Array:
        """The same, and it may be changed until then."""
        self._announce("looplift_write", _runs(array))
        return array

    def _call(self, name: str, *arguments: Any) -> None:
        if self._library is not None:
            self._library[name](*arguments)

    def _announce(self, name: str, runs: list[tuple[int, int]]) -> None:
        if self._library is not None:
            function = self._library[name]
            for address, size in runs:
                function(ctypes.c_void_p(address), ctypes.c_size_t(size))


@contextmanager
def scope(library: ctypes.CDLL | ModuleType | str | os.PathLike[str], *arrays: Any) -> Iterator[Scope]:
    """Keeps the arrays on the GPU while this thread calls the library, and brings them back at the end.

    `library` is a ctypes library, an extension module or a path. With no arrays, all that its nests
    touch stays, so Python must announce each use of anything that it passes.
    """
    if not isinstance(library, ctypes.CDLL):
        library = ctypes.CDLL(os.fspath(getattr(library, "__file__", library)))  # type: ignore[arg-type]
    kept = [run for array in arrays for run in _runs(array, most=1) or [(0, 0)]]
    opened = Scope(library)
    opened._call("looplift_begin_scope")
    try:
        opened._announce("looplift_keep_array", kept)
        yield opened
    finally:
        opened._call("looplift_end_scope")
