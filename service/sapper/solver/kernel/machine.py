"""The few machine-level operations that Numba does not offer."""

from typing import Any

from numba import types
from numba.extending import intrinsic
from numba.np.arrayobj import make_array, populate_array


@intrinsic  # type: ignore[untyped-decorator]
def array_at(typing: Any, address: Any, length: Any, dtype: Any) -> Any:
    """The array of `length` elements that starts at `address`."""
    result = types.Array(dtype.instance_type, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        view = make_array(result)(context, builder)
        size = context.get_constant(types.intp, result.dtype.bitwidth // 8)
        data = builder.inttoptr(args[0], view.data.type)
        populate_array(view, data=data, shape=[args[1]], strides=[size], itemsize=size, meminfo=None)
        return view._getvalue()

    return result(types.int64, types.int64, dtype), generate


@intrinsic  # type: ignore[untyped-decorator]
def read_fresh(typing: Any, flag: Any) -> Any:
    """`flag[0]` as another thread last wrote it. A plain read would be hoisted out of its loop."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(make_array(flag)(context, builder, args[0]).data, "monotonic", 8)

    return types.int64(flag), generate


@intrinsic  # type: ignore[untyped-decorator]
def count_ones(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate
