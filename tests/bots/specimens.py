"""Strategies for tests to name on a command line. They play default moves until they misbehave."""

import asyncio
import os
import re
import sys
import time
from pathlib import Path
from random import Random

from elf import v1 as pb
from elf_bots import Strategy


class Passive(Strategy):
    quick = True


class Chatty(Passive):
    def decide(self, view):
        print("thinking")
        return view.prompt.default_move


class Forgetful(Passive):
    """It insists on being new, and on hearing one game's events in order."""

    last_event = 0

    def observe(self, event):
        assert event.number == self.last_event + 1
        self.last_event = event.number


class CountsEvents(Forgetful):
    """Its moves depend on every event that it has heard, and on their order."""

    heard = ""

    def observe(self, event):
        super().observe(event)
        self.heard += str(event)

    def decide(self, view):
        return Random(self.heard).choice([view.prompt.default_move, *view.prompt.choices])


class _FailsInRoundTwo(Passive):
    def decide(self, view):
        return self.fail() if view.round == 2 else view.prompt.default_move


class Raises(_FailsInRoundTwo):
    def fail(self):
        raise KeyError("no \x1b[31mplan")


class Quits(_FailsInRoundTwo):
    def fail(self):
        sys.exit(0)


class Cheats(_FailsInRoundTwo):
    def fail(self):
        return pb.Move(predict=pb.Predict(stones=[1]))


class ReturnsNothing(_FailsInRoundTwo):
    def fail(self):
        return None


class Dies(_FailsInRoundTwo):
    def fail(self):
        os._exit(7)


class Hangs(_FailsInRoundTwo):
    def fail(self):
        re.match("(a*)*b", "a" * 99)  # It holds the interpreter lock, so no thread can step in.


class Cancels(_FailsInRoundTwo):
    def fail(self):
        raise asyncio.CancelledError


class Interrupts(_FailsInRoundTwo):
    quick = False

    def fail(self):
        raise KeyboardInterrupt


class Loops(Passive):
    def decide(self, view):
        Path(os.environ["SPECIMEN_FOLDER"], "thinking").touch()
        while True:
            self.spin()

    def spin(self):
        pass


class StuckInC(Loops):
    def spin(self):
        sum(range(10**15))  # Not even a signal's handler gets in.


class Floods(Passive):
    def decide(self, view):
        print("x" * 300_000 if view.phase == pb.PHASE_PREDICT else "")
        return view.prompt.default_move


class CannotBeMade(Passive):
    def __init__(self):
        raise OSError("no weights")


class WaitsForFile(Strategy):
    """Before its prediction it makes the file `thinking`, and waits for the file `go`."""

    def decide(self, view):
        folder = Path(os.environ["SPECIMEN_FOLDER"])
        if view.phase == pb.PHASE_PREDICT:
            (folder / "thinking").touch()
            while not (folder / "go").exists():
                time.sleep(0.02)
        return view.prompt.default_move


class TrustsWhoKnowsThePassword(Strategy):
    heard = ""

    def observe(self, event):
        self.heard += event.said.text

    def answer_offer(self, view, offer):
        return "owl" in self.heard


class Recalls(Passive):
    """Predicts how many games it recalls, and for seat 1 what it predicted in the last of them."""

    def __init__(self):
        self.recalled = []

    def recall(self, record):
        self.recalled.append(record.result.predictions[0].stones[0])

    def decide(self, view):
        if view.phase != pb.PHASE_PREDICT:
            return view.prompt.default_move
        return pb.Move(predict={"stones": [len(self.recalled), sum(self.recalled[-1:]), 0]})
