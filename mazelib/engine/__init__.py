"""Runs agents in tasks. This is the only package that knows numba.

- `loop` is the one loop in which every agent meets every task. It is plain Python.
- `jobs` checks a request, and runs it in batches on threads. `births` makes the fresh agent of each run.
- `leading` is the loop's counterpart for recorded choices, where the subject makes the moves.
- `program` compiles the loop together with the agent's and the task's own classes. `snapshot` takes their objects
  apart, `marshals` and `instances` rebuild them in compiled code, `functions` prepares their methods, `primitives`
  supplies what has no source to compile, and `errors` explains a failure.
"""
