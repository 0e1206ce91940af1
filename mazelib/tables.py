"""Which kind of task a table of results comes from. The kind says what the table's columns mean."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .checks import InputError
from .tasks import KINDS, Task


def declare(table: pd.DataFrame, task: Task | type[Task]) -> pd.DataFrame:
    """Mark a table as coming from this kind of task."""
    table.attrs["kind"] = task.kind
    return table


def kind_of(table: pd.DataFrame) -> type[Task]:
    """The kind that the table declares. A file declares it by the kind's clock, which no other column may be named."""
    if isinstance(table, pd.DataFrame):
        declared = [kind for kind in KINDS if kind.kind == table.attrs.get("kind")]
        timed = [kind for kind in KINDS if kind.clock in table]
        # A corridor maze counts trials too.
        found = declared or [kind for kind in timed if kind.has_map] or timed
        if len(found) == 1:
            return found[0]
    clocks = " or ".join(repr(kind.clock) for kind in KINDS)
    raise InputError(f"results must be a table from simulate, of one kind of task: with a column {clocks}")


def _rises(columns: list[np.ndarray]) -> bool:
    """Whether each row comes after the one before it, which proves quickly that none is repeated."""
    later = np.zeros(max(len(columns[0]) - 1, 0), bool)
    for column in reversed(columns):
        later = (column[1:] > column[:-1]) | (later & (column[1:] == column[:-1]))
    return bool(later.all())


def run_keys(results: pd.DataFrame, groups: Sequence[str] = ()) -> list[str]:
    """The columns that tell runs apart. A table in which two runs would pass for one is refused."""
    runs = ["seed", "run"] if "seed" in results else ["run"]
    dates = [key for key in kind_of(results).keys if key in results]
    columns = [results[key] for key in (*runs, *dates)]
    numbers = [column.cat.codes if column.dtype == "category" else column for column in columns]
    if not _rises([column.to_numpy() for column in numbers]):
        repeats = results.duplicated(list({*runs, *dates, *groups}))
        if repeats.any():
            raise InputError(
                f"the table holds run {results['run'][repeats].iloc[0]} more than once. To pool seeds, mark each "
                "table with .assign(seed=...); to keep agents apart, mark each table and name that column in `by`"
            )
    return runs
