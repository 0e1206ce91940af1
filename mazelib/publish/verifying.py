"""`mazelib verify`: running a figure again from its record, and saying what differs."""

from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..checks import InputError, brief
from ..files import read_text
from .figures import run_figure
from .notebooks import Notebook, figure_notebook
from .own import own_notebook
from .project import packages, revision
from .records import Record, describe_data, read_record
from .revisions import why_revised
from .runner import Run

MAX_CSV_CHARACTERS = 10**8


def _notebook_of(record: Record, path: Path, named: Path | None) -> Notebook:
    """Only the book's own notebook is run, or one that the reader names; never one that a record points to."""
    if named:
        return own_notebook(named)
    if "notebook" in record:
        raise InputError(f"{path} is the record of a reader's own notebook; to run that, name it with --notebook FILE")
    return figure_notebook(record["id"])


def _data_differences(then: dict[str, Any], now: dict[str, Any]) -> list[str]:
    old, new = then["columns"], now["columns"]
    columns = [name for name in new | old if new.get(name) != old.get(name)]
    return [
        f"SHA-256: recorded {brief(then['sha256'])}, now {now['sha256']!r}",
        f"Rows: recorded {brief(then.get('rows'))}, now {now['rows']}",
        f"Columns that differ: {', '.join(columns) or 'none'}",
    ]


def _first_difference(kept_csv: Path, new_lines: list[str]) -> str | None:
    """Where the reader's CSV file, if there is one, departs from the new data."""
    if not kept_csv.is_file():
        return None
    old_lines = read_text(kept_csv, MAX_CSV_CHARACTERS).splitlines()
    for number, (old, new) in enumerate(zip_longest(old_lines, new_lines), 1):
        if old != new:
            return f"{kept_csv.name} differs from the new data at line {number}: {brief(old)}, now {brief(new)}"
    return None


def _version_differences(record: Record) -> list[str]:
    recorded = record["packages"] | record
    return [
        f"{name}: recorded {brief(recorded[name])}, now {value!r}"
        for name, value in (revision() | packages()).items()
        if name in recorded and recorded[name] != value
    ]


def verify_record(path: Path, named: Path | None, workers: int | None) -> tuple[bool, list[str]]:
    """Whether the record's data come out again, and what differs. `named` is the reader's own notebook, if any."""
    record = read_record(path)
    notebook = _notebook_of(record, path, named)
    run = Run(notebook, notebook.checked(record["parameters"]), for_site=False)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        new_csv = run_figure(run, str(named or notebook.id), Path(folder), workers).file(".csv")
        data = describe_data(new_csv)
        lines = new_csv.read_text("utf-8").splitlines()

    matches = data["sha256"] == record["data"]["sha256"]
    findings = [f"{notebook.id}: the data {'match' if matches else 'do not match'} the record."]
    if named and record.get("notebook") != notebook.checksum:
        findings.append(f"The code of {named.name} is not the code that made the record.")
    if not matches:
        if reason := why_revised(record, notebook.task(run.parameters)):
            findings.append(reason)
        findings += _data_differences(record["data"], data)
    if difference := _first_difference(path.with_suffix(".csv"), lines):
        matches = False
        findings.append(difference)
    return matches, findings + _version_differences(record)
