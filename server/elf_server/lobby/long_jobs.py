"""Work on a long game is done in small parts, between which all tables go on."""

import asyncio
from collections.abc import Iterator

_REST_SECONDS = 0.003


class NotYet(Exception):
    """A request needs what a job is still making. Nothing has changed."""

    def __init__(self, job: asyncio.Task[None]) -> None:
        self.job = job


class LongJobs:
    """A job is a generator that yields between its parts. A short one is done at once."""

    def __init__(self) -> None:
        self._jobs: dict[str, asyncio.Task[None]] = {}
        self._one_at_a_time = asyncio.Lock()

    def __bool__(self) -> bool:
        return bool(self._jobs)

    def start(self, key: str, parts: Iterator[None]) -> None:
        for _ in parts:
            self._jobs[key] = asyncio.create_task(self._finish(key, parts))
            break

    def need(self, key: str | None = None) -> None:
        """Raises `NotYet` while that job runs. With no key, while any does."""
        if job := next(iter(self._jobs.values()), None) if key is None else self._jobs.get(key):
            raise NotYet(job)

    def cancel(self) -> None:
        for job in self._jobs.values():
            job.cancel()

    async def _finish(self, key: str, parts: Iterator[None]) -> None:
        try:
            for _ in parts:
                async with self._one_at_a_time:
                    await asyncio.sleep(_REST_SECONDS)
        finally:
            del self._jobs[key]
