import numpy as np
import pandas as pd

from footval_dagster.demo.world import make_world


def test_a_seed_gives_one_world(world):
    pd.testing.assert_frame_equal(make_world().events, world.events)
    assert not make_world(seed=1).players["name"].equals(world.players["name"])


def test_size_multiplies_the_world(world):
    larger = make_world(size=2)
    assert len(larger.matches) == 2 * len(world.matches)
    assert larger.matches["game_id"].is_unique and larger.clubs["name"].is_unique


def test_every_side_has_eleven_and_plays_each_other_home_and_away(world):
    sides = world.appearances.assign(starts=lambda rows: rows["status"] == "starting").groupby(["game_id", "club_id"])
    totals = sides[["starts", "minutes", "red_cards"]].sum()
    assert (totals["starts"] == 11).all()
    assert ((totals["minutes"] == 990) == (totals["red_cards"] == 0)).all()
    assert not world.matches.duplicated(["season", "home_club_id", "away_club_id"]).any()


def test_whoever_scores_or_is_booked_is_on_the_pitch(world):
    rows = world.events.merge(world.appearances, on=["game_id", "player_id"])
    assert len(rows) == len(world.events)
    assert rows["minute"].between(rows["minute_on"] + 1, rows["minute_off"]).all()


def test_each_move_starts_where_the_last_one_ended(world):
    moves = world.transfers.sort_values(["player_id", "date"])
    came_to = moves.groupby("player_id")["to_club_id"].shift()
    assert (came_to.isna() | (came_to == moves["from_club_id"])).all()


def test_a_skill_point_is_worth_a_tenth_of_a_goal(world):
    rows = world.appearances.merge(world.player_seasons[["player_id", "season", "skill"]])
    strength = (rows["skill"] * rows["minutes"] / 90).groupby([rows["game_id"], rows["club_id"]]).sum()
    games = world.matches
    home, away = (strength[pd.MultiIndex.from_frame(games[["game_id", f"{s}_club_id"]])] for s in ("home", "away"))
    slope, home_advantage = np.polyfit(home.to_numpy() - away.to_numpy(), games["home_goals"] - games["away_goals"], 1)
    assert 0.08 < slope < 0.12 and 0.2 < home_advantage < 0.5


def test_the_market_follows_the_truth_with_noise_and_names_are_hard(world):
    values = np.log(world.player_seasons[["market_value_eur", "true_value_eur"]])
    assert 0.85 < values.corr().iloc[0, 1] < 0.98
    assert world.players["name"].duplicated().any() and not world.players["name"].map(str.isascii).all()
