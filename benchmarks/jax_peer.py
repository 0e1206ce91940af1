"""Sarsa and Sarsa(λ) in JAX, as the peer to beat. It shares no code with mazelib, only the map.

What made it faster, and is kept: float32; one flat scan over moves, so that a lane never waits for another
lane's episode; a counter hash in place of `jax.random`; one number per move; results written in place;
and `FLAGS`. `LANES` trades cache size against idle lanes; the benchmark tries each and keeps the best.
"""

import os
from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

ALPHA, GAMMA, EPSILON, LAMBDA, MAX_MOVES = 0.05, 0.9, 0.1, 0.9, 10_000
LANES = (8, 20, 50, 125, 1000)
CHUNK = 256
FLAGS = (
    "--xla_cpu_prefer_vector_width=512 --xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=100000000"
)
os.environ.setdefault("XLA_FLAGS", FLAGS)  # read at JAX's first computation
# The moves in each tie mask, repeated to a length that 1, 2, 3 and 4 all divide.
TIES = np.array([np.resize([move for move in range(4) if mask >> move & 1] or [0], 12) for mask in range(16)], np.int32)


def transitions(rows: list[str]) -> tuple[np.ndarray, int]:
    """For each cell and move: next cell * 4 + 2 if it is the goal + 1 if it is a fall."""
    tiles, width = "".join(rows), len(rows[0])
    start, table = tiles.index("S"), []
    for cell in range(len(tiles)):
        for down, right in ((-1, 0), (0, 1), (1, 0), (0, -1)):
            row, column = np.clip([cell // width + down, cell % width + right], 0, [len(rows) - 1, width - 1])
            target = row * width + column
            table.append(start * 4 + 1 if tiles[target] == "X" else target * 4 + 2 * (tiles[target] == "G"))
    return np.array(table, np.int32), start


def scramble(word: jax.Array) -> jax.Array:
    word = (word ^ (word >> 16)) * jnp.uint32(0x85EBCA6B)
    word = (word ^ (word >> 13)) * jnp.uint32(0xC2B2AE35)
    return word ^ (word >> 16)


def choose(values: jax.Array, bits: jax.Array) -> jax.Array:
    up, right, down, left = values[0], values[1], values[2], values[3]
    top = jnp.maximum(jnp.maximum(up, right), jnp.maximum(down, left))
    mask = (up == top) + 2 * (right == top) + 4 * (down == top) + 8 * (left == top)
    mask = jnp.where(bits >> 16 < round(EPSILON * 65536), 15, mask)
    return pick(jnp.asarray(TIES.ravel()), mask * 12 + ((bits & 65535) * 12 >> 16).astype(jnp.int32))


def pick(array: jax.Array, index: jax.Array) -> jax.Array:
    return array.at[index].get(mode="promise_in_bounds", wrap_negative_indices=False)


def make(rows: list[str], episodes: int, traces: bool, lanes: int) -> Callable[[int], dict[str, np.ndarray]]:
    """A function from a number of runs to their per-episode results."""
    table, start = transitions(rows)
    pairs = len(table)

    def move(lane: tuple, _: None) -> tuple[tuple, None]:
        q, trace, pair, count, episode, key, results = lane
        key = key + jnp.uint32(0x9E3779B9)
        outcome = pick(jnp.asarray(table), pair)
        count = count + 1 + ((outcome & 1) << 16)  # moves in the low half, falls in the high half
        won = outcome & 2 > 0
        over = won | (count & 65535 >= MAX_MOVES)
        cell = jnp.where(over, start, outcome >> 2)
        values = pick(q.reshape(-1, 4), cell)
        reward = 100 / ((count & 65535) + 100 * (count >> 16)).astype(jnp.float32)
        if traces:
            # A lane's traces are wiped by the decay of its next episode's first move.
            decay = jnp.where(count & 65535 > 1, GAMMA * LAMBDA, 0)
            trace = jnp.where(jnp.arange(pairs) == pair, 1, trace * decay)
            # A new episode's first move must see the last episode's final update.
            values += jnp.where(won, ALPHA * (reward - pick(q, pair)), 0) * trace[4 * start : 4 * start + 4]
        next_pair = cell * 4 + choose(values, scramble(key))
        error = ALPHA * (jnp.where(won, reward, GAMMA * pick(q, next_pair)) - pick(q, pair))
        if traces:
            q = q + error * trace
        else:
            q = q.at[pair].add(error, mode="promise_in_bounds", wrap_negative_indices=False)
        results = results.at[jnp.minimum(episode, episodes)].set(
            count * 2 + won, mode="promise_in_bounds", wrap_negative_indices=False
        )
        return (q, trace, next_pair, jnp.where(over, 0, count), episode + over, key, results), None

    @jax.jit
    def batch(runs: jax.Array) -> jax.Array:
        keys = scramble(runs.astype(jnp.uint32) + 1)
        zeros = jnp.zeros(lanes, jnp.int32)
        state = (
            jnp.zeros((lanes, pairs)),
            jnp.zeros((lanes, pairs if traces else 0)),
            start * 4 + (keys & 3).astype(jnp.int32),
            zeros,
            zeros,
            keys,
            jnp.zeros((lanes, episodes + 1), jnp.int32),
        )
        advance = partial(jax.lax.scan, jax.vmap(move), xs=None, length=CHUNK)
        return jax.lax.while_loop(lambda now: now[4].min() < episodes, lambda now: advance(now)[0], state)[-1][:, :-1]

    def simulate(runs: int) -> dict[str, np.ndarray]:
        packed = np.concatenate([batch(np.arange(first, first + lanes)) for first in range(0, runs, lanes)])[:runs]
        falls = packed >> 17
        steps = (packed >> 1 & 65535) + 100 * falls
        return {"steps": steps, "falls": falls, "reward": (packed & 1) * 100 / steps}

    return simulate
