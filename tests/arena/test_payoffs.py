"""The arena on games where both can gain. Expected payoffs are worked out by hand."""

import csv

import pytest

from tests.cli.test_arena_commands import outread  # noqa: F401  # A fixture.

GAME, DEFECT = "dilemma:rounds=10", "always:move=defect"


@pytest.fixture
def run(request):
    return request.getfixturevalue("outread")


def test_a_match_gives_each_sides_own_payoff(run):
    result = run("match", GAME, "tit-for-tat", DEFECT, "--games", 4, "--json")
    assert (result["mean_payoff"], result["rival_mean_payoff"]) == (0.9, 1.4)
    assert result["wins"] == result["losses"] == 0
    assert "They earned 9 and 14" in run("match", GAME, "grim", DEFECT, "--only", 1)
    assert "0.900" in run("match", GAME, "grim", DEFECT, "--games", 2)


def test_always_defecting_loses_to_nobody_and_comes_last(run, tmp_path):
    command = ("tournament", GAME, DEFECT, "tit-for-tat", "grim", "--games", 2, "--out", "run")
    results = run(*command, "--json")
    assert [(row["player"], row["mean_payoff"]) for row in results["players"]] == [
        ("tit-for-tat", 1.95),
        ("grim", 1.95),
        (DEFECT, 1.4),
    ]
    cross = list(csv.reader((tmp_path / "run" / "cross.csv").read_text().splitlines()))
    assert cross[1] == ["tit-for-tat", "", "3.0", "0.9"]
    page = (tmp_path / "run" / "report.html").read_text()
    assert "1.950" in page
    assert "Elo" not in page + run(*command)

    games = tmp_path / "run" / "games.jsonl"
    games.write_text("".join(games.read_text().splitlines(keepends=True)[:3]))
    assert run(*command, "--json") == results


def test_a_forfeit_earns_the_worst_payoff_and_leaves_the_rival_its_security(run, tmp_path):
    (tmp_path / "bot.py").write_text(
        "def agent(seen, rules):\n    return 1 if seen.step < 1 else 1 / 0\n"
    )
    result = run("match", GAME, "kaggle:bot.py", "always", "--games", 2, "--json")
    assert (result["mean_payoff"], result["rival_mean_payoff"]) == pytest.approx((0, 1))
