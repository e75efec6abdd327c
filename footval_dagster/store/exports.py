"""Rows as CSV and JSON, for commands and downloads alike."""

import csv
import io
import json
import math
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any


def plain(value: Any) -> Any:
    """A cell as a built-in type: None for every kind of null, and a date for a timestamp at midnight."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    return float(value) if isinstance(value, Decimal) else value


def as_text_cell(value: Any) -> Any:
    """Keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def to_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([as_text_cell(plain(value)) for value in row] for row in [columns, *rows])
    return text.getvalue()


def to_json(content: Any) -> str:
    def clean(value: Any) -> Any:
        value = plain(value)
        if isinstance(value, dict):
            return {str(key): clean(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [clean(item) for item in value]
        return value.isoformat() if isinstance(value, date) else value

    return json.dumps(clean(content), ensure_ascii=False, indent=2, default=str)
