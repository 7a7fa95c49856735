from elf import v1 as pb
from elf_bots import Strategy
from elf_bots.local_game import play_local_game


class Listener(Strategy):
    def __init__(self):
        self.events = []

    def observe(self, event):
        self.events.append(event)

    def decide(self, view):
        dealt = sum(len(event.dealt.cards) for event in self.events)
        played = sum(e.HasField("played") and e.played.seat == view.seat for e in self.events)
        assert len(view.hand) == dealt - played, "an event came after the decision that it led to"
        return view.prompt.default_move


def test_a_strategy_hears_its_own_seats_events_in_time_and_to_the_end():
    listeners = [Listener() for _ in range(3)]
    game = play_local_game(pb.Settings(), listeners, bytes(32))
    for seat, listener in enumerate(listeners):
        assert listener.events == list(game.events(seat))
        assert listener.events[-1].HasField("finished")
