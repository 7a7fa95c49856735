"""Links that move a guest to another browser. Each is good once, and for two minutes."""

import secrets
import time

from elf_web.guests import Guest

GOOD_SECONDS = 120


class Passes:
    def __init__(self) -> None:
        self._open: dict[str, tuple[Guest, float]] = {}

    def issue(self, guest: Guest) -> str:
        """Gives its code. An earlier one of that guest's ends."""
        now, code = time.monotonic(), secrets.token_urlsafe(16)
        self._open = {c: p for c, p in self._open.items() if p[0] is not guest and p[1] > now}
        self._open[code] = guest, now + GOOD_SECONDS
        return code

    def holder(self, code: str) -> Guest | None:
        guest, until = self._open.get(code, (None, 0))
        return guest if until > time.monotonic() else None

    def use(self, code: str) -> None:
        del self._open[code]
