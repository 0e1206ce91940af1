"""Where a table or a picture goes, in the format that its name says."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import pandas as pd
import pyarrow
import pyarrow.csv
lazy from pyarrow.parquet import ParquetWriter

from .. import checks
from ..checks import InputError
from ..files import replacing

PICTURES = (".png", ".svg", ".pdf")
TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet")
GZIP_LEVEL = 6  # as in gzip itself. Arrow would use 9, which takes four times as long and saves 2%
FORMULA = r"^([=@]|[-+](?![\d.]+$))"  # what a spreadsheet would run; a signed number is safe


def check_picture(path: Path) -> None:
    checks.choice("picture format", path.suffix.lower(), PICTURES)


def _is_standard_output(path: Path) -> bool:
    """`-`, or any name of the file that standard output goes to, such as /dev/stdout."""
    with suppress(OSError):
        return str(path) == "-" or os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False


def stream_for_messages(*tables: Path | None) -> TextIO:
    """Messages keep out of the way of a table that goes to standard output."""
    return sys.stderr if any(path and _is_standard_output(path) for path in tables) else sys.stdout


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or a file that the shell has opened. It is added to, and never replaced."""
    folder = path.absolute().parent
    is_descriptor = folder.match("/dev/fd") or folder.match("/proc/*/fd")
    return is_descriptor or path == Path("/dev/stderr") or (path.exists() and not path.is_file())


def _is_plain(table: pd.DataFrame) -> bool:
    """Whether it holds only numbers, and names that need no quotes."""
    names = [name for column in table.select_dtypes("category") for name in table[column].cat.categories]
    has_text = len(table.select_dtypes(exclude=["number", "bool", "category"]).columns) > 0
    return not has_text and all(re.fullmatch(r"\w[\w-]*", str(name)) for name in (*names, *table.columns))


def _without_formulas(table: pd.DataFrame) -> pd.DataFrame:
    """A spreadsheet would run text that begins like a formula, unless an apostrophe comes first."""
    texts = table.select_dtypes(exclude=["number", "bool"]).astype(str)
    safe = table.assign(**{name: texts[name].str.replace(FORMULA, r"'\1", regex=True) for name in texts})
    return safe.rename(columns=lambda name: re.sub(FORMULA, r"'\1", name))


def _to_arrow(table: pd.DataFrame) -> pyarrow.Table:
    return pyarrow.Table.from_pandas(table, preserve_index=False, nthreads=1)


def _suffix_of(path: Path, is_stream: bool) -> str:
    for suffix in TABLES:
        if path.name.lower().endswith(suffix):
            return suffix
    if is_stream:
        return ".csv"
    raise InputError(f"cannot tell a table's format from the name {path.name}; end it with {', '.join(TABLES)}")


class TableFormat:
    """Turns each part of a table into what `writing` takes. That is most of the work, and any thread can do it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_stream = _is_standard_output(path) or _is_stream(path)
        self.suffix = _suffix_of(path, self.is_stream)
        self.separator = "\t" if ".tsv" in self.suffix else ","

    def encode(self, part: pd.DataFrame, is_first: bool) -> pyarrow.Table | pyarrow.Buffer:
        if self.suffix == ".parquet":
            return _to_arrow(part)
        text = self._as_text(part, with_header=is_first)
        return pyarrow.Codec("gzip", GZIP_LEVEL).compress(text) if self.suffix.endswith(".gz") else text

    def _as_text(self, part: pd.DataFrame, with_header: bool) -> pyarrow.Buffer:
        text = pyarrow.BufferOutputStream()
        if _is_plain(part):  # the usual case, and the quick one
            if with_header:  # Arrow would put quotes around the names
                text.write((self.separator.join(part.columns) + "\n").encode())
            options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none", delimiter=self.separator)
        else:
            part = _without_formulas(part)
            options = pyarrow.csv.WriteOptions(include_header=with_header, delimiter=self.separator)
        pyarrow.csv.write_csv(_to_arrow(part), text, options)
        return text.getvalue()

    def _open(self, stack: ExitStack) -> BinaryIO:
        if _is_standard_output(self.path):
            return sys.stdout.buffer
        if self.is_stream:
            return stack.enter_context(self.path.open("ab"))
        partial = stack.enter_context(replacing(self.path))
        return stack.enter_context(partial.open("wb"))

    @contextmanager
    def writing(self) -> Iterator[Callable[[Any], Any]]:
        """A function that takes the encoded parts in order. A file appears whole, or not at all."""
        with ExitStack() as stack:
            file = self._open(stack)
            writer = None

            def write_parquet(table: pyarrow.Table) -> None:
                nonlocal writer
                if writer is None:  # it needs the columns' types, which the first part tells
                    writer = stack.enter_context(ParquetWriter(file, table.schema))
                writer.write_table(table)

            yield write_parquet if self.suffix == ".parquet" else file.write
