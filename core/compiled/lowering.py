"""Teaching Numba what a part and a row are, so that a learner's own methods compile unchanged.

A part is a pointer into the block that packing.py fills. Its methods are its class's own, inlined.
A row is a pointer and a length, with no test for a negative index.
"""

import inspect
import operator
from collections.abc import Callable
from functools import cache
from inspect import getattr_static, isfunction
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    overload_method,
    register_model,
    type_callable,
)
from numba.np.arrayobj import populate_array

from core.compiled.packing import Array, Kind, Layout, Row, slots
from core.parts import Growing

SLOT = ir.IntType(64)
OPERATORS = {"__getitem__": operator.getitem, "__setitem__": operator.setitem, "__len__": len}


def jit_options(checked: bool) -> dict[str, Any]:
    """No method allocates, and counting references would take half the time. A user's code is
    `checked`: it raises where Python would, and never writes outside a table."""
    model = "python" if checked else "numpy"
    options = {"_nrt": False, "forceinline": True, "error_model": model, "boundscheck": checked}
    return options | dict.fromkeys(("no_cpython_wrapper", "no_cfunc_wrapper"), True)


def define_extreme(name: str, find: Callable[[Any], Any]) -> None:
    """Replace Numba's `max` or `min` of an array, which needs references to be counted."""

    def extreme(a: Any) -> Any:
        return a.flat[find(a)]

    def choose(a: Any) -> Any:
        return extreme if isinstance(a, types.Array) else None

    options = {"target": "cpu", "jit_options": jit_options(checked=True)}  # Numba's is "generic"
    overload(getattr(np, name), **options)(choose)
    overload_method(types.Array, name, **options)(choose)


class PartType(types.Type):  # type: ignore[misc]
    """Each layout has a subclass of its own, since Numba attaches methods to classes."""

    layout: Layout
    checked: bool
    fields: dict[str, tuple[int, Kind]]  # the slot and the kind of each


class RowType(types.Type):  # type: ignore[misc]
    def __init__(self, kind: Row, checked: bool) -> None:
        self.kind, self.checked, self.stored = kind, checked, getattr(types, kind.dtype)
        # Reading gives Python's kinds of number, as it does from a memoryview.
        self.item = types.int64 if isinstance(self.stored, types.Integer) else self.stored
        super().__init__(
            f"row of {kind.dtype}{', read-only' * kind.readonly}{', checked' * checked}"
        )


@register_model(RowType)
class RowModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, row: RowType) -> None:
        super().__init__(
            manager, row, [("data", types.CPointer(row.stored)), ("size", types.int64)]
        )


class PartModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, part: PartType) -> None:
        super().__init__(manager, part, SLOT.as_pointer())


@cache
def numba_type(kind: Kind, checked: bool) -> Any:
    if isinstance(kind, Row):
        return RowType(kind, checked)
    if isinstance(kind, Array):
        return types.Array(getattr(types, kind.dtype), kind.ndim, "C")
    if not isinstance(kind, Layout):
        return getattr(types, kind)
    fields, slot = {}, 0
    for name, inner in kind.fields:
        fields[name], slot = (slot, inner), slot + slots(inner)
        numba_type(inner, checked)
    own = type("Part", (PartType,), {"layout": kind, "checked": checked, "fields": fields})
    register_model(own)(PartModel)
    for name in dir(kind.cls):
        if isfunction(method := getattr_static(kind.cls, name)) and name not in fields:
            _attach(own, name, method, {"strict": False, "jit_options": jit_options(checked)})
    return own(f"{kind.cls.__name__}#{id(own)}")


def _attach(own: type, name: str, method: Callable[..., Any], options: dict[str, Any]) -> None:
    def choose(*arguments: Any, **keywords: Any) -> Callable[..., Any] | None:
        return method if isinstance(arguments[0], own) else None

    vars(choose)["__signature__"] = inspect.signature(method)  # for keywords and defaults
    if name in OPERATORS:
        overload(OPERATORS[name], **options)(choose)
    elif not name.startswith("__"):
        overload_method(own, name, **options)(choose)


def entry_point(layout: Layout, checked: bool) -> Callable[[Any, int], bool]:
    """A function of a packed block and its length, which calls `play` on the part at its root.

    It works on a copy on the stack, whose numbers LLVM can then keep in registers. Checked code
    does not: it may raise, and the block must still say where it had got to.
    """
    size, root = slots(layout), numba_type(layout, checked)

    @intrinsic  # type: ignore[untyped-decorator]
    def opened(typing: Any, block: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = arguments[0]
            if checked:
                return data
            copy = builder.bitcast(
                cgutils.alloca_once(builder, ir.ArrayType(SLOT, size)), data.type
            )
            cgutils.raw_memcpy(builder, copy, data, SLOT(size), 8, align=8)
            return copy

        return root(block), generate

    @intrinsic  # type: ignore[untyped-decorator]
    def close(typing: Any, block: Any, root: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            if not checked:
                cgutils.raw_memcpy(builder, *arguments, SLOT(size), 8, align=8)

        return types.none(block, root), generate

    def play(block: Any, length: int) -> bool:
        while True:
            root = opened(block)
            has_room: bool = root.play()
            again = has_room and root.again()
            close(block, root)
            if not again:
                return has_room
            spare = length - size
            for i in range(spare):
                block[size - spare + i] = block[size + i]

    return play


# Fields


@infer_getattr
class Fields(AttributeTemplate):  # type: ignore[misc]
    key = PartType

    def generic_resolve(self, part: PartType, name: str) -> Any:
        if name in part.fields:
            return numba_type(part.fields[name][1], part.checked)
        kinds = {bool: types.boolean, int: types.int64, float: types.float64}
        return kinds.get(type(False if name == "full" else _constant(part, name)))


def _constant(part: PartType, name: str) -> Any:
    return part.checked if name == "checks" else getattr_static(part.layout.cls, name, None)


def _at(builder: Any, part: Any, slot: int, stored: Any) -> Any:
    return builder.bitcast(builder.gep(part, [SLOT(slot)], inbounds=True), stored.as_pointer())


@lower_getattr_generic(PartType)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, part: PartType, pointer: Any, name: str) -> Any:
    if name == "full":
        return _is_full(context, builder, part, pointer)
    if name not in part.fields:
        return context.get_constant(
            Fields(context).generic_resolve(part, name), _constant(part, name)
        )
    slot, kind = part.fields[name]
    field = numba_type(kind, part.checked)

    def load(offset: int, stored: Any) -> Any:
        return builder.load(_at(builder, pointer, slot + offset, stored))

    if isinstance(kind, Layout):
        return _at(builder, pointer, slot, SLOT)
    if isinstance(kind, Row):
        row = cgutils.create_struct_proxy(field)(context, builder)
        row.data, row.size = load(0, row.data.type), load(1, SLOT)
        return row._getvalue()
    if isinstance(kind, Array):
        array, shape = context.make_array(field)(context, builder), list[Any]()
        strides = [SLOT(field.dtype.bitwidth // 8 if kind.dtype != "bool" else 1)]
        for axis in range(kind.ndim, 0, -1):
            shape.insert(0, load(axis, SLOT))
            strides.insert(0, builder.mul(strides[0], shape[0]))
        data = load(0, array.data.type)
        populate_array(array, data, shape, strides[1:], strides[-1], meminfo=None)
        return array._getvalue()
    model = context.data_model_manager[field]
    return model.from_data(builder, load(0, model.get_data_type()))


def _is_full(context: Any, builder: Any, part: PartType, pointer: Any) -> Any:
    """`Agent.full`: whether any part inside needs more room."""
    full = cgutils.false_bit
    if issubclass(part.layout.cls, Growing):
        size, capacity = (_get(context, builder, part, pointer, x) for x in ("size", "capacity"))
        full = builder.icmp_signed(">", builder.add(size, SLOT(part.layout.cls.SPARE)), capacity)
    for name, kind in part.layout.fields:
        if isinstance(kind, Layout):
            inner = numba_type(kind, part.checked), _get(context, builder, part, pointer, name)
            full = builder.or_(full, _is_full(context, builder, *inner))
    return full


def _type_set(part: Any, name: str, value: Any) -> Any:
    """Numba would round a float to a field's whole number before `_set` could refuse it."""
    usual = _usual_type_set(part, name, value)
    checked = isinstance(part, PartType) and part.checked
    if usual is not None and checked and isinstance(value, types.Number):
        return types.none(part, value)
    return usual


_usual_type_set = cpu_target.typing_context.resolve_setattr
cpu_target.typing_context.resolve_setattr = _type_set


@lower_setattr_generic(PartType)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (part, given), (pointer, value) = signature.args, arguments
    slot, kind = part.fields.get(name, (0, None))
    if not isinstance(kind, str):
        raise TypingError(f"Only a number that the class declares can be replaced, not {name}.")
    _refuse_rounding(given, field := getattr(types, kind), name)
    model = context.data_model_manager[field]
    value = model.as_data(builder, context.cast(builder, value, given, field))
    builder.store(value, _at(builder, pointer, slot, model.get_data_type()))


def _refuse_rounding(given: Any, field: Any, name: str) -> None:
    """Python would keep the whole value, so the two speeds would differ."""
    if not isinstance(field, types.Float) and isinstance(given, types.Float):
        raise TypingError(f"{name} began as a whole number. Declare it as a float.")
    if isinstance(field, types.Boolean) and not isinstance(given, types.Boolean):
        raise TypingError(f"{name} began as True or False. Declare it as a number.")


# Rows


def _cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = cgutils.create_struct_proxy(signature.args[0])(context, builder, arguments[0])
    i = context.cast(builder, arguments[1], signature.args[1], types.int64)
    if signature.args[0].checked:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", i, row.size)):
            context.call_conv.return_user_exc(builder, IndexError, ("index out of range",))
    return builder.gep(row.data, [i], inbounds=True)


@type_callable(operator.getitem)  # type: ignore[untyped-decorator]
def _type_read(context: Any) -> Callable[..., Any]:
    return lambda row, i: row.item if _indexes(row, i) else None


@type_callable(operator.setitem)  # type: ignore[untyped-decorator]
def _type_write(context: Any) -> Callable[..., Any]:
    return lambda row, i, value: types.none if _indexes(row, i) and not row.kind.readonly else None


@type_callable(len)  # type: ignore[untyped-decorator]
def _type_length(context: Any) -> Callable[..., Any]:
    return lambda row: types.int64 if isinstance(row, RowType) else None


def _indexes(row: Any, i: Any) -> bool:
    return isinstance(row, RowType) and isinstance(i, types.Integer)


@lower_builtin(operator.getitem, RowType, types.Integer)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row, cell = signature.args[0], _cell(context, builder, signature, arguments)
    value = context.data_model_manager[row.stored].from_data(builder, builder.load(cell))
    return context.cast(builder, value, row.stored, row.item)


@lower_builtin(operator.setitem, RowType, types.Integer, types.Any)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row, _, given = signature.args
    value = context.cast(builder, arguments[2], given, row.stored)
    value = context.data_model_manager[row.stored].as_data(builder, value)
    builder.store(value, _cell(context, builder, signature, arguments))
    return context.get_dummy_value()


@lower_builtin(len, RowType)  # type: ignore[untyped-decorator]
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.create_struct_proxy(signature.args[0])(context, builder, arguments[0]).size
