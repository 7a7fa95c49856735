"""The server's password, and the brake on guessing it."""

import asyncio
import hashlib
import hmac
from collections import OrderedDict

from elf import v1 as pb
from elf_process.buckets import Buckets
from elf_rules import Refusal
from elf_server.clock import Clock
from elf_server.limits import GUESS_RATE, address_of

_REMEMBERED = 1000  # Wrong guesses.


class Password:
    def __init__(self, password: str, clock: Clock) -> None:
        self._clock = clock
        self._digest = _digest(password) if password else None
        self._guessers = Buckets(*GUESS_RATE)  # Addresses and connections.
        self._tried: OrderedDict[tuple[str, bytes], None] = OrderedDict()

    async def check(self, given: str, peer: str) -> None:
        if self._digest is None:
            return
        if not given:  # Not a guess: this is how a client learns that it must ask for one.
            raise Refusal(pb.REASON_WRONG_PASSWORD, "This server needs a password. Ask its host.")
        guess, now = (address_of(peer), _digest(given)), self._clock.now()
        if self._guessers.is_spent(peer, now):
            raise Refusal(
                pb.REASON_TOO_MANY_GUESSES,
                f"More than {GUESS_RATE[0]} wrong passwords came on your connection. "
                "Wait a second before each new try.",
                limit=GUESS_RATE[0],
            )
        is_wrong = not hmac.compare_digest(guess[1], self._digest)
        # A bot that repeats one wrong password learns nothing, and need not slow the others.
        delay = self._guessers.delay(guess[0], now, spend=is_wrong and guess not in self._tried)
        if is_wrong:
            self._guessers.spend(peer, now)
            self._tried[guess] = None
            if len(self._tried) > _REMEMBERED:
                self._tried.popitem(last=False)
        if delay:  # The right password must wait too, or the time would tell right from wrong.
            await asyncio.sleep(delay)
        if is_wrong:
            raise Refusal(pb.REASON_WRONG_PASSWORD, "The password is wrong. Ask the server's host.")


def _digest(password: str) -> bytes:
    """Of equal length for all passwords, so that comparing shows nothing, not even a length."""
    return hashlib.sha256(password.encode(errors="surrogateescape")).digest()
