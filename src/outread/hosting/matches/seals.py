"""Commitments: the machine shows a hash of its move first, and the move and its salt afterwards."""

import secrets
from hashlib import sha256
from typing import NamedTuple

from outread.core.errors import BadFile

SCHEME = "outread-v1"
SALT_BYTES = 32


class Audit(NamedTuple):
    """How many seals a match has, and the rounds whose seals do not open."""

    seals: int
    broken: list[int]


def fresh_salt() -> str:
    return secrets.token_hex(SALT_BYTES)


def commitment(match_id: str, round_number: int, move: str, salt: str) -> str:
    sealed = f"{SCHEME}|{match_id}|{round_number}|{move}|{salt}"
    return sha256(sealed.encode(errors="surrogatepass")).hexdigest()


def audit(match: object) -> Audit:
    """Check a match as the API gives it.

    If it is `sealed`, or one round is, then all must be, in order from 1, so that taking a seal or
    a round out of the middle does not hide it. A last round whose answer is still to come has
    nothing to check. That a commitment came before the move, only its client knows.
    """
    if not (
        isinstance(match, dict)
        and isinstance(match.get("id"), str)
        and isinstance(rounds := match.get("rounds"), list)
        and all(isinstance(played, dict) for played in rounds)
    ):
        raise BadFile('not a match; expected the "id" and "rounds" of GET /api/matches/{id}')
    if match.get("waiting") and rounds and rounds[-1].get("opponent_move") is None:
        rounds = rounds[:-1]
    marks = (played.get(key) for played in rounds for key in ("commitment", "salt"))
    if not (match.get("sealed") or any(marks)):
        return Audit(0, [])
    numbered = enumerate(rounds, start=1)
    broken = [number for number, played in numbered if not _opens(match["id"], number, played)]
    return Audit(len(rounds), broken)


def _opens(match_id: str, number: int, played: object) -> bool:
    match played:
        case {"round": stated, "opponent_move": str(move), "salt": str(salt), "commitment": shown}:
            # With a bar in its salt, the seal on a move "a|b" would also open as "a".
            is_in_order = stated == number and "|" not in salt
            return bool(is_in_order and shown == commitment(match_id, number, move, salt))
    return False
