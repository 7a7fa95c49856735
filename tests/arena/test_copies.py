"""What is left of a game's folder."""

import os
import sys
from contextlib import suppress

import pytest

from elf_arena.confinement.copies import Sweeper
from tests.bots.commands import wait_until


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_folder_is_gone_at_once_and_let_go_of_later(tmp_path):
    def held():
        for file in os.listdir("/proc/self/fd"):
            with suppress(FileNotFoundError):
                yield str(scratch) in os.readlink(f"/proc/self/fd/{file}")

    (scratch := tmp_path / "scratch").mkdir()
    (tmp_path / "teacher/notes").mkdir(parents=True)
    (scratch / "bot/deep").mkdir(parents=True)
    (scratch / "home").symlink_to(tmp_path / "teacher")
    Sweeper().remove(str(scratch))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["notes", "teacher"]
    wait_until(lambda: not any(held()))
