"""`/api/opponents`: Python's `Opponent`, for a game in any engine."""

import json
from hashlib import sha256
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from outread.hosting.matches.seating import SECRET_BYTES, fresh_secret
from outread.hosting.opponents.service import Opponents, Status
from outread.web import opponent_shapes as shapes
from outread.web.context import Key, set_up
from outread.web.origins import refuse_other_sites
from outread.web.shapes import Problem

PREFIX = "/api/opponents"
UPLOAD = "/upload"
FILE_TYPE = "application/octet-stream"

_FILE = {"content": {FILE_TYPE: {"schema": {"type": "string", "format": "binary"}}}}


async def _admit(request: Request) -> Opponents:
    refuse_other_sites(request)
    request.app.state.opponent_throttle.admit(request.client.host if request.client else "")
    service: Opponents = request.app.state.opponents
    return service


Service = Annotated[Opponents, Depends(_admit)]

router = APIRouter(
    prefix=PREFIX, responses={"4XX": {"model": Problem, "description": "Nothing changed."}}
)


@router.post("", status_code=201)
async def make_an_opponent(
    request: Request, service: Service, body: shapes.NewOpponent | None = None, key: Key = None
) -> shapes.Opponent:
    """An adaptive enemy for your own game, which plays on without end. Keep its `id`.

    With a random secret in the header `Idempotency-Key`, the same request gets the same opponent.
    """
    asked = body or shapes.NewOpponent()
    id = _new_id(key, json.dumps(asked.model_dump(), sort_keys=True).encode())

    def make() -> Status:
        return service.make(id, asked.game, asked.player, seat=asked.seat, seed=asked.seed)

    return _opponent(id, await set_up(request, make))


@router.post("/{id}/choose")
def get_its_move(service: Service, id: str, body: shapes.Situation) -> shapes.Choice:
    """The opponent's move: the same one until the round is observed, so long as it is `allowed`."""
    keywords = {name: value for name, value in body if name != "round" and value is not None}
    move = service.choose(id, body.round, **keywords).progress.chosen
    assert move is not None
    return {"round": body.round, "move": move}


@router.post("/{id}/observe")
def tell_it_what_was_played(
    service: Service, id: str, body: shapes.Observation
) -> shapes.NextRound:
    """Ends the round. The same move sent again counts once, and another for that round gets 409."""
    return {"round": service.observe(id, body.round, body.move, body.own).progress.round}


@router.get("/{id}/predict")
def get_its_prediction(service: Service, id: str) -> shapes.Prediction:
    """What it expects of the person, in the situation that this round's `choose` gave it."""
    round_number, odds = service.predict(id)
    return {"round": round_number, "odds": odds}


@router.get("/{id}/explain")
def get_the_habits_that_it_found(service: Service, id: str) -> shapes.Findings:
    """Only what chance would not explain."""
    found = service.explain(id)
    return {"rounds": found.rounds, "habits": found.habits, "text": str(found)}


@router.put("/{id}/difficulty")
def change_its_difficulty(service: Service, id: str, body: shapes.Difficulty) -> shapes.Opponent:
    """From now on. It keeps what it has learnt."""
    return _opponent(id, service.set_difficulty(id, body.difficulty))


@router.get("/{id}")
def read_an_opponent(service: Service, id: str) -> shapes.Opponent:
    """For a game that starts again, and needs the `round`."""
    return _opponent(id, service.status(id))


@router.get("/{id}/download", response_class=Response, responses={200: _FILE})
def download_an_opponent(service: Service, id: str) -> Response:
    """All that it knows, as the file that Python's `Opponent.load` opens."""
    headers = {"Content-Disposition": 'attachment; filename="opponent.npz"'}
    return Response(service.download(id), media_type=FILE_TYPE, headers=headers)


@router.post(UPLOAD, status_code=201, openapi_extra={"requestBody": _FILE | {"required": True}})
async def upload_an_opponent(
    request: Request, service: Service, key: Key = None
) -> shapes.Opponent:
    """The body is a download, or a file from Python's `Opponent.save`. It gets an `id` of its own.

    With a random secret in the header `Idempotency-Key`, the same request gets the same opponent.
    """
    saved = await request.body()
    id = _new_id(key, saved)
    return _opponent(id, await set_up(request, lambda: service.upload(id, saved)))


@router.delete("/{id}", status_code=204)
def delete_an_opponent(service: Service, id: str) -> None:
    """For good. The answer is the same if it has gone already."""
    service.delete(id)


def _new_id(key: str | None, body: bytes) -> str:
    if key is None:
        return fresh_secret()
    return sha256(key.encode() + b"\n" + body).hexdigest()[: 2 * SECRET_BYTES]


def _opponent(id: str, status: Status) -> shapes.Opponent:
    return {
        "id": id,
        "round": status.progress.round,
        "chosen": status.progress.chosen,
        "game": status.about.table,
        "player": status.about.player,
        "seat": status.about.seat,
        "difficulty": status.difficulty,
    }
