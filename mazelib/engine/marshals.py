"""How a state becomes objects inside compiled code, and how they become a state again."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from . import instances
from .primitives import MOVES, copy_items, on_stack


def marshals(objects: list[tuple[instances.Instance, dict[str, int]]], lasting: int) -> tuple[Any, Any, Any]:
    """Compiled functions that build the objects from a state, set them back to it, and read their state."""
    kinds = types.Tuple([kind for kind, _ in objects])
    leaves = [
        (place, name) for place, (kind, children) in enumerate(objects) for name in kind.fields if name not in children
    ]

    def slots(context: Any, builder: Any, pointers: Any) -> list[tuple[Any, Any]]:
        return [
            (
                kinds[place].fields[name],
                kinds[place].slot(context, builder, builder.extract_value(pointers, place), name),
            )
            for place, name in leaves
        ]

    @intrinsic
    def assemble(typing: Any, state: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pointers: list[Any] = []
            for kind, children in objects:
                pointer = builder.bitcast(on_stack(builder, kind.struct(context)(None)), context.get_value_type(kind))
                for name, place in children.items():
                    builder.store(pointers[place], kind.slot(context, builder, pointer, name))
                pointers.append(pointer)
            built = context.make_tuple(builder, kinds, pointers)
            context.nrt.incref(builder, state, arguments[0])  # the objects own their arrays until `take_apart`
            for index, (_, slot) in enumerate(slots(context, builder, built)):
                builder.store(builder.extract_value(arguments[0], index), slot)
            return built

        return kinds(state), generate

    @intrinsic
    def renew(typing: Any, pointers: Any, state: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            for index, (kind, slot) in enumerate(slots(context, builder, arguments[0])):
                value = builder.extract_value(arguments[1], index)
                if leaves[index][0] < lasting:
                    continue
                if isinstance(kind, types.Array) and kind.mutable:
                    make = context.make_array(kind)
                    copy_items(builder, make(context, builder, builder.load(slot)), make(context, builder, value))
                elif isinstance(kind, types.Number | types.Boolean) or kind == MOVES:
                    builder.store(value, slot)

        return types.none(pointers, state), generate

    @intrinsic
    def take_apart(typing: Any, pointers: Any, state: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [builder.load(slot) for _, slot in slots(context, builder, arguments[0])]
            return context.make_tuple(builder, state, values)

        return state(pointers, state), generate

    return assemble, renew, take_apart
