import re
import shutil

import pytest

from tests.bots.commands import run


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_a_game_counts_after_its_record_is_on_the_disk_and_is_reported_after_that(tmp_path):
    calls = "trace=write,fdatasync,rename,renameat,renameat2"
    flags = "--games", 1, "--workers", 1, "--out", "out"
    run("strace", "-y", "-o", "trace", "-e", calls, "elf-arena", "random", *flags, cwd=tmp_path)
    steps = [
        r"write\(\d+<.*/records/.*partial>",
        r"fdatasync\(\d+<.*/records/.*partial>",
        r"rename.*/records/game-000001.json",
        r"fdatasync\(\d+<.*/records>",
        r"write\(\d+<.*/games.jsonl>",
        r"fdatasync\(\d+<.*/games.jsonl>",
        r"write\(1<",
    ]
    lines = (tmp_path / "trace").read_text().splitlines()
    firsts = [next(n for n, line in enumerate(lines) if re.match(step, line)) for step in steps]
    assert firsts == sorted(firsts)
