"""A map's rows, from text as people type it or as a spreadsheet saves it."""

import csv
import re
import string
from collections import Counter
from typing import NamedTuple

from ..checks import InputError, brief

MAX_SIDE = 200
CELLS = frozenset(string.ascii_letters + ".#")


class Row(NamedTuple):
    line: int
    indent: int  # the characters, or a spreadsheet's columns, before the first cell
    cells: list[str]


def _separator(text: str) -> str | None:
    """A tab counts only between cells, as it may also indent."""
    lines = [line.strip() for line in text.splitlines()]
    counts = {mark: sum(mark in line for line in lines) for mark in ",;\t"}
    best = max(counts, key=lambda mark: counts[mark])
    if 2 * counts[best] > sum(map(bool, lines)):  # most lines have it
        return best
    return "," if '"' in text else None  # a spreadsheet with one column has quotes, and no separator


def _spreadsheet_rows(lines: list[str], separator: str) -> list[Row]:
    table = [
        [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
        for line in lines
    ]
    filled = [(row, column) for row, cells in enumerate(table) for column, cell in enumerate(cells) if cell]
    if not filled:
        return []
    left, right = min(column for _, column in filled), max(column for _, column in filled) + 1
    used = range(filled[0][0], filled[-1][0] + 1)
    rows = [Row(row + 1, left, table[row][left:right]) for row in used if lines[row].strip(" ")]
    if right - left == 1 and len(rows) > 1:  # each row was typed into one cell
        return [row._replace(cells=list("".join(row.cells))) for row in rows]
    return rows


def _typed_rows(lines: list[str]) -> list[Row]:
    typed = {number: line for number, line in enumerate(lines, 1) if line.strip()}
    spaced = [line for line in typed.values() if re.fullmatch(r"\S(\s+\S)+", line.strip())]
    is_spaced = 2 * len(spaced) > len(typed)  # as people do to make a map look square
    return [
        Row(number, len(line) - len(line.lstrip()), line.split() if is_spaced else list(line.strip()))
        for number, line in typed.items()
    ]


def _check_indents(rows: list[Row], name: str) -> None:
    # Text in a program may begin just after its opening quotes, and so have no indent.
    after_quotes = len(rows) > 1 and rows[0][:2] == (1, 0) and (len(rows) > 2 or rows[1].indent >= 4)
    rows = rows[1:] if after_quotes else rows
    indents = Counter(row.indent for row in rows)
    usual = min(indents, key=lambda indent: (-indents[indent], indent))
    for row in rows:
        if row.indent != usual:
            raise InputError(
                f"{name}, line {row.line}: this row is indented {'more' if row.indent > usual else 'less'} "
                "than the others; line the rows up, and write '#' for a wall"
            )


def _check_cells(row: Row, width: int, name: str) -> None:
    for column, cell in enumerate(row.cells, row.indent + 1):
        if cell not in CELLS:
            unknown = "unknown characters" if len(cell) > 1 else "unknown character"
            cause = f"{unknown} {brief(cell)}" if cell.strip() else "an empty cell"
            raise InputError(f"{name}, line {row.line}, column {column}: {cause}; a cell holds a letter, '.' or '#'")
    if len(row.cells) != width:
        raise InputError(
            f"{name}, line {row.line}: ragged rows; it has {len(row.cells)} cells and the first has {width}"
        )


def read_rows(text: str, name: str) -> list[Row]:
    """Rows of equal length, in which each cell is a letter, '.' or '#'."""
    text = re.sub(r"\Asep=.(?=\r?\n)", "", text.removeprefix("\ufeff"))  # Excel's hint
    lines, separator = text.splitlines(), _separator(text)
    try:
        rows = _spreadsheet_rows(lines, separator) if separator else _typed_rows(lines)
    except csv.Error as error:
        raise InputError(f"{name}: {error}") from None
    if not rows:
        raise InputError(f"{name}: the map is empty")
    top, width = "".join(rows[0].cells), len(rows[0].cells)
    out_of_place = len(rows) > 1 and (len(top) != len(rows[1].cells) or re.search(r"[^A-Za-z.#]", top))
    if out_of_place and re.search(r"[A-Za-z]{4}|[^\x00-\x7f]{2}", top):
        title = lines[rows[0].line - 1].strip()
        raise InputError(f"{name}, line {rows[0].line}: {brief(title)} looks like a title; give only the map's rows")
    if len(rows) > MAX_SIDE or width > MAX_SIDE:
        raise InputError(f"{name}: a map has at most {MAX_SIDE} rows and {MAX_SIDE} columns")
    _check_indents(rows, name)
    for row in rows:
        _check_cells(row, width, name)
    return rows
