"""Moves, and sets of them."""

from collections.abc import Iterable
from functools import cache

import numpy as np

UP, RIGHT, DOWN, LEFT, RETURN = range(5)
DIRECTIONS = (UP, RIGHT, DOWN, LEFT)
NAMES = ("up", "right", "down", "left", "return")
MAX_MOVES = 62  # a set's code must fit in one integer


class Moves(tuple[int, ...]):
    """Some moves, in rising order. Tables and compiled code hold a set as its code, with one bit for each move."""


def code_of(moves: Iterable[int]) -> int:
    return sum(1 << int(move) for move in set(moves))


@cache
def moves_in(code: int) -> Moves:
    return Moves(move for move in range(MAX_MOVES) if code >> move & 1)


def only(move: int) -> Moves:
    return moves_in(1 << int(move))


def without(moves: Moves, unwanted: int) -> Moves:
    return moves_in(code_of(moves) & ~(1 << unwanted))


def best_value(values: np.ndarray, row: int, moves: Moves) -> float:
    """The highest of `values[row, move]` among these moves."""
    top = values[row, moves[0]]
    for move in moves:
        top = max(top, values[row, move])
    return top


def best_moves(values: np.ndarray, row: int, moves: Moves) -> Moves:
    """All the moves that share the highest `values[row, move]`."""
    top, code = values[row, moves[0]], 0
    for move in moves:
        value = values[row, move]
        if value > top:
            top, code = value, 0
        if not value < top:
            code |= 1 << move
    return moves_in(code)
