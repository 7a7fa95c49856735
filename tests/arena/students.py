"""Folders as students hand them in."""

from elf_arena.tournament import Bot

BOT = """\
import helper
from elf import v1 as pb
from elf_bots import Strategy


class Bot(Strategy):
    def decide(self, view):
        import later
        assert helper.WHO == later.WHO == open("who.txt", encoding="utf-8").read() == {who!r}
        {line}
        if view.phase == pb.PHASE_PREDICT:
            return pb.Move(predict=pb.Predict(stones=[helper.GUESS] * len(view.players)))
        return self.random.choice(view.prompt.choices or [view.prompt.default_move])
"""


def bots(names):
    return tuple(Bot(name, name) for name in names)


def student(parent, name, guess=1, line="pass"):
    """Its bot checks that each file that it gets is its own, and runs `line` at every move."""
    folder = parent / name
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        "bot.py": BOT.format(who=name, line=line),
        "helper.py": f"WHO, GUESS = {name!r}, {guess}\n",
        "later.py": f"WHO = {name!r}\n",
        "who.txt": name,
    }
    for file, text in files.items():
        (folder / file).write_text(text, "utf-8")
    return folder


def program(parent, name, script, mode=0o755):
    (folder := parent / name).mkdir(parents=True)
    (folder / "run").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "run").chmod(mode)
    return folder


def strategy(parent, name, line="pass", head=""):
    """One file. It runs `line`, and then makes the default move."""
    (folder := parent / name).mkdir(parents=True)
    (folder / "bot.py").write_text(
        f"from elf_bots import Strategy\n{head}\nclass Bot(Strategy):\n"
        f"    def decide(self, view):\n        {line}\n        return view.prompt.default_move\n"
    )
    return folder
