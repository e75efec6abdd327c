"""Each question from the command line, start-up included, and from Python, asked once and then again.

The player and club are drawn at random from those of 2022-23, which the demo and the real data both have.
"""

import random

from benchmarks.common import arguments, report, timed
from benchmarks.processes import footval
from footval_dagster.api import Footval

SEASON = 2022
QUERY = "SELECT season, count(*), median(forecast_eur) FROM value_forecasts GROUP BY ALL"


def main() -> None:
    home = arguments(__doc__).home
    past, now, draw = Footval(home, SEASON), Footval(home), random.Random(1)
    clubs = now.sql(f"SELECT DISTINCT league, club_id FROM league_revenue WHERE season = {SEASON + 1} ORDER BY ALL")
    league, club = draw.choice(clubs.to_numpy().tolist())
    listed = past.shortlist(sort="value", limit=100).players
    player = draw.choice([card.player_id for card in listed if card.club_id != club])
    then = ["--season", SEASON]
    move = ["--season", SEASON + 1, "--preview", "--league", league, "--club", club, "--add", player]
    questions = {
        "sql": ([QUERY], lambda: now.sql(QUERY)),
        "player": ([player, *then], lambda: past.player(player)),
        "shortlist": (["--max-age", 23, *then], lambda: past.shortlist(max_age=23)),
        "whatif": (move, lambda: past.league(league, {player: club})),
        "plan": ([club, "--budget", "30m", *then], lambda: past.plan(club, "30m")),
        "fpl": ([], now.fantasy_plan),
    }
    figures = {}
    for name, (options, ask) in questions.items():
        command = footval(name, *options, "--home", home)
        first, again = (timed(ask, wall=True)[1] for _ in range(2))
        figures[name] = f"command {command.seconds:.2f} s; Python {first:.2f} s, then {again:.2f} s"
    report("Questions", figures)


if __name__ == "__main__":
    main()
