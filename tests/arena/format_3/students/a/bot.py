from elf_bots import Strategy

class Bot(Strategy):
    def decide(self, view):
        pass
        return view.prompt.default_move
