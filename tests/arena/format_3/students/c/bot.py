from elf_bots import Strategy

class Bot(Strategy):
    def decide(self, view):
        assert not view.round
        return view.prompt.default_move
