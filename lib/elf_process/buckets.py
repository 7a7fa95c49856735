"""Token buckets: so many times at once, then so many a second. The caller brings the time."""

from collections import OrderedDict

MOST_KEYS = 10_000
LONGEST_DELAY_SECONDS = 3.0


class Bucket:
    __slots__ = ("_burst", "_full_at", "_interval")

    def __init__(self, burst: int, per_second: float) -> None:
        self._interval = 1 / per_second
        self._burst = burst
        self._full_at = 0.0

    def wait(self, now: float) -> float:
        """The seconds until the next time is allowed."""
        used = round((self._full_at - now) / self._interval, 3)  # Sums of floats drift.
        return max(used - self._burst + 1, 0) * self._interval

    def is_spent(self, now: float) -> bool:
        return self.wait(now) > 0

    def is_full(self, now: float) -> bool:
        return self._full_at <= now

    def spend(self, now: float) -> None:
        self._full_at = max(self._full_at, now) + self._interval


class Buckets:
    """One for each key. Strangers choose the keys, so only those in recent use are kept."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._rate = burst, per_second
        self._buckets: OrderedDict[str, Bucket] = OrderedDict()

    def is_spent(self, key: str, now: float) -> bool:
        return key in self._buckets and self._buckets[key].is_spent(now)

    def delay(self, key: str, now: float, spend: bool = True) -> float:
        """For a key that many share, such as a proxy's address: the seconds until it is their turn.

        To refuse them, or let them wait without end, would let one lock out the rest.
        """
        wait = self._buckets[key].wait(now) if key in self._buckets else 0
        if spend and wait < LONGEST_DELAY_SECONDS:
            self.spend(key, now)
        return min(wait, LONGEST_DELAY_SECONDS)

    def spend(self, key: str, now: float) -> None:
        buckets = self._buckets
        buckets.setdefault(key, Bucket(*self._rate)).spend(now)
        buckets.move_to_end(key)
        while len(buckets) > MOST_KEYS or next(iter(buckets.values())).is_full(now):
            buckets.popitem(last=False)
