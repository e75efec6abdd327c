"""Linking every Wyscout player to Transfermarkt's: footval against difflib over same-birthday pairs."""

import pandas as pd

from benchmarks.common import arguments, report, timed
from footval_dagster.identity.careers import COLUMNS, careers
from footval_dagster.identity.players import link_players
from footval_dagster.identity.published import THRESHOLD, same_birthday_pairs, similarities
from footval_dagster.identity.scoring import as_stock
from footval_dagster.identity.wyscout import link_season
from footval_dagster.sources.source import InputFile
from footval_dagster.sources.transfermarkt.source import TRANSFERMARKT
from footval_dagster.sources.wyscout.exports import WYSCOUT
from footval_dagster.tables.catalogue import ALL_COUNTS
from footval_dagster.tables.transfermarkt import TM_PLAYERS
from footval_dagster.tables.wyscout import WYSCOUT_ROWS

RUNS = 3


def load(source, table, paths):
    stacks = {}
    for path in sorted(paths):
        for name, frame in source.read(InputFile(path, path.name)).items():
            origin = {"file": path.name, "file_id": path.name, "downloaded": pd.NaT}
            stacks.setdefault(name, []).append(frame.assign(**origin).astype({"downloaded": "datetime64[us]"}))
    parts = {name: pd.concat(frames, ignore_index=True) for name, frames in stacks.items()}
    return table.conform(source.combine(parts)[table])


def with_difflib(people, candidates):
    pairs = same_birthday_pairs(people, candidates)
    return len(pairs), sum(similarity >= THRESHOLD for similarity in similarities(pairs))


def fastest(people, candidates):
    return min((timed(lambda: link_players(people, candidates)) for _ in range(RUNS)), key=lambda run: run[1])


def as_stock_exports(rows, candidates):
    """Every season with its ids, full names and birth dates hidden, against the links that those gave."""
    rows = rows[rows.columns.difference(list(ALL_COUNTS))].sort_values("season", kind="stable", ignore_index=True)
    wide, stock = rows.assign(career=careers(rows[COLUMNS])["career"]), as_stock(rows)
    figures = {}
    for season, chosen in rows.groupby("season").groups.items():
        truth, found = (link_season(each.loc[chosen], candidates)[0]["player_id"] for each in (wide, stock))
        right = ((truth == found) & (found > 0)).sum()
        figures[season] = f"precision {right / (found > 0).sum():.2%}, recall {right / (truth > 0).sum():.2%}"
    # Where nobody is linked, our own ids are all that holds a career together.
    ids = pd.DataFrame({"player": wide["career"], "ours": stock["career"]})
    for label, group, other in (
        ("a player keeps his id", "player", "ours"),
        ("an id keeps its player", "ours", "player"),
    ):
        before = ids.groupby(group)[other].shift().dropna()
        figures[f"{label} from one row to his next"] = f"{(before == ids.loc[before.index, other]).mean():.2%}"
    return figures


def main():
    data = arguments(__doc__).data
    candidates = load(TRANSFERMARKT, TM_PLAYERS, (data / "transfermarkt" / "player-scores").glob("players.*"))
    rows = load(WYSCOUT, WYSCOUT_ROWS, (data / "wyscout" / "seasons").iterdir())
    people = rows.drop_duplicates("source_player_id", keep="last")

    (pairs, accepted), peer_seconds = timed(lambda: with_difflib(people, candidates))
    links, seconds = fastest(people, candidates)
    _, quarter_seconds = fastest(*(side.sample(frac=0.25, random_state=0) for side in (people, candidates)))
    report(
        f"Linking {len(people):,} Wyscout players to {len(candidates):,} of Transfermarkt's (CPU seconds)",
        {
            f"difflib over {pairs:,} same-birthday pairs": peer_seconds,
            "  its links": accepted,
            "footval": seconds,
            "  its links, one to one": int(links.players["link_confidence"].notna().sum()),
            "times faster (target 10)": peer_seconds / seconds,
            "footval on a quarter of both sides": quarter_seconds,
        },
    )
    report("As stock exports (targets: precision 99%, recall 95%)", as_stock_exports(rows, candidates))


if __name__ == "__main__":
    main()
