"""A teacher's tournament."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from benchmarks.figures import Length, judge, show
from elf_bots.strategies.pool.tuning import TUNING

STUDENTS = 30
BOT = """\
import helper
from elf_bots.strategies.pool.tuning import {kind}


class Bot({kind}):
    def decide(self, view):
        is_whim = self.random.random() < helper.WHIMS and view.prompt.choices
        return self.random.choice(view.prompt.choices) if is_whim else super().decide(view)
"""


def hand_in(students: Path) -> None:
    for number, kind in zip(range(1, STUDENTS + 1), cycle(TUNING)):
        (folder := students / f"Schülerin {number}").mkdir(parents=True)
        (folder / "bot.py").write_text(BOT.format(kind=kind.__name__))
        (folder / "helper.py").write_text(f"WHIMS = {number / 200}\n")


def class_of_thirty(length: Length) -> None:
    """Thirty folders with a simple strategy each, on two workers, with --out and --html."""
    clock, cpu = [], []
    for turn in range(length.turns):
        with tempfile.TemporaryDirectory() as name:
            hand_in(students := Path(name, "students"))
            flags = f"--seed={turn}", "--workers=2", "--out=class", "--html=pages"
            arena = Path(sys.executable).with_name("elf-arena")
            began, used = time.monotonic(), sum(os.times()[2:4])
            command = [str(arena), *map(str, sorted(students.iterdir())), *flags]
            subprocess.run(command, cwd=name, check=True, capture_output=True)
            clock.append(time.monotonic() - began)
            cpu.append(sum(os.times()[2:4]) - used)
    show("CPU of all its processes", cpu, "s")
    judge("minutes on the clock", show("on the clock", clock, "s") / 60, at_most=5)
