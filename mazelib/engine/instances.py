"""Ordinary Python objects inside compiled code.

An object becomes a struct of its attributes on the stack, and `self` a pointer to it. Once the methods are inlined,
the optimiser keeps those attributes in registers. Reading an array attribute borrows it, with none of the reference
counting that would cost more than the agent's own work. That is safe because only a `Growing` list may replace an
array, and it never lets its array out.
"""

import inspect
import operator
from annotationlib import Format
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.experimental import structref
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
)

from ..basics.containers import Growing
from ..basics.hints import rarely
from .errors import refusal
from .functions import options, translated
from .primitives import borrow, require

OPERATORS = {"__len__": len, "__getitem__": operator.getitem, "__setitem__": operator.setitem}


class _Fielded(types.Type):
    """Numba types `thing.name` by looking in the type's `field_dict`. Reading and writing are left to `Instance`."""


structref.define_attributes(_Fielded)


class _Fields(dict[str, Any]):
    """Says why a name is missing. Methods are found before it is asked."""

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance.fields)
        self.instance = instance

    def __contains__(self, name: Any) -> bool:
        return name not in self.instance.methods and self.instance.field(name) is not None


class Instance(_Fielded):
    """The type of the objects of one class that have these attributes. Each gets a subclass for its methods."""

    cls: type
    methods: dict[str, Any]
    fields: dict[str, Any]  # each attribute's numba type
    narrow: dict[str, Any]  # each array's short axes, such as the moves, and their sizes; constants cost no checks
    unusable: dict[str, str]  # what the other attributes hold
    events: dict[str, tuple[int, int]]  # for an agent: the kind of each event, and its number of fields

    @property
    def field_dict(self) -> dict[str, Any]:
        return _Fields(self)

    def struct(self, context: Any) -> Any:
        return ir.LiteralStructType([context.get_value_type(kind) for kind in self.fields.values()])

    def slot(self, context: Any, builder: Any, pointer: Any, name: str) -> Any:
        place = [ir.Constant(ir.IntType(32), index) for index in (0, list(self.fields).index(name))]
        return builder.gep(builder.bitcast(pointer, self.struct(context).as_pointer()), place, inbounds=True)

    def field(self, name: str) -> Any:
        if name in self.unusable:
            raise refusal(
                f"{name} holds {self.unusable[name]}, but compiled state is numbers, arrays, ml.Growing and ml.Table"
            )
        if name not in self.fields:
            raise refusal(
                f"{self.cls.__name__} has no attribute {name!r}; give it a first value in reset, after super().reset"
            )
        return self.fields[name]


def define(cls: type, key: str, methods: dict[str, Any], **facts: Any) -> Instance:
    """A new type, whose methods are the class's own source."""
    family = type(f"Instance_{key}", (Instance,), {"cls": cls, "methods": methods, **facts})
    register_model(family)(models.OpaqueModel)
    for name, method in methods.items():
        if isinstance(method, property):
            overload_attribute(family, name, jit_options=options(method.fget))(_source(name, family))
        elif name in OPERATORS:
            overload(OPERATORS[name], jit_options=options(method))(_source(name, family))
        elif name == "note" and facts["events"] is not None:
            overload_method(family, name, prefer_literal=True, jit_options=options(method))(_note(family))
        elif not name.startswith("__"):
            overload_method(family, name, jit_options=options(method))(_source(name, family))
    return family(f"{cls.__name__}_{key}")


def _source(name: str, family: Any) -> Callable[..., Any]:
    def method() -> Any:
        return getattr(family.methods[name], "fget", family.methods[name])

    def find(*arguments: Any, **named: Any) -> Any:
        is_assignment = name == "__setitem__" and isinstance(arguments[1], types.StringLiteral | types.UnicodeType)
        return translated(method()) if isinstance(arguments[0], family) and not is_assignment else None

    find.__signature__ = inspect.signature(method(), annotation_format=Format.STRING)  # type: ignore[attr-defined]
    return find


@intrinsic
def _as_floats(typing: Any, numbers: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = [(builder.extract_value(arguments[0], index), kind) for index, kind in enumerate(numbers)]
        floats = [context.cast(builder, part, kind, types.float64) for part, kind in parts]
        return context.make_tuple(builder, signature.return_type, floats)

    return types.UniTuple(types.float64, len(numbers))(numbers), generate


def _note(family: Any) -> Callable[..., Any]:
    """`Agent.note`, with the event's name looked up while compiling."""

    def find(self: Any, event: Any, *fields: Any) -> Any:
        if not isinstance(event, types.StringLiteral):
            return None
        fields = tuple(fields[0]) if fields and isinstance(fields[0], types.BaseTuple) else fields  # numba asks twice
        kind, count = family.events.get(event.literal_value, (None, None))
        if count != len(fields):
            raise refusal(f"`events` declares no {event.literal_value!r} with {len(fields)} fields")

        def note(self: Any, event: Any, *fields: Any) -> Any:
            if rarely(self.log.on):
                self.log.add(kind, _as_floats(fields))

        return note

    return find


@lower_getattr_generic(Instance)
def _read(context: Any, builder: Any, instance: Instance, pointer: Any, name: str) -> Any:
    kind, value = instance.fields[name], builder.load(instance.slot(context, builder, pointer, name))
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, borrow(context, builder, kind, value))
        for axis, size in instance.narrow[name]:
            array.shape = builder.insert_value(array.shape, array.itemsize.type(size), axis)
        return array._getvalue()
    context.nrt.incref(builder, kind, value)
    return value


def _fits(value: Any, field: Any) -> bool:
    ladder = (types.Boolean, types.Integer, types.Float)
    for rung, kind in enumerate(ladder):
        if isinstance(field, kind):
            return isinstance(value, ladder[: rung + 1])
    return value == field and not isinstance(field, Instance | types.UnicodeType | types.BaseTuple)


@type_callable(operator.setitem)
def _type_assignment(context: Any) -> Any:
    def check(instance: Any, name: Any, value: Any) -> Any:
        if not isinstance(instance, Instance) or not isinstance(name, types.StringLiteral):
            return None
        field, value = instance.field(name.literal_value), types.unliteral(value)
        if not _fits(value, field):
            cure = "; begin it as 0.0" if isinstance(value, types.Float) else ""
            raise refusal(f"{name.literal_value} begins as {field}, and cannot be given {value}{cure}")
        return types.none

    return check


@lower_builtin(operator.setitem, Instance, types.StringLiteral, types.Any)
def _assign(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    instance, name = signature.args[0], signature.args[1].literal_value
    kind, slot = instance.fields[name], instance.slot(context, builder, arguments[0], name)
    value = context.cast(builder, arguments[2], signature.args[2], kind)
    if isinstance(kind, types.Array) and not issubclass(instance.cls, Growing):
        # `self.x *= 2` changes the array in place and then assigns it to itself. Nothing else is safe.
        old, new = (context.make_array(kind)(context, builder, array) for array in (builder.load(slot), value))
        same_size = builder.icmp_unsigned("==", old.nitems, new.nitems)
        same = builder.and_(same_size, builder.icmp_unsigned("==", old.data, new.data))
        message = f"a compiled agent changes its arrays in place: write self.{name}[:] = ..."
        require(context, builder, same, ValueError, message)
    else:
        context.nrt.incref(builder, kind, value)
        context.nrt.decref(builder, kind, builder.load(slot))
        builder.store(value, slot)
    return context.get_dummy_value()
