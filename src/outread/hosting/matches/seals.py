"""Commitments: the machine shows a hash of its move first, and the move and its salt afterwards."""

import secrets
from hashlib import sha256
from typing import NamedTuple

from outread.core.errors import BadFile
from outread.core.game import Json

SCHEME = "outread-v1"
SALT_BYTES = 32


class Audit(NamedTuple):
    """How many seals a match has, and the rounds whose seals do not open.

    `seen` counts the sound ones that the client noted before its move, if it kept such notes.
    """

    seals: int
    broken: list[int]
    seen: int | None = None


def fresh_salt() -> str:
    return secrets.token_hex(SALT_BYTES)


def sealed_text(match_id: str, round_number: int, move: str, salt: str) -> str:
    return f"{SCHEME}|{match_id}|{round_number}|{move}|{salt}"


def commitment(match_id: str, round_number: int, move: str, salt: str) -> str:
    sealed = sealed_text(match_id, round_number, move, salt)
    return sha256(sealed.encode(errors="surrogatepass")).hexdigest()


def audit(match: object) -> Audit:
    """Check a match as the API gives it.

    If it is `sealed`, or one round is, then all must be, in order from 1, so that taking a seal or
    a round out of the middle does not hide it. A last round whose answer is still to come has
    nothing to check. That a commitment came before the move, only its client knows: those that it
    saw in time are in `seen_seals`, by round, and the match must agree with them.
    """
    if not (
        isinstance(match, dict)
        and isinstance(match.get("id"), str)
        and isinstance(rounds := match.get("rounds"), list)
        and all(isinstance(played, dict) for played in rounds)
    ):
        raise BadFile('not a match; expected the "id" and "rounds" of GET /api/matches/{id}')
    seen = _seen_seals(match)
    # The seal of the round after the last is still closed. Any later one was taken away.
    missing = sorted(number for number in seen if number > len(rounds) + (not match.get("outcome")))
    if match.get("waiting") and rounds and rounds[-1].get("opponent_move") is None:
        rounds = rounds[:-1]
    marks = (played.get(key) for played in rounds for key in ("commitment", "salt"))
    if not (match.get("sealed") or seen or any(marks)):
        return Audit(0, [])
    has_noise = isinstance(view := match.get("view"), dict) and bool(view.get("noise"))
    sound = {
        number
        for number, played in enumerate(rounds, start=1)
        if _opens(match["id"], number, played, has_noise)
        and seen.get(number, played["commitment"]) == played["commitment"]
    }
    broken = [number for number in range(1, len(rounds) + 1) if number not in sound]
    noted = len(sound & seen.keys()) if "seen_seals" in match else None
    return Audit(len(rounds) + len(missing), broken + missing, noted)


def _seen_seals(match: Json) -> dict[int, object]:
    try:
        return {int(number): seal for number, seal in match.get("seen_seals", {}).items()}
    except (AttributeError, ValueError):
        raise BadFile('"seen_seals" must map the numbers of rounds to their seals') from None


def _opens(match_id: str, number: int, played: Json, has_noise: bool) -> bool:
    move = (has_noise and played.get("sealed_move")) or played.get("opponent_move")
    match move, played:
        case str(), {"round": stated, "salt": str(salt), "commitment": shown}:
            # With a bar in its salt, the seal on a move "a|b" would also open as "a".
            is_in_order = stated == number and "|" not in salt
            return bool(is_in_order and shown == commitment(match_id, number, str(move), salt))
    return False
