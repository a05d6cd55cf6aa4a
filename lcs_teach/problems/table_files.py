"""Reading a table of examples from a file, as people and spreadsheets save it."""

import os
import re
import statistics
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from lcs_teach import checks
from lcs_teach.problems import sheets
from lcs_teach.problems.cell_values import MISSING, CellColumn, decimal_marks
from lcs_teach.problems.sheets import Row
from lcs_teach.problems.tables import check_size, distinct_names, plain


def read_table(
    path: str | os.PathLike,
    target: str | None = None,
    *,
    sheet: str | None = None,
    header_line: int | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Collection[str] = MISSING,
) -> tuple[pd.DataFrame, pd.Series]:
    """The attributes `X` and the labels `y` in a CSV, TSV or xlsx file.

    The layout is detected. Where a file can be read in two ways, the error names the option that
    settles it. Rows without a label are left out, with a warning.

    Parameters
    ----------
    path
        The file.
    target
        The name of the labels' column, in any letter case. By default, the last column.
    sheet, header_line
        Where the table is: a workbook's sheet, and the line (from 1) with the column names.
    delimiter, decimal, encoding
        Such as ";", "," and "cp1250".
    missing
        The texts that mean a missing value, as an empty cell does.
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be the name of a file, not a {type(path).__name__}.")
    if not isinstance(target, str | None):
        raise TypeError(f"target must be a column's name, not {target!r}.")
    if header_line is not None:
        checks.whole("header_line", header_line, 1)
    if decimal is not None:
        checks.choice("decimal", decimal, (".", ","))
    if delimiter is not None and (not isinstance(delimiter, str) or len(delimiter) != 1):
        raise ValueError(f"delimiter must be one character, not {delimiter!r}.")
    missing = {missing} if isinstance(missing, str) else {str(text) for text in missing}
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file at {path.absolute()}. Check the name and folder."
        )

    notes: list[str] = []
    try:
        rows, delimiter = _rows(path, target, sheet, delimiter, encoding)
        header = _header(rows, target, header_line)
        label = _target_column(header, target)
        body = _examples(rows, header, label, missing, delimiter, notes)
        table = _table(header, body, missing, decimal, delimiter, notes)
        y = table.pop(label)
        check_size(len(y), len(table))
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name}. {error}") from None
    for note in notes:
        warnings.warn(f"{path.name}: {note}", stacklevel=2)
    if y.dtype == object:  # Labels are all of one kind, so that they can be sorted.
        y = y.astype(str)
    return pd.concat(table.values(), axis=1), y


def _rows(
    path: Path, target: str | None, sheet: str | None, delimiter: str | None, encoding: str | None
) -> tuple[list[Row], str | None]:
    """The file's rows, and its delimiter (None for a workbook)."""
    if path.stat().st_size > sheets.MAX_BYTES:
        raise ValueError(f"It is larger than the limit of {sheets.MAX_BYTES:,} bytes.")
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("It is an old xls workbook, or has a password. Save it as xlsx or CSV.")
    if not data.startswith(b"PK\x03\x04"):
        return sheets.text_rows(sheets.decode(data, encoding), delimiter)

    book = sheets.workbook_rows(data)
    if sheet is not None:
        return book[checks.choice("sheet", sheet, book)], None
    tables = [name for name, rows in book.items() if sum(row.n_filled > 1 for row in rows) > 1]
    tables = [name for name in tables if any(_places(r, target) for r in book[name][:50])] or tables
    if len(tables) > 1:
        raise ValueError(f"It has several tables. Choose one with sheet=, from {tables}.")
    return book[tables[0]] if tables else max(book.values(), key=len, default=[]), None


def _header(rows: list[Row], target: str | None, header_line: int | None) -> Row:
    """The row of column names: the first that is as wide as the table, below any title."""
    if not rows:
        raise ValueError("It is empty. Save or export the table again.")
    wide = [row for row in rows[:200] if row.n_filled > 1]
    if not wide:
        raise ValueError(
            "It has no rows of two or more columns. If something other than a comma, a semicolon, "
            "a tab or | parts them, pass it as delimiter=."
        )
    if header_line is not None:
        header = next((row for row in rows if row.line == header_line), None)
        if header is None:
            raise ValueError(f"header_line is {header_line}, but that line is empty.")
        return header

    width = statistics.mode(row.extent for row in reversed(wide))
    for row, below in zip(wide, [*wide[1:], None], strict=True):
        if row.extent >= width and _places(row, target):
            return row
        # A row of group titles has gaps, and notes are set apart by an empty line.
        apart = target is not None and below and below.line > row.line + 1 and width == 2
        if (
            row.extent >= width
            and row.n_filled >= statistics.mode(r.n_filled for r in wide) - (row.cells[0] == "")
            and not apart
        ):
            break
    above = [earlier for earlier in wide if earlier.line < row.line and _places(earlier, target)]
    if above:
        return above[-1]
    if (
        target is None
        and sum(bool(re.fullmatch(r"[-+.,\d]+", str(c))) for c in row.cells) * 2 >= width
    ):
        raise ValueError(
            f"Line {row.line} looks like data. Add a line of column names above it, or pass "
            f"header_line={row.line} if these are the names."
        )
    return row


def _places(row: Row, target: str | None) -> list[int]:
    """The cells of a row that spell the target: exactly, or else in any case and spacing."""
    if target is None:
        return []

    def loosely(text: Any) -> str:
        return re.sub(r"[\s_-]+", " ", sheets.tidy(str(text))).casefold()

    exact = [i for i, cell in enumerate(row.cells) if cell == target]
    return exact or [i for i, cell in enumerate(row.cells) if loosely(cell) == loosely(target)]


def _target_column(header: Row, target: str | None) -> int:
    if target is None:
        return header.extent - 1
    places = _places(header, target)
    if not places:
        names = ", ".join(repr(cell) for cell in header.cells[:30] if cell != "")
        raise ValueError(
            f"No column is called {target!r}. The names on line {header.line} are {names}. "
            "If the names are on another line, pass header_line=."
        )
    if len(places) > 1:
        raise ValueError(f"{len(places)} columns are called {target!r}. Rename all but one.")
    return places[0]


def _examples(
    rows: list[Row],
    header: Row,
    label: int,
    missing: set[str],
    delimiter: str | None,
    notes: list[str],
) -> list[Row]:
    """The rows below the header that hold an example, each as wide as the header."""
    width, examples, left_out = header.extent, [], []
    for row in rows:
        if row.line <= header.line or row.cells == header.cells:
            continue
        is_note = row.n_filled == 1 and (width > 2 or len(row.cells) == 1)
        too_short = delimiter is not None and len(row.cells) < width and label >= len(row.cells)
        if not is_note and (row.extent > width or too_short):
            raise ValueError(
                f"Line {row.line} has {max(row.extent, min(len(row.cells), width))} cells, but the "
                f"header on line {header.line} names {width} columns. Name every column, fill "
                "every row, and put quotes around any cell that holds the delimiter."
            )
        cells = (row.cells + [""] * width)[:width]
        if is_note or cells[label] == "" or cells[label] in missing:
            left_out.append(row.line)
        else:
            examples.append(Row(row.line, cells))
    if not examples:
        raise ValueError(f"It has no labelled rows below the header on line {header.line}.")
    if left_out:
        lines = ", ".join(map(str, left_out[:10])) + (", ..." if len(left_out) > 10 else "")
        notes.append(f"left out {len(left_out):,} row(s) with no label or no values: line {lines}.")
    check_size(len(examples), width - 1)
    return examples


def _table(
    header: Row,
    body: list[Row],
    missing: set[str],
    decimal: str | None,
    delimiter: str | None,
    notes: list[str],
) -> dict[int, pd.Series]:
    """The columns by position, less any nameless ones that are empty or only number the rows."""
    titles = [" ".join(str(plain(cell)).split()) for cell in header.cells[: header.extent]]
    names = distinct_names(title or f"column {i + 1}" for i, title in enumerate(titles))
    lines = [row.line for row in body]
    columns = {}
    for i, name in enumerate(names):
        cells = [row.cells[i] for row in body]
        index = i == 0 and len(set(cells)) == len(cells) and all(str(c).isdigit() for c in cells)
        if titles[i] or not (index or set(cells) == {""}):
            columns[i] = CellColumn(name, cells, lines, missing)
    marks = decimal_marks(list(columns.values()), decimal, points_are_safe=delimiter == ",")
    for column in columns.values():
        notes.extend(column.doubts())
    return {i: columns[i].series(mark) for i, mark in zip(columns, marks, strict=True)}
