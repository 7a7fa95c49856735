from elf_bots import Strategy

class Bot(Strategy):
    def decide(self, view):
        print("thinking")
        return view.prompt.default_move
