"""Outread as its users reach it. The writer of the fixtures and their tests share these steps."""

import csv
import io
import json
import re
import runpy
import time
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import numpy as np

from outread import make_game, make_player

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))

ANSWERS = {"sure": "no", "age": "41", "how": "By feel, più o meno."}


def command(*arguments):
    """What `outread` prints. It runs in this process, which saves a second or two each time."""
    with (
        patch("sys.argv", ["outread", *map(str, arguments)]),
        redirect_stdout(io.StringIO()) as out,
    ):
        try:
            runpy.run_module("outread", run_name="__main__")
        except SystemExit as stop:
            if stop.code:
                raise AssertionError(f"{arguments} exited with status {stop.code}") from None
    return out.getvalue()


def command_json(*arguments):
    return json.loads(command(*arguments, "--json"))


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def read_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_archive(path):
    """The header and the arrays of an `.npz` file, as the docs lay it out."""
    with np.load(path) as archive:
        arrays = dict(archive)
    return json.loads(arrays.pop("header").tobytes()), arrays


def replies(player, game, moves):
    """What a player in seat 0 would do at each of its turns in a board game with these moves."""
    state, chooser, chosen = make_game(game).start(), make_player(player, game, 0, seed=0), []
    for move in moves:
        if state.to_move == (0,):
            chosen.append(chooser.choose(state))
        turn = state.turn(move)
        chooser.observe(turn)
        state = turn.after
    return chosen


def read_match(server, id):
    response = server.http.get(f"/api/matches/{id}")
    assert response.status_code == 200, response.text
    return response.json()


def when_due(server, id):
    """The match, once the other side has moved."""
    deadline = time.monotonic() + 120
    while (match := read_match(server, id))["waiting"]:
        assert time.monotonic() < deadline, f"the other side never moved: {match}"
        time.sleep(0.02)
    return match


def play_round(server, *ids):
    """Plays the first legal move in each of these seats that has one, and reads them again."""
    for id in ids:
        if (match := read_match(server, id))["legal_moves"]:
            server.play(match, match["legal_moves"][0])
    return [when_due(server, id) for id in ids]


def play_out(server, *ids):
    matches = [read_match(server, id) for id in ids]
    while not matches[0]["outcome"]:
        matches = play_round(server, *ids)
    return matches


def submit(server, path, **fields):
    """Sends a form from a browser without cookies, and returns the path that it leads to."""
    server.http.cookies.clear()
    response = server.http.post(path, data=fields)
    assert response.status_code == 303, response.text
    return response.headers["location"]


def join_class(server, code, nickname):
    """The id of the new pupil's match."""
    return submit(server, f"/join/{code}", nickname=nickname).rpartition("/")[2]


def join_study(server, identifier):
    """The path of the participant's own page."""
    return submit(server, "/study", consent="yes", PROLIFIC_PID=identifier)


def stage_of(server, page):
    return re.search(r'data-stage="(\w+)"', server.http.get(page).text)[1]


def match_of(server, page):
    return re.search(r'data-match="([^"]+)"', server.http.get(page).text)[1]


def finish_matches(server, *pages):
    """Takes one participant, or a pair, through all the matches that they have left."""
    while stage_of(server, pages[0]) == "playing":
        ids = [match_of(server, page) for page in pages]
        play_out(server, *ids)
        for page, id in zip(pages, ids, strict=True):
            submit(server, page, after=id)
