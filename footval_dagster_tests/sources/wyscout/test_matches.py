import json

import pandas as pd
import pytest

from footval_dagster.errors import BadInput, NotEnoughData
from footval_dagster.sources.wyscout.matches import WYSCOUT_PER_MATCH, season_rows


def stats(match, minutes):
    rows = [
        {
            "playerId": player,
            "matchId": match,
            "competitionId": 1,
            "seasonId": 2,
            "positions": [{"position": {"code": "lw"}, "percent": 20}, {"position": {"code": "cf"}, "percent": 80}],
            "total": {"matches": 1, "minutesOnField": played, "xgShot": 0.25, "successfulDefensiveAction": 2},
            "average": {"xgShot": 9},
        }
        for player, played in minutes.items()
    ]
    return json.dumps({"players": rows})


@pytest.fixture
def replies(save):
    person = {"wyId": 7, "shortName": "A. One", "firstName": "Al", "lastName": "One ", "height": 0, "foot": None}
    return [
        save("North - South, 1-0_players_stats.json", stats(10, {7: 90, 8: 0})),
        save("East - North, 2-2_11_players_stats.json", stats(11, {7: 45, 8: 30})),
        save("again/East - North, 2-2_players_stats.json", stats(11, {7: 45, 8: 30}) + " "),
        save("players.json", json.dumps({"players": [person | {"birthDate": "2001-02-03"}]})),
    ]


def test_api_replies_become_appearances_and_seasons(load, save, replies):
    dates = save("dates.json", json.dumps({"10": "2025-08-02", "11": "2026-03-01"}))
    matches = load(WYSCOUT_PER_MATCH, *replies, dates)
    assert matches[["name", "minutes"]].to_numpy().tolist() == [
        ["A. One", 90],
        ["A. One", 45],
        ["Wyscout player 8", 30],
    ]
    row = season_rows(matches).iloc[0]
    assert row[["season", "team", "position", "full_name"]].tolist() == [2025, "North", "FWD", "Al One"]
    assert row[["minutes", "xg_shot", "successful_defensive_actions"]].tolist() == [135, 0.5, 4]
    assert row["known_on"] == pd.Timestamp("2026-03-01")
    assert row[["passes", "height_cm"]].isna().all()


def test_undated_replies_need_a_season(load, replies):
    with pytest.raises(NotEnoughData, match="--season"):
        load(WYSCOUT_PER_MATCH, *replies)
    matches = load(WYSCOUT_PER_MATCH, *((path, {"season": 2024, "league": "MLS"}) for path in replies))
    assert set(zip(matches["league"], matches["season"], strict=True)) == {("MLS", 2024)}


def test_a_reply_without_totals_is_refused(load, save):
    with pytest.raises(BadInput, match=r"m.json.*lacks 'total'"):
        load(WYSCOUT_PER_MATCH, save("m.json", json.dumps({"players": [{"playerId": 1, "matchId": 2}]})))


SHEET = (
    "Match,Competition,Date,Position,Minutes played,Passes / accurate,,Duels / won,,Yellow card,Yellow cards\n"
    "North - South 1:4,England. Championship,2021-03-16,RWF,56,11,8,16,7,52,1\n"
    "East - North (P) 2:2,England. Championship,2020-09-12,RW,90,20,15,10,5,0,0\n"
    "North - West 1:0,England. FA Cup,2021-01-09,RW,90,20,15,10,5,0,0\n"
    "Avalonia - Borealia 1:0 (E),Africa. Africa Cup of Nations,2019-07-14,RW,120,20,15,10,5,0,0\n"
)


def test_a_player_stats_sheet_counts_only_league_matches_towards_a_season(load, save):
    matches = load(WYSCOUT_PER_MATCH, save("Player stats A. One (1).csv", SHEET))
    assert len(matches) == 4
    columns = ["name", "league", "season", "team", "passes", "successful_passes", "duels_won", "yellow_cards"]
    assert season_rows(matches)[columns].to_numpy().tolist() == [
        ["A. One", "Championship", 2020, "North", 31, 23, 12, 1]
    ]


def test_a_sheet_whose_pairs_of_columns_were_parted_is_refused(load, save):
    with pytest.raises(BadInput, match="keep each pair of columns together"):
        load(WYSCOUT_PER_MATCH, save("Player stats A. One.csv", SHEET.replace(",20,15,", ",15,20,")))


def test_a_renamed_sheet_says_that_it_needs_the_players_name(load, save):
    with pytest.raises(BadInput, match="whose matches"):
        load(WYSCOUT_PER_MATCH, save("winger.csv", SHEET))


def test_the_real_sheets_load(load, real_data):
    matches = load(WYSCOUT_PER_MATCH, *(real_data / "wyscout" / "exports").glob("Player stats*"))
    assert matches["name"].value_counts().to_dict() == {"I. Sarr": 205, "B. Foster": 201}
    assert (matches["successful_passes"] <= matches["passes"]).all()
    assert season_rows(matches).query("name == 'B. Foster' and season == 2019")["matches"].tolist() == [38]
