"""Runs agents in tasks. This is the only package that knows numba.

- `loop` is the one loop in which every agent meets every task. It is plain Python.
- `jobs` checks a request, and runs it in batches on threads.
- `program` compiles the loop together with the agent's and the task's own classes, with the help of `instances`
  (objects), `functions` (code), `primitives` (what has no source to compile) and `errors`.
"""
