"""Tokens are derived from the server's key whenever they are needed, so none is ever stored."""

import hashlib
import hmac

from elf import v1 as pb
from elf_rules import Refusal
from elf_server import limits


def make_token(key: bytes, game_id: str, member: int) -> str:
    return _signed(key, f"{game_id}.{member}")


def read_token(key: bytes, token: str) -> tuple[str, int]:
    """The game and the member that a genuine token names."""
    claim = token.rpartition(".")[0]
    if not hmac.compare_digest(token.encode(), _signed(key, claim).encode()):
        raise unknown_token()
    game_id, member = claim.split(".")
    return game_id, int(member)


def unknown_token() -> Refusal:
    return Refusal(
        pb.REASON_UNKNOWN_TOKEN,
        "This token is not known: its seat was freed, its game is long over, or it is from "
        "another server. Join a table again.",
    )


def removed() -> Refusal:
    return Refusal(pb.REASON_REMOVED, "The people at this table have voted against your place.")


def request_key(request_id: str, name: str = "") -> str:
    """How a `request_id` is remembered. It is hashed because it can fetch a token."""
    if not request_id:
        return ""
    if len(request_id) < limits.REQUEST_ID_LENGTH:
        raise Refusal(
            pb.REASON_BAD_REQUEST_ID,
            f"The request_id is too short. Use {limits.REQUEST_ID_LENGTH} or more random "
            "characters, or leave it empty.",
        )
    return hashlib.sha256(f"{name}\n{request_id}".encode()).hexdigest()[:32]


def _signed(key: bytes, claim: str) -> str:
    return f"{claim}.{hmac.digest(key, claim.encode(), 'sha256').hex()[:40]}"
