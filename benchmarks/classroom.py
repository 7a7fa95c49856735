"""A teacher's tournament."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.figures import Length, judge, show
from elf_bots.strategies.pool.tuning import TUNING

STUDENTS = 30
EXAMPLES = Path(__file__).parents[1] / "bots" / "examples"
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


def arena(folder: Path, *arguments: object) -> tuple[float, float]:
    """The seconds on the clock, and the CPU seconds of its main process and its workers."""
    command = [Path(sys.executable).with_name("elf-arena"), "--workers=2", *arguments]
    began, used = time.monotonic(), sum(os.times()[2:4])
    subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)
    return time.monotonic() - began, sum(os.times()[2:4]) - used


def built_in(players: int) -> list[str]:
    return [f"{kind.__module__}:{kind.__name__}" for kind in islice(cycle(TUNING), players)]


def class_of_thirty(length: Length) -> None:
    """Thirty simple strategies play 3,000 games on two workers, with --out and --html."""
    clock: dict[str, list[float]] = {"confined": [], "in the referee's process": []}
    for turn in range(length.turns):
        with tempfile.TemporaryDirectory() as name:
            hand_in(students := Path(name, "students"))
            fields = sorted(map(str, students.iterdir())), built_in(STUDENTS)
            for way, players in zip(clock, fields, strict=True):
                flags = f"--seed={turn}", f"--out={way}", "--html=pages"
                clock[way].append(arena(Path(name), *players, *flags)[0])
    confined, inside = (show(way, seconds, "s") for way, seconds in clock.items())
    show("times as long", [confined / inside], "")


def class_pages(length: Length) -> None:
    """The CPU time of --html and --feedback, for 30 players and for 300, with 100 seats each."""
    cpu = []
    for players in (STUDENTS, 10 * STUDENTS):
        with tempfile.TemporaryDirectory() as name:
            play = partial(arena, Path(name), *built_in(players), "--seed=1", "--out=class")
            play(f"--games={25 * players}")
            pages = "--html=pages", "--feedback=feedback"
            seconds = [play(*pages)[1] - play()[1] for _ in range(length.turns)]
            cpu.append(show(f"{players} players", seconds, "s"))
    judge("times as much for ten times the class", cpu[1] / cpu[0], at_most=12)


def starters_in_the_arena(length: Length) -> None:
    """A game of one confined starter against three `steady`, on each of two workers."""
    for language in ("go", "python"):
        subprocess.run([EXAMPLES / language / "run", "--build"], check=True, capture_output=True)
        seconds = []
        for turn in range(length.turns):
            with tempfile.TemporaryDirectory() as name:
                players = EXAMPLES / language, *["steady"] * 3
                play = partial(arena, Path(name), *players, f"--seed={turn}", "--out=games")
                play("--games=4")
                seconds.append((play("--games=52")[0] - play("--games=52")[0]) * 2 / 48)
        show(language, seconds, "s")
