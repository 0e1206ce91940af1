"""A laboratory's file as a table of text: its header found, and its rows numbered as a spreadsheet numbers them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from .. import checks
from ..checks import InputError, brief
from ..files import read_text

MAX_CHOICES = 5_000_000
MAX_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 100_000_000
HEADER_WITHIN = 100  # rows
SEPARATORS = ",;\t"
AS_TEXT = {"dtype": str, "na_filter": False}
Score = Callable[[Iterable[object]], int]  # how many of the wanted columns a row names


class Header(NamedTuple):
    """The row that is most like a header."""

    merit: tuple[int, int]  # its score, and then its number of filled cells
    place: int

    @property
    def score(self) -> int:
        return self.merit[0]

    @property
    def is_empty(self) -> bool:
        return not self.merit[1]


def _header(rows: Sequence[Sequence[object]], score: Score) -> Header:
    """Of equals, the first."""
    merits = [(score(row), sum(str(cell).strip() != "" for cell in row)) for row in rows] or [(0, 0)]
    return Header(max(merits), merits.index(max(merits)))


def _stripped(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.astype(str).fillna("").apply(lambda column: column.str.strip())


def _under_header(cells: pd.DataFrame, place: int) -> pd.DataFrame:
    """`cells` begins with the header, which is this far down the file."""
    cells = _stripped(cells)
    cells.index = pd.RangeIndex(place + 1, place + 1 + len(cells), name="row")
    header = cells.iloc[0]
    rows = cells[(cells != "").any(axis=1) & (cells != header).any(axis=1)]  # joined files repeat their header
    return rows.loc[:, header != ""].set_axis(list(header[header != ""]), axis=1)


def _top_rows(text: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text[:1_000_000]), delimiter=separator, skipinitialspace=True)
    try:
        return list(islice(rows, HEADER_WITHIN))
    except csv.Error as error:
        raise InputError(f"it is not a table: {error}") from None


def _from_text(path: Path, score: Score) -> pd.DataFrame:
    text = read_text(path, MAX_BYTES)
    tops = {separator: _top_rows(text, separator) for separator in SEPARATORS}
    headers = {separator: _header(rows, score) for separator, rows in tops.items()}
    separator = max(headers, key=lambda each: headers[each].merit)
    if headers[separator].is_empty:
        raise InputError("it is empty")
    place = headers[separator].place
    width = len(tops[separator][place])
    widest = max(map(len, tops[separator][place:]))
    options = AS_TEXT | {"skip_blank_lines": False, "skipinitialspace": True}
    try:
        cells = pd.read_csv(
            io.StringIO(text), sep=separator, skiprows=place, names=range(widest + 1), nrows=2 * MAX_CHOICES, **options
        )
    except pd.errors.ParserError as error:
        raise InputError(re.sub(r".*error: |\s+$", "", str(error))) from None
    spilt = (cells.iloc[:, width:].fillna("") != "").any(axis=1)
    if spilt.any():
        raise InputError(
            f"row {place + 1 + spilt.argmax()} has more cells than the header; quote any that hold {separator!r}"
        )
    return _under_header(cells, place)


def _sheet_of_choices(book: pd.ExcelFile, score: Score, sheet: str | None) -> tuple[str, int]:
    """Its name, and the place of its header. Only the top of each sheet is read for this."""
    names = book.sheet_names if sheet is None else [checks.choice("sheet", sheet, book.sheet_names)]
    tops = pd.read_excel(book, names, header=None, nrows=HEADER_WITHIN, **AS_TEXT)
    headers = {name: _header(cells.to_numpy().tolist(), score) for name, cells in tops.items()}
    name = max(headers, key=lambda each: headers[each].merit)
    best = headers[name]
    if best.is_empty:
        raise InputError("it is empty")
    rivals = [other for other, header in headers.items() if header.score >= min(best.score, 2)]
    if best.score and len(rivals) > 1:
        raise InputError(f"several sheets hold choices: {', '.join(rivals)}; name one as the sheet")
    return name, best.place


def _from_workbook(path: Path, score: Score, sheet: str | None) -> pd.DataFrame:
    try:
        with pd.ExcelFile(path, engine="openpyxl") as book:
            name, place = _sheet_of_choices(book, score, sheet)
            cells = pd.read_excel(book, name, header=None, nrows=2 * MAX_CHOICES, **AS_TEXT)
    except InputError:
        raise
    except Exception as error:  # openpyxl's errors have no common parent
        raise InputError(f"it is not an .xlsx workbook: {brief(str(error))}") from None
    return _under_header(cells.iloc[place:], place)


def _from_table(table: pd.DataFrame) -> pd.DataFrame:
    cells = _stripped(table).set_axis([str(name).strip() for name in table], axis=1)
    return cells.set_axis(pd.RangeIndex(1, len(cells) + 1, name="row"))


def cells_of(source: Path | pd.DataFrame, score: Score, sheet: str | None) -> pd.DataFrame:
    is_workbook = isinstance(source, Path) and source.suffix.lower() in (".xlsx", ".xlsm")
    if sheet is not None and not is_workbook:
        raise InputError(f"it is not an .xlsx workbook, so it has no sheet {brief(sheet)}")
    if isinstance(source, pd.DataFrame):
        return _from_table(source)
    limit = MAX_WORKBOOK_BYTES if is_workbook else MAX_BYTES
    if source.is_file() and source.stat().st_size > limit:
        raise InputError(f"it is larger than the limit of {limit // 10**6} MB")
    if source.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError("save it as .xlsx or .csv")
    return _from_workbook(source, score, sheet) if is_workbook else _from_text(source, score)
