"""Likelihoods against a simulator that shares no code with them, and against sums done by hand."""

import csv
import math
import random

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

import outread
from benchmarks.model_logs import RANGES, STRATEGIES, play, session
from outread.games.matrix.rules import RPS_MOVES, RPS_PAYOFFS
from tests.analysis.logs import analyze, as_told, people

PENNIES = outread.MatrixGame(["heads", "tails"], [[1, -1], [-1, 1]])


def fitted(rounds, moves=RPS_MOVES, **options):
    rows = [{"move": moves[move], "opponent_move": moves[answer]} for move, answer, _ in rounds]
    return outread.analyze(rows, fit=True, players=[], **options)


def middle(model):
    return {name: sum(ends) / 2 for name, ends in RANGES[model].items()}


@pytest.mark.parametrize("model", RANGES)
def test_the_model_that_made_a_long_log_is_first_and_as_likely_as_the_truth(model):
    truth = middle(model)
    rounds = [*play(model, truth, RPS_PAYOFFS, 3000, random.Random(1))]
    analysis = fitted(rounds)
    best = analysis.players[0].models[0]
    assert (best.name, analysis.groups[0].models[model]) == (model, 1)
    # Twice the gain over the true parameters is chi-squared, with at most 4 degrees of freedom.
    true_fit = sum(math.log(odds) for *_, odds in rounds)
    spared = max(len(truth) - len(best.parameters), 0) * math.log(3000) / 2
    assert -1e-5 - spared < best.log_likelihood - true_fit < 8
    assert best.bic == pytest.approx(
        len(best.parameters) * math.log(3000) - 2 * best.log_likelihood
    )
    traded = {"cumulation", "sensitivity"} if "cumulation" in truth else set()
    for name in truth.keys() & best.parameters.keys() - traded:
        assert best.parameters[name] == pytest.approx(truth[name], rel=0.25, abs=0.1)


def test_in_pennies_two_models_and_two_habits_are_one_rule():
    rounds = play("best-reply", {"follows": 0.9}, PENNIES.payoffs, 200, random.Random(0))
    (person,) = fitted(rounds, PENNIES.moves, game=PENNIES).players
    first, second, *_ = person.models
    assert ({first.name, second.name}, first.bic) == (
        {"best-reply", "win-stay-lose-shift"},
        second.bic,
    )
    assert {"beat-last", "win-stay-lose-shift"} <= {habit.name for habit in person.habits}


def test_in_pennies_weighted_attraction_is_fictitious_play_with_another_sensitivity():
    truth = {"memory": 0.8, "imagination": 0.4, "cumulation": 0, "sensitivity": 5}
    rounds = [
        *play("experience-weighted-attraction", truth, PENNIES.payoffs, 300, random.Random(0))
    ]
    same = truth | {"imagination": 1, "sensitivity": 5 * (1 + 0.4) / 2}
    again = play("experience-weighted-attraction", same, PENNIES.payoffs, 300, random.Random(0))
    assert np.allclose(rounds, [*again])
    analysis = fitted(rounds, PENNIES.moves, game=PENNIES)
    first, second, *_ = analysis.players[0].models
    assert (first.name, second.name) == ("fictitious-play", "experience-weighted-attraction")
    assert (first.bic, first.parameters) == (second.bic, second.parameters)
    assert any("another sensitivity" in note for note in analysis.notes)


def test_one_side_has_chance_and_a_bias_and_nobody_has_nothing(tmp_path):
    log = "player,round,move\nAna,1,R\nAna,2,R\nAna,3,\nAna,4,P\nBen,1,\n"
    ana, ben = analyze(tmp_path, log, fit=True).as_json()["players"]
    assert {model["name"]: model["log_likelihood"] for model in ana["models"]} == pytest.approx(
        {"chance": math.log(1 / 27), "bias": math.log(4 / 27)}
    )
    assert ben["models"] == []


def test_strategy_shares_are_those_of_a_direct_search_and_near_the_planted():
    planted = ["always-defect"] * 60 + ["grim"] * 50 + ["tit-for-tat"] * 70 + ["t2"] * 20
    rows = [*session(planted, 10, 0.8, 0.05, random.Random(1))]
    broken, moves, histories = np.zeros((200, 6)), np.zeros((200, 1)), {}
    for row in rows:
        history = histories.setdefault((row["id"], row["game"]), [])
        broken[row["id"]] += [
            rule(history) != (row["choice"] == "c") for rule in STRATEGIES.values()
        ]
        moves[row["id"]] += 1
        history.append((row["choice"] == "c", row["other.choice"] == "c"))

    def cost(point):
        beta = 1 / (1 + math.exp(-1 / point[6]))
        return -np.log(beta ** (moves - broken) * (1 - beta) ** broken @ softmax(point[:6])).sum()

    direct = minimize(cost, [0] * 6 + [0.5], bounds=[(None, None)] * 6 + [(0.1, 2)], tol=1e-12).x
    (group,) = outread.analyze(rows, game="dilemma", fit=True, players=[]).groups
    assert [*group.strategies] == [*STRATEGIES]
    assert [*group.strategies.values()] == pytest.approx(softmax(direct[:6]), abs=0.002)
    assert group.measures["trembles"]["gamma"].mean == pytest.approx(direct[6], abs=0.001)
    for name, share in group.strategies.items():
        assert share == pytest.approx(planted.count(name) / 200, abs=0.05)
    # Always defecting is never mistaken, so its interval is a binomial one.
    interval = group.measures["strategies"]["always-defect"].interval
    assert interval == pytest.approx((0.3 - 0.064, 0.3 + 0.064), abs=0.012)


def test_pairs_that_each_session_numbers_give_the_partners_moves():
    """Dal Bó and Fréchette's own file has `date` and `group`, and no partner's choice."""
    chance, full, bare = random.Random(2), [], []
    for date in (70501, 70502):
        numbers = {}
        rows = session(["grim", "always-defect", "tit-for-tat"] * 2, 6, 0.75, 0.05, chance)
        for couple in zip(rows, rows, strict=True):
            taken = numbers.setdefault(couple[0]["game"], {})
            group = taken.setdefault(couple[0]["id"], len(taken))
            for row in couple:
                place = {"id": f"{date}{row['id']}", "match": row["game"], "round": row["period"]}
                full.append(place | {"choice": row["choice"], "other_choice": row["other.choice"]})
                bare.append(place | {"date": date, "group": group, "coop": row["choice"] == "c"})
    options = {"game": "dilemma", "where": "match>2", "players": []}
    assert outread.analyze(bare, **options).as_json() == outread.analyze(full, **options).as_json()


def test_one_is_guessed_to_be_cooperation(tmp_path):
    log = "id,period,choice,other_choice\n1,1,1,0\n1,2,1,1\n"
    analysis = as_told(tmp_path, log, game="dilemma")
    assert analysis.players[0].moves == {"cooperate": 2, "defect": 0}
    assert "win stay" not in str(analysis)


def test_a_dilemma_is_reported_in_its_own_terms(tmp_path):
    log = "id,supergame,period,cooperation,other_cooperation,profit\n"
    log += "1,1,1,1,1,32\n1,1,2,1,0,12\n1,1,3,0,1,50\n1,2,1,0,0,25\n1,2,2,1,1,32\n"
    analysis = analyze(tmp_path, log, game="dilemma", fit=True)
    (person,) = analysis.players
    assert (person.openings, person.score) == ({"cooperate": 1, "defect": 1}, 12 / 5)
    assert person.replies["cooperate/defect"] == {"cooperate": 0, "defect": 1}
    assert person.after["loss"] == {"stay": 0, "shift": 2}
    by_game = analysis.groups[0].curves["game"]
    assert [point.mean for point in by_game["first_cooperation"]] == [1, 0]
    analysis.write_csv(tmp_path / "people.csv")
    analysis.write_group_csv(tmp_path / "groups.csv")
    analysis.write_plots(tmp_path)
    (row,) = csv.DictReader((tmp_path / "people.csv").read_text("utf-8-sig").splitlines())
    assert float(row["chance_log_likelihood"]) == pytest.approx(5 * math.log(0.5))
    assert "all,,strategies,grim," in (tmp_path / "groups.csv").read_text("utf-8-sig")
    assert {"strategies", "models", "by_game"} <= {path.stem for path in tmp_path.glob("*.pdf")}


def test_a_dilemmas_players_are_paid_their_own_payoffs_in_replay(tmp_path):
    log = "id,period,choice,other_choice\n1,1,c,c\n1,2,d,c\n1,3,c,d\n"
    (person,) = analyze(tmp_path, log, game="dilemma", players=None).players
    assert person.replay["tit-for-tat"] == pytest.approx((3 + 0 + 5) / 3)


def test_a_dilemmas_log_asks_for_its_game(tmp_path):
    assert as_told(tmp_path, "id,period,choice\n1,1,c\n1,2,d\n").game == "dilemma"


def test_a_draw_that_pays_is_still_a_draw(tmp_path):
    pay = {1: 9, 0: 1, -1: 0}
    game = outread.MatrixGame(RPS_MOVES, [[[pay[x], pay[-x]] for x in row] for row in RPS_PAYOFFS])
    log = "id,period,choice,other_choice,result\n1,1,R,R,tie\n1,2,P,S,loss\n1,3,R,S,win\n"
    steps = people(tmp_path, log, game=game)["1"].steps
    assert (steps["draw"]["up"], steps["loss"]["down"]) == (1, 1)


def test_a_curve_is_the_mean_of_peoples_means_in_blocks_of_rounds(tmp_path):
    log = "player,round,move,opponent_move\n" + "".join(
        f"{name},{number},{'P' if number > learns else 'R'},R\n"
        for name, learns in (("Ana", 5), ("Ben", 100))
        for number in range(1, 101)
    )
    first, second, *_, last = analyze(tmp_path, log).groups[0].curves["round"]["win"]
    assert [(p.first, p.last, p.mean, p.people) for p in (first, second, last)] == [
        (1, 5, 0, 2),
        (6, 10, 0.5, 2),
        (96, 100, 0.5, 2),
    ]
