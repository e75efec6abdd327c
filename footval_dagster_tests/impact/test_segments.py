import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from footval_dagster.impact.plus_minus import History, PlusMinus, Recipe
from footval_dagster.impact.segments import cut_matches
from footval_dagster.tables.matches import SHEETS

DAY = pd.Timestamp("2020-01-01")


def cut(goals=(), changes=(), reds=(), score=None, size=11):
    """Players are h1.. and a1..; goals are (minute, side, scorer); changes (minute, off, on); reds (minute, player)."""
    players = {f"{s}{n}": [s == "h", True, 0, None] for s in "ha" for n in range(1, size + 1)}
    for minute, off, on in changes:
        players[off][3] = minute
        players[on] = [players[off][0], False, minute, None]
    appearances = pd.DataFrame(
        [(name, *row) for name, row in players.items()],
        columns=["player", "home", "starter", "minute_on", "minute_off"],
    )
    events = [(minute, side == "h", "goal", scorer) for minute, side, scorer in goals]
    events += [(minute, player[0] == "h", "red_card", player) for minute, player in reds]
    home, away = score or [sum(side == s for _, side, _ in goals) for s in "ha"]
    return cut_matches(
        pd.DataFrame({"match": ["m"], "length": 90, "flag": None, "home_goals": home, "away_goals": away}),
        SHEETS.appearances.conform(appearances.assign(match="m")),
        SHEETS.events.conform(pd.DataFrame(events, columns=["minute", "home", "kind", "player"]).assign(match="m")),
        size,
    )


def minutes(match):
    return match.stints.set_index("player")["minutes"]


@pytest.fixture
def eight_players():
    """The paper's example. Players 1-8 are h1-h4 and a1-a4; h4 later plays in a second tournament."""
    goals = [(21, "h", None), (41, "h", None), (67, "a", None), (87, "h", None)]
    match = cut(goals, [(45, "h2", "h4"), (84, "a1", "a4")], [(72, "a3")], size=3)
    ids = {name: n for n, name in enumerate(["h1", "h2", "h3", "h4", "a1", "a2", "a3", "a4"], start=1)}
    stints = match.stints.assign(match_id=1, player_id=match.stints["player"].map(ids), club_id=1)
    # A match of no minutes moves him without adding to the regression.
    later = {"match_id": [2], "date": DAY, "segment": 0, "minutes": 0.0}
    segments = pd.concat(
        [match.segments.drop(columns="match").assign(match_id=1, date=DAY), pd.DataFrame(later)]
    ).fillna(0)
    stints = pd.concat([stints, stints.query("player_id == 4").assign(match_id=2, first_segment=0, last_segment=0)])
    matches = pd.DataFrame({"match_id": [1, 2], "league_id": ["one", "two"], "is_league": True, "neutral": False})
    return History(matches, segments.astype({"home_reds": int, "away_reds": int}), stints)


@pytest.mark.parametrize("penalty", [0.5, 10, 1500])
def test_the_papers_eight_player_example(eight_players, penalty):
    x = np.array(
        [
            [1, 1, 1, 0, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 1],
            [1, 0, 1, 1, -1, -1, -1, 0, -1, 1, 0, 0, 0, 0, 1],
            [1, 0, 1, 1, -1, -1, 0, 0, 0, 1, -1, 0, 0, 0, 1],
            [1, 0, 1, 1, 0, -1, 0, -1, 0, 1, -1, 0, 0, 0, 1],
        ]
    )
    y = np.array([4, -10 / 3, 0, 15])
    beta = np.linalg.solve(x.T @ x + penalty * np.eye(15), x.T @ y)

    model = PlusMinus(eight_players, Recipe(decay=0, penalty=penalty))
    fit = model.fit(DAY + pd.Timedelta(days=1), tolerance=1e-12)
    ratings = pd.Series(fit.players, eight_players.player_ids).sort_index()

    assert eight_players.segments["minutes"][:4].tolist() == [45, 27, 12, 6]
    assert model.target[:4] == pytest.approx(y)
    assert ratings.to_numpy() == pytest.approx(beta[:8] + beta[[8, 8, 8, 9, 8, 8, 8, 8]])
    assert fit.covariates == pytest.approx(beta[10:])


@st.composite
def matches(draw):
    minute = st.integers(1, 96)
    leaving = draw(st.lists(st.sampled_from([f"{s}{n}" for s in "ha" for n in range(1, 12)]), unique=True, max_size=9))
    sent_off = draw(st.integers(0, min(3, len(leaving))))
    return {
        "goals": draw(st.lists(st.tuples(minute, st.sampled_from("ha"), st.none()), max_size=8)),
        "reds": [(draw(minute), player) for player in leaving[:sent_off]],
        "changes": [(draw(minute), player, f"{player}'s substitute") for player in leaving[sent_off:]],
    }


@given(matches())
def test_segments_agree_with_a_minute_by_minute_account(match):
    made = cut(**match)
    assert made.left_out.empty
    assert made.segments["minutes"].sum() == 90 and (made.segments["minutes"] > 0).all()
    ends = made.segments["minutes"].cumsum()
    for segment, start, end in zip(made.segments.itertuples(), ends - made.segments["minutes"], ends, strict=True):
        gone = {player for minute, player, *_ in match["reds"] + match["changes"] if minute <= start}
        come = {player for minute, _, player in match["changes"] if minute <= start}
        expected = {f"{s}{n}" for s in "ha" for n in range(1, 12)} - gone | come
        on_pitch = made.stints.query(f"first_segment <= {segment.segment} <= last_segment")
        assert set(on_pitch["player"]) == expected
        assert segment.home_reds == sum(m <= start and player[0] == "h" for m, player in match["reds"])
        assert segment.away_goals == sum(start < min(m, 90) <= end and side == "a" for m, side, _ in match["goals"])


def test_a_goal_in_the_minute_of_a_change_counts_before_it_unless_the_substitute_scored():
    match = cut([(60, "h", "h1"), (60, "a", "a12")], [(60, "a2", "a12")])
    assert match.segments[["home_goals", "away_goals"]].to_numpy().tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"goals": [(10, "h", "a3")]}, "a scorer is listed under the wrong club"),
        ({"goals": [(10, "h", "h3")], "score": (2, 0)}, "the goals do not add up to the score"),
        ({"goals": [(None, "h", "h3")]}, "a goal or red card has no minute"),
        ({"goals": [(80, "h", "h3")], "changes": [(46, "h3", "h12")]}, "a scorer was not on the pitch"),
    ],
)
def test_a_match_that_does_not_add_up_is_left_out_with_its_reason(fault, reason):
    match = cut(**fault)
    assert match.left_out.to_dict() == {"m": reason}
    assert match.segments["minutes"].sum() == match.stints["minutes"].sum() == 0


def test_an_unknown_substitute_and_events_by_strangers_load_and_rate_nobody():
    match = cut([(70, "h", "stranger")], [(60, "h2", None)], [(80, "a coach")])
    assert match.left_out.empty
    assert len(match.stints) == 22 and minutes(match)["h2"] == 60
    assert match.segments["away_reds"].sum() == 0 and match.segments["home_goals"].sum() == 1


def test_a_red_card_ends_his_minutes_which_are_never_negative():
    # He came on at 45+3, written 48, and was sent off at 45+4, written 45.
    match = cut(changes=[(48, "h2", "h12")], reds=[(30, "a5"), (45, "h12")])
    assert match.left_out.empty
    assert minutes(match)["a5"] == 30 and "h12" not in minutes(match)
    assert match.segments["home_reds"].tolist() == [0, 0, 1]


def test_a_red_card_on_the_bench_leaves_eleven_on_the_pitch():
    match = cut(changes=[(60, "h2", "h12")], reds=[(65, "h2")])
    assert match.left_out.empty and match.segments["home_reds"].sum() == 0
