from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footval_dagster.fantasy.published import article
from footval_dagster.fantasy.published.forest import walk
from footval_dagster.fantasy.published.team_model import fit_team_model
from footval_dagster.fantasy.published.transfer import best_single_transfer
from footval_dagster.fantasy.rules import rules_for
from footval_dagster.store.reader import Store
from footval_dagster_tests.fantasy.made_up import load, stored_game


def results(seed, teams, matches):
    rng = np.random.default_rng(seed)
    attack, defence = rng.normal(0, 0.3, (2, teams))
    pairs = rng.permutation(list(permutations(range(teams), 2)))
    home, away = np.resize(pairs, (matches, 2)).T
    goals = rng.poisson(np.exp([0.35 + attack[home] + defence[away], 0.1 + attack[away] + defence[home]]))
    rows = pd.DataFrame({"home_team": home, "away_team": away, "home_goals": goals[0], "away_goals": goals[1]})
    return rows, attack - attack.mean()


def test_the_posterior_ranges_hold_the_true_strengths():
    inside = []
    for seed in range(10):
        rows, attack = results(seed, 20, 260)
        fitted = fit_team_model(rows, np.arange(20), draws=1000).summary()
        inside += list((fitted["attack"] - attack).abs() < 1.28 * fitted["attack_sd"])
    assert np.mean(inside) == pytest.approx(0.8, abs=0.07)


@pytest.mark.parametrize("matches", [10, 100])
def test_few_matches_still_give_a_usable_posterior(matches):
    posterior = fit_team_model(results(0, 20, matches)[0], np.arange(21))
    assert posterior.weights.sum() == pytest.approx(1) and posterior.effective_draws > 400
    assert all(0.3 < posterior.weights @ rates < 4 for rates in posterior.goal_rates(0, 20))


def test_the_walk_sees_no_result_of_the_week_that_it_forecasts(game):
    one = replace(
        game, **{n: getattr(game, n).query("season == 2023") for n in ("teams", "players", "fixtures", "matches")}
    )
    matches, fixtures = one.matches.copy(), one.fixtures.copy()
    matches.loc[matches["gameweek"] >= 6, "total_points"] += 5
    fixtures.loc[fixtures["gameweek"] >= 6, "home_goals"] += 3
    before, after = (walk(g, 7).forecasts for g in (one, replace(one, matches=matches, fixtures=fixtures)))
    same = (before["forest"] == after["forest"]).groupby(before["gameweek"]).all()
    assert same.to_dict() == {6: True, 7: False}


@settings(max_examples=10)
@given(seed=st.integers(0, 10_000), bank=st.integers(0, 20))
def test_the_single_transfer_is_the_best_of_all(seed, bank):
    rng = np.random.default_rng(seed)
    players = pd.DataFrame(
        {"position": rng.integers(0, 4, 30), "team": np.arange(30) % 3, "price": rng.integers(40, 80, 30)}
    )
    points, held = pd.Series(rng.random(30)), list(range(8))

    def worth(squad):
        return (
            points[squad].sum()
            if players["position"][squad].nunique() >= players["position"][held].nunique()
            else -np.inf
        )

    swaps = [[*(p for p in held if p != out), new] for out in held for new in range(8, 30)]
    budget = players["price"][held].sum() + bank
    allowed = [s for s in swaps if players["price"][s].sum() <= budget and players["team"][s].value_counts().max() <= 3]
    chosen = best_single_transfer(players["price"][held].to_dict(), bank, players, points, rules_for(2019), worth)
    assert worth(chosen) == pytest.approx(max(map(worth, [held, *allowed])))


def test_the_articles_figures_are_built(fpl_home):
    with Store(fpl_home).snapshot() as db:
        costs, ranks = db.frame("FROM fpl_cost_per_point"), db.frame("FROM fpl_importances")
    matches = stored_game(fpl_home).matches.query("season == 2023 and gameweek < 12")
    assert costs["points"].sum() == matches["total_points"].sum()
    by_measure = ranks.set_index("feature").groupby("measure")["value"]
    assert by_measure.sum()["impurity"] == pytest.approx(1)
    assert by_measure.idxmax()["permutation"] == "form"


def test_the_real_season_agrees_with_the_article(home, real_data):
    game = load(home, real_data / "fpl" / "2019-20")
    teams = game.teams.set_index("name")["team"]
    fitted = fit_team_model(game.fixtures.query("gameweek <= 26"), teams.to_numpy()).summary().set_index("team")
    for club, published in {"Liverpool": (0.493, -0.39), "West Ham": (-0.096, 0.157)}.items():
        assert fitted.loc[teams[club], ["attack", "defence"]].tolist() == pytest.approx(published, abs=0.1)
    eleven = article.starting_eleven(game, 6, rules_for(2019))
    assert set(game.players.set_index("element").loc[eleven, "name"]) == set(article.ARTICLE_ELEVEN)
    assert article.in_article(game.played, game)["fixture"].nunique() == 27 * 10 - 1
