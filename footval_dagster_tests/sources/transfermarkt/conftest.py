import hashlib

import pandas as pd
import pytest

from footval_dagster.sources.source import InputFile
from footval_dagster.sources.transfermarkt.source import TRANSFERMARKT


@pytest.fixture
def load(tmp_path):
    """Checked tables, by name, from files given as a path, as text, or as (text, download date)."""

    def tables(*files):
        stacks = {}
        for given in files:
            path, downloaded = given if isinstance(given, tuple) else (given, None)
            if isinstance(path, str):
                text, path = path, tmp_path / "table.csv"
                path.write_text(text, encoding="utf-8")
            file = InputFile(path, path.name)
            assert TRANSFERMARKT.recognises(file)
            origin = {"file": path.name, "file_id": hashlib.sha256(path.read_bytes()).hexdigest()}
            for name, part in TRANSFERMARKT.read(file).items():
                day = pd.Series(downloaded, part.index, "datetime64[us]")
                stacks.setdefault(name, []).append(part.assign(downloaded=day, **origin))
        combined = TRANSFERMARKT.combine({name: pd.concat(stack, ignore_index=True) for name, stack in stacks.items()})
        return {
            table.name: table.schema.validate(table.conform(rows)).sort_values(list(table.key), ignore_index=True)
            for table, rows in combined.items()
        }

    return tables
