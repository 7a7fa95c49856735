"""What the strategies of one game print, by seat. It is in files, and so survives a crash."""

import io
import os
from pathlib import Path
from typing import Any

from elf_bots.outside_bot import TAIL_BYTES


class SeatOutput(io.RawIOBase):
    """Takes the place of a worker's standard output and error."""

    def __init__(self, folder: Path, keep: bool, echo: bool) -> None:
        self.seat: int | None = None  # Whose strategy runs.
        self.used: set[int] = set()
        self._folder = folder
        self._keep = keep
        self._echo = echo

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def close(self) -> None:
        """One strategy must not close it for the others."""

    def write(self, data: Any) -> int:
        if self.seat is not None and self._keep:
            self.used.add(self.seat)
            with _file(self._folder, self.seat).open("a+b") as file:
                file.write(data)
                if file.tell() > 4 * TAIL_BYTES:
                    file.seek(-TAIL_BYTES - 1, os.SEEK_END)
                    tail = file.read()
                    file.truncate(0)
                    file.write(tail)
        rest = memoryview(data) if self._echo or self.seat is None else b""
        while rest:
            rest = rest[os.write(2, rest) :]
        return len(data)


def take_output(folder: Path, seat: int) -> bytes:
    file = _file(folder, seat)
    data = file.read_bytes() if file.exists() else b""
    file.unlink(missing_ok=True)
    return data


def as_kept(output: bytes) -> str:
    note = f"[Only the last {TAIL_BYTES // 1024} KiB are kept.]\n" * (len(output) > TAIL_BYTES)
    return note + output[-TAIL_BYTES:].decode("utf-8", "replace")


def _file(folder: Path, seat: int) -> Path:
    return folder / f"output-{seat}"
