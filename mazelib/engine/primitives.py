"""The compiled forms of the few basics that have no source to compile: machine words, memory, and sets of moves."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import box, intrinsic, lower_builtin, models, register_model, type_callable

from ..basics.containers import doubled
from ..basics.hints import rarely
from ..basics.moves import code_of, moves_in
from ..basics.stream import unsigned

PRIMITIVES = (rarely, unsigned, doubled, moves_in, code_of)
WORD, BIT = ir.IntType(64), ir.IntType(1)
ZERO, ONE = ir.Constant(WORD, 0), ir.Constant(WORD, 1)


def require(context: Any, builder: Any, condition: Any, error: type[Exception], message: str) -> None:
    with builder.if_then(builder.not_(condition), likely=False):
        context.call_conv.return_user_exc(builder, error, (message,))


def copy_items(builder: Any, target: Any, source: Any) -> None:
    """Copy all of one array onto the beginning of another."""
    start, other = (builder.bitcast(array.data, ir.IntType(8).as_pointer()) for array in (target, source))
    copy = builder.module.declare_intrinsic("llvm.memcpy", [start.type, other.type, WORD])
    builder.call(copy, [start, other, builder.mul(source.nitems, source.itemsize), BIT(0)])


def borrow(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """The same array, or tuple of arrays, with no count of references. Its owner must outlive it."""
    if isinstance(kind, types.BaseTuple):
        parts = [borrow(context, builder, part, builder.extract_value(value, at)) for at, part in enumerate(kind)]
        return context.make_tuple(builder, kind, parts)
    array = context.make_array(kind)(context, builder, value)
    array.meminfo = array.meminfo.type(None)
    return array._getvalue()


@intrinsic
def borrowed(typing: Any, arrays: Any) -> Any:
    return arrays(arrays), lambda context, builder, _, arguments: borrow(context, builder, arrays, arguments[0])


@type_callable(rarely)
def _type_rarely(context: Any) -> Any:
    return lambda condition: types.boolean


@lower_builtin(rarely, types.Boolean)
def _rarely(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    expect = builder.module.declare_intrinsic("llvm.expect", [BIT], ir.FunctionType(BIT, [BIT, BIT]))
    return builder.call(expect, [arguments[0], BIT(0)])


@type_callable(unsigned)
def _type_unsigned(context: Any) -> Any:
    return lambda number: types.uint64


@lower_builtin(unsigned, types.Integer)
def _unsigned(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.cast(builder, arguments[0], signature.args[0], types.uint64)


@type_callable(doubled)
def _type_doubled(context: Any) -> Any:
    return lambda items: items


@lower_builtin(doubled, types.Array)
def _doubled(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    make = context.make_array(signature.return_type)
    old, new = make(context, builder, arguments[0]), make(context, builder)
    count = builder.add(old.nitems, old.nitems)
    new.meminfo = context.nrt.meminfo_alloc_aligned(builder, builder.mul(count, old.itemsize), 32)
    new.data = builder.bitcast(context.nrt.meminfo_data(builder, new.meminfo), old.data.type)
    new.nitems, new.itemsize, new.strides = count, old.itemsize, old.strides
    new.shape = builder.insert_value(old.shape, count, 0)
    copy_items(builder, new, old)
    return new._getvalue()


class MovesType(types.IterableType):
    """A `Moves`, held as its code. It acts as the tuple does: `len`, `[i]`, `in`, and `for`."""

    def __init__(self) -> None:
        super().__init__("Moves")  # type: ignore[call-arg]

    @property
    def iterator_type(self) -> Any:
        return MOVES_LEFT


class MovesLeftType(types.SimpleIteratorType):
    """A pointer to the code of the moves that a `for` loop has not reached."""


MOVES, MOVES_LEFT = MovesType(), MovesLeftType("MovesLeft", types.int64)


@register_model(MovesType)
class _MovesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD)


@register_model(MovesLeftType)
class _MovesLeftModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@box(MovesType)
def _box_moves(kind: Any, code: Any, context: Any) -> Any:
    return context.box(types.int64, code)


def _without_first(builder: Any, code: Any) -> Any:
    return builder.and_(code, builder.sub(code, ONE))


def _first(builder: Any, code: Any) -> Any:
    return builder.cttz(code, BIT(1))


@type_callable(moves_in)
def _type_moves_in(context: Any) -> Any:
    return lambda code: MOVES


@lower_builtin(moves_in, types.Integer)
def _moves_in(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.cast(builder, arguments[0], signature.args[0], types.int64)


@type_callable(code_of)
def _type_code_of(context: Any) -> Any:
    return lambda moves: types.int64 if moves == MOVES else None


@lower_builtin(code_of, MovesType)
def _code_of(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return arguments[0]


@type_callable(len)
def _type_len(context: Any) -> Any:
    return lambda moves: types.int64 if moves == MOVES else None


@lower_builtin(len, MovesType)
def _len(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


@type_callable(operator.contains)
def _type_contains(context: Any) -> Any:
    return lambda moves, move: types.boolean if moves == MOVES and isinstance(move, types.Integer) else None


@lower_builtin(operator.contains, MovesType, types.Integer)
def _contains(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    move = context.cast(builder, arguments[1], signature.args[1], types.int64)
    is_set = builder.trunc(builder.lshr(arguments[0], move), BIT)
    return builder.select(builder.icmp_unsigned("<", move, WORD(64)), is_set, BIT(0))


@type_callable(operator.getitem)
def _type_getitem(context: Any) -> Any:
    return lambda moves, index: types.int64 if moves == MOVES and isinstance(index, types.Integer) else None


@lower_builtin(operator.getitem, MovesType, types.Integer)
def _getitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    code, count = arguments[0], builder.ctpop(arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    index = builder.select(builder.icmp_signed("<", index, ZERO), builder.add(index, count), index)
    require(context, builder, builder.icmp_unsigned("<", index, count), IndexError, "an index is outside the moves")
    # Drop `index` moves from the front. The first three need no branch, which a random index would mispredict.
    for dropped in range(3):
        code = builder.select(builder.icmp_unsigned(">", index, WORD(dropped)), _without_first(builder, code), code)
    before, test, drop, after = builder.block, *(builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    rest, left = builder.phi(WORD), builder.phi(WORD)
    builder.cbranch(builder.icmp_unsigned(">", left, WORD(3)), drop, after)
    builder.position_at_end(drop)
    for value, at_first, later in ((rest, code, _without_first(builder, rest)), (left, index, builder.sub(left, ONE))):
        value.add_incoming(at_first, before)
        value.add_incoming(later, drop)
    builder.branch(test)
    builder.position_at_end(after)
    has_no_gap = builder.icmp_unsigned("==", builder.and_(arguments[0], builder.add(arguments[0], ONE)), ZERO)
    return builder.select(has_no_gap, index, _first(builder, rest))  # for a constant set, this spares all the rest


def on_stack(builder: Any, value: Any) -> Any:
    """A pointer to a copy of the value, which lasts until the function returns."""
    with builder.goto_entry_block():
        pointer = builder.alloca(value.type)
    builder.store(value, pointer)
    return pointer


@lower_builtin("getiter", MovesType)
def _getiter(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return on_stack(builder, arguments[0])


@lower_builtin("iternext", MovesLeftType)
def _iternext(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    code, found = builder.load(arguments[0]), context.make_helper(builder, signature.return_type)
    found.first, found.second = _first(builder, code), builder.icmp_unsigned("!=", code, ZERO)
    builder.store(_without_first(builder, code), arguments[0])
    return found._getvalue()
