"""Its hash is in the sample: do not edit it."""

from elf_bots import Strategy


class Bot(Strategy):
    def decide(self, view):
        return view.prompt.default_move
