"""Any table-like file as a `Sheet` of text cells, each row with the number that a spreadsheet would show."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from footval_dagster import limits
from footval_dagster.errors import BadInput
from footval_dagster.sources.reading import content, headers
from footval_dagster.sources.reading.headers import Aliases, Header, fold_header
from footval_dagster.sources.reading.numbers import AMBIGUOUS
from footval_dagster.sources.reading.sheet import Sheet
from footval_dagster.sources.source import InputFile

_NULLS = ("", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", r"\N")
_FILLER = r"^[\s\p{Z}=_*:`-]*$"
_TOTAL = re.compile(r"(grand)?totals?|sum|summe|gesamt")


def read_sheet(
    file: InputFile | Path,
    expect: Sequence[str] = (),
    aliases: Aliases | None = None,
    *,
    long_rows: bool = False,
    allow_empty: bool = False,
) -> Sheet:
    """Read CSV, a workbook, Parquet or a JSON list of objects.

    `expect` finds the header row and `aliases` gives other spellings of a column. A row with more cells than the
    header is refused, since a stray separator shifts its columns, unless `long_rows` says to ignore the excess.
    """
    file, aliases = content.as_file(file), aliases or {}
    header = headers.find_header(file, [*expect, *aliases], aliases)
    names = _distinct(header.renamed(file))
    table = pa.table(_columns(file, header, long_rows), names=names)
    sheet = Sheet(file, table, np.arange(len(table)) + header.row + 2, aliases)
    sheet = _without_layout_rows(sheet, header)
    if len(sheet) == 0 and not allow_empty:
        raise BadInput(file.name, "has a header but no rows")
    named = [column for name, column in zip(names, sheet.cells.columns, strict=True) if not name.startswith("Unnamed:")]
    if len(sheet) >= 20 and sum(column.null_count for column in named) > 0.9 * len(sheet) * len(named):
        raise BadInput(file.name, "is almost all empty cells; the download or export may have failed")
    return sheet


def _distinct(names: Sequence[str]) -> list[str]:
    """Repeated headers become `X`, `X.1`, and blank ones `Unnamed: 3`, as pandas would have saved them."""
    distinct: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, cell in enumerate(names):
        name = base = cell or f"Unnamed: {position}"
        while name in distinct:
            repeats[base] += 1
            name = f"{base}.{repeats[base]}"
        distinct[name] = None
    return list(distinct)


def _columns(file: InputFile, header: Header, long_rows: bool) -> list[Any]:
    match content.format_of(file):
        case "parquet":
            return _parquet_columns(file)
        case "workbook":
            rows = headers.workbook_tabs(file)[header.tab][header.row + 1 :]
        case "json":
            rows = [[record.get(key) for key in header.cells] for record in headers.json_records(file)]
        case _:
            return _csv_columns(file, header, long_rows)
    content.refuse_rows(file, len(rows))
    return _transposed([[_as_text(cell) for cell in cells] for cells in rows], len(header.cells))


def _as_text(cell: Any) -> str | None:
    if isinstance(cell, float):
        text = str(int(cell)) if cell.is_integer() else repr(cell)
        # A stored number is never ambiguous, so 1.234 is written 1.2340.
        return f"{text}0" if AMBIGUOUS.fullmatch(text) else text
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return None if cell is None else str(cell)


def _transposed(rows: Sequence[Sequence[str | None]], width: int) -> list[pa.Array]:
    columns = islice(zip_longest([None] * width, *rows), width)
    return [pa.array([None if cell in _NULLS else cell for cell in cells[1:]], pa.string()) for cells in columns]


def _parquet_columns(file: InputFile) -> list[Any]:
    try:
        table = headers.open_parquet(file).read(use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise BadInput(file.name, "is a damaged Parquet file") from error

    def as_text(column: pa.ChunkedArray) -> Any:
        if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
            return pa.array([None if cell is None else str(cell) for cell in column.to_pylist()], pa.string())
        text = column.cast(pa.string())
        if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
            text = pc.replace_substring_regex(text, f"^({AMBIGUOUS.pattern})$", r"\10")
        return pc.if_else(pc.is_in(text, pa.array(_NULLS)), None, text)

    return [as_text(column) for column in table.columns]


def _csv_columns(file: InputFile, header: Header, long_rows: bool) -> list[Any]:
    data = content.read_bytes(file)
    if len(data) > limits.MAX_ROWS:
        content.refuse_rows(file, max(data.count(b"\n"), data.count(b"\r")) - header.row - 1)
    if header.row == 0 and (columns := _rectangle(data, header)):
        return columns
    return _transposed(_uneven_rows(file, content.as_text(file, data), header, long_rows), len(header.cells))


def _rectangle(data: bytes, header: Header) -> list[Any] | None:
    """Arrow is far faster than the csv module, but needs UTF-8, rows of one length and no space before a quote."""
    quote_left_open = data.count(b'"', data.rfind(b"\n") + 1) % 2
    if quote_left_open or b"\0" in data:
        return None
    names = [str(position) for position in range(len(header.cells))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
            pyarrow.csv.ParseOptions(delimiter=header.separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), null_values=_NULLS, strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid:
        return None
    # A quote left open in the last column swallows the rest of the file, up to its final line end.
    swallowed = (table.column(names[-1])[-1].as_py() or "").endswith("\n")
    spaced = table.num_columns > 1 and (table.column(1)[0].as_py() or "").startswith(" ")
    return None if swallowed or spaced else table.slice(1).columns


def _uneven_rows(file: InputFile, text: str, header: Header, long_rows: bool) -> list[list[str]]:
    width, rows = len(header.cells), list[list[str]]()
    # The added line comes back as a row of its own unless a quote was left open.
    lines = io.StringIO(f"{text}\nend", newline="")
    try:
        rows.extend(csv.reader(lines, delimiter=header.separator, skipinitialspace=True))
    except csv.Error as error:
        raise BadInput(file.name, f"a quote is never closed, or a cell is too long: {error}", len(rows) + 1) from error
    if rows.pop() != ["end"]:
        raise BadInput(file.name, "a quote is never closed; the file may be cut off", len(rows) + 1)
    body = rows[header.row + 1 :]
    for number, cells in enumerate(body, header.row + 2):
        if not long_rows and "".join(cells[width:]).strip():
            cause = f"has {len(cells)} cells under {width} headers; put quotes around a value with {header.separator!r}"
            raise BadInput(file.name, cause, number)
    only_the_last_is_short = body and len(body[-1]) < width and all(len(cells) >= width for cells in body[:-1] if cells)
    if only_the_last_is_short and "".join(body[-1]).strip() and not text.endswith(("\n", "\r")):
        raise BadInput(file.name, f"is cut off: the last row has {len(body[-1])} of {width} cells", len(rows))
    return body


def _without_layout_rows(sheet: Sheet, header: Header) -> Sheet:
    """Drop empty rows, ruled lines, comments, the header said again, and a closing total."""
    first = sheet.cells.column(0)
    starts_oddly = pc.or_(pc.match_substring_regex(first, rf"{_FILLER}|^#"), pc.equal(first, header.cells[0]))
    suspects = np.flatnonzero(starts_oddly.fill_null(True).to_numpy())
    keep = np.ones(len(sheet), dtype=bool)
    if len(suspects):
        columns = sheet.cells.take(suspects).columns
        empty = np.array([pc.match_substring_regex(cells, _FILLER).fill_null(True).to_numpy() for cells in columns])
        comment = pc.match_substring_regex(columns[0], r"^#\D").fill_null(False).to_numpy() & empty[1:].all(axis=0)
        repeats = [
            pc.equal(c, name).fill_null(not name).to_numpy() for c, name in zip(columns, header.cells, strict=True)
        ]
        keep[suspects] = ~(empty.all(axis=0) | comment | np.all(repeats, axis=0))
    for last in np.flatnonzero(keep)[-1:]:
        label = next(filter(None, (column[last].as_py() for column in sheet.cells.columns)), "")
        keep[last] = not _TOTAL.fullmatch(fold_header(label))
    return sheet if keep.all() else sheet.where(keep)
