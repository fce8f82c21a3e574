"""C-like structs for compiled code: named numbers and fixed arrays, passed by one pointer.

A named tuple of arrays is copied and reference-counted at every call, which costs as much as a
whole solve. A NumPy record is not. Its arrays are sized for the largest input, but the system
backs only the pages that get used.
"""

import mmap
from typing import Annotated, Any, ClassVar, Self, get_type_hints

import numpy as np
from numpy.typing import NDArray

from sapper.solver.rules import Floats, Ints

__all__ = ["Bytes", "Floats", "Ints", "Longs", "Struct", "Table", "array", "reserve"]

Bytes = NDArray[np.int8]
Longs = NDArray[np.int64]
Table = Annotated[Ints, 2]  # the annotation is the number of dimensions

_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}
# Spare elements keep arrays of equal size off the same cache sets, and let a loop write one past its end.
_SPARE = 24


def array(length: int, *inner: int) -> Any:
    """The shape of a struct's array field."""
    return (length + _SPARE, *inner)


def reserve(dtype: Any, length: int) -> NDArray[Any]:
    """Zeros that take no memory until touched. NumPy's own allocator would touch 2 MiB at a time."""
    size = np.dtype(dtype).itemsize * length
    private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    return np.frombuffer(mmap.mmap(-1, size, **private), dtype)


class Struct:
    """Declares a record's fields. Instances are NumPy records, in Python and in compiled code."""

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields: list[Any] = []
        for name, kind in get_type_hints(cls).items():
            if kind in _SCALARS:
                fields.append((name, _SCALARS[kind]))
            elif name in vars(cls):
                fields.append((name, element_type(kind), vars(cls)[name]))
            elif name != "dtype":
                fields.append((name, kind.dtype))
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def zeroed(cls) -> Self:
        record: Self = reserve(cls.dtype, 1)[0]
        return record


def element_type(alias: Any) -> Any:
    """np.int32 for NDArray[np.int32]."""
    last = alias.__args__[-1]
    return getattr(last, "__args__", [last])[0]
