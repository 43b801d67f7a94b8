"""Tells Numba the machine code for `lanes.py`. By itself it vectorises only long loops, and ours are short."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from indicmwe.core import lanes


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        self.vector = ir.VectorType(ir.IntType(dtype.bitwidth), count)
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _InRegister(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Lanes) -> None:
        super().__init__(manager, lanes_type, lanes_type.vector)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, of: Any) -> Any:
    """Of the element that the first two arguments, an array and an index, name."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    at = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [at]), of.as_pointer())


def _is_flat(array: Any) -> bool:
    return array.ndim == 1 and array.layout == "C"


@type_callable(lanes.load)
def _type_load(_: Any) -> Any:
    return lambda array, at, count: (
        Lanes(array.dtype, count.literal_value) if _is_flat(array) and isinstance(count, types.Literal) else None
    )


@lower_builtin(lanes.load, types.Array, types.Integer, types.Integer)
def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_address(context, builder, signature, arguments, signature.return_type.vector), align=1)


@type_callable(lanes.store)
def _type_store(_: Any) -> Any:
    return lambda array, at, values: types.none if _is_flat(array) else None


@lower_builtin(lanes.store, types.Array, types.Integer, Lanes)
def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector = Lanes(signature.args[0].dtype, signature.args[2].count).vector
    builder.store(builder.trunc(arguments[2], vector), _address(context, builder, signature, arguments, vector), 1)
    return context.get_dummy_value()


@type_callable(lanes.widen)
def _type_widen(_: Any) -> Any:
    return lambda values: Lanes(types.int32, values.count)


@lower_builtin(lanes.widen, Lanes)
def _widen(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.sext(arguments[0], signature.return_type.vector)


@type_callable(lanes.prefetch)
def _type_prefetch(_: Any) -> Any:
    return lambda array, at: types.none if _is_flat(array) else None


@lower_builtin(lanes.prefetch, types.Array, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address, int32 = _address(context, builder, signature, arguments, ir.IntType(8)), ir.IntType(32)
    takes = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
    to_read, into_all_caches, as_data = int32(0), int32(3), int32(1)
    intrinsic = builder.module.declare_intrinsic("llvm.prefetch", [address.type], takes)
    builder.call(intrinsic, [address, to_read, into_all_caches, as_data])
    return context.get_dummy_value()


def _define(function: Any, instruction: Any) -> None:
    @type_callable(function)
    def _type(_: Any) -> Any:
        return lambda a, b: a if isinstance(a, Lanes) and (a == b or isinstance(b, types.Integer)) else None

    @lower_builtin(function, Lanes, Lanes)
    @lower_builtin(function, Lanes, types.Integer)
    def _lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (left, right), (kind, right_kind) = arguments, signature.args
        if right_kind != kind:
            number = context.cast(builder, right, right_kind, kind.dtype)
            one = builder.insert_element(kind.vector(None), number, ir.IntType(32)(0))
            right = builder.shuffle_vector(one, one, Lanes(types.int32, kind.count).vector(None))
        return instruction(builder, left, right)


_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.lshift, ir.IRBuilder.shl)
_define(np.maximum, lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))
