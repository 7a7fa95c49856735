"""The server's password, and the brake on guessing it."""

import hashlib
import hmac
from collections import OrderedDict

from elf import v1 as pb
from elf_rules import Refusal
from elf_server.clock import Clock
from elf_server.limits import GUESS_RATE, Allowance, address_of


class Password:
    def __init__(self, password: str, clock: Clock) -> None:
        self._clock = clock
        self._digest = _digest(password) if password else None
        self._guessers: OrderedDict[str, Allowance] = OrderedDict()

    def check(self, given: str, peer: str) -> None:
        if self._digest is None:
            return
        if not given:  # Not a guess: this is how a client learns that it must ask for one.
            raise Refusal(pb.REASON_WRONG_PASSWORD, "This server needs a password. Ask its host.")
        address = address_of(peer)
        guesses = self._guessers.get(address) or Allowance(*GUESS_RATE)
        # The right password must wait too, or the answer would still tell right from wrong.
        if guesses.is_spent(self._clock.now()):
            raise Refusal(
                pb.REASON_TOO_MANY_GUESSES,
                f"More than {GUESS_RATE[0]} wrong passwords came from your address. "
                "Wait a second before each new try.",
                limit=GUESS_RATE[0],
            )
        if not hmac.compare_digest(_digest(given), self._digest):
            guesses.spend(self._clock.now())
            self._remember(address, guesses)
            raise Refusal(pb.REASON_WRONG_PASSWORD, "The password is wrong. Ask the server's host.")

    def _remember(self, address: str, guesses: Allowance) -> None:
        self._guessers[address] = guesses
        self._guessers.move_to_end(address)
        while self._guessers and next(iter(self._guessers.values())).is_full(self._clock.now()):
            self._guessers.popitem(last=False)


def _digest(password: str) -> bytes:
    """Of equal length for all passwords, so that comparing shows nothing, not even a length."""
    return hashlib.sha256(password.encode(errors="surrogateescape")).digest()
