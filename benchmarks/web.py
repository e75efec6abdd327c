"""Pages and API answers beside the bare DuckDB queries behind them, and twenty users during a rebuild."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import duckdb
import httpx

from benchmarks.common import arguments, report, timed
from footval_dagster.api import Footval
from footval_dagster.store.home import Home
from footval_dagster.store.manifest import files_by_table, read_published
from footval_dagster.store.parquet import arrow_schema
from footval_dagster.store.reader import Snapshot, declared_tables
from footval_dagster.web.app import create_app
from footval_dagster_tests.web_server import serving

FLOOR_SECONDS = 0.15
ALLOWED_RATIO = 3
REPEATS = 3
USERS = 20
THINKING_SECONDS = 5


def bare_connection(home):
    """A plain DuckDB with a view on each table's files."""
    connection, files = duckdb.connect(), files_by_table(read_published(home)["steps"])
    for name, table in declared_tables().items():
        if files.get(name):
            connection.read_parquet([str(home.tables_folder / one["file"]) for one in files[name]]).create_view(name)
        else:
            connection.from_arrow(arrow_schema(table).empty_table()).create(name)
    return connection


def visit(client, path, bare):
    """CPU seconds for the answer, and for the queries that it ran."""
    queries, run = [], Snapshot._run

    def recording(snapshot, sql, parameters):
        queries.append((sql, parameters))
        return run(snapshot, sql, parameters)

    with patch.object(Snapshot, "_run", recording):
        reply, ours = timed(lambda: client.get(path))
    reply.raise_for_status()
    return ours, timed(lambda: [bare.execute(*query).fetchall() for query in queries])[1]


def verdict(ours, bare):
    met = ours <= max(FLOOR_SECONDS, ALLOWED_RATIO * bare)
    return f"{1000 * ours:5.0f} ms (queries {1000 * bare:4.0f}) {'ok    ' if met else 'MISSED'}"


def main_paths(home):
    card = Footval(home).shortlist(sort="value", limit=1).players[0]
    player, club = card.player_id, card.club_id
    return [
        "/",
        "/shortlist",
        "/shortlist?position=WG&max_age=23&budget=20m&sort=gap",
        f"/shortlist?like={player}",
        f"/players/{player}",
        f"/players/{player}/dossier",
        f"/compare?player={player}",
        f"/clubs?club={club}",
        "/golden-boy",
        "/track-record",
        "/league",
        "/fantasy",
        "/links",
        "/watchlists",
        "/api/shortlist",
        f"/api/players/{player}",
        f"/api/players?q={card.name}",
    ]


def time_pages(home, paths):
    bare, figures = bare_connection(home), {}
    with serving(create_app(home)) as address, httpx.Client(base_url=address, timeout=None, trust_env=False) as client:
        for path in paths:
            first = visit(client, path, bare)
            again = map(statistics.median, zip(*(visit(client, path, bare) for _ in range(REPEATS)), strict=True))
            figures[f"{path[:40]:40}"] = f"first {verdict(*first)}  again {verdict(*again)}"
        report("CPU time of an answer, in the order visited after a start", figures)
        clubs = client.get("/api/league").json()["clubs"]
        stars = Footval(home).shortlist(sort="value", limit=20).players
        movers = [card for card in stars if card.club_id != clubs[-1]["club_id"]][:REPEATS]
        times = [visit(client, f"/league?move={card.player_id}>{clubs[-1]['club_id']}", bare)[0] for card in movers]
        report("A what-if", {"CPU seconds": statistics.median(times)})


def browse_during_rebuild(home, paths):
    """On a copy: a club sheet is added and built while users browse."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Home(shutil.copytree(home.path, Path(folder) / "home"))
        sheet, player = Path(folder) / "targets.csv", Footval(copy).shortlist(limit=1).players[0].player_id
        sheet.write_text(f"player_id,asking_price\n{player},1234\n")
        Footval(copy).add(sheet)
        footval = [sys.executable, "-c", "from footval_dagster.cli.main import main; main()"]
        command = [*footval, "build", "core", "--home", copy.path]
        with serving(create_app(copy)) as address, subprocess.Popen(command, stdout=subprocess.DEVNULL) as build:

            def browse(user):
                statuses, mine = [], cycle(paths[user % len(paths) :] + paths)
                with httpx.Client(base_url=address, timeout=None, trust_env=False) as client:
                    while build.poll() is None:
                        statuses.append(client.get(next(mine)).status_code)
                        time.sleep(THINKING_SECONDS)
                    return statuses, client.get(f"/api/players/{player}").json()["card"]["price_eur"]

            with ThreadPoolExecutor(USERS) as users:
                results = list(users.map(browse, range(USERS)))
    figures = {
        "the build's exit code": build.returncode,
        "answers by status": dict(Counter(status for statuses, _ in results for status in statuses)),
        "users who then saw the new version": sum(price == 1234 for _, price in results),
    }
    report(f"{USERS} users during a rebuild", figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["pages", "rebuild"])
    options = arguments(parser=parser)
    home = Home.locate(options.home)
    paths = main_paths(home)
    if options.only != "rebuild":
        time_pages(home, paths)
    if options.only != "pages":
        browse_during_rebuild(home, paths)


if __name__ == "__main__":
    main()
