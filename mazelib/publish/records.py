"""The format of a figure's record: the checksums of its data, and reading one. `Citation.record` makes one."""

import csv
import hashlib
import json
from pathlib import Path
from typing import Any

from ..checks import InputError
from ..files import read_text

FORMAT = 1  # stored records must verify in every later release
REQUIRED = {"format": int, "id": str, "parameters": dict, "packages": dict, "data": dict}
Record = dict[str, Any]


def describe_data(path: Path) -> dict[str, Any]:
    """A checksum of the CSV file, and one of each column, which tells where two files differ."""
    header, *rows = csv.reader(path.read_text("utf-8").splitlines())
    columns = zip(*rows, strict=True)
    checksums = {
        name: hashlib.sha256("\n".join(values).encode()).hexdigest()[:16]
        for name, values in zip(header, columns, strict=False)
    }
    return {"sha256": hashlib.sha256(path.read_bytes()).hexdigest(), "rows": len(rows), "columns": checksums}


def read_record(path: Path) -> Record:
    try:
        record = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}; a figure's record is its .json file") from None
    for name, kind in REQUIRED.items():
        if not isinstance(record, dict) or not isinstance(record.get(name), kind):
            raise InputError(f"{path} is not a figure record: it has no valid {name!r}")
    if record["format"] != FORMAT:
        raise InputError(f"{path} has format {record['format']}, and this release reads {FORMAT}; upgrade")
    if not isinstance(record["data"].get("sha256"), str) or not isinstance(record["data"].get("columns"), dict):
        raise InputError(f"{path} is not a figure record: its data has no checksums")
    if record.get("seed") != record["parameters"].get("seed"):
        raise InputError(f"{path} contradicts itself: its seed differs from the seed among its parameters")
    return record
