"""Results go to stdout; notes and progress go to stderr."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from footval_dagster.cli.options import Format
from footval_dagster.store.exports import plain, to_csv, to_json
from footval_dagster.store.home import DEMO_NOTICE, Home

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNBOUNDED = 100_000


def note(text: str) -> None:
    print(_CONTROL.sub(" ", text), file=sys.stderr, flush=True)


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal; in a log, a line every few seconds."""
    if sys.stderr.isatty():
        with Console(stderr=True).status("") as status:
            yield lambda message: status.update(Text(_CONTROL.sub(" ", message)))
        return
    last = 0.0

    def report(message: str) -> None:
        nonlocal last
        if time.monotonic() - last > 3:
            last = time.monotonic()
            note(message)

    yield report


def show(rows: Any, format: Format | str, home: Home | None = None, title: str | None = None) -> None:
    """Print a frame, or a list of dicts."""
    if hasattr(rows, "itertuples"):
        show_rows(list(map(str, rows.columns)), list(rows.itertuples(index=False, name=None)), format, home, title)
    else:
        columns = list(dict.fromkeys(name for row in rows for name in row))
        show_rows(columns, [[row.get(name) for name in columns] for row in rows], format, home, title)


def show_rows(
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    format: Format | str,
    home: Home | None = None,
    title: str | None = None,
) -> None:
    if home and home.is_demo:
        note(DEMO_NOTICE)
    if format == Format.CSV:
        sys.stdout.write(to_csv(columns, rows))
    elif format == Format.JSON:
        print(to_json([dict(zip(columns, row, strict=True)) for row in rows]))
    else:
        _print_table(columns, [[plain(value) for value in row] for row in rows], title)


def _print_table(columns: Sequence[str], rows: list[list[Any]], title: str | None) -> None:
    if title:
        print(f"\n{_cell(title)}")
    cells = [[_cell(value) for value in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for at, name in enumerate(columns):
        is_number = any(isinstance(row[at], int | float) for row in rows)
        # Only prose may wrap: a number or name is never cut to fit the terminal.
        is_prose = any(cell_len(row[at]) > 70 for row in cells)
        table.add_column(
            Text(_cell(name)),
            justify="right" if is_number else "left",
            max_width=70 if is_prose else None,
            overflow="fold",
        )
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=_UNBOUNDED).print(table)
    if not rows:
        note("(no rows)")


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else _CONTROL.sub(" ", str(value))
