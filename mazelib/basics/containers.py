"""Containers that can grow in compiled code, where Python's lists and dictionaries are slow or missing."""

from typing import Any

import numpy as np

from ..checks import InputError
from .hints import rarely, seldom
from .stream import GOLDEN, mix, unsigned

MAX_ITEMS = 2**28
EMPTY = -1
OUTSIDE = "an index of a Growing list must be from 0 to below its length"


def doubled(items: np.ndarray) -> np.ndarray:
    """An array twice as long, which begins with these items."""
    return np.concatenate([items, np.zeros_like(items)])


class Growing:
    """A list of numbers of one kind, such as ``Growing(float)``. It has ``len``, ``[i]`` and ``[i] = x``."""

    def __init__(self, kind: Any) -> None:
        self._items = np.zeros(16, kind)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> Any:
        if rarely(unsigned(index) >= unsigned(self._size)):
            raise IndexError(OUTSIDE)
        return self._items[unsigned(index)].item()

    def __setitem__(self, index: int, value: Any) -> None:
        if rarely(unsigned(index) >= unsigned(self._size)):
            raise IndexError(OUTSIDE)
        self._items[unsigned(index)] = value

    def append(self, value: Any) -> None:
        """Add a number at the end."""
        if rarely(self._size == len(self._items)):
            if self._size >= MAX_ITEMS:
                raise InputError("the agent's memory is full (268 million items in one list); shorten the task")
            self._items = doubled(self._items)
        self._items[unsigned(self._size)] = value
        self._size += 1

    def truncate(self, size: int) -> None:
        """Keep only the first ``size`` numbers."""
        self._size = max(0, min(size, self._size))

    def copy_within(self, source: int, target: int, count: int) -> None:
        """Copy a stretch of the list onto another, which it may overlap."""
        if min(source, target) < 0 or max(source, target) + count > self._size:
            raise IndexError(OUTSIDE)
        if target < source:
            for offset in range(count):
                self._items[target + offset] = self._items[source + offset]
        else:
            for offset in range(count - 1, -1, -1):
                self._items[target + offset] = self._items[source + offset]

    def to_numpy(self, copy: bool = True) -> np.ndarray:
        """The items as an array, for use after the run. Without ``copy`` it shares the list's memory."""
        return np.array(self._items[: self._size], copy=copy)


class Queue:
    """Records with named fields, first in and first out. It holds at most `capacity` at a time."""

    def __init__(self, capacity: int, **fields: type) -> None:
        self._records = np.zeros(2 * capacity + 256, np.dtype(list(fields.items()), align=True)).view(np.recarray)
        self._first = self._end = 0

    def __len__(self) -> int:
        return self._end - self._first

    def all(self) -> np.recarray:
        """The records, oldest first."""
        return self._records[self._first : self._end]  # type: ignore[return-value]

    def oldest(self) -> Any:
        return self._records[self._first]

    def push(self) -> Any:
        """A new record at the end, for the caller to fill in."""
        if rarely(self._end == len(self._records)):
            for index in range(len(self)):
                self._records[index] = self._records[self._first + index]
            self._first, self._end = 0, len(self)
        self._end += 1
        return self._records[self._end - 1]

    def pop(self) -> Any:
        """Take off the oldest record. It can be read until the next push."""
        self._first += 1
        return self._records[self._first - 1]


class Shelves:
    """Any number of lists of whole numbers, kept in one pool. A list that is full moves to a longer stretch."""

    def __init__(self) -> None:
        self._pool = Growing(np.int32)
        self._start, self._size, self._room = Growing(int), Growing(int), Growing(int)

    def add_shelf(self) -> None:
        self._start.append(0)
        self._size.append(0)
        self._room.append(0)

    def size(self, shelf: int) -> int:
        return self._size[shelf]

    def item(self, shelf: int, place: int) -> int:
        """The number at this place, or 0 past the end."""
        return self._pool[self._start[shelf] + place] if place < self._size[shelf] else 0

    @seldom
    def insert(self, shelf: int, place: int, value: int) -> None:
        start, size = self._start[shelf], self._size[shelf]
        if size == self._room[shelf]:
            self._start[shelf], self._room[shelf] = len(self._pool), 2 * size + 2
            for _ in range(self._room[shelf]):
                self._pool.append(0)
            self._pool.copy_within(start, self._start[shelf], size)
            start = self._start[shelf]
        self._pool.copy_within(start + place, start + place + 1, size - place)
        self._pool[start + place] = value
        self._size[shelf] += 1

    @seldom
    def remove(self, shelf: int, place: int) -> None:
        self._size[shelf] -= 1
        gap = self._start[shelf] + place
        self._pool.copy_within(gap + 1, gap, self._size[shelf] - place)

    def clear(self, shelf: int) -> None:
        self._size[shelf] = 0


class Table:
    """Like a dictionary from whole numbers to floats, with ``[key]`` and ``[key] = x``. A missing key gives 0."""

    def __init__(self) -> None:
        self._keys, self._values = Growing(int), Growing(float)
        # Keys that share a bucket form a chain, from the bucket's `_head` along `_next`.
        self._head, self._next = Growing(int), Growing(int)
        self._head.append(EMPTY)

    def __len__(self) -> int:
        return len(self._keys)

    def _bucket(self, key: int) -> int:
        return (mix(key) >> 1) & (len(self._head) - 1)

    def _find(self, key: int) -> int:
        entry = self._head[self._bucket(key)]
        while entry != EMPTY and self._keys[entry] != key:
            entry = self._next[entry]
        return entry

    def _chain(self, entry: int) -> None:
        bucket = self._bucket(self._keys[entry])
        self._next[entry], self._head[bucket] = self._head[bucket], entry

    def __getitem__(self, key: int) -> float:
        entry = self._find(key)
        return 0.0 if entry == EMPTY else self._values[entry]

    def __setitem__(self, key: int, value: float) -> None:
        entry = self._find(key)
        if entry != EMPTY:
            self._values[entry] = value
            return
        self._keys.append(key)
        self._values.append(value)
        self._next.append(EMPTY)
        unchained = len(self) - 1
        if len(self) > len(self._head):
            buckets, unchained = 2 * len(self._head), 0
            self._head.truncate(0)
            for _ in range(buckets):
                self._head.append(EMPTY)
        for entry in range(unchained, len(self)):
            self._chain(entry)


def key_of(numbers: np.ndarray) -> int:
    """A key for a `Table`: a 62-bit hash of these whole numbers."""
    key = GOLDEN
    for number in numbers:
        key = mix(key + int(number))
    return (key >> 2) * 1  # times 1, so that compiled code holds it as a signed number
